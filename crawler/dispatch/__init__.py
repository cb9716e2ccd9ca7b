"""Scrapy's calls to middlewares, pipelines and signal handlers, with less work for each call.

Stock Scrapy spends more on passing a review along than we spend on reading it. Here every component is called
as Scrapy documents it and in the same order, but what is the same for a page's items is worked out once.
"""

from inspect import isasyncgen
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.pipelines import ItemPipelineManager

from crawler.dispatch.items import ItemBatches
from crawler.dispatch.spider_middlewares import bundled, fuse_request_middlewares, ignores_reviews


class Dispatch:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._may_bundle = False
        crawler.signals.connect(self._install, signals.spider_opened)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def with_bundles(self, output: Any) -> Any:
        """A callback's output, with its reviews in bundles wherever nobody can tell."""
        return bundled(output) if self._may_bundle and isasyncgen(output) else output

    def _install(self) -> None:
        scraper = self._crawler.engine.scraper
        if type(scraper.itemproc) is ItemPipelineManager:  # a user's ITEM_PROCESSOR takes items its own way
            scraper.handle_spider_output_async = ItemBatches(scraper).handle  # type: ignore[method-assign]
            self._may_bundle = ignores_reviews(scraper.spidermw)
        fuse_request_middlewares(scraper.spidermw)
