"""The ways to a shop's products: result pages, its search form, its catalogue API and its sitemaps."""

from collections.abc import AsyncIterator, Iterator
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from crawler import reading
from crawler.extract import Page
from crawler.extract.page import Route
from crawler.extract.sitemaps import UnreadableSitemap, read_sitemap
from crawler.fetch.robots import RobotsMiddleware
from crawler.frontier.entries import NEWS
from crawler.frontier.verdicts import Fail, Skip
from crawler.pool import Pool
from crawler.spiders.base import request_for
from crawler.spiders.products import Found, ProductPages, Routes, refuse, route_request
from crawler.urls import without_tracking

NO_SITEMAP = "no sitemap there, so only what the home page lists was crawled"

_SITEMAP = "sitemap"
_GUESSED_SITEMAP = "guessed-sitemap"
_LARGEST_SITEMAP = 50 * 2**20  # the protocol's limit


class SearchPages(ProductPages):
    async def parse_search(
        self,
        response: Response,
        after: Found | None = None,
        source: str | None = None,
        fallbacks: Routes = (),
    ) -> AsyncIterator[Any]:
        """`after` is where the page before this one ended. With neither it nor a source, this is a start page."""
        if source in (_SITEMAP, _GUESSED_SITEMAP):
            outputs = await self._sitemap(response, source)
        elif source:
            answer = await self.read_route(response, source, "")
            outputs = [request_for("product", url) for url in answer.product_urls]
            outputs += [route_request("search", route, fallbacks) for route in answer.routes]
        elif after:
            outputs = list(self._results(response, await self.read_page(response), after))
        else:
            outputs = await self._entrance(response)
        for output in outputs:
            yield output

    def on_failure(self, failure: Failure) -> Any:
        guessed = failure.request.cb_kwargs.get("source") == _GUESSED_SITEMAP  # type: ignore[attr-defined]
        if guessed and isinstance(failure.value, HttpError) and failure.value.response.status in (404, 410):
            raise Skip(NO_SITEMAP)
        return super().on_failure(failure)

    async def _entrance(self, response: Response) -> list[Any]:
        query = self.worker.options.get("query")
        entrance = await self.read(reading.read_entrance, response, query)
        refuse(entrance.page.obstacle)
        if query:
            if not entrance.search_url:
                raise Fail(
                    "no search form on the page; give the URL of a search's results instead of a query"
                )
            return [request_for("search", entrance.search_url, after=(entrance.search_url, 0, 0))]
        typed = response.meta.get("redirect_urls", [response.url])[0]
        if not _is_home(typed):
            return list(self._results(response, entrance.page, (typed, 0, 0)))
        sitemaps = self._sitemaps(response)
        if entrance.catalogue:
            fallbacks = [[_SITEMAP, sitemaps[0].url], ["html", response.urljoin("/collections/all")]]
            return [route_request("search", entrance.catalogue, fallbacks)]
        requests = [_sitemap_request(route) for route in sitemaps]
        return [*self._results(response, entrance.page, (typed, 0, 0)), *requests]

    def _results(self, response: Response, page: Page, after: Found) -> Iterator[Any]:
        refuse(page.obstacle)
        search, number, rank = after[0], after[1] + 1, after[2]
        if page.product:  # a product's own URL, or a search with one result
            searched = response.url != search and urlsplit(search).query
            yield from self.product_output(response, page, (search, number, rank + 1) if searched else None)
            return
        for place, url in enumerate(page.product_urls, rank + 1):
            yield request_for("product", url, found=(search, number, place))
        if page.next_url and page.product_urls:
            news = [f"{search} {without_tracking(url)}" for url in page.product_urls]
            ended = (search, number, rank + len(page.product_urls))
            yield request_for("search", page.next_url, {NEWS: news}, after=ended)

    def _sitemaps(self, response: Response) -> list[Route]:
        url = urlsplit(response.url)
        origin = f"{url.scheme}://{url.netloc}"
        robots = self.crawler.get_downloader_middleware(RobotsMiddleware)
        named = [Route(_SITEMAP, sitemap) for sitemap in (robots.sitemaps(origin) if robots else [])]
        return named or [Route(_GUESSED_SITEMAP, f"{origin}/sitemap.xml")]

    async def _sitemap(self, response: Response, source: str) -> list[Any]:
        try:
            sitemap = await Pool.of(self.crawler).run(read_sitemap, response.body, response.url)
        except UnreadableSitemap as error:
            raise (Skip(NO_SITEMAP) if source == _GUESSED_SITEMAP else Fail(str(error))) from None
        children = [_sitemap_request(Route(_SITEMAP, url)) for url in sitemap.sitemaps]
        return children + [request_for("product", url) for url in sitemap.product_urls]


def _sitemap_request(route: Route) -> Request:
    return request_for("search", route.url, {"download_maxsize": _LARGEST_SITEMAP}, source=route.source)


def _is_home(url: str) -> bool:
    parts = urlsplit(without_tracking(url))
    return parts.path in ("", "/") and not parts.query
