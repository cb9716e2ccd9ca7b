"""Leaves it to the frontier to say, in one line, that a page has failed."""

import logging
from typing import Any

from scrapy import Request, Spider, logformatter
from scrapy.http import Response
from scrapy.logformatter import LogFormatterResult

from crawler.frontier.lease import CURRENT
from crawler.frontier.verdicts import Verdict


class LogFormatter(logformatter.LogFormatter):
    def crawled(self, request: Request, response: Response, spider: Spider) -> Any:
        """Spares making a log record for every page, only to throw it away."""
        return super().crawled(request, response, spider) if spider.settings["LOG_LEVEL"] == "DEBUG" else None

    def download_error(self, *args: Any, **kwargs: Any) -> LogFormatterResult:
        return {**super().download_error(*args, **kwargs), "level": logging.DEBUG}

    def item_error(self, item: Any, exception: BaseException, *args: Any) -> LogFormatterResult:
        result = super().item_error(item, exception, *args)
        lease = CURRENT.get()
        # A broken step breaks on every record, and one traceback for each page is plenty.
        if isinstance(exception, Verdict) or (lease and lease.item_error):
            result["level"] = logging.DEBUG
        return result
