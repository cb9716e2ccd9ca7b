"""Takes a page's items through the pipelines together, so that they keep their order and need no tasks."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from inspect import isawaitable
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.core.scraper import Scraper
from scrapy.exceptions import DropItem
from scrapy.http import Response
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.deprecate import argument_is_required
from scrapy.utils.log import failure_to_exc_info, logformatter_adapter
from twisted.python.failure import Failure

from crawler.dispatch.bundles import Bundle
from crawler.dispatch.handlers import send_for_each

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
        self._pipelines = [
            _for_batches(method, self._spider)
            for method in filter(None, scraper.itemproc.methods["process_item"])
        ]

    async def handle(
        self, outputs: AsyncIterator[Any], request: Request, response: Response | Failure
    ) -> None:
        """In place of `Scraper.handle_spider_output_async`. A batch has at most CONCURRENT_ITEMS."""
        items: list[Any] = []
        most = self._scraper.concurrent_items
        while True:
            try:
                output = await anext(outputs)
            except StopAsyncIteration:
                break
            except Exception as error:
                self._scraper._handle_spider_error(error, request, response)
                break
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
    if isinstance(owner := getattr(method, "__self__", None), BatchPipeline):
        return owner.process_items
    wants_spider = argument_is_required(method, "spider")  # as a pipeline for an older Scrapy does

    async def process_items(items: list[Any]) -> list[Any]:
        results, waiting = [], {}
        for place, item in enumerate(items):
            try:
                result = method(item, spider) if wants_spider else method(item)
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
