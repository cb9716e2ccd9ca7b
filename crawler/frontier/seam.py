"""Everything that reaches into Scrapy's private parts, and the reason that its minor version is pinned.

No signal says that a page is wholly done, but the Deferred of `engine._handle_downloader_output` fires
after its callback, errback and pipelines. tests/frontier/test_request_paths.py checks every way there.
"""

import asyncio
from collections.abc import Callable
from contextvars import copy_context
from typing import Any, Protocol

from scrapy import Request
from scrapy.core.engine import ExecutionEngine
from scrapy.http import Response
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from crawler.frontier.lease import CURRENT, Lease, current_lease
from crawler.frontier.verdicts import Postpone, Verdict


class Follower(Protocol):
    def lease_of(self, request: Request) -> Lease | None: ...

    def replaced(self, lease: Lease, successor: Request) -> None:
        """A downloader middleware has answered with another request."""

    def scraped(self, lease: Lease) -> None: ...


class Seam:
    def __init__(self, engine: ExecutionEngine, follower: Follower, on_closing: Callable[[], None]) -> None:
        self._on_closing = on_closing
        self._engine = engine
        self._follower = follower
        self._downloads: set[asyncio.Task[Any]] = set()
        self._abandoned: set[asyncio.Task[Any]] = set()
        self._wrap(engine, "_handle_downloader_output", self._handle_downloader_output)
        self._wrap(engine, "close_spider_async", self._close_spider)
        self._wrap(engine.scraper, "call_spider_async", self._call_spider)
        self._wrap(engine.scraper, "handle_spider_error", self._handle_spider_error)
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

    def abandon_downloads(self) -> None:
        for task in self._downloads - self._abandoned:
            self._abandoned.add(task)
            task.cancel()

    @staticmethod
    def _wrap(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
        original = getattr(owner, name)
        setattr(owner, name, lambda *args, **kwargs: wrapper(original, *args, **kwargs))

    def _handle_downloader_output(
        self, original: Callable[..., Deferred[None]], result: Request | Response | Failure, request: Request
    ) -> Deferred[None] | None:
        lease = self._follower.lease_of(request)
        if lease is None:
            return None
        if isinstance(result, Request):
            self._follower.replaced(lease, result)
        elif isinstance(result, Failure) and isinstance(result.value, Postpone):
            lease.error = result.value
            self._follower.scraped(lease)
        else:
            context = copy_context()
            context.run(CURRENT.set, lease)
            return context.run(original, result, request).addBoth(lambda _: self._follower.scraped(lease))
        return None

    def _call_spider(self, original: Callable[..., Any], result: Response | Failure, request: Request) -> Any:
        if isinstance(result, Failure) and (lease := current_lease()):
            lease.fetch_error = result.value
        return original(result, request)

    def _handle_spider_error(self, original: Callable[..., None], failure: Failure, *args: Any) -> None:
        if lease := current_lease():
            lease.error = lease.error or failure.value
        if not isinstance(failure.value, Verdict):
            original(failure, *args)

    async def _download(self, original: Callable[..., Any], *args: Any) -> Any:
        task = asyncio.current_task()
        assert task
        self._downloads.add(task)
        try:
            return await original(*args)
        except asyncio.CancelledError:
            if task not in self._abandoned:
                raise
            task.uncancel()
            if lease := current_lease():  # a media pipeline would swallow the exception
                lease.error = lease.error or Postpone()
            raise Postpone from None
        finally:
            self._downloads.discard(task)
            self._abandoned.discard(task)

    async def _close_spider(self, original: Callable[..., Any], **kwargs: Any) -> None:
        self._on_closing()
        await original(**kwargs)
