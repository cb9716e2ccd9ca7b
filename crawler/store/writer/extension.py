"""Enters each worker in the leader election for the job's writer."""

import asyncio
import logging
from contextlib import suppress
from contextvars import Context

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from crawler.errors import CannotRun
from crawler.frontier import presence
from crawler.frontier.job import Job
from crawler.frontier.per_crawler import Component
from crawler.frontier.redis.client import RedisClient
from crawler.frontier.worker import Worker
from crawler.store import Report, describe
from crawler.store.writer.loop import Writer, machine_of, store_url

logger = logging.getLogger(__name__)

_CATCH_UP_SECONDS = 1
_WATCH_SECONDS = 0.5
_MANY_PAGES = 50


class WriterExtension(Component):
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("CRAWLER_WRITER"):
            raise NotConfigured
        self._url = store_url(crawler.settings)
        self.place = describe(self._url)
        self.report: Report | None = None  # if it was the writer when the worker finished
        self._worker = Worker.of(crawler)
        self._worker.store = f"{machine_of(self._url)} {self.place}"
        self._worker.on_join.append(self._start)

    async def _start(self) -> None:
        worker = self._worker
        # A connection of its own, so that a large batch delays no claim.
        self._redis = RedisClient(worker.job.redis.server, announce=False)
        self._writer = Writer(Job(self._redis, worker.job.name), self._url, worker.id, worker.lease_ms)
        try:
            await self._writer.start()
            if self._writer.elsewhere and self._redis.server.is_private:
                raise CannotRun(
                    f"job {worker.job.name!r} began its run in another database ({self._writer.elsewhere});"
                    " go on with that one, or `cancel` the job and start again"
                )
        except BaseException:
            await self._close()
            raise
        self._redis.patient = True
        worker.may_write = lambda: not self._writer.elsewhere
        self._writer.expects_more = lambda: len(worker.held.leases) >= _MANY_PAGES
        self._task = asyncio.create_task(self._write(), context=Context())
        self._watching = asyncio.create_task(self._watch_the_others(), context=Context())
        worker.on_leave.append(self._stop)

    async def _write(self) -> None:
        try:
            await self._writer.run()
        except CannotRun as error:
            self._worker.error = error
        except Exception as error:
            logger.exception("The writer has failed")
            self._worker.error = CannotRun(f"the writer has failed: {error!r}")

    async def _watch_the_others(self) -> None:
        """A writer stays to the run's end if workers of other machines would be left without one."""
        worker = self._worker
        with suppress(CannotRun):
            while True:
                others = (await presence.workers(self._redis)).values() if self._writer.is_elected else []
                worker.writes_for_others = any(
                    facts["job"] == worker.job.name and facts.get("store", worker.store) != worker.store
                    for facts in others
                )
                await asyncio.sleep(_WATCH_SECONDS)

    async def _stop(self) -> None:
        self._watching.cancel()
        self._writer.stop()
        await asyncio.wait([self._task], timeout=_CATCH_UP_SECONDS)
        self._task.cancel()
        if self._worker.finished:
            self.report = await self._writer.report(self._worker.snapshot.run)
        await self._close()

    async def _close(self) -> None:
        await self._writer.disconnect()
        await self._redis.close()
