"""DEFAULT_REQUEST_HEADERS, of which a cookie, a key or a signature goes to one shop only."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import islice
from typing import Final

import orjson
from scrapy import Request
from scrapy.crawler import Crawler

from crawler.fetch.sessions.cookies import parse_cookies
from crawler.frontier.per_crawler import Component
from crawler.frontier.worker import Worker
from crawler.items import shop_of
from crawler.shops.access.options import chosen_headers, first_urls, which_shop
from crawler.urls import is_secret_name, remember_secret

_ADDED: Final = "crawler_added_headers"  # meta key: their names


def add_headers(request: Request, headers: Mapping[str, str]) -> None:
    """Those that the request lacks."""
    missing = {name: value for name, value in headers.items() if name not in request.headers}
    request.headers.update(missing)
    request.meta[_ADDED] = [*request.meta.get(_ADDED, ()), *missing]


def remove_added_headers(request: Request) -> None:
    """A redirect, or any other copy of the request, would take them along."""
    for name in request.meta.pop(_ADDED, ()):
        request.headers.pop(name, None)


def without_secret_headers(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if not is_secret_name(name)}


class DefaultHeaders:
    """A page gets the headers of the command that seeded it. This worker's own may override them."""

    def __init__(self, crawler: Crawler) -> None:
        self._worker = Worker.of(crawler)
        self._arguments = getattr(crawler.spider, "arguments", None)
        self._own = _remembered(chosen_headers(crawler.settings))
        self._shop: str | None = None  # that a bare worker's secret headers are for
        self._checked_run = 0

    async def for_page(self, options: Mapping[str, str], url: str) -> dict[str, str]:
        """Raises WrongUsage if this worker has a secret, and the run has several shops."""
        entry, shop = options.get("entry", ""), shop_of(url)
        headers = _seeded_headers(options.get("headers", "{}"))
        if headers and shop != shop_of(entry):
            headers = without_secret_headers(headers)
        if not self._own:
            return headers
        if self._first_url not in (None, entry):  # the page is another command's
            return headers
        if any(map(is_secret_name, self._own)) and shop != await self._own_shop():
            return headers | without_secret_headers(self._own)
        return headers | self._own

    @cached_property
    def _first_url(self) -> str | None:
        urls = islice(self._arguments.start_urls(), 1) if self._arguments else ()
        return next(iter(first_urls(urls).values()), None)

    async def _own_shop(self) -> str | None:
        if self._first_url:
            return shop_of(self._first_url)
        if (run := self._worker.snapshot.run) != self._checked_run:
            shops = {host.removeprefix("www.") for host in await self._worker.job.start_hosts(run)}
            shops |= {self._shop} if self._shop else set()
            if len(shops) > 1:
                raise which_shop(self._own, shops)
            if shops:
                self._shop, self._checked_run = shops.pop(), run
        return self._shop


class FirstShopHeadersMiddleware(Component):
    """For `shell` and `fetch`, which have no job: secret headers go to the shop that is asked first."""

    def __init__(self, crawler: Crawler) -> None:
        self._accept = crawler.settings.getdict("DEFAULT_REQUEST_HEADERS").get("Accept")
        self._headers = chosen_headers(crawler.settings)
        self._shop: str | None = None

    def process_request(self, request: Request) -> None:
        remove_added_headers(request)
        self._shop = self._shop or shop_of(request.url)
        is_own = shop_of(request.url) == self._shop
        add_headers(request, self._headers if is_own else without_secret_headers(self._headers))
        request.headers.setdefault("Accept", self._accept)


@lru_cache(maxsize=64)
def _seeded_headers(text: str) -> dict[str, str]:
    return _remembered(orjson.loads(text))


def _remembered(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        parts = parse_cookies(value) if name.lower() == "cookie" else {name: value}
        for secret in (value for name, value in parts.items() if is_secret_name(name)):
            remember_secret(secret)
    return headers
