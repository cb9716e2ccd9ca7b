"""Leaves it to the frontier to say, in one line, that a page has failed."""

import logging
from typing import Any

from scrapy import logformatter
from scrapy.logformatter import LogFormatterResult

from crawler.frontier.lease import CURRENT
from crawler.frontier.verdicts import Verdict


class LogFormatter(logformatter.LogFormatter):
    def download_error(self, *args: Any, **kwargs: Any) -> LogFormatterResult:
        return {**super().download_error(*args, **kwargs), "level": logging.DEBUG}

    def item_error(self, item: Any, exception: BaseException, *args: Any) -> LogFormatterResult:
        result = super().item_error(item, exception, *args)
        lease = CURRENT.get()
        # A broken step breaks on every record, and one traceback for each page is plenty.
        if isinstance(exception, Verdict) or (lease and lease.item_error):
            result["level"] = logging.DEBUG
        return result
