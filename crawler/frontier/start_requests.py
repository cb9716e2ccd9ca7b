"""Work that no leased page found: a spider's start requests, and entries of a scrapy-redis feed."""

import secrets
import time
from collections import Counter
from collections.abc import Iterable

from scrapy import Request, Spider
from scrapy_redis.spiders import RedisMixin

from crawler.frontier import entries
from crawler.frontier.entries import QueueEntry
from crawler.frontier.feed import Feed
from crawler.frontier.job import Job
from crawler.frontier.lease import Lease
from crawler.frontier.seeding import BATCH, RunEnded, Seeding
from crawler.frontier.snapshot import Snapshot
from crawler.frontier.verdicts import Fail

_RENEW_SECONDS = 5


class StartRequests:
    def __init__(self, spider: Spider, job: Job, stage: str, worker_id: str) -> None:
        self._job = job
        self._worker_id = worker_id
        self._persist = spider.settings.getbool("SCHEDULER_PERSIST")
        self._feed = Feed(spider, job, stage, worker_id) if isinstance(spider, RedisMixin) else None
        self._seeding: Seeding | None = None  # start() is under way, and the run is held open for it
        self._renew_at = 0.0
        self._cancelled = False  # in the midst of start(), whose remainder must not begin another run

    async def seed(self, pages: list[QueueEntry], *, more_to_come: bool) -> None:
        """Takes from the front of `pages` what it has added."""
        if self._cancelled:
            self._cancelled = more_to_come
            pages.clear()
        if not pages and (not self._seeding or (more_to_come and time.monotonic() < self._renew_at)):
            return
        batch = pages[:BATCH]
        last = not more_to_come and len(batch) == len(pages)
        seeding = self._seeding or Seeding(self._job, self._worker_id, persist=self._persist)
        try:
            await seeding.add(batch, last=last)
        except RunEnded:  # cancelled, or finished while this worker was cut off
            self._seeding = None
            self._cancelled = (await self._job.look()).state == "cancelled"
            return
        del pages[: len(batch)]
        self._seeding = None if last else seeding
        self._renew_at = time.monotonic() + _RENEW_SECONDS

    async def take_feed(self, wanted: int, snapshot: Snapshot) -> None:
        if self._feed:
            await self._feed.take(wanted, snapshot)

    def requests_from(self, lease: Lease) -> Iterable[Request]:
        if not self._feed:
            raise Fail("a feed entry, which only a RedisSpider can read")
        return self._feed.requests_from(lease.body)


class StartFingerprints:
    """For start requests with dont_filter. Every worker yields them, and so does every restart, yet each is
    wanted once. One start() may ask for the same page several times, so its repeats are numbered."""

    def __init__(self) -> None:
        self._times: Counter[str] = Counter()

    def next_for(self, fingerprint: str) -> str:
        self._times[fingerprint] += 1
        return entries.START + entries.short_fingerprint(fingerprint.encode(), f":{self._times[fingerprint]}")


def once_only() -> str:
    """A fingerprint for a request that must pass the seen-set, yet not be added twice by a replay."""
    return entries.short_fingerprint(secrets.token_bytes(8), "")
