"""Answers a request for a rendered page. It stands after the cache, and before the pace.

The page itself has been fetched already, so it takes no turn. What its scripts ask for does.
"""

import asyncio
from typing import TYPE_CHECKING, Any, Final

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.fetch.cache import FROM_THIS_RUN, NOT_BEFORE, fetched_at
from crawler.fetch.rendering.cookies import for_browser
from crawler.fetch.rendering.rendered import NoBrowser, ReadSnapshot, Rendered
from crawler.fetch.sessions.cookies import supplied_cookies, uses_jar
from crawler.fetch.sessions.jars import Jars
from crawler.frontier.lease import current_lease
from crawler.frontier.per_crawler import Component
from crawler.frontier.worker import Worker

if TYPE_CHECKING:
    from crawler.fetch.rendering.browser import Browser

_RENDER: Final = "crawler_render"  # meta key: the plain response, and what reads the page
_INHERITED = ("cookiejar", "retry_times", FROM_THIS_RUN)
_NO_PLAYWRIGHT = "the page needs a browser, and Playwright is not installed: pip install '.[browser]'"
_IDLE_SECONDS = 60
_CLOSE_SECONDS = 1.5


async def render(crawler: Crawler, plain: Response, read: ReadSnapshot) -> Response:
    """The answer is for `Rendered.of`."""
    meta: dict[str, Any] = {"playwright": True, "dont_retry": True, _RENDER: (plain, read)}
    meta |= {name: plain.meta[name] for name in _INHERITED if name in plain.meta}
    meta[NOT_BEFORE] = fetched_at(plain)  # what was drawn from an older page would undo a newer one
    return await crawler.engine.download_async(Request(plain.url, meta=meta))


class RenderMiddleware(Component):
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

    async def process_request(self, request: Request) -> Response | None:
        if _RENDER not in request.meta:
            return None
        plain, read = request.meta.pop(_RENDER)
        keeping = asyncio.create_task(_keep_lease())
        try:
            async with self._tabs:
                rendered = await self._render(request, plain, read)
        finally:
            keeping.cancel()
        if lease := current_lease():
            lease.count("rendered")
        return rendered.response(request.url)

    async def _render(self, request: Request, plain: Response, read: ReadSnapshot) -> Rendered:
        if self._missing:
            raise NoBrowser(self._missing)
        try:
            jar = Jars.of(self._crawler).for_request(request).cookies if uses_jar(request) else ()
            cookies = for_browser(request.url, jar, supplied_cookies(request))
            return await self._usable_browser().render(request, plain, read, cookies)
        except NoBrowser as error:
            self._missing = str(error)
            self._retire()
            raise
        finally:
            if self._idle:
                self._idle.cancel()
            self._idle = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._retire)

    def _usable_browser(self) -> "Browser":
        try:
            from crawler.fetch.rendering.browser import Browser
        except ModuleNotFoundError:
            raise NoBrowser(_NO_PLAYWRIGHT) from None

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
