"""Handles a page's items together, since passing a review along costs Scrapy more than reading it.

Every pipeline and signal handler is still called as Scrapy documents it, and in the same order.
"""

from inspect import isasyncgen
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.pipelines import ItemPipelineManager

from crawler.dispatch.bundles import bundled, ignores_reviews
from crawler.dispatch.items import ItemBatches
from crawler.frontier.per_crawler import Component


class Dispatch(Component):
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._may_bundle = False
        crawler.signals.connect(self._install, signals.spider_opened)

    def with_bundles(self, output: Any) -> Any:
        """A callback's output, with its reviews bundled unless a user's middleware might look at them."""
        return bundled(output) if self._may_bundle and isasyncgen(output) else output

    def _install(self) -> None:
        scraper = self._crawler.engine.scraper
        if type(scraper.itemproc) is ItemPipelineManager:  # a user's ITEM_PROCESSOR takes items its own way
            scraper.handle_spider_output_async = ItemBatches(scraper).handle  # type: ignore[method-assign, assignment]
            self._may_bundle = ignores_reviews(scraper.spidermw)
