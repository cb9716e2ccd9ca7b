"""Takes a page's reviews straight to its commit when nothing else would look at them.

Scrapy's handling of an item costs more than reading it did. With a feed, a step, or any spider, pipeline,
spider middleware or item signal handler of the user's, every review takes the usual way instead.
"""

from collections.abc import Iterable
from typing import Any

from pydispatch.dispatcher import getAllReceivers, liveReceivers
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.corestats import CoreStats

from crawler.extract.finish import finish_all, is_finished
from crawler.frontier.lease import CURRENT
from crawler.frontier.pages import PageTracker
from crawler.items import Comment
from crawler.pipelines.builtin import PoolSteps, ToStore, add_to_commit
from crawler.processes.pool import Pool


class Shortcut:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._is_open = _is_unwatched(crawler)

    async def take_reviews(self, outputs: Iterable[Any]) -> list[Any]:
        """Returns what is left for the spider to yield."""
        outputs, lease = list(outputs), CURRENT.get()
        comments = [output for output in outputs if type(output) is Comment]
        if not (self._is_open and lease and comments):
            return outputs
        if not all(map(is_finished, comments)):
            comments = await Pool.of(self._crawler).run(finish_all, comments)
        for comment in comments:
            add_to_commit(lease, comment)
        lease.add_items(len(comments))
        self._crawler.stats.inc_value("item_scraped_count", len(comments))
        return [output for output in outputs if type(output) is not Comment]


def _is_unwatched(crawler: Crawler) -> bool:
    scraper = crawler.engine.scraper
    listeners = liveReceivers(getAllReceivers(crawler, signals.item_scraped))
    return (
        crawler.spidercls.__module__ == "crawler.spiders.shop"
        and [type(pipeline) for pipeline in scraper.itemproc.middlewares] == [PoolSteps, ToStore]
        and not crawler.settings.getlist("CRAWLER_CPU_STEPS")
        and crawler.settings["LOG_LEVEL"] != "DEBUG"
        and all(
            type(middleware).__module__.startswith(("scrapy.", "crawler.spiders."))
            for middleware in scraper.spidermw.middlewares
        )
        and all(
            isinstance(getattr(listener, "__self__", None), CoreStats | PageTracker) for listener in listeners
        )
    )
