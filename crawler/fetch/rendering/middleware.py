"""Answers a request for a rendered page. It stands after the cache, and before the pace.

The page itself has been fetched already, so it takes no turn. What its scripts ask for does.
"""

import asyncio
from typing import TYPE_CHECKING, Any, Final, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.fetch.rendering.rendered import Look, NoBrowser, Rendered
from crawler.frontier.lease import current_lease
from crawler.frontier.worker import Worker

if TYPE_CHECKING:
    from crawler.fetch.rendering.browser import Browser

_ORDER: Final = "crawler_render"  # meta key: the plain response, and how to look at the page
_IDLE_SECONDS = 60
_CLOSE_SECONDS = 1.5


async def render(crawler: Crawler, plain: Response, look: Look) -> Response:
    """The answer is for `Rendered.of`."""
    meta: dict[str, Any] = {"playwright": True, "dont_retry": True, _ORDER: (plain, look)}
    if "cookiejar" in plain.meta:
        meta["cookiejar"] = plain.meta["cookiejar"]
    return await crawler.engine.download_async(Request(plain.url, meta=meta))


class RenderMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._worker = Worker.of(crawler)
        self._tabs = asyncio.Semaphore(max(1, crawler.settings.getint("CRAWLER_RENDER_TABS")))
        self._lifetime = crawler.settings.getint("CRAWLER_RENDER_RECYCLE")
        self._browser: Browser | None = None
        self._missing: str | None = None
        self._idle: asyncio.TimerHandle | None = None
        self._closing: set[asyncio.Task[None]] = set()
        self._worker.on_leave.append(self._close)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        if _ORDER not in request.meta:
            return None
        plain, look = request.meta.pop(_ORDER)
        keeping = asyncio.create_task(_keep_lease())
        try:
            async with self._tabs:
                rendered = await self._render(request, plain, look)
        finally:
            keeping.cancel()
        if lease := current_lease():
            lease.count("rendered")
        return rendered.response(request.url)

    async def _render(self, request: Request, plain: Response, look: Look) -> Rendered:
        if self._missing:
            raise NoBrowser(self._missing)
        browser = self._fit_browser()
        try:
            return await browser.render(request, plain, look)
        except NoBrowser as error:
            self._missing = str(error)
            self._retire()
            raise
        finally:
            if self._idle:
                self._idle.cancel()
            self._idle = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._retire)

    def _fit_browser(self) -> "Browser":
        from crawler.fetch.rendering.browser import Browser

        run, browser = self._worker.snapshot.run, self._browser
        if browser is None or browser.is_broken or browser.pages >= self._lifetime or browser.run != run:
            self._retire()
            browser = self._browser = Browser(self._crawler, run)
        return browser

    def _retire(self) -> None:
        if self._browser:
            closing = asyncio.create_task(self._browser.close_when_unused())
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)
        self._browser = None

    async def _close(self) -> None:
        """A browser that is slower than this ends by itself, when this process's pipe to it closes."""
        self._retire()
        if self._closing:
            await asyncio.wait(self._closing, timeout=_CLOSE_SECONDS)


async def _keep_lease() -> None:
    """Rendering has bounds of its own, and at a slow site's pace it may outlast CRAWLER_PAGE_TIMEOUT."""
    while lease := current_lease():
        lease.keep_alive()
        await asyncio.sleep(1)
