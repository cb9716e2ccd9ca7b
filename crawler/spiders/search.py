"""Start pages, and which way each one takes to its products."""

import re
from collections.abc import AsyncIterator, Iterator
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response, TextResponse, XmlResponse
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from crawler.extract.matching import home_of, searched_words
from crawler.extract.page import Route, Search
from crawler.extract.paths import PRODUCT_PATH, is_home
from crawler.extract.url_parts import is_filtered, plain_listing
from crawler.fetch.cache import READ_ONLY
from crawler.fetch.robots import FORBIDDEN
from crawler.frontier.lease import page_lease
from crawler.frontier.verdicts import Fail, Skip
from crawler.parsing.page_reader import Result
from crawler.parsing.reading import Purpose, Results
from crawler.shops.skips import NothingThere
from crawler.spiders import catalogue
from crawler.spiders.base import request_for
from crawler.spiders.catalogue import (
    CataloguePages,
    note_cut_off,
    selection_of,
    sitemaps_request,
    way_request,
)
from crawler.spiders.listings import Place
from crawler.spiders.pages import Routes, asked_url
from crawler.spiders.paging import Paging
from crawler.spiders.products import GONE_STATUSES, skip_as_gone
from crawler.spiders.selection import Selection
from crawler.urls import without_secrets, without_tracking

_SITEMAPS = (catalogue.SITEMAP, catalogue.OTHER_SITEMAP, catalogue.GUESSED_SITEMAP)


class SearchPages(CataloguePages):
    async def parse_search(
        self,
        response: Response,
        after: tuple[str, int, int] | None = None,
        source: str | None = None,
        fallbacks: Routes = (),
        selection: object = None,
        paging: object = None,
        **link: Any,
    ) -> AsyncIterator[Any]:
        """`after` is where the previous page ended. With neither it nor a source, this is a start page."""
        assert response.request
        selected = selection_of(response.request)
        if source == catalogue.ROBOTS:
            outputs = self.named_sitemaps(response, selected)
        elif source in _SITEMAPS or (not source and _is_sitemap(response)):
            outputs = self.sitemap(response, source, selected)
        elif source == catalogue.CATEGORY:
            outputs = self.category_page(response, selected, **link)
        elif source in (catalogue.HOME, catalogue.MENU):
            outputs = self._home_page(response, selected, by_menu=source == catalogue.MENU)
        elif source and source != "html":
            outputs = self.catalogue_page(response, source, selected, fallbacks)
        elif paging or (after and after[1]):
            outputs = self.later_page(response, Place.of(response.request))
        elif not after and (query := page_lease().options.get("query")):
            outputs = self._search_box(response, query)
        else:
            outputs = self._first_page(
                response, after[0] if after else asked_url(response), is_search=bool(after)
            )
        async for output in outputs:
            yield output

    def on_failure(self, failure: Failure) -> Any:
        request: Request = failure.request  # type: ignore[attr-defined]
        error, source = failure.value, request.cb_kwargs.get("source")
        if page_lease().stage != "search":
            return super().on_failure(failure)
        place = Place.of(request)
        status = error.response.status if isinstance(error, HttpError) else None
        is_forbidden = isinstance(error, Skip) and str(error) == FORBIDDEN
        if is_forbidden and not source and (other_way := list(_other_way(request, place))):
            return _then_skip(other_way)
        if place.paging.guesses is not None or place.paging.passed_over or place.paging.is_whole:
            return self.after_a_failed_try(place)
        if request.cb_kwargs.get("fallbacks"):
            return super().on_failure(failure)
        # A Fail here is a miss in the cache, when nothing may be fetched.
        is_absent = is_forbidden or isinstance(error, Fail) or status in GONE_STATUSES
        if source == catalogue.GUESSED_SITEMAP or (source == catalogue.OTHER_SITEMAP and is_absent):
            raise Skip(NothingThere.NO_SITEMAP)
        if source == catalogue.CATEGORY and (is_absent or status == 401):
            raise Skip(NothingThere.NO_CATEGORY)
        if status in GONE_STATUSES and not request.cb_kwargs and _may_be_a_product(request.url):
            skip_as_gone(request, NothingThere.GONE)
        return super().on_failure(failure)

    async def _search_box(self, response: Response, query: str) -> AsyncIterator[Any]:
        result = await self.read(response, Purpose("start", query=query))
        if search := result.reading.search:
            yield _search_request(search)
        elif not result.shortfall:
            raise Fail("no search form on the page; give the URL of a search's results instead of a query")
        self.conclude(result)

    async def _first_page(self, response: Response, typed: str, *, is_search: bool) -> AsyncIterator[Any]:
        result = await self._read_start_page(response, typed, is_search=is_search)
        page, results = result.reading.page, result.reading.results
        is_search = is_search or results.is_search
        if not is_search and (is_home(typed) or results.is_home):
            selection = Selection(typed, _folder_of(typed, results))
            async for output in self.whole_shop(response, result, Place(typed, selection, Paging())):
                yield output
            if page.product and not (results.entries or results.beside):  # a shop of one product
                for output in self.product_output(response, result):
                    yield output
        elif page.product:  # a product's own URL, or a search with one result
            found = (typed, 1, 1) if is_search or _is_search_for(typed, response.url) else None
            for output in self.product_output(response, result, found):
                yield output
        elif is_search or is_filtered(response.url):
            for output in self.results(response, result, Place(typed, None, Paging())):
                yield output
        else:
            selection = Selection(plain_listing(response.url), is_category=True)
            async for output in self.category(response, result, Place(typed, selection, Paging())):
                yield output
        self.conclude(result)

    async def _read_start_page(self, response: Response, typed: str, *, is_search: bool) -> Result:
        """A watched product's URL that now leads elsewhere is gone, and not a way to other products."""
        assert response.request
        was_a_product = (
            not is_search and bool(PRODUCT_PATH.search(typed)) and "redirect_urls" in response.meta
        )
        result = await self.read_unless_sent_home(
            response, await self.listing_purpose("start", response, None)
        )
        if result is None:
            if was_a_product:
                skip_as_gone(response.request, NothingThere.LEADS_HOME)
            raise Fail("it redirects to the home page, whose products are not its results")
        if is_search and _is_ignored(page_lease().options.get("query"), response, result.reading.results):
            raise Fail(
                "the search box only led back to the home page; give the URL of a search's results instead"
            )
        page = result.reading.page
        if page.is_gone or (was_a_product and page.kind == "listing"):
            skip_as_gone(response.request, NothingThere.GONE if page.is_gone else NothingThere.MOVED)
        return result

    async def _home_page(
        self, response: Response, selection: Selection, *, by_menu: bool
    ) -> AsyncIterator[Any]:
        result = await self.read(response, await self.listing_purpose("start", response, selection))
        selection = selection._replace(folder=_folder_of(asked_url(response), result.reading.results))
        async for output in self.whole_shop(
            response, result, Place("", selection, Paging()), by_menu=by_menu
        ):
            yield output
        self.conclude(result)


