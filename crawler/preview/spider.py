"""Fetches as a crawl would, with its robots.txt, pace, login and cache, in a job that it then deletes."""

import secrets
from collections.abc import Awaitable, Callable
from typing import Any

from scrapy.http import Response

from crawler.frontier.job import HIDDEN
from crawler.spiders.shop import TaskSpider
from crawler.spiders.tasks.start import StartTask
from crawler.spiders.tasks.task import Task
from crawler.spiders.tasks.visit import Visit

Work = Callable[[Visit, Response], Awaitable[None]]


class PreviewSpider(TaskSpider):
    """Runs `work` on the start page, in place of that page's task.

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

    async def run_task(self, visit: Visit, response: Response) -> None:
        if self._finds_way and isinstance(visit.task, StartTask) and "query" in visit.options:
            await visit.task.run(visit, response)
        elif not self.is_done:
            await self._work(visit, response)
            self.is_done = True

    async def fail_task(self, visit: Visit, error: BaseException) -> None:
        await (super().fail_task(visit, error) if self._finds_way else Task.failed(visit.task, visit, error))

    async def closed(self, reason: str) -> None:
        if self.worker.joined.is_set() and not self.worker.waiting_for:
            job, run = self.worker.job, self.worker.snapshot.run
            for pages in (job.skipped(run), job.failed(run)) if not self.is_done else ():
                async for page in pages:
                    self.problem = page.reason
            await job.delete()
