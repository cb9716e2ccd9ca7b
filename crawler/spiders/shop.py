"""The shop spiders. Each serves some stages of a job, and a page's task says what is done with it."""

from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from crawler.frontier.lease import page_lease
from crawler.frontier.verdicts import Postpone, TryAgain
from crawler.parsing.entry_points import READERS
from crawler.parsing.page_reader import PageReader
from crawler.processes.pool import Pool
from crawler.spiders.base import StageSpider
from crawler.spiders.listed_starts import LISTED, listed_output
from crawler.spiders.tasks import task_of
from crawler.spiders.tasks.page_limit import WAITING, first_of
from crawler.spiders.tasks.visit import BLOCKS, Visit
from crawler.wiring.components import add_component


class TaskSpider(StageSpider):
    checks_absences = True  # see fetch/absences.py

    @classmethod
    def from_crawler(cls, crawler: Crawler, **given: Any) -> Self:
        stay = "crawler.spiders.redirects.StayWithShopMiddleware"
        add_component(crawler.settings, "DOWNLOADER_MIDDLEWARES", stay, 60)  # before robots.txt is fetched
        listed = "crawler.spiders.listed_starts.ListedStartsMiddleware"
        add_component(crawler.settings, "DOWNLOADER_MIDDLEWARES", listed, 870)  # where a cache would answer
        return super().from_crawler(crawler, **given)

    @cached_property
    def reader(self) -> PageReader:
        return PageReader(self.crawler)

    async def start(self) -> AsyncIterator[Any]:
        Pool.of(self.crawler).warm_up(READERS)
        async for request in super().start():
            yield request

    def on_response(self, response: Response, **context: Any) -> AsyncIterator[Any]:
        assert response.request
        visit = self._visit(response.request)
        return listed_output(visit) if LISTED in response.meta else visit.task.run(visit, response)

    def on_failure(self, failure: Failure) -> Any:
        visit = self._visit(failure.request, failure)  # type: ignore[attr-defined]
        assert failure.value
        is_final = not isinstance(failure.value, Postpone | TryAgain)  # a 429 says nothing of the page
        outcome = visit.task.failed(visit, failure.value) if is_final else failure
        if outcome is failure and WAITING in visit.request.meta:
            visit.lease.error = failure.value  # or the link that was queued after it would make up for it
        return outcome

    async def block_in(self, response: Response) -> str | None:
        """What kind of block an answer is, if any. It tells a CAPTCHA with status 503 from an outage."""
        obstacle = await self.reader.obstacle_in(response)
        return obstacle if obstacle in BLOCKS else None

    def _visit(self, request: Request, failure: Failure | None = None) -> Visit:
        lease = page_lease()
        if waiting := request.meta.get(WAITING):
            (url, packed), *rest = waiting
            self.crawler.engine.crawl(first_of((url, task_of(lease.stage, packed)), rest))
        return Visit(
            self.crawler, self.reader, lease, request, task_of(lease.stage, request.cb_kwargs), failure
        )


class ShopSpider(TaskSpider):
    """Result pages go first, before the results can shift. Then products that were begun are finished."""

    name = "shop"
    stages = ("search", "comments", "product")
    start_stage = "search"


class SearchSpider(TaskSpider):
    name = "search"
    stages = ("search",)


class ProductSpider(TaskSpider):
    name = "product"
    stages = ("product",)
    upstream = ("search",)


class CommentsSpider(TaskSpider):
    name = "comments"
    stages = ("comments",)
    upstream = ("search", "product")
