"""One browser's life, through scrapy-playwright: from its first page to its last."""

import asyncio
import logging
import re
from contextlib import suppress
from contextvars import Context

from playwright.async_api import Error, Page
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from crawler.fetch.messages import header
from crawler.fetch.rendering.cookies import BrowserCookie, changes
from crawler.fetch.rendering.interaction import Interaction
from crawler.fetch.rendering.interceptor import Interceptor
from crawler.fetch.rendering.launch import SealedChromium
from crawler.fetch.rendering.network import Network
from crawler.fetch.rendering.rendered import ReadSnapshot, Rendered
from crawler.fetch.rendering.tab import Tab
from crawler.frontier.verdicts import TryAgain, Verdict

_CLOSE_SECONDS = 5
_MOVED_ON = re.compile("page is navigating|interrupted by another navigation")  # the tab follows it

# It logs a traceback for each page that fails, which the frontier reports in one line.
logging.getLogger("scrapy-playwright").setLevel(logging.ERROR)


class Browser:
    def __init__(self, crawler: Crawler, run: int) -> None:
        self.run = run
        self.pages = 0
        self.is_broken = False
        self._settings = crawler.settings
        self._network = Network(crawler)
        self._handler = ScrapyPlaywrightDownloadHandler(crawler)
        self._handler.browser_provider_cls = SealedChromium
        self._handler.config.target_closed_max_retries = 0  # the frontier retries
        # A tab has a context to itself, so that pages of different sessions never share cookies.
        self._spare: list[tuple[str, Page | None]] = []
        self._open = 0
        self._unused = asyncio.Event()
        # In a context of its own, or every event of this browser would seem to belong to its first page.
        self._starting = asyncio.create_task(self._start(), context=Context())

    async def render(
        self, request: Request, plain: Response, read: ReadSnapshot, cookies: list[BrowserCookie]
    ) -> Rendered:
        self.pages += 1
        self._open += 1
        self._unused.clear()
        interceptor = Interceptor(self._network, plain, request)
        tab = Tab(interceptor, self._settings)
        context, page = self._spare.pop() if self._spare else (f"tab-{self.pages}", None)
        released = None
        try:
            await asyncio.shield(self._starting)
            given = await self._load(request, tab, cookies, context=context, page=page)
            rendered = await Interaction(tab, interceptor, read, self._settings).run()
            interceptor.close()
            own = [cookie for cookie in await tab.in_time(tab.cookies()) if _is_for(cookie, request)]
            rendered.cookies = changes(given, own)
            released = await tab.release()
            return rendered
        except Verdict:
            raise
        except TimeoutError:
            self.is_broken = True
            raise TryAgain("the page stopped responding in the browser") from None
        except Exception as error:  # when its driver has died, Playwright raises a bare Exception
            self.is_broken = True
            raise TryAgain(f"the browser failed: {str(error).partition(chr(10))[0]}") from None
        finally:
            interceptor.close()
            try:
                await tab.close()
            finally:
                self._spare.append((context, released))
                self._open -= 1
                if not self._open:
                    self._unused.set()

    async def close_when_unused(self) -> None:
        await self._unused.wait()
        self._network.close()
        with suppress(Exception):
            await self._starting
        # Stopping the driver also kills a browser that would not close.
        for close in (self._handler.close, self._handler.browser_provider.close):
            with suppress(Exception):
                await asyncio.wait_for(close(), _CLOSE_SECONDS)

    async def _start(self) -> None:
        # Left alone, the handler would start with the engine, whether or not a page needs it.
        await self._handler._launch()
        await self._handler._maybe_launch_browser()

    async def _load(
        self, request: Request, tab: Tab, cookies: list[BrowserCookie], *, context: str, page: Page | None
    ) -> list[BrowserCookie]:
        """Returns the cookies that the page began with."""
        given = []

        async def prepare(page: Page, _: Request) -> None:
            await tab.attach(page)
            given.extend(await tab.set_cookies(cookies))

        meta = {
            "playwright": True,
            "playwright_context": context,
            "playwright_page": page,
            "playwright_include_page": True,
            "playwright_page_init_callback": prepare,
            "playwright_page_goto_kwargs": {"wait_until": "commit", "timeout": 0},
            "playwright_context_kwargs": {
                "user_agent": header(request, "User-Agent") or None,
                "viewport": {"width": 1280, "height": 1000},
                "service_workers": "block",
                "accept_downloads": False,
                "reduced_motion": "reduce",
            },
        }
        try:
            await tab.in_time(self._handler.download_request(Request(request.url, meta=meta)))
        except Error as error:
            if not _MOVED_ON.search(error.message):
                raise
        return given


def _is_for(cookie: BrowserCookie, request: Request) -> bool:
    hostname, domain = urlparse_cached(request).hostname, cookie["domain"]
    return bool(domain == hostname or (domain.startswith(".") and f".{hostname}".endswith(domain)))
