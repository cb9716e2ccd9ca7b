"""Sends a worker's warnings and errors to the stream in Redis.

Logging only adds to a bounded buffer. A task empties that over a connection of its own, which logs
nothing, so an absent or full Redis neither holds up the crawl nor gives rise to more lines.
"""

import asyncio
import logging
from collections import deque
from contextlib import suppress
from contextvars import Context

from scrapy import signals
from scrapy.crawler import Crawler

from crawler.frontier.per_crawler import Component
from crawler.frontier.redis.client import RedisClient
from crawler.frontier.worker import Worker
from crawler.monitor.logs import stream
from crawler.monitor.logs.formatting import log_as_json
from crawler.monitor.logs.line import Line
from crawler.monitor.logs.redaction import Redactor
from crawler.wording import counted

_BUFFERED = 200
_SEND_SECONDS = 0.5
_LAST_SEND_SECONDS = 1


class LogShipper(logging.Handler, Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(logging.WARNING)
        self._crawler = crawler
        self._worker = Worker.of(crawler)
        self._redact = Redactor(crawler.settings)
        self._lines: deque[Line] = deque()
        self._dropped = 0
        self._closing = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        log_as_json(crawler.settings, self._worker.role.job, self._worker.id)
        logging.root.addHandler(self)
        crawler.signals.connect(self._start, signals.spider_opened)
        crawler.signals.connect(self._stop, signals.spider_closed)

    def emit(self, record: logging.LogRecord) -> None:
        if getattr(record, "spider", None) not in (None, self._crawler.spider):  # of another crawler
            return
        if len(self._lines) >= _BUFFERED:  # the first lines of a flood name its cause
            self._dropped += 1
            return
        try:
            self._lines.append(self._line(record))
        except Exception:
            self.handleError(record)

    def _line(self, record: logging.LogRecord) -> Line:
        return stream.shortened(Line.of(record, self._redact, self._worker.role.job, self._worker.id))

    def _note(self, level: int, message: str) -> None:
        self._lines.append(self._line(logging.LogRecord(__name__, level, "", 0, message, None, None)))

    def _start(self) -> None:
        self._task = asyncio.create_task(self._keep_sending(), context=Context())

    async def _keep_sending(self) -> None:
        await self._worker.joined.wait()
        redis = RedisClient(self._worker.job.redis.server, announce=False)  # connects at the first line
        try:
            while not self._closing.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._closing.wait(), _SEND_SECONDS)
                await self._send(redis)
            await self._send(redis)
        finally:
            await redis.close()

    async def _send(self, redis: RedisClient) -> None:
        """Sends the buffered lines. Those that Redis refuses stay for the next time."""
        lines = list(self._lines.copy())  # copying is atomic, and other threads log too
        results = await asyncio.gather(
            *(stream.append(redis, line) for line in lines), return_exceptions=True
        )
        refused = [line for line, error in zip(lines, results, strict=True) if error]
        for _ in lines:
            self._lines.popleft()
        self._lines.extendleft(reversed(refused))
        if self._dropped and not refused:
            dropped, self._dropped = self._dropped, 0
            self._note(logging.WARNING, f"{counted(dropped, 'more line')} reached only this worker's own log")

    async def _stop(self) -> None:
        logging.root.removeHandler(self)
        worker = self._worker
        if worker.error and worker.role.joins:  # its summary prints this, and does not log it
            self._note(logging.ERROR, f"Stopped: {worker.error}")
        self._closing.set()
        if self._task:
            if worker.joined.is_set() and self._lines and not worker.job.redis.trouble:
                await asyncio.wait([self._task], timeout=_LAST_SEND_SECONDS)
            self._task.cancel()
            await asyncio.wait([self._task])
