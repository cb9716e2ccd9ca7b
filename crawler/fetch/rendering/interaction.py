"""Lets a page draw itself, then scrolls and presses "load more" for as long as that brings something new."""

import asyncio
import time
from collections.abc import Callable, Hashable

from scrapy.settings import BaseSettings

from crawler.fetch.rendering.interceptor import Interceptor
from crawler.fetch.rendering.rendered import ReadSnapshot, Rendered
from crawler.fetch.rendering.snapshots import Progress, Snapshot, Submitted, Typing
from crawler.fetch.rendering.tab import Tab
from crawler.frontier.verdicts import Fail, TryAgain
from crawler.processes.load import under_load
from crawler.urls import without_secrets

_DRAW_SECONDS, _ADD_SECONDS = 5, 1.5  # seconds that a page may idle before it draws, and before it adds
_POLL_SECONDS = 0.05
_MOST_USELESS_CLICKS = 3


class _CutShort(Exception):
    pass


class Interaction:
    def __init__(
        self, tab: Tab, interceptor: Interceptor, read: ReadSnapshot, settings: BaseSettings
    ) -> None:
        self._tab = tab
        self._interceptor = interceptor
        self._read = read
        self._most_steps = settings.getint("CRAWLER_RENDER_STEPS")
        self._limit = settings.getint("DOWNLOAD_MAXSIZE")
        self._progress = Progress(frozenset(), is_shell=True)
        self._kept: list[Snapshot] = []
        self._in_last: frozenset[Hashable] = frozenset()  # what only the last kept snapshot holds
        self._found: set[Hashable] = set()

    async def run(self) -> Rendered:
        try:
            await self._read_until(lambda: not self._progress.is_shell, _DRAW_SECONDS)
            if typing := self._progress.typing:
                return Rendered(self._kept, submitted=await self._search(typing))
            if self._found:
                # A page that drew itself has not missed what it was forbidden.
                failures = self._interceptor.failures
                self._interceptor.failures = {url: t for url, t in failures.items() if not t.is_forbidden}
            await self._expand()
        except _CutShort as error:
            if not self._found:
                raise Fail(str(error)) from None
            return Rendered(self._kept, f"only part of the page was read: {error}")
        return Rendered(self._kept)

    async def _search(self, typing: Typing) -> Submitted | None:
        before = self._tab.page.url
        self._interceptor.hold_navigation()
        if not await self._tab.type(typing.selector, typing.text):
            return None
        for attempt in (self._tab.press_enter, self._tab.click_next_button):
            await attempt()
            deadline = time.monotonic() + under_load(_ADD_SECONDS)
            while time.monotonic() < deadline:
                await asyncio.sleep(_POLL_SECONDS)
                if await self._interceptor.drain():
                    deadline = max(deadline, time.monotonic() + _POLL_SECONDS * 2)
                if self._interceptor.navigation:
                    return self._interceptor.navigation
                if self._tab.page.url.partition("#")[0] != before.partition("#")[0]:  # by pushState
                    return Submitted("GET", self._tab.page.url)
        return None

    async def _expand(self) -> None:
        useless: set[int] = set()
        steps, may_be_resting = 0, False
        while self._progress.wants_more:
            if steps >= self._most_steps:
                raise _CutShort(f"it goes on after {steps:,} scrolls and clicks (CRAWLER_RENDER_STEPS)")
            steps += 1
            earlier = set(self._interceptor.failures)
            control = next((number for number in self._progress.controls if number not in useless), None)
            known = len(self._found)
            is_at_end = await self._step(control)
            if len(self._found) > known:
                useless.clear()
                may_be_resting = not control
                for url in earlier:
                    self._interceptor.failures.pop(url, None)
            elif is_at_end and may_be_resting:  # scripts ignore scrolling for a moment after they have added
                may_be_resting = False
            elif is_at_end:
                useless |= {control} if control else set()
                if len(useless) == _MOST_USELESS_CLICKS or useless.issuperset(self._progress.controls):
                    break
        if (self._progress.wants_more or not self._found) and not self._progress.obstacle:
            self._blame_failed_request()

    async def _step(self, control: int | None) -> bool:
        """Says whether the end of the page was reached."""
        known = len(self._found)
        self._interceptor.begin_step()
        is_at_end = await self._tab.scroll()
        if is_at_end and control:
            await self._tab.click(control)
        seconds = _ADD_SECONDS + self._tab.timer_left if is_at_end else 0
        await self._read_until(lambda: len(self._found) > known, seconds)
        return is_at_end

    async def _read_until(self, is_content: Callable[[], bool], seconds: float) -> None:
        await self._read_page()
        deadline = time.monotonic() + seconds
        is_over = not seconds
        # The last look is taken after the deadline, since the page may change while a snapshot is being read.
        while not (is_content() or is_over):
            await self._tab.wait_for_change(max(0, deadline - time.monotonic()))
            is_over = time.monotonic() >= deadline
            await self._read_page()

    async def _read_page(self) -> None:
        await self._tab.settle()
        snapshot = await self._tab.snapshot()
        size = sum(len(kept.html) for kept in self._kept[:-1])
        if snapshot is None or (self._limit and size + len(snapshot.html) > self._limit):
            raise _CutShort(f"in a browser it grows past DOWNLOAD_MAXSIZE ({self._limit:,} bytes)")
        progress = self._progress = await self._read(snapshot)
        if progress.obstacle and self._found:
            raise _CutShort(progress.obstacle)
        new = progress.found - self._found
        if self._in_last <= progress.found:
            self._kept[-1:], self._in_last = [snapshot], self._in_last | new
        elif new:
            self._kept.append(snapshot)
            self._in_last = new
        self._found |= new

    def _blame_failed_request(self) -> None:
        """When a page shows no more, a request that failed is a likelier reason than its end."""
        failures = sorted(self._interceptor.failures.items(), key=lambda pair: not pair[1].is_own)
        if self._interceptor.requests_left < 0:
            raise _CutShort("its scripts make too many requests")
        for url, failure in failures:
            reason = f"its script asked for {without_secrets(url.partition('?')[0])}: {failure.reason}"
            if self._found and failure.is_own and self._progress.promises_more:
                raise _CutShort(reason)
            if not self._found and (failure.is_own or self._progress.is_shell):
                raise Fail(reason) if failure.is_forbidden else TryAgain(reason)
