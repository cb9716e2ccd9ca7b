"""Scrapy's downloader, with no task, Deferred or coroutine for a step that has nothing to wait for."""

from collections.abc import Awaitable, Callable
from functools import partial
from inspect import isawaitable, unwrap
from types import MethodType
from typing import Any

from scrapy import Request, signals
from scrapy.core import downloader
from scrapy.core.downloader.middleware import DownloaderMiddlewareManager
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import ensure_awaitable


class Downloader(downloader.Downloader):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        chain = _Chain(self.middleware)
        self.middleware._process_request = chain.process_request  # type: ignore[method-assign]
        self.middleware._process_response = chain.process_response  # type: ignore[method-assign]

    async def _enqueue_request(self, request: Request) -> Response:
        """The fleet's pace has given the request its turn, so its slot nearly always has room."""
        key, slot = self._get_slot(request)
        if slot.queue or slot.delay or slot.free_transfer_slots() <= 0:
            return await super()._enqueue_request(request)
        request.meta[self.DOWNLOAD_SLOT] = key
        slot.active.add(request)
        self.signals.send_catch_log(
            signals.request_reached_downloader, request=request, spider=self.crawler.spider
        )
        try:
            return await self._download(slot, request)
        finally:
            slot.active.remove(request)


class _Chain:
    def __init__(self, manager: DownloaderMiddlewareManager) -> None:
        self._for_requests = _methods(manager, "process_request")
        self._for_responses = _methods(manager, "process_response")

    async def process_request(
        self, request: Request, download_func: Callable[[Request], Awaitable[Response]]
    ) -> Response | Request:
        for method in self._for_requests:
            answer = method(request=request)
            if answer is not None and isawaitable(answer):
                answer = await ensure_awaitable(answer)
            if answer is not None:
                return _checked(answer, method)
        return await download_func(request)

    async def process_response(self, response: Response | Request, request: Request) -> Response | Request:
        for method in self._for_responses:
            if isinstance(response, Request):
                break
            answer = method(request=request, response=response)
            if answer is not response and isawaitable(answer):
                answer = await ensure_awaitable(answer)
            if answer is not response:
                response = _checked(answer, method)
        return response


def _methods(manager: DownloaderMiddlewareManager, name: str) -> list[Callable[..., Any]]:
    return [
        partial(method, spider=manager._spider)
        if method in manager._mw_methods_requiring_spider
        else _bare(method)
        for method in filter(None, manager.methods[name])
    ]


def _bare(method: Any) -> Any:
    """Scrapy's own are wrapped, to warn of an argument that is not passed here."""
    is_stock = isinstance(method, MethodType) and method.__module__.startswith("scrapy.")
    return MethodType(unwrap(method.__func__), method.__self__) if is_stock else method


def _checked(answer: object, method: Callable[..., Any]) -> Response | Request:
    if not isinstance(answer, Response | Request):
        raise TypeError(f"{method} must return a Response or a Request, not {type(answer).__name__}")
    return answer
