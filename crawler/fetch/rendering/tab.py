"""One page in the browser, and the few things that are done to it, each with a time limit."""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import suppress
from importlib.resources import files
from typing import Any, TypeVar

from playwright.async_api import Error, Page
from scrapy.settings import BaseSettings

from crawler.fetch.rendering.cookies import BrowserCookie
from crawler.fetch.rendering.interceptor import Interceptor
from crawler.fetch.rendering.snapshots import CLICKABLE, MARK, Snapshot
from crawler.processes.load import under_load

T = TypeVar("T")

_ACTIONS = files("crawler.fetch.rendering").joinpath("tab.js").read_text("utf-8")
_QUIET_MS, _LONGEST_WATCH_MS = 80, 1000
_MOST_ROUNDS = 20  # of requests that lead to further requests
_MOST_NAVIGATIONS = 5
_LONGEST_TIMER_MS = 10_000  # a longer one is a timeout, not a pause before more is shown
_EMPTYING_MS = 5000
_OPEN_SECONDS, _CLOSE_SECONDS = 120, 1


class Tab:
    def __init__(self, interceptor: Interceptor, settings: BaseSettings) -> None:
        self._interceptor = interceptor
        self._timeout = settings.getfloat("DOWNLOAD_TIMEOUT")
        self._limit = settings.getint("DOWNLOAD_MAXSIZE")
        self._page: Page | None = None
        self._top = 0.0
        self._busy_until = 0.0
        self._opened: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

    @property
    def page(self) -> Page:
        assert self._page, "the browser has yet to open it"
        return self._page

    async def attach(self, page: Page) -> None:
        self._page = page
        self._opened.set_result(None)
        page.on("popup", _close)
        await page.route("**", self._interceptor.take)

    async def in_time(self, action: Awaitable[T], extra: float = 0) -> T:
        """Raises TimeoutError if the page's scripts keep it from answering. Waiting for the site is free."""
        task = asyncio.ensure_future(action)
        try:
            if not self._opened.done():  # a busy machine is slow to open a tab, through no fault of the page
                await asyncio.wait([task, self._opened], timeout=_OPEN_SECONDS, return_when="FIRST_COMPLETED")
            for _ in range(_MOST_ROUNDS):
                await asyncio.wait([task], timeout=under_load(self._timeout) + extra)
                if task.done():
                    return task.result()
                if not await self._interceptor.drain():
                    break
            raise TimeoutError
        finally:
            task.cancel()

    async def settle(self) -> None:
        """Waits until the page has what it asked for, and has drawn it."""
        await self._interceptor.drain()
        for _ in range(_MOST_ROUNDS):
            await self._do("watch", quiet=_QUIET_MS, longest=_LONGEST_WATCH_MS)
            if not await self._interceptor.drain():
                return

    async def wait_for_change(self, seconds: float) -> None:
        """For a page that works by a timer. Returns at its first change, or after `seconds`."""
        await self._do("watch", seconds, quiet=0, longest=seconds * 1000)

    async def snapshot(self) -> Snapshot | None:
        """None if the page has outgrown the size limit."""
        html = await self._do("snapshot", mark=MARK, clickable=CLICKABLE, limit=self._limit)
        return Snapshot(self.page.url, html) if isinstance(html, str) else None

    async def scroll(self) -> bool:
        """Says whether it reached the end."""
        self._top, is_at_end = await self._timed("scroll", top=self._top)
        return bool(is_at_end)

    @property
    def timer_left(self) -> float:
        """Seconds until the timers that the page set for our scrolls and clicks have run out."""
        return max(0, self._busy_until - time.monotonic())

    async def click(self, number: int) -> None:
        await self._timed("click", mark=MARK, number=number)

    async def type(self, selector: str, text: str) -> bool:
        """Says whether there was a box to type into."""
        if not await self._do("focus", selector=selector):
            return False
        await self.in_time(self.page.keyboard.type(text))
        return True

    async def press_enter(self) -> None:
        await self.in_time(self.page.keyboard.press("Enter"))

    async def click_next_button(self) -> None:
        await self._do("clickNextButton", clickable=CLICKABLE)

    async def set_cookies(self, cookies: list[BrowserCookie]) -> list[BrowserCookie]:
        """In place of the last page's. Gives them as the browser has taken them."""
        context = self.page.context
        await context.clear_cookies()
        try:
            await context.add_cookies(cookies)  # type: ignore[arg-type]
        except Error:  # for one that Chromium would not have accepted from the site either
            for cookie in cookies:
                with suppress(Error):
                    await context.add_cookies([cookie])  # type: ignore[list-item]
        return await self.cookies() if cookies else []

    async def cookies(self) -> list[BrowserCookie]:
        """Those that the page's scripts can see. The others reach the jar with the answers that set them."""
        return [cookie for cookie in await self.page.context.cookies() if not cookie.get("httpOnly")]

    async def release(self) -> Page | None:
        """Empties the browser's tab for another page, which costs much less than a new one."""
        with suppress(Error):
            await self.page.goto("about:blank", timeout=_EMPTYING_MS)
            page, self._page = self._page, None
            return page
        return None

    async def close(self) -> None:
        if self._page:
            await _close(self._page)

    async def _timed(self, action: str, **arguments: Any) -> Any:
        result, delay_ms = await self._do("timed", action=action, longest=_LONGEST_TIMER_MS, **arguments)
        self._busy_until = max(self._busy_until, time.monotonic() + delay_ms / 1000)
        return result

    async def _do(self, action: str, seconds: float = 0, /, **arguments: Any) -> Any:
        script = f"(given) => (\n{_ACTIONS}).{action}(given)"
        for _ in range(_MOST_NAVIGATIONS):
            try:
                return await self.in_time(self.page.evaluate(script, arguments), seconds)
            except Error as error:
                if "context was destroyed" not in error.message:
                    raise
                self._top = 0
                await self._interceptor.drain()
        raise TimeoutError


async def _close(page: Page) -> None:
    """One that will not close goes with its browser."""
    with suppress(Exception):
        await asyncio.wait_for(page.close(), _CLOSE_SECONDS)
