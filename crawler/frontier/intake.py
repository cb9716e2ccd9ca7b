"""Work that no leased page found: a spider's start requests, and entries of a scrapy-redis feed."""

import secrets
import time
from collections.abc import Iterable

from scrapy import Request, Spider
from scrapy_redis.spiders import RedisMixin

from crawler.frontier import entries, keys
from crawler.frontier.entries import Found
from crawler.frontier.job import Job
from crawler.frontier.lease import Lease
from crawler.frontier.seeding import BATCH, Seeding
from crawler.frontier.snapshot import Snapshot

_RENEW_SECONDS = 5
_FEED_SECONDS = 0.25


class Intake:
    def __init__(self, spider: Spider, job: Job, stage: str) -> None:
        self._spider = spider
        self._job = job
        self._stage = stage
        self._persist = spider.settings.getbool("SCHEDULER_PERSIST")
        self._holding_since: float | None = None  # start() is under way, and the run is held open for it
        self._next_feed_look = 0.0
        self._feed_key: str | None = None
        if isinstance(spider, RedisMixin):
            self._feed_key = spider.redis_key
            # The spider would pop entries itself, blocking the event loop and losing them in a crash.
            spider.fetch_data = lambda *_: []
            spider.count_size = lambda _: 0

    async def seed(self, pages: list[Found], *, more_to_come: bool) -> None:
        """Takes from the front of `pages` what it has added."""
        held = self._holding_since
        if not pages and (held is None or (more_to_come and time.monotonic() < held + _RENEW_SECONDS)):
            return
        batch = pages[:BATCH]
        last = not more_to_come and len(batch) == len(pages)
        await Seeding(self._job, self._spider.name, persist=self._persist).add(batch, last=last)
        del pages[: len(batch)]
        self._holding_since = None if last else time.monotonic()

    async def take_feed(self, most: int, snapshot: Snapshot) -> None:
        """Moves entries into the queue while that is short, so that the feed keeps its order and its length."""
        counts = snapshot.counts(self._stage)
        ready = counts.open - counts.leased - counts.delayed if snapshot.state == "running" else 0
        if not self._feed_key or ready >= most or snapshot.paused or time.monotonic() < self._next_feed_look:
            return
        taken, replaced = await self._job.call(
            "take_feed",
            feed=self._feed_key,
            stage=self._stage,
            most=min(most, BATCH),
            persist=self._persist,
            marker=entries.FEED_MARKER,
            run=snapshot.run if snapshot.state == "running" else None,
        )
        if taken:
            self._spider.spider_idle_start_time = int(time.time())  # type: ignore[attr-defined]
        else:
            self._next_feed_look = time.monotonic() + _FEED_SECONDS
        if replaced:
            await self._job.free(keys.RUN, replaced)

    def requests_from(self, lease: Lease) -> Iterable[Request]:
        """What the spider makes of a leased feed entry."""
        made = self._spider.make_request_from_data(lease.body[1:])  # type: ignore[attr-defined]
        return made if isinstance(made, Iterable) else [made] if made else []


def once_only() -> str:
    """A fingerprint for a request that must pass the seen-set, yet not be added twice by a replay."""
    return entries.short_fingerprint(secrets.token_bytes(8), "")
