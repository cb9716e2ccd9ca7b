"""The ways to a shop's products: result pages, its search form, its catalogue API and its sitemaps."""

from collections.abc import AsyncIterator, Iterator
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response, XmlResponse
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.utils.sitemap import sitemap_urls_from_robots
from twisted.python.failure import Failure

from crawler.extract.page import Route
from crawler.extract.sitemaps import MAX_BYTES, UnreadableSitemap, read_sitemap
from crawler.frontier.entries import NEWS
from crawler.frontier.lease import page_lease
from crawler.frontier.verdicts import Fail, Skip
from crawler.parsing.page_reader import Result
from crawler.parsing.reading import Purpose
from crawler.processes.pool import Pool
from crawler.shops.skips import NothingThere
from crawler.spiders.base import request_for
from crawler.spiders.pages import Routes, asked_url, is_home, leads_home, route_request
from crawler.spiders.products import ProductPages, SearchPosition
from crawler.urls import without_tracking

NO_SITEMAP = "no sitemap there, so only what the home page lists was crawled"

_ROBOTS = "robots"  # robots.txt as a page, for the sitemaps that it names
_SITEMAP = "sitemap"
_GUESSED_SITEMAP = "guessed-sitemap"


class SearchPages(ProductPages):
    async def parse_search(
        self,
        response: Response,
        after: SearchPosition | None = None,
        source: str | None = None,
        fallbacks: Routes = (),
    ) -> AsyncIterator[Any]:
        """`after` is where the previous page ended. With neither it nor a source, this is a start page."""
        if source == _ROBOTS:
            outputs = self._named_sitemaps(response)
        elif source in (_SITEMAP, _GUESSED_SITEMAP) or (not source and _is_sitemap(response)):
            outputs = self._sitemap(response, source)
        elif source:
            outputs = self._catalogue(response, source, fallbacks)
        else:
            outputs = self._page(response, after)
        async for output in outputs:
            yield output

    def on_failure(self, failure: Failure) -> Any:
        context, error = failure.request.cb_kwargs, failure.value  # type: ignore[attr-defined]
        # A Fail here is a miss in the cache, when nothing may be fetched.
        is_absent = isinstance(error, Fail) or (isinstance(error, HttpError) and error.response.status < 500)
        if context.get("source") == _GUESSED_SITEMAP and is_absent and not context.get("fallbacks"):
            raise Skip(NO_SITEMAP)
        return super().on_failure(failure)

    async def _page(self, response: Response, after: SearchPosition | None) -> AsyncIterator[Any]:
        query = None if after else page_lease().options.get("query")
        if leads_home(response) and not query:
            if after and after[1]:
                raise Skip(NothingThere.PAST_THE_END)
            raise Fail("it redirects to the home page, whose products are not its results")
        is_later = after and after[1]  # a search's first page may be a product's
        result = await self.read(response, Purpose("listing" if is_later else "start", query=query))
        typed = asked_url(response)
        outputs = self._search(result) if query else self._results(response, result, after or (typed, 0, 0))
        if not (after or query) and is_home(typed):
            outputs = _whole_shop(response, result, outputs)
        for output in outputs:
            yield output
        self.conclude(result)

    def _search(self, result: Result) -> Iterator[Any]:
        if url := result.reading.search_url:
            yield request_for("search", url, after=(url, 0, 0))
        elif not result.shortfall:
            raise Fail("no search form on the page; give the URL of a search's results instead of a query")

    def _results(self, response: Response, result: Result, after: SearchPosition) -> Iterator[Any]:
        page = result.reading.page
        search, number, rank = after[0], after[1] + 1, after[2]
        if page.product:  # a product's own URL, or a search with one result
            searched = number > 1 or _is_search_for(search, response.url)
            yield from self.product_output(response, result, (search, number, rank + 1) if searched else None)
            return
        if page.needs_rendering and not (page.product_urls or result.shortfall or is_home(search)):
            raise Skip("it needs a browser, and render is never")
        for place, url in enumerate(page.product_urls, rank + 1):
            yield request_for("product", url, found=(search, number, place))
        if page.next_url and page.product_urls:
            news = [f"{search} {without_tracking(url)}" for url in page.product_urls]
            ended = (search, number, rank + len(page.product_urls))
            yield request_for("search", page.next_url, {NEWS: news}, after=ended)

    async def _catalogue(self, response: Response, source: str, fallbacks: Routes) -> AsyncIterator[Any]:
        page = (await self.read(response, Purpose("route", source=source))).reading.page
        for url in page.product_urls:
            yield request_for("product", url)
        for route in page.review_routes:
            yield route_request("search", route, fallbacks, {NEWS: page.product_urls})

    async def _named_sitemaps(self, response: Response) -> AsyncIterator[Any]:
        urls = list(sitemap_urls_from_robots(response.body, base_url=response.url))
        for url in urls:
            yield _sitemap_request(url)
        if not urls:
            self.fall_back(response.request)

    async def _sitemap(self, response: Response, source: str | None) -> AsyncIterator[Any]:
        try:
            sitemap = await Pool.of(self.crawler).run(read_sitemap, response.body, response.url)
        except UnreadableSitemap as error:
            if self.fall_back(response.request):
                raise Skip(str(error)) from None
            raise (Skip(NO_SITEMAP) if source == _GUESSED_SITEMAP else Fail(str(error))) from None
        for url in sitemap.sitemaps:
            yield _sitemap_request(url)
        for url in sitemap.product_urls:
            yield request_for("product", url)


def _whole_shop(response: Response, home: Result, listed: Iterator[Any]) -> Iterator[Any]:
    robots = Route(_ROBOTS, response.urljoin("/robots.txt"))
    guess = [_GUESSED_SITEMAP, response.urljoin("/sitemap.xml")]
    if catalogue := home.reading.catalogue:
        fallbacks = [[robots.source, robots.url], guess, ["html", response.urljoin("/collections/all")]]
        yield route_request("search", catalogue, fallbacks)
    else:
        yield from listed
        yield route_request("search", robots, [guess])


def _sitemap_request(url: str) -> Request:
    return request_for("search", url, {"download_maxsize": MAX_BYTES}, source=_SITEMAP)


def _is_sitemap(response: Response) -> bool:
    opening = response.body[:1000]
    return isinstance(response, XmlResponse) and (b"<urlset" in opening or b"<sitemapindex" in opening)


def _is_search_for(asked: str, product_url: str) -> bool:
    """Whether a URL that led to a product was a search, and not the product's own."""
    before, after = urlsplit(without_tracking(asked)), urlsplit(product_url)
    return bool(before.query) and before.path != after.path
