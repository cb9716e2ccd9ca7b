"""Fetches as a crawl would, with its robots.txt, pace, login and cache, in a job that it then deletes."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from scrapy.http import Response
from twisted.python.failure import Failure

from crawler.frontier.job import HIDDEN
from crawler.spiders.shop import TaskSpider
from crawler.spiders.tasks.start import StartTask
from crawler.spiders.tasks.task import Task
from crawler.spiders.tasks.visit import Visit

Work = Callable[[Visit, Response], Awaitable[None]]


class PreviewSpider(TaskSpider):
    """It does its work on the start page.

    With `finds_way`, it goes where a crawl would: through a search box, or around a forbidden search.
    """

    name = "preview"
    stages = ("search",)

    def __init__(self, *, work: Work, finds_way: bool, **given: Any) -> None:
        given |= {"job": HIDDEN + secrets.token_hex(6), "redis_key": secrets.token_hex(6)}
        super().__init__(**given)
        self._work, self._finds_way = work, finds_way
        self.is_done = False
        self.problem: str | None = None

    async def on_response(self, response: Response, **context: Any) -> AsyncIterator[Any]:
        assert response.request
        visit = self._visit(response.request)
        if self._finds_way and isinstance(visit.task, StartTask) and "query" in visit.lease.options:
            async for request in visit.task.run(visit, response):
                yield request
        elif not self.is_done:
            await self._work(visit, response)
            self.is_done = True

    def on_failure(self, failure: Failure) -> Any:
        if self._finds_way:
            return super().on_failure(failure)
        assert failure.value
        visit = self._visit(failure.request, failure)  # type: ignore[attr-defined]
        return Task.failed(visit.task, visit, failure.value)

    async def closed(self, reason: str) -> None:
        if self.worker.joined.is_set() and not self.worker.waiting_for:
            job, run = self.worker.job, self.worker.snapshot.run
            for pages in (job.skipped(run), job.failed(run)) if not self.is_done else ():
                async for page in pages:
                    self.problem = page.reason
            await job.delete()
