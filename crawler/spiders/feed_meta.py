"""A feed entry's `meta`, which goes into the `extra` of every product that the entry leads to."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import orjson
from scrapy import Request

from crawler.items import Product

EXTRA = "crawler_extra"  # meta key: the user's own keys, as JSON
# These keys instruct Scrapy or the crawler, and some hold a password.
_INSTRUCTION = re.compile(
    r"(?:_|dont_|download_|handle_httpstatus_|http_|ftp_|playwright|autothrottle_|retry_|crawler_).*"
    r"|proxy|cookiejar|bindaddress|depth|max_retry_times|allow_offsite|referrer_policy|priority_adjust"
)


def start_meta(given: Mapping[str, Any]) -> dict[str, Any]:
    """The meta of an entry's request."""
    own = {name: value for name, value in given.items() if not _INSTRUCTION.fullmatch(name)}
    return {**given, EXTRA: orjson.dumps(own).decode()} if own else dict(given)


def add_extra(request: Request, outputs: Iterable[object]) -> None:
    """Gives the page's extra to its products."""
    if extra := request.meta.get(EXTRA):
        for product in (each for each in outputs if isinstance(each, Product)):
            product.extra = product.extra | orjson.loads(extra)
