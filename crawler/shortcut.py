"""Takes finished records straight to their page's commit when nothing else would look at them.

Scrapy's handling of an item costs more than reading it did. With a feed, a step, or any pipeline, spider
middleware or item signal handler of the user's, every record takes the usual way instead.
"""

from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any, Self

from pydispatch.dispatcher import getAllReceivers, liveReceivers
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.corestats import CoreStats
from scrapy.http import Response

from crawler.extract.finish import is_finished
from crawler.frontier.lease import CURRENT
from crawler.frontier.pages import Pages
from crawler.incremental import IncrementalMiddleware
from crawler.items import Comment, Product
from crawler.pipelines import PoolSteps, ToStore, add_to_commit


class Shortcut:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        lease, taken = CURRENT.get() if self._is_unwatched else None, 0
        async for output in result:
            if lease and type(output) in (Comment, Product) and is_finished(output):
                add_to_commit(lease, output)
                lease.items += 1
                taken += 1
            else:
                yield output
        if taken:
            self._crawler.stats.inc_value("item_scraped_count", taken)

    @cached_property
    def _is_unwatched(self) -> bool:
        crawler, scraper = self._crawler, self._crawler.engine.scraper
        listeners = liveReceivers(getAllReceivers(crawler, signals.item_scraped))
        others = [
            middleware
            for middleware in scraper.spidermw.middlewares
            if not isinstance(middleware, Shortcut | IncrementalMiddleware)
        ]
        return (
            [type(pipeline) for pipeline in scraper.itemproc.middlewares] == [PoolSteps, ToStore]
            and not crawler.settings.getlist("CRAWLER_CPU_STEPS")
            and crawler.settings["LOG_LEVEL"] != "DEBUG"
            and all(type(middleware).__module__.startswith("scrapy.") for middleware in others)
            and all(
                isinstance(getattr(listener, "__self__", None), CoreStats | Pages) for listener in listeners
            )
        )
