"""Scrapy's spider middlewares look only at requests, but each passes every item through three generators."""

from collections.abc import AsyncIterator, Callable
from itertools import groupby
from typing import Any

from scrapy import Request
from scrapy.core.spidermw import SpiderMiddlewareManager
from scrapy.http import Response
from scrapy.spidermiddlewares.depth import DepthMiddleware
from scrapy.spidermiddlewares.referer import RefererMiddleware
from scrapy.spidermiddlewares.start import StartSpiderMiddleware
from scrapy.spidermiddlewares.urllength import UrlLengthMiddleware

from crawler.items import Comment

_FOR_REQUESTS_ONLY = (DepthMiddleware, RefererMiddleware, StartSpiderMiddleware, UrlLengthMiddleware)


def fuse_request_middlewares(manager: SpiderMiddlewareManager) -> None:
    """Those that stand side by side become one. A user's middleware between them keeps its place."""
    methods = manager.methods["process_spider_output"]
    owners = [getattr(method, "__self__", None) for method in methods]
    for are_stock, group in groupby(range(len(owners)), lambda at: type(owners[at]) in _FOR_REQUESTS_ONLY):
        if are_stock:
            first, *others = places = list(group)
            methods[first] = _fused([owners[place] for place in places])
            for place in others:
                methods[place] = None  # the places must still match those of process_spider_exception


class Bundle(list[Comment]):
    """Reviews that pass the middlewares as one output."""


def ignores_reviews(manager: SpiderMiddlewareManager) -> bool:
    """Whether no middleware would look at them, as a user's may. Ask before fusing."""
    methods = filter(None, manager.methods["process_spider_output"])
    owners = (getattr(method, "__self__", None) for method in methods)
    return all(type(owner) in _FOR_REQUESTS_ONLY or hasattr(owner, "ignores_reviews") for owner in owners)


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


def _fused(middlewares: list[Any]) -> Callable[..., AsyncIterator[Any]]:
    depths = [each for each in middlewares if isinstance(each, DepthMiddleware)]

    async def process_spider_output(response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        for depth in depths:
            depth._init_depth(response)
        async for output in result:
            if isinstance(output, Request):
                for middleware in middlewares:
                    if output is not None:
                        output = middleware.get_processed_request(output, response)
            if output is not None:
                yield output

    return process_spider_output
