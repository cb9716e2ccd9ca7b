"""A 404, or any other sign that a page is not there, counts only if the shop is otherwise well.

The page is not committed until another page of its host has been served since. Most often the crawl
fetches one anyway. If not, a probe does. Several 404s in a row may have been a short outage, so
one of them is asked for again, and all if that one is back.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Final

from scrapy import Request
from scrapy.crawler import Crawler

from crawler.fetch.cache.pending import keep_in_cache
from crawler.fetch.probes import Canary, Reply, probe
from crawler.fetch.sessions.meta import START, side_meta
from crawler.frontier.endings import Ending, RetryPolicy
from crawler.frontier.lease import Lease
from crawler.frontier.verdicts import Absent, TryAgain
from crawler.urls import origin_of

GONE_STATUSES: Final = (404, 410)

_WAIT_SECONDS = 0.5  # for the crawl's own next page, which spares a probe
_IN_A_ROW = 3
_SEEMS_DOWN = "it looks like an outage: neither this page nor its home page is there"


@dataclass(slots=True)
class _Streak:
    """The pages that were missing since their host was last seen well."""

    urls: list[str] = field(default_factory=list)
    has_passed: bool | None = None  # whether one of them was back when it was asked for again


@dataclass(slots=True)
class Witness:
    """The latest check of one host, which serves every absence that came before it."""

    checked_at: float = 0
    is_well: bool | None = None  # None if the host has served no page, and so is not waited for
    streak: _Streak = field(default_factory=_Streak)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    _news: asyncio.Event = field(default_factory=asyncio.Event)

    def record(self, moment: float, *, is_well: bool | None) -> None:
        if moment > self.checked_at:
            self.checked_at, self.is_well = moment, is_well
            self.streak = _Streak() if is_well else self.streak
            self._news.set()

    async def wait_for_check(self, since: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_WAIT_SECONDS):
                while self.checked_at < since:
                    self._news.clear()
                    await self._news.wait()


class Absences:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._policy = RetryPolicy(crawler.settings)

    def is_claimed(self, ending: Ending, answer: Reply) -> bool:
        """Whether the page's ending says that it is not there."""
        if ending.outcome == "again" or not getattr(self._crawler.spider, "checks_absences", False):
            return False
        # A missing page that has queued another way to its products concludes nothing.
        return isinstance(ending.lease.error, Absent) or (
            answer.status in GONE_STATUSES and not ending.lease.found
        )

    async def checked(
        self,
        ending: Ending,
        request: Request,
        answer: Reply,
        witness: Witness,
        is_down: Callable[[], Awaitable[bool | None]],
    ) -> Ending:
        """The page's ending, once its host is known. `is_down` probes a page that it has served, if any."""
        lease, since, streak = ending.lease, time.monotonic(), witness.streak
        if answer.status in GONE_STATUSES and request.method == "GET":
            streak.urls.append(request.url)
        await witness.wait_for_check(since)
        async with witness.lock:
            if witness.checked_at < since:
                began, down = time.monotonic(), await is_down()
                # A failure needs no proof, and a review vendor has no home page to give one.
                needs_none = lease.stage == "comments" or (ending.outcome == "failed" and not lease.records)
                if down is None and needs_none:
                    return ending
                witness.record(
                    began, is_well=await self._serves_a_page(request) if down is None else not down
                )
            is_well = witness.is_well
            if is_well and len(streak.urls) >= _IN_A_ROW and streak.has_passed is None:
                middle = streak.urls[len(streak.urls) // 2]
                streak.has_passed = await self._status(middle, request) not in GONE_STATUSES
        if is_well is False:
            return Ending(lease, "again")
        if is_well is None:
            return self._retried(lease, _SEEMS_DOWN)
        if streak.has_passed:
            return self._retried(lease, "the shop's pages were missing for a while")
        keep_in_cache()
        return ending

    def _retried(self, lease: Lease, reason: str) -> Ending:
        """What the page concluded is taken back, in case this try was its last."""
        lease.records.clear()
        lease.tally.clear()
        lease.error = TryAgain(reason)
        return self._policy.ending(lease)

    async def _serves_a_page(self, request: Request) -> bool | None:
        """Asks for the home page, and then for the page that linked here. See `Witness.is_well`."""
        home = f"{origin_of(request.url)}/"
        parent = (request.headers.get("Referer") or b"").decode(errors="replace")
        for url in dict.fromkeys(each for each in (home, parent) if each.startswith(home)):
            if await self._status(url, request) == 200:
                return True
        return None

    async def _status(self, url: str, page: Request) -> int | None:
        """None if there was no answer."""
        meta = side_meta(page)
        meta["dont_obey_robotstxt"] = False
        try:
            return (await probe(self._crawler, Canary(url, 0, meta.get(START)), meta)).status
        except Exception:
            return None
