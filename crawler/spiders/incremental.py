"""In an incremental run, drops the way to the reviews of a product whose declared count is already stored."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.frontier.entries import STAGE
from crawler.frontier.lease import Lease, current_lease
from crawler.frontier.worker import Worker
from crawler.items import Product
from crawler.store.known_counts import KnownCounts
from crawler.store.report import Count

logger = logging.getLogger(__name__)

_PATIENCE_SECONDS = 60
_LOOK_SECONDS = 0.1


class IncrementalMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._worker = Worker.of(crawler)
        self._waited_in = 0  # the run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        lease = current_lease()
        if lease and lease.options.get("incremental") == "1":
            result = self._less_known_reviews(result, lease)
        async for output in result:
            yield output

    async def _less_known_reviews(self, result: AsyncIterator[Any], lease: Lease) -> AsyncIterator[Any]:
        routes: list[Request] = []
        count: Count | None = None
        error: Exception | None = None
        try:
            async for output in result:
                if isinstance(output, Request) and output.meta.get(STAGE) == "comments":
                    routes.append(output)
                    continue
                if isinstance(output, Product) and output.review_count:
                    count = (output.url, output.review_count)
                yield output
        except Exception as raised:  # a page that fails still gives what it found
            error = raised
        if routes and count and await self._is_known(count, lease.run):
            lease.count("reviews_unchanged")
        else:
            for route in routes:
                yield route
        if error:
            raise error

    async def _is_known(self, count: Count, run: int) -> bool:
        known = KnownCounts(self._worker.job, run)
        give_up_at = time.monotonic() + _PATIENCE_SECONDS
        while self._waited_in != run and not await known.is_sealed():
            if self._worker.stopping:
                return False
            if self._is_writer_near() and time.monotonic() < give_up_at:
                await asyncio.sleep(_LOOK_SECONDS)
            elif self._waited_in != run:
                self._waited_in = run
                logger.warning("Fetching all reviews until a writer says which are stored")
        self._waited_in = run
        return await known.has(count)

    def _is_writer_near(self) -> bool:
        snapshot = self._worker.snapshot
        is_up = snapshot.state == "running" and not snapshot.store_trouble
        return is_up and bool(snapshot.writer or self._worker.may_write())
