"""The leases that one worker holds, from their claim to their commit."""

import logging
import time
from collections import Counter, deque

from cachetools import FIFOCache
from scrapy.settings import BaseSettings

from crawler.frontier import entries
from crawler.frontier.endings import Ending
from crawler.frontier.lease import Lease
from crawler.frontier.verdicts import GivenUp
from crawler.processes.load import under_load
from crawler.urls import without_secrets

logger = logging.getLogger(__name__)

_PREFETCH = 1.25  # a few pages more than can be downloading, so that a claim's round trip idles nothing
_HELD_PER_DOWNLOAD = 3  # bounds the pages that wait to be parsed or committed
_COMMIT_BATCH = 200
_HOSTS_REMEMBERED = 20


class HeldLeases:
    def __init__(self, settings: BaseSettings) -> None:
        self._downloads = int((settings.getint("CONCURRENT_REQUESTS") or 1000) * _PREFETCH)
        slots = settings.getdict("DOWNLOAD_SLOTS").values()
        per_host = [
            settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
            *(s.get("concurrency", 0) for s in slots),
        ]
        self.host_cap = int(max(per_host) * _PREFETCH)
        self._max_age = settings.getfloat("CRAWLER_PAGE_TIMEOUT")
        self.leases: dict[bytes, Lease] = {}
        self.ready: deque[Lease] = deque()  # not yet given to the engine
        self.unfetched: Counter[str] = Counter()  # by host
        self.recent_hosts: FIFOCache[str, None] = FIFOCache(_HOSTS_REMEMBERED)
        self.ended_count = 0
        self._endings: list[Ending] = []

    @property
    def wanted(self) -> int:
        if len(self.leases) == 1 and next(iter(self.leases.values())).alone:
            return 0
        room = self._downloads * _HELD_PER_DOWNLOAD - len(self.leases)
        return max(0, min(room, self._downloads - self.unfetched.total()))

    @property
    def has_endings(self) -> bool:
        return bool(self._endings)

    def add(self, lease: Lease) -> None:
        self.leases[lease.token] = lease
        self.unfetched[lease.host] += 1
        if lease.host not in self.recent_hosts:
            self.recent_hosts[lease.host] = None

    def mark_fetched(self, lease: Lease) -> None:
        if not lease.fetched:
            lease.fetched = True
            self.unfetched[lease.host] -= 1
            if not self.unfetched[lease.host]:
                del self.unfetched[lease.host]

    def end(self, ending: Ending) -> None:
        lease = ending.lease
        if lease.ended:
            return
        self._close(lease)
        lease.lost = ending.outcome == "again"
        self._endings.append(ending)
        self.ended_count += ending.outcome != "again"
        if ending.outcome == "done":
            for callback in lease.done_callbacks:
                callback()
        elif ending.outcome == "failed" and not isinstance(ending.error, GivenUp):  # which is said once
            url = without_secrets(entries.url_of(lease.body))
            logger.warning("Failed: %s (%s)", url, ending.reason, extra={"url": url})

    def give_back_ready(self) -> None:
        while self.ready:
            self.end(Ending(self.ready.pop(), "again"))

    def take_endings(self) -> list[Ending]:
        """The next commit's worth, all of one run."""
        taken = [ending for ending in self._endings if ending.lease.run == self._endings[0].lease.run]
        del taken[_COMMIT_BATCH:]
        for ending in taken:
            self.leases.pop(ending.lease.token, None)
        self._endings = [ending for ending in self._endings if ending.lease.token in self.leases]
        return taken

    def forget(self, lease: Lease) -> None:
        """For a lease that Redis no longer counts as ours. Whatever it still produces is dropped."""
        if not lease.ended:
            self._close(lease)
            lease.lost = True
            del self.leases[lease.token]

    def overdue(self) -> list[Lease]:
        oldest = time.monotonic() - under_load(self._max_age)
        return [lease for lease in self.leases.values() if lease.busy_since < oldest and not lease.ended]

    def _close(self, lease: Lease) -> None:
        lease.ended = True
        self.mark_fetched(lease)
