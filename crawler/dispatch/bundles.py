"""Passes a page's reviews through the spider middlewares as one output, if none of them looks at items."""

from collections.abc import AsyncIterator
from typing import Any

from scrapy.core.spidermw import SpiderMiddlewareManager
from scrapy.spidermiddlewares.depth import DepthMiddleware
from scrapy.spidermiddlewares.referer import RefererMiddleware
from scrapy.spidermiddlewares.start import StartSpiderMiddleware
from scrapy.spidermiddlewares.urllength import UrlLengthMiddleware

from crawler.items import Comment

_FOR_REQUESTS_ONLY = (DepthMiddleware, RefererMiddleware, StartSpiderMiddleware, UrlLengthMiddleware)


class Bundle(list[Comment]):
    """Reviews that pass the middlewares as one output."""


def ignores_reviews(manager: SpiderMiddlewareManager) -> bool:
    """Whether no middleware would look at them, as a user's may."""
    methods = filter(None, manager.methods["process_spider_output"])
    owners = (getattr(method, "__self__", None) for method in methods)
    return all(type(owner) in _FOR_REQUESTS_ONLY for owner in owners)


async def bundled(outputs: AsyncIterator[Any]) -> AsyncIterator[Any]:
    bundle = Bundle()
    try:
        async for output in outputs:
            if type(output) is Comment:
                bundle.append(output)
                continue
            if bundle:
                yield bundle
                bundle = Bundle()
            yield output
    except Exception:  # a page that fails still gives what it found
        yield bundle
        raise
    if bundle:
        yield bundle