def _search_request(search: Search) -> Request:
    if search.is_the_box:
        return request_for("search", search.url)
    if search.body is None:
        return request_for("search", search.url, after=(search.url, 0, 0))
    name = f"{search.url}{'&' if '?' in search.url else '?'}{search.body}"
    request = request_for("search", search.url, {READ_ONLY: True}, after=(name, 0, 0))
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    return request.replace(method="POST", body=search.body, headers=form)


def _is_ignored(query: str | None, response: Response, results: Results) -> bool:
    """A box that a script is meant to send gives the home page, whose products would pass for results."""
    if not (
        query
        and results.entries
        and isinstance(response, TextResponse)
        and is_home(response.url.partition("?")[0])
    ):
        return False
    text = response.text.casefold()
    return not any(word in text for word in re.findall(r"\w+", query.casefold()))


def _other_way(request: Request, place: Place) -> Iterator[Request]:
    """To the products of a listing that robots.txt forbids, wholly or from its second page."""
    lease, selection = page_lease(), place.selection
    search = place.search or request.url
    words = lease.options.get("query") if place.search else None
    if selection:
        if (
            selection.is_category
            and place.search
            and place.paging.total is not None
            and place.paging.is_exact
        ):
            lease.count("products_listed", -place.paging.listed)  # the sitemap's way counts them all again
            selection = selection._replace(has_total=True)
        note_cut_off(request.url)
        yield sitemaps_request(request.url, selection)
    elif words := words or searched_words(search):
        lease.count(f"matched: {without_secrets(search)}")
        yield way_request(Route(catalogue.HOME, home_of(request.url)), Selection(search, words=words))


def _then_skip(requests: list[Request]) -> Iterator[Request]:
    yield from requests
    raise Skip(NothingThere.OTHER_WAY)


def _folder_of(asked: str, home: Results) -> str:
    """Where the shop lies on its host: in the folder that was asked for, or in the language that it chose."""
    if home.language:
        return f"/{home.language}/"
    return urlsplit(asked).path.rpartition("/")[0] + "/"


def _may_be_a_product(url: str) -> bool:
    """A start page that is missing may be a watched product. A search or a home page must be there."""
    return not (is_home(url) or searched_words(url) or page_lease().options.get("query"))


def _is_sitemap(response: Response) -> bool:
    opening = response.body[:1000]
    return isinstance(response, XmlResponse) and (b"<urlset" in opening or b"<sitemapindex" in opening)


def _is_search_for(asked: str, product_url: str) -> bool:
    """Whether a URL that led to a product was a search, and not the product's own."""
    before, after = urlsplit(without_tracking(asked)), urlsplit(product_url)
    return bool(before.query) and before.path != after.path
