"""For an incremental run: the review counts that are stored in full, from the writer to the workers."""

from collections.abc import Sequence
from hashlib import blake2b

from crawler.frontier import keys
from crawler.frontier.job import Job
from crawler.store.report import Count

_ALL_HERE = "all"  # the set's last member


class KnownCounts:
    def __init__(self, job: Job, run: int) -> None:
        self._redis = job.redis
        self._key = job.key(keys.KNOWN_COUNTS, run)

    async def add(self, counts: Sequence[Count]) -> None:
        if counts:
            await self._redis.command("SADD", self._key, *map(_member, counts))

    async def seal(self) -> None:
        await self._redis.command("SADD", self._key, _ALL_HERE)

    async def is_sealed(self) -> bool:
        return bool(await self._redis.command("SISMEMBER", self._key, _ALL_HERE))

    async def has(self, count: Count) -> bool:
        return bool(await self._redis.command("SISMEMBER", self._key, _member(count)))


def _member(count: Count) -> bytes:
    return blake2b(ascii(count).encode(), digest_size=12).digest()
