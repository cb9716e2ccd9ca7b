"""A run's seen-set, driven through the real seed script."""

import msgpack

from crawler.frontier import entries
from crawler.frontier.redis.scripts import script


class SeenSet:
    def __init__(self, client, error_rate=0):
        self.error_rate, self._client = error_rate, client

    def offer(self, numbers, distance=0):
        """How many of these pages were new. None is queued, so that the queue takes no memory."""
        fingerprints = (entries.short_fingerprint(b"%d" % number, "") for number in numbers)
        given = {
            "job": "seen",
            "pages": [entries.QueueEntry("links", 0, "", b"", each, None, distance) for each in fingerprints],
            "options": {"max_pages": "0", "seen_error_rate": str(self.error_rate)},
            "hosts": [],
            "seeder": "test",
            "hold_ms": 0,
        }
        return self._client.eval(script("seed").source, 0, msgpack.packb(given, use_bin_type=False))[3]

    @property
    def bytes(self):
        keys = [*self._client.keys("*:work:seen*"), *self._client.keys("*:work:bloom:*")]
        return sum(self._client.memory_usage(key, samples=0) for key in keys)
