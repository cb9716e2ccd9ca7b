"""Tells the user how a crawl is going, and how it went."""

import asyncio
import logging
import sys
import time
from contextlib import suppress
from contextvars import Context
from typing import TYPE_CHECKING, TextIO

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.log import get_scrapy_root_handler

from crawler.errors import INTERRUPTED, CannotRun
from crawler.frontier import keys
from crawler.frontier.per_crawler import Component
from crawler.frontier.seeding import Seeding, run_entered
from crawler.frontier.snapshot import Snapshot
from crawler.frontier.worker import Worker
from crawler.items import shop_of
from crawler.monitor import summary
from crawler.monitor.progress import Progress, run_time_left
from crawler.monitor.status import Status
from crawler.monitor.summary import Summary
from crawler.shops.totals import LOSS_IN_DOUBT, why_short
from crawler.store.writer.extension import WriterExtension
from crawler.wording import counted, printable

if TYPE_CHECKING:
    from crawler.monitor.live_view import LiveView

# With this setting, which `crawler.crawl` gives, a failure counts only if it is among our own start pages.
OWN_OUTCOME = "CRAWLER_OWN_OUTCOME"

_TICK_SECONDS = 0.25
_TALLY_SECONDS = 1
_HOSTS_NAMED = 3


class Reporter(Component):
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._worker = Worker.of(crawler)
        if not self._worker.role.joins:
            raise NotConfigured
        self.summary: Summary | None = None
        self._began = time.monotonic()
        self._view: LiveView | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._seeding: Seeding | None = None
        self._tally: dict[str, int] = {}
        crawler.signals.connect(self._start, signals.spider_opened)
        crawler.signals.connect(self._greet, run_entered)
        crawler.signals.connect(self._sum_up, signals.spider_closed)

    def _start(self) -> None:
        self._tasks = [
            asyncio.create_task(loop(), context=Context()) for loop in (self._follow, self._read_tally)
        ]

    async def _read_tally(self) -> None:
        """Has a task of its own, so that the progress view goes on while Redis is away."""
        worker = self._worker
        await worker.joined.wait()
        while True:
            with suppress(CannotRun):
                self._tally = await worker.job.totals(keys.TALLY, worker.snapshot.run)
            await asyncio.sleep(_TALLY_SECONDS)

    async def _follow(self) -> None:
        worker, settings = self._worker, self._crawler.settings
        await worker.joined.wait()
        is_for_people = settings.getbool("LOG_ENABLED") and not settings.getbool("CRAWLER_LOG_JSON")
        if sys.stderr.isatty() and is_for_people:
            from crawler.monitor.live_view import LiveView

            self._view = LiveView()
        progress = Progress(worker.role.stages)
        interval = settings.getfloat("CRAWLER_PROGRESS_SECONDS")
        due = time.monotonic() + min(interval, 2)
        while True:
            rows = progress.update(worker.snapshot, self._tally)
            if self._view:
                hosts = [str(health) for health in worker.snapshot.hosts.values()][:_HOSTS_NAMED]
                self._view.show(rows, worker.waiting_for and f"Waiting: {worker.waiting_for}", *hosts)
            elif time.monotonic() >= due and worker.snapshot.state == "running":
                due = time.monotonic() + interval
                self._log(" | ".join(filter(None, (*map(str, rows), run_time_left(rows)))))
            await asyncio.sleep(_TICK_SECONDS)

    def _greet(self, seeding: Seeding | None, snapshot: Snapshot) -> None:
        self._seeding, job = seeding, self._worker.role.job
        run = f"run {snapshot.number} of job {job!r}"
        if seeding and seeding.started:
            self._log(f"Started {run}")
        elif snapshot.state == "running":
            done = sum(counts.ended for counts in snapshot.stages.values())
            added = f"; added {counted(seeding.added, 'start page')}" if seeding and seeding.added else ""
            self._log(
                f"{'Resuming' if seeding else 'Joined'} {run}, with {counted(done, 'page')} done{added}"
            )
        elif snapshot.state == "new" or self._crawler.settings.getbool("CRAWLER_KEEP_WAITING"):
            self._log(f"Waiting for job {job!r} to be seeded; -a url=URL would start it")
        else:
            self._log(f"Nothing to do: {run} is {snapshot.state}; -a url=URL would start another")

    async def _sum_up(self, reason: str) -> None:
        for task in self._tasks:
            task.cancel()
        if self._view:
            self._view.close()
        self.summary = await self._summary(reason)
        feeds = self._crawler.settings.getdict("FEEDS")
        for line in self.summary.lines:
            self._print(line, sys.stderr if "stdout:" in feeds else sys.stdout)
        if self.summary.cause:
            label = "" if self.summary.exit_status == INTERRUPTED else "error: "
            self._print(label + self.summary.cause, sys.stderr)

    async def _summary(self, reason: str) -> Summary:
        worker = self._worker
        if worker.error:
            return Summary(worker.error.exit_status, str(worker.error))
        status = None
        if worker.joined.is_set() and (worker.finished or not worker.waiting_for):
            with suppress(TimeoutError, CannotRun):
                async with asyncio.timeout(None if worker.finished else 0.5):
                    status = await Status.read(worker.job, worker.snapshot)
        if not (worker.finished and status):
            return summary.stopped(reason, status)
        writer = self._crawler.get_extension(WriterExtension)
        status.report = writer.report if writer else None
        outcome = summary.finished(status, worker.role, time.monotonic() - self._began)
        if (
            outcome.cause
            and self._crawler.settings.getbool(OWN_OUTCOME)
            and await self._own_part_is_whole(status)
        ):
            outcome.exit_status, outcome.cause = 0, None
        return outcome

    async def _own_part_is_whole(self, status: Status) -> bool:
        """Whether all that went wrong in the run came with other commands' start pages."""
        seeding, job, snapshot = self._seeding, self._worker.job, status.snapshot
        if not seeding or seeding.group is None or snapshot.state == "cancelled" or snapshot.rejected:
            return False
        tally = await job.totals(keys.GROUP_TALLY, seeding.run, id=seeding.group)
        # The writer counts a doubted loss for the whole run, under the name of its shop.
        doubts = (LOSS_IN_DOUBT + shop_of(f"http://{host}") for host in seeding.hosts)
        tally |= {name: status.tally.get(name, 0) for name in doubts}
        if why_short(tally) or not (tally.get("products") or tally.get("comments")):
            return False
        return not await job.has_failures(seeding.run, seeding.group, seeding.hosts)

    def _print(self, line: str, stream: TextIO) -> None:
        print(printable(line), file=stream, flush=True)
        if self._crawler.settings["LOG_FILE"]:
            self._log(line)

    def _log(self, line: str) -> None:
        """Progress shows at the default level, which hides Scrapy's own INFO lines."""
        handler = get_scrapy_root_handler()
        if handler and handler.level <= logging.WARNING:
            handler.handle(logging.LogRecord("crawler", logging.INFO, "", 0, printable(line), None, None))
