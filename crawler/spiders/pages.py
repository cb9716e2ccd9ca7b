"""What goes for every page of a shop: reading it, refusing an obstacle, and what its redirects mean."""

import re
from collections.abc import AsyncIterator, Sequence
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response, TextResponse
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from crawler.extract.page import Obstacle, UnexpectedAnswer
from crawler.extract.paths import is_home
from crawler.fetch.cache import keep_in_cache
from crawler.frontier.endings import describe
from crawler.frontier.verdicts import Blocked, Fail, Skip, Unavailable
from crawler.parsing import tasks
from crawler.parsing.page_reader import PageReader, Result
from crawler.parsing.reading import Purpose
from crawler.processes.pool import Pool
from crawler.shops.skips import NothingThere
from crawler.spiders.base import StageSpider
from crawler.urls import without_tracking

Routes = Sequence[Sequence[str]]  # [source, url] pairs, the best first

_BLOCKS = (Obstacle.CAPTCHA, Obstacle.BLOCK)
_OBSTACLE_STATUSES = (401, 403, 405, 503)
_LANGUAGE_PATH = re.compile(r"/[a-z]{2}(?:[-_][a-zA-Z]{2})?/?")


class PageSpider(StageSpider):
    @cached_property
    def reader(self) -> PageReader:
        return PageReader(self.crawler)

    async def start(self) -> AsyncIterator[Any]:
        Pool.of(self.crawler).warm_up(tasks.READERS)
        async for request in super().start():
            yield request

    async def read(self, response: Response, purpose: Purpose) -> Result:
        """An answer of no use fails its page, at once or after its retries, so that users see it."""
        if purpose.kind != "route" and not isinstance(response, TextResponse):
            raise Skip(NothingThere.NOT_A_PAGE) if response.body else Unavailable(Obstacle.BLANK)
        try:
            result = await self.reader.read(response, purpose)
        except UnexpectedAnswer as error:
            raise Unavailable(str(error)) from None
        except Fail:
            self.fall_back(response.request)
            raise
        match obstacle := result.reading.page.obstacle:
            case None:
                return result
            case Obstacle.BLANK | Obstacle.ERROR:
                raise Unavailable(obstacle)
            case Obstacle.SOFT_404 if purpose.kind == "route":
                raise Unavailable(obstacle)
            case Obstacle.SOFT_404 | Obstacle.LOGIN if purpose.kind == "category":
                raise Skip(NothingThere.NO_CATEGORY)
        has_fallback = self.fall_back(response.request)
        raise Blocked(obstacle) if obstacle in _BLOCKS and not has_fallback else Fail(obstacle)

    async def read_unless_sent_home(self, response: Response, purpose: Purpose) -> Result | None:
        """None for a redirect to the home page, unless that is where the shop shows an error or a block."""
        if not leads_home(response):
            return await self.read(response, purpose)
        obstacle = (await self.reader.plainly(response, Purpose("product"))).page.obstacle
        if obstacle in (Obstacle.ERROR, *_BLOCKS):
            raise (Blocked if obstacle in _BLOCKS else Unavailable)(obstacle)
        return None

    async def block_in(self, response: Response) -> str | None:
        """What kind of block an answer is, if any. It tells a CAPTCHA with status 503 from an outage."""
        obstacle = (await self.reader.plainly(response, Purpose("product"))).page.obstacle
        return obstacle if obstacle in _BLOCKS else None

    def conclude(self, result: Result) -> None:
        """Call after yielding what a page gave. That is stored even if the page now fails as incomplete."""
        if result.shortfall:
            keep_in_cache()
            raise Fail(result.shortfall)

    def on_failure(self, failure: Failure) -> Any:
        error = failure.value
        assert error
        has_fallback = self.fall_back(failure.request)  # type: ignore[attr-defined]
        status = error.response.status if isinstance(error, HttpError) else None
        # A fallback makes up for a route that is not there, but not for one that broke and could be retried.
        is_made_up_for = has_fallback and (status < 500 if status else isinstance(error, Fail))
        if isinstance(error, HttpError) and status in _OBSTACLE_STATUSES:
            return self._name_obstacle(error, is_made_up_for)
        if has_fallback and not is_made_up_for:
            raise error if isinstance(error, Skip) else Fail(describe(error))
        return None if has_fallback else failure

    def fall_back(self, request: Request | None) -> bool:
        """Queues the next best way to the same products, if there is one."""
        return False

    async def _name_obstacle(self, error: HttpError, is_made_up_for: bool) -> None:
        obstacle = (await self.reader.plainly(error.response, Purpose("product"))).page.obstacle
        # An API that is switched off says "Forbidden" too, and then the fallback makes up for it.
        is_bare = len(error.response.body) < 20 or error.response.body.lstrip().startswith(b"{")
        if obstacle and obstacle not in (Obstacle.BLANK, Obstacle.ERROR) and not is_bare:
            is_block = obstacle in _BLOCKS and not is_made_up_for
            raise (Blocked if is_block else Fail)(f"{describe(error)} ({obstacle})")
        if not is_made_up_for:
            raise Fail(describe(error))


def asked_url(response: Response) -> str:
    """Before any redirect."""
    return str(response.meta.get("redirect_urls", [response.url])[0])


def leads_home(response: Response) -> bool:
    """Whether a shop answered with its home page, as many do for what they no longer have."""
    if "redirect_urls" not in response.meta:
        return False
    asked, landed = (urlsplit(without_tracking(url)) for url in (asked_url(response), response.url))
    if is_home(asked.geturl()) or (asked.path.rstrip("/") == landed.path.rstrip("/") and not asked.query):
        return False
    return is_home(response.url) or (bool(_LANGUAGE_PATH.fullmatch(landed.path)) and not landed.query)
