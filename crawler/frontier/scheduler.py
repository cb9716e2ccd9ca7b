"""Scrapy's scheduler and dupefilter in one, on the frontier."""

import asyncio
import logging
import time
from contextvars import Context
from dataclasses import replace
from typing import Self

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred

from crawler.errors import CannotRun
from crawler.frontier.engine_hooks import EngineHooks
from crawler.frontier.pages import PageTracker
from crawler.frontier.worker import Worker

logger = logging.getLogger(__name__)

_GRACE_SECONDS = 1.5  # for pages in hand, once a stop is asked for
_LAST_TURN_SECONDS = 0.5
_IDLE_SIGNAL_SECONDS = 0.5


class Scheduler(BaseScheduler):
    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._worker = Worker.of(crawler)
        self._pages = PageTracker(crawler, self._worker)
        self._hooks = EngineHooks(crawler.engine, self._pages, self._begin_to_stop)
        self._keep_waiting = crawler.settings.getbool("CRAWLER_KEEP_WAITING")
        self._has_work = True
        self._done_at: int | None = None
        self._leaving = False
        self._idle_signalled = 0.0
        self._tasks: list[asyncio.Task[None]] = []
        crawler.signals.connect(self._start, signals.engine_started)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> None:
        """Joining waits for the engine to run, since only then can a failure close it cleanly."""

    def close(self, reason: str) -> Deferred[None]:
        return deferred_from_coro(self._leave(finished=reason == "finished"))

    def has_pending_requests(self) -> bool:
        return self._has_work or bool(self._worker.held.leases or self._worker.unseeded)

    def enqueue_request(self, request: Request) -> bool:
        """Whether the request is a duplicate is settled later, when its parent is committed."""
        return self._pages.collect(request)

    def next_request(self) -> Request | None:
        return self._pages.next_request()

    def __len__(self) -> int:
        return sum(self._worker.snapshot.counts(stage).open for stage in self._worker.role.stages)

    def _start(self) -> None:
        self._tasks.append(asyncio.create_task(self._work(), context=Context()))

    async def _work(self) -> None:
        try:
            await self._worker.join()
            while not self._leaving:
                await self._turn()
                await self._worker.rest()
            return
        except CannotRun as error:
            self._worker.error = error
        except Exception as error:
            logger.exception("The frontier has failed")
            self._worker.error = CannotRun(f"the frontier has failed: {error!r}")
        if not self._worker.role.joins:  # which have a summary to say it
            logger.error("%s", self._worker.error)
        self._close_spider("cannot_run")

    async def _turn(self) -> None:
        worker, starting = self._worker, self._hooks.is_starting
        was_running = worker.snapshot.state == "running"
        had_work, self._has_work = self._has_work, self._has_work or bool(worker.unseeded)
        leases = await worker.turn(starting=starting)
        if worker.error:
            raise worker.error
        for lease in leases:
            self._pages.begin(lease)
        if not worker.may_fetch:
            worker.held.give_back_ready()
        if was_running and worker.snapshot.state == "cancelled":
            self._abandon()
            if not self._keep_waiting:
                self._close_spider("cancelled")
        # A look that was taken while start requests were still coming cannot say that all is done.
        self._has_work = starting or self._keep_waiting or self._run_has_work()
        idle_signal_due = time.monotonic() > self._idle_signalled + _IDLE_SIGNAL_SECONDS
        if leases or (not self._has_work and (had_work or idle_signal_due)):
            self._idle_signalled = time.monotonic()
            self._hooks.wake_engine()

    def _run_has_work(self) -> bool:
        snapshot, role = self._worker.snapshot, self._worker.role
        if snapshot.state != "running":
            return snapshot.state == "new" and role.joins
        is_written = self._worker.may_write() or snapshot.writer or snapshot.store_trouble
        if not is_written:  # so nobody is there to add the pages that the run is held open for
            snapshot = replace(snapshot, held_stage=None)
        if not snapshot.is_done(None if self._worker.writes_for_others else role.stages + role.upstream):
            self._done_at = None
            return True
        # A worker's work is not done until its records are in the database, if anyone can put them there.
        self._done_at = self._done_at or snapshot.now
        return bool(is_written) and snapshot.stored_until < self._done_at

    def _close_spider(self, reason: str) -> None:
        closing = self._crawler.engine.close_spider_async(reason=reason)
        self._tasks.append(asyncio.create_task(closing))

    def _begin_to_stop(self) -> None:
        if not self._worker.stopping:
            self._worker.stopping = True
            self._worker.held.give_back_ready()
            asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._abandon)

    def _abandon(self) -> None:
        if self._worker.held.leases or self._crawler.engine.downloader.active:
            self._hooks.abandon()
            for abandon in self._worker.on_abandon:
                abandon()

    async def _leave(self, *, finished: bool) -> None:
        self._leaving = True
        self._worker.wake()
        if self._tasks:
            # The turn under way may be carrying a commit, so it is cut short only if Redis is away.
            await asyncio.wait(self._tasks[:1], timeout=_LAST_TURN_SECONDS)
            self._tasks[0].cancel()
        await self._worker.leave(finished=finished)
