"""Fetches as a crawl would, with its robots.txt, pace, login and cache, in a job that it then deletes."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from scrapy.http import Response

from crawler.frontier.job import HIDDEN
from crawler.spiders.shop import TaskSpider
from crawler.spiders.tasks.start import StartTask
from crawler.spiders.tasks.visit import Visit

Work = Callable[[Visit, Response], Awaitable[None]]


class PreviewSpider(TaskSpider):
    """It does its work on the start page, or on the page that a crawl would take for that."""

    name = "preview"
    stages = ("search",)

    def __init__(self, *, work: Work, **given: Any) -> None:
        given |= {"job": HIDDEN + secrets.token_hex(6), "redis_key": secrets.token_hex(6)}
        super().__init__(**given)
        self._work = work
        self.is_done = False
        self.problem: str | None = None

    async def on_response(self, response: Response, **context: Any) -> AsyncIterator[Any]:
        assert response.request
        visit = self._visit(response.request)
        if isinstance(visit.task, StartTask) and "query" in visit.lease.options:
            async for request in visit.task.run(visit, response):
                yield request
        elif not self.is_done:
            await self._work(visit, response)
            self.is_done = True

    async def closed(self, reason: str) -> None:
        if self.worker.joined.is_set() and not self.worker.waiting_for:
            job, run = self.worker.job, self.worker.snapshot.run
            for pages in (job.skipped(run), job.failed(run)) if not self.is_done else ():
                async for page in pages:
                    self.problem = page.reason
            await job.delete()
