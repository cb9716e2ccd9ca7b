"""Lets a page draw itself, then scrolls and presses "load more" for as long as that brings something new."""

import time
from collections.abc import Callable, Hashable

from scrapy.settings import BaseSettings

from crawler.fetch.rendering.relay import Relay
from crawler.fetch.rendering.rendered import Look, Rendered
from crawler.fetch.rendering.snapshots import Progress, Snapshot
from crawler.fetch.rendering.tab import Tab
from crawler.frontier.verdicts import Fail, TryAgain
from crawler.urls import without_secrets

_FIRST_PATIENCE, _PATIENCE = 5, 1.5  # seconds that a page may idle before it draws, and before it adds
_MOST_VAIN_CLICKS = 3


class _CutShort(Exception):
    pass


class Explorer:
    def __init__(self, tab: Tab, relay: Relay, look: Look, settings: BaseSettings) -> None:
        self._tab = tab
        self._relay = relay
        self._look = look
        self._most_steps = settings.getint("CRAWLER_RENDER_STEPS")
        self._limit = settings.getint("DOWNLOAD_MAXSIZE")
        self._sight = Progress(frozenset(), is_shell=True)
        self._kept: list[Snapshot] = []
        self._in_last: frozenset[Hashable] = frozenset()  # what only the last kept snapshot holds
        self._found: set[Hashable] = set()

    async def explore(self) -> Rendered:
        try:
            await self._look_until(lambda: not self._sight.is_shell, _FIRST_PATIENCE)
            if self._found:
                # A page that drew itself has not missed what it was forbidden.
                troubles = self._relay.troubles
                self._relay.troubles = {url: t for url, t in troubles.items() if not t.is_on_purpose}
            await self._expand()
        except _CutShort as error:
            if not self._found:
                raise Fail(str(error)) from None
            return Rendered(self._kept, f"only part of the page was read: {error}")
        return Rendered(self._kept)

    async def _expand(self) -> None:
        vain: set[int] = set()
        steps = 0
        while self._sight.wants_more:
            if steps >= self._most_steps:
                raise _CutShort(f"it goes on after {steps:,} scrolls and clicks (CRAWLER_RENDER_STEPS)")
            steps += 1
            earlier = set(self._relay.troubles)
            control = next((number for number in self._sight.controls if number not in vain), None)
            known = len(self._found)
            is_at_end = await self._step(control)
            if len(self._found) > known:
                vain.clear()
                for url in earlier:
                    self._relay.troubles.pop(url, None)
            elif is_at_end:
                vain |= {control} if control else set()
                if len(vain) == _MOST_VAIN_CLICKS or vain.issuperset(self._sight.controls):
                    break
        if (self._sight.wants_more or not self._found) and not self._sight.obstacle:
            self._blame_trouble()

    async def _step(self, control: int | None) -> bool:
        """Says whether the end of the page was reached."""
        known = len(self._found)
        self._relay.begin_step()
        is_at_end = await self._tab.scroll()
        if is_at_end and control:
            await self._tab.click(control)
        await self._look_until(lambda: len(self._found) > known, _PATIENCE if is_at_end else 0)
        return is_at_end

    async def _look_until(self, is_content: Callable[[], bool], patience: float) -> None:
        await self._take_in()
        deadline = time.monotonic() + patience
        while not is_content() and (left := deadline - time.monotonic()) > 0:
            if await self._tab.stirs_within(left):
                await self._take_in()

    async def _take_in(self) -> None:
        await self._tab.settle()
        snapshot = await self._tab.snapshot()
        size = sum(len(kept.html) for kept in self._kept[:-1])
        if snapshot is None or (self._limit and size + len(snapshot.html) > self._limit):
            raise _CutShort(f"in a browser it grows past DOWNLOAD_MAXSIZE ({self._limit:,} bytes)")
        sight = self._sight = await self._look(snapshot)
        if sight.obstacle and self._found:
            raise _CutShort(sight.obstacle)
        new = sight.found - self._found
        if self._in_last <= sight.found:
            self._kept[-1:], self._in_last = [snapshot], self._in_last | new
        elif new:
            self._kept.append(snapshot)
            self._in_last = new
        self._found |= new

    def _blame_trouble(self) -> None:
        """When a page shows no more, a request that failed is a likelier reason than its end."""
        troubles = sorted(self._relay.troubles.items(), key=lambda pair: not pair[1].is_own)
        if self._relay.allowance < 0:
            raise _CutShort("its scripts make too many requests")
        for url, trouble in troubles:
            reason = f"its script asked for {without_secrets(url.partition('?')[0])}: {trouble.reason}"
            if self._found and trouble.is_own and self._sight.promises_more:
                raise _CutShort(reason)
            if not self._found and (trouble.is_own or self._sight.is_shell):
                raise Fail(reason) if trouble.is_on_purpose else TryAgain(reason)
