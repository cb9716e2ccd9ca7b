"""Leaves it to the frontier to say, in one line, that a page has failed."""

import logging
from typing import Any, Self

from scrapy import Request, Spider, logformatter
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.logformatter import LogFormatterResult

from crawler.frontier.lease import CURRENT
from crawler.frontier.verdicts import Verdict


class LogFormatter(logformatter.LogFormatter):
    def __init__(self, *, is_debugging: bool = True) -> None:
        self._is_debugging = is_debugging

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(is_debugging=crawler.settings["LOG_LEVEL"] == "DEBUG")

    # These two spare making a log record for every page and item, only to throw it away.
    def crawled(self, request: Request, response: Response, spider: Spider) -> Any:
        return super().crawled(request, response, spider) if self._is_debugging else None

    def scraped(self, item: Any, response: Any, spider: Spider) -> Any:
        return super().scraped(item, response, spider) if self._is_debugging else None

    def download_error(self, *args: Any, **kwargs: Any) -> LogFormatterResult:
        return {**super().download_error(*args, **kwargs), "level": logging.DEBUG}

    def item_error(self, item: Any, exception: BaseException, *args: Any) -> LogFormatterResult:
        result = super().item_error(item, exception, *args)
        lease = CURRENT.get()
        # A broken step breaks on every record, and one traceback for each page is plenty.
        if isinstance(exception, Verdict) or (lease and lease.item_error):
            result["level"] = logging.DEBUG
        return result
