"""A feed entry's `meta`, which goes into the `extra` of every product that the entry leads to."""

import re
from collections.abc import AsyncIterator, Mapping
from typing import Any

import orjson
from scrapy import Request

from crawler.frontier.lease import page_lease
from crawler.items import Product

_EXTRA = "crawler_extra"  # meta key: the user's own keys, as JSON
# These keys instruct Scrapy or the crawler, and some hold a password.
_INSTRUCTION = re.compile(
    r"(?:_|dont_|download_|handle_httpstatus_|http_|ftp_|playwright|autothrottle_|retry_|crawler_).*"
    r"|proxy|cookiejar|bindaddress|depth|max_retry_times|allow_offsite|referrer_policy|priority_adjust"
)


def start_meta(given: Mapping[str, Any]) -> dict[str, Any]:
    """The meta of an entry's request."""
    own = {name: value for name, value in given.items() if not _INSTRUCTION.fullmatch(name)}
    return {**given, _EXTRA: orjson.dumps(own).decode()} if own else dict(given)


def pass_on(request: Request) -> str | None:
    """Gives the page's extra to the pages that it will lead to, and returns it."""
    extra: str | None = request.meta.get(_EXTRA)
    if extra:
        page_lease().inherited[_EXTRA] = extra
    return extra


async def with_extra(outputs: AsyncIterator[Any], extra: str) -> AsyncIterator[Any]:
    async for output in outputs:
        if isinstance(output, Product):
            output.extra = output.extra | orjson.loads(extra)
        yield output
