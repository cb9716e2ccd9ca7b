"""scrapy-redis's feed: a list, set or sorted set from which a spider takes its start pages."""

import logging
import time
from collections.abc import Iterable

from scrapy import Request
from scrapy_redis.spiders import RedisMixin

from crawler.frontier import entries
from crawler.frontier.job import Job
from crawler.frontier.seeding import BATCH, HOLD_MS
from crawler.frontier.snapshot import Snapshot

logger = logging.getLogger(__name__)

_LOOK_SECONDS = 0.25


class Feed:
    def __init__(self, spider: RedisMixin, job: Job, stage: str, worker_id: str) -> None:
        self._spider = spider
        self._job = job
        self._stage = stage
        self._worker_id = worker_id
        self._next_look = 0.0
        self._has_more = False
        self._kind = b"none"
        # The spider would pop entries itself, blocking the event loop and losing them in a crash.
        spider.fetch_data = lambda *_: []
        spider.count_size = lambda _: 0
        self._restart_idle_time()

    async def take(self, wanted: int, snapshot: Snapshot) -> None:
        """Takes entries only while the queue is short, so that a later entry can still outrank the rest."""
        running = snapshot.state == "running"
        if running and not snapshot.is_done():
            self._restart_idle_time()
        ready = snapshot.counts(self._stage).ready if running else 0
        most = 0 if ready >= wanted or snapshot.paused else min(wanted, BATCH)
        if not (most and self._has_more) and time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + _LOOK_SECONDS
        kind, taken, left, replaced = await self._job.call(
            "take_feed",
            feed=self._spider.redis_key,
            worker=self._worker_id,
            stage=self._stage,
            most=most,
            persist=self._spider.settings.getbool("SCHEDULER_PERSIST"),
            marker=entries.FEED_MARKER,
            hold_ms=HOLD_MS,
            run=snapshot.run if running else None,
        )
        self._has_more = bool(left)
        if taken:
            self._restart_idle_time()
        if kind != self._kind and kind not in (b"none", b"list", b"set", b"zset"):
            logger.warning(
                "The feed %r is a %s, not a list, set or zset", self._spider.redis_key, kind.decode()
            )
        self._kind = kind
        if replaced:
            await self._job.retire(replaced)

    def requests_from(self, body: bytes) -> Iterable[Request]:
        """What the spider makes of a leased entry."""
        entry = body.removeprefix(entries.FEED_MARKER)
        if client := self._spider.server:  # with REDIS_DECODE_RESPONSES, the spider expects text
            entry = client.get_encoder().decode(entry)
        made = self._spider.make_request_from_data(entry)
        return made if isinstance(made, Iterable) else [made] if made else []

    def _restart_idle_time(self) -> None:
        """The spider counts MAX_IDLE_TIME_BEFORE_CLOSE from here."""
        self._spider.spider_idle_start_time = int(time.time())
