"""Takes a page's items through the pipelines together, so that they keep their order and need no tasks."""

import asyncio
import logging
import sys
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from functools import partial
from inspect import isawaitable
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.core.scraper import Scraper
from scrapy.exceptions import DropItem
from scrapy.http import Response
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.defer import aiter_errback, ensure_awaitable
from scrapy.utils.log import failure_to_exc_info, logformatter_adapter
from twisted.python.failure import Failure

from crawler.dispatch.handlers import send_for_each
from crawler.dispatch.spider_middlewares import Bundle

logger = logging.getLogger("scrapy.core.scraper")  # whose lines these are, for users who filter by name

Pipeline = Callable[[list[Any]], Awaitable[list[Any]]]


class BatchPipeline(ABC):
    """A pipeline that is quicker with several items at once."""

    @abstractmethod
    async def process_items(self, items: list[Any]) -> list[Any]:
        """What became of each item, or its error."""

    async def process_item(self, item: Any) -> Any:
        (result,) = await self.process_items([item])
        if isinstance(result, BaseException):
            raise result
        return result


class ItemBatches:
    def __init__(self, scraper: Scraper) -> None:
        self._scraper = scraper
        self._crawler = scraper.crawler
        self._spider: Any = scraper.crawler.spider
        manager = scraper.itemproc
        self._pipelines = [
            _for_batches(method, self._spider if method in manager._mw_methods_requiring_spider else None)
            for method in filter(None, manager.methods["process_item"])
        ]

    async def handle(
        self, result: Iterable[Any] | AsyncIterator[Any], request: Request, response: Response | Failure
    ) -> None:
        """In place of `Scraper.handle_spider_output_async`. A batch has at most CONCURRENT_ITEMS."""
        outputs = result if isinstance(result, AsyncIterator) else as_async_generator(result)
        items: list[Any] = []
        most = self._scraper.concurrent_items or sys.maxsize
        async for output in aiter_errback(outputs, self._scraper.handle_spider_error, request, response):
            if isinstance(output, Request):
                self._crawler.engine.crawl(output)
            elif output is not None:
                items += output if type(output) is Bundle else [output]
                while len(items) >= most:
                    await self._process(items[:most], response)
                    del items[:most]
        if items:
            await self._process(items, response)

    async def _process(self, items: list[Any], response: Any) -> None:
        for pipeline in self._pipelines:
            items = items and await self._through(pipeline, items, response)
        for item in items:
            self._log(self._crawler.logformatter.scraped(item, response, self._spider), item)
        await send_for_each(
            self._crawler, signals.item_scraped, items, response=response, spider=self._spider
        )

    async def _through(self, pipeline: Pipeline, items: list[Any], response: Any) -> list[Any]:
        """What the pipeline made of each item, less those that it dropped or failed on."""
        try:
            results = await pipeline(items)
        except Exception as error:
            results = [error] * len(items)
        kept = [result for result in results if not isinstance(result, BaseException)]
        for item, result in zip(items, results, strict=True) if len(kept) < len(items) else ():
            if isinstance(result, BaseException):
                await self._report(item, Failure(result), response)
        return kept

    async def _report(self, item: Any, failure: Failure, response: Any) -> None:
        formatter, error = self._crawler.logformatter, failure.value
        send = partial(
            self._crawler.signals.send_catch_log_async, item=item, response=response, spider=self._spider
        )
        assert error
        if isinstance(error, DropItem):
            self._log(formatter.dropped(item, error, response, self._spider), item)
            await send(signals.item_dropped, exception=error)
        else:
            self._log(formatter.item_error(item, error, response, self._spider), item, failure)
            await send(signals.item_error, failure=failure)

    def _log(self, line: Any, item: Any, failure: Failure | None = None) -> None:
        if line is not None and logger.isEnabledFor(line["level"]):
            logger.log(
                *logformatter_adapter(line),
                extra={"spider": self._spider, "item": item},
                exc_info=failure and failure_to_exc_info(failure),
            )


def _for_batches(method: Any, spider: Spider | None) -> Pipeline:
    """`spider` is for a pipeline that was written for an older Scrapy."""
    if isinstance(owner := getattr(method, "__self__", None), BatchPipeline):
        return owner.process_items

    async def process_items(items: list[Any]) -> list[Any]:
        results, waiting = [], {}
        for place, item in enumerate(items):
            try:
                result = method(item, spider) if spider else method(item)
            except Exception as error:
                result = error
            results.append(result)
            if result is not item and isawaitable(result):
                waiting[place] = ensure_awaitable(result)
        if waiting:
            outcomes = await asyncio.gather(*waiting.values(), return_exceptions=True)
            for place, outcome in zip(waiting, outcomes, strict=True):
                results[place] = outcome
        return results

    return process_items
