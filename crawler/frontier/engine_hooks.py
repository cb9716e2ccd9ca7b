"""Everything that reaches into Scrapy's private parts, and the reason that its minor version is pinned.

No signal says that a page is wholly done, but the Deferred of `engine._handle_downloader_output` fires
after its callback, errback and pipelines. tests/frontier/test_request_paths.py checks every way there.
"""

import asyncio
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from contextvars import copy_context
from typing import Any, Protocol

from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, DownloadCancelledError
from scrapy.http import Response
from twisted.internet.defer import CancelledError, Deferred
from twisted.python.failure import Failure

from crawler.errors import CannotRun
from crawler.frontier.lease import CURRENT, Lease, current_lease
from crawler.frontier.verdicts import GivenUp, GiveUp, Postpone, Verdict

_END = object()
_CANCELLED = (DownloadCancelledError, CancelledError, asyncio.CancelledError)


def arguments_of_crawl(crawler: Crawler) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """What the spider was made with, for an add-on. Scrapy keeps that only in the call that loads add-ons."""
    for frame, _ in traceback.walk_stack(None):
        if frame.f_code.co_name in ("crawl", "crawl_async") and frame.f_locals.get("self") is crawler:
            return frame.f_locals.get("args", ()), frame.f_locals.get("kwargs", {})
    return (), {}


class LeaseTracker(Protocol):
    def lease_of(self, request: Request) -> Lease | None: ...

    def replaced(self, lease: Lease, successor: Request) -> None:
        """A downloader middleware has answered with another request."""

    def scraped(self, lease: Lease) -> None: ...


class _Waiting:
    """While the current task is within this, it may be abandoned, and then raises Postpone."""

    def __init__(self, waiting: set[asyncio.Task[Any]], abandoned: set[asyncio.Task[Any]]) -> None:
        task = asyncio.current_task()
        assert task
        self._task, self._waiting, self._abandoned = task, waiting, abandoned

    def __enter__(self) -> None:
        self._waiting.add(self._task)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._waiting.discard(self._task)
        if self._task not in self._abandoned:
            return
        self._abandoned.remove(self._task)
        if kind is asyncio.CancelledError:
            self._task.uncancel()
            if lease := current_lease():  # a media pipeline would swallow the exception
                lease.error = lease.error or Postpone()
            raise Postpone from None


class EngineHooks:
    def __init__(
        self, engine: ExecutionEngine, tracker: LeaseTracker, on_closing: Callable[[], None]
    ) -> None:
        self._on_closing = on_closing
        self._is_closing = False
        self._engine = engine
        self._tracker = tracker
        self._waiting: set[asyncio.Task[Any]] = set()
        self._abandoned: set[asyncio.Task[Any]] = set()
        self._wrap(engine, "_handle_downloader_output", self._handle_downloader_output)
        self._wrap(engine, "close_spider_async", self._close_spider)
        self._wrap(engine.scraper, "call_spider_async", self._call_spider)
        self._wrap(engine.scraper, "_handle_spider_error", self._handle_spider_error)
        self._wrap(engine.downloader.middleware, "download_async", self._download)
        # The pace is the fleet's to keep, so the downloader's own slots must add no delay.
        engine.downloader._delay = 0
        engine.downloader.per_slot_settings = {
            name: slot | {"delay": 0} for name, slot in engine.downloader.per_slot_settings.items()
        }

    @property
    def is_starting(self) -> bool:
        """Whether the spider's start() may yield more."""
        return self._engine._start is not None

    def wake_engine(self) -> None:
        """Left alone, it would look for new requests only every 5 s."""
        if self._engine._slot and not self._engine._slot.closing:
            self._engine._slot.nextcall.schedule()

    def abandon(self) -> None:
        """Ends every download and callback that is waiting, with Postpone. Pipelines are left to finish."""
        for task in self._waiting - self._abandoned:
            self._abandoned.add(task)
            task.cancel()

    @staticmethod
    def _wrap(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
        original = getattr(owner, name)
        setattr(owner, name, lambda *args, **kwargs: wrapper(original, *args, **kwargs))

    def _handle_downloader_output(
        self, original: Callable[..., Deferred[None]], result: Request | Response | Failure, request: Request
    ) -> Deferred[None] | None:
        lease = self._tracker.lease_of(request)
        if lease is None:
            return None
        if self._is_closing and isinstance(result, Failure) and result.check(*_CANCELLED):
            result = Failure(Postpone())  # a second Ctrl-C cancels the downloads
        if isinstance(result, Request):
            self._tracker.replaced(lease, result)
        elif isinstance(result, Failure) and isinstance(result.value, Postpone | GiveUp | GivenUp):
            # These are no fault of the page, so no errback is to make up for them.
            lease.error = result.value
            self._tracker.scraped(lease)
        else:
            if isinstance(result, Failure) and result.check(CloseSpider):  # which reaches no errback
                lease.error = result.value
            context = copy_context()
            context.run(CURRENT.set, lease)
            return context.run(original, result, request).addBoth(lambda _: self._tracker.scraped(lease))
        return None

    async def _call_spider(
        self, original: Callable[..., Any], result: Response | Failure, request: Request
    ) -> Any:
        if isinstance(result, Failure) and (lease := current_lease()):
            lease.fetch_error = result.value
        output = await self._unless_abandoned(original(result, request))
        return self._each_unless_abandoned(output) if isinstance(output, AsyncIterator) else output

    async def _each_unless_abandoned(self, output: AsyncIterator[Any]) -> AsyncIterator[Any]:
        waiting = _Waiting(self._waiting, self._abandoned)
        while True:
            with waiting:
                produced = await anext(output, _END)
            if produced is _END:
                return
            yield produced

    def _handle_spider_error(self, original: Callable[..., None], error: BaseException, *args: Any) -> None:
        if lease := current_lease():
            lease.error = lease.error or error
        if not isinstance(error, Verdict | CannotRun):  # each is said in one line
            original(error, *args)

    def _download(self, original: Callable[..., Any], *args: Any) -> Awaitable[Any]:
        return self._unless_abandoned(original(*args))

    async def _unless_abandoned(self, work: Awaitable[Any]) -> Any:
        with _Waiting(self._waiting, self._abandoned):
            return await work

    async def _close_spider(self, original: Callable[..., Any], **kwargs: Any) -> None:
        self._is_closing = True
        self._on_closing()
        await original(**kwargs)
