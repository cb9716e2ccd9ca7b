"""The shop spiders. Each serves some stages of a job, and a page's task says what is done with it."""

from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from crawler.frontier.lease import page_lease
from crawler.frontier.verdicts import TryAgain
from crawler.parsing.entry_points import READERS
from crawler.parsing.page_reader import PageReader
from crawler.spiders import feed_meta
from crawler.spiders.base import StageSpider
from crawler.spiders.quoted_pages import QUOTED, emit_quoted
from crawler.spiders.tasks import task_of
from crawler.spiders.tasks.incremental import compare_with_store
from crawler.spiders.tasks.page_limit import WAITING, ahead_of
from crawler.spiders.tasks.visit import BLOCKS, Visit


class TaskSpider(StageSpider):
    checks_absences = True  # see fetch/absences.py
    pool_module = READERS
    middlewares = {
        "crawler.spiders.redirects.StayWithShopMiddleware": 60,  # before robots.txt is fetched
        "crawler.spiders.quoted_pages.QuotedPagesMiddleware": 870,  # where a cache would answer
    }

    @cached_property
    def reader(self) -> PageReader:
        return PageReader(self.crawler)

    def on_response(self, response: Response, **context: Any) -> AsyncIterator[Any]:
        assert response.request
        return self._outputs(response.request, response)

    def on_failure(self, failure: Failure) -> AsyncIterator[Any]:
        assert failure.value
        return self._outputs(failure.request, failure.value)  # type: ignore[attr-defined]

    async def run_task(self, visit: Visit, response: Response) -> None:
        if QUOTED in response.meta:
            emit_quoted(visit)
        else:
            await visit.task.run(visit, response)

    async def fail_task(self, visit: Visit, error: BaseException) -> None:
        if not isinstance(error, TryAgain):  # which says nothing of the page
            await visit.task.failed(visit, error)

    async def block_in(self, response: Response) -> str | None:
        """What kind of block an answer is, if any. It tells a CAPTCHA with status 503 from an outage."""
        obstacle = await self.reader.obstacle_in(response)
        return obstacle if obstacle in BLOCKS else None

    async def _outputs(self, request: Request, answer: Response | BaseException) -> AsyncIterator[Any]:
        """Yields what the page's task emits, and then raises its verdict, if it has one."""
        lease, verdict = page_lease(), None
        visit = Visit(self.crawler, self.reader, lease, request, task_of(lease.stage, request.cb_kwargs))
        if feed_meta.EXTRA in request.meta:
            lease.inherited[feed_meta.EXTRA] = request.meta[feed_meta.EXTRA]
        try:
            if isinstance(answer, Response):
                await self.run_task(visit, answer)
            else:
                await self.fail_task(visit, answer)
        except Exception as raised:
            verdict = raised
        feed_meta.add_extra(request, visit.outputs)
        if isinstance(answer, Response):
            await compare_with_store(visit, answer)
        if waiting := request.meta.get(WAITING):
            if isinstance(answer, BaseException) and not (verdict or visit.outputs):
                lease.error = answer  # or the next link would count as making up for it
            (url, packed), *rest = waiting
            visit.emit(ahead_of((url, task_of(lease.stage, packed)), rest))
        for output in visit.outputs:
            yield output
        if verdict:
            raise verdict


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
