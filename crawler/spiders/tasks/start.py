"""A start page, and which way it takes to its products."""

import re
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response, TextResponse

from crawler.extract.addresses.paths import PRODUCT_PATH, is_home
from crawler.extract.addresses.url_parts import is_filtered, plain_listing
from crawler.extract.discovery.matching import matches, searched_words
from crawler.extract.page import Search
from crawler.fetch.cache import READ_ONLY
from crawler.frontier.verdicts import Fail
from crawler.parsing.reading import ListingDetails, Purpose, Reading
from crawler.shops.skips import NothingThere
from crawler.spiders.tasks.catalogue import CatalogueTask
from crawler.spiders.tasks.category import follow_category, leads_on
from crawler.spiders.tasks.home import follow_home
from crawler.spiders.tasks.listing import ListingTask, listing_purpose
from crawler.spiders.tasks.notices import ask_twice_unless_usual, refuse_a_notice
from crawler.spiders.tasks.product import emit_product
from crawler.spiders.tasks.records import skip_as_gone
from crawler.spiders.tasks.selection import Selection
from crawler.spiders.tasks.sitemap import SitemapTask, is_sitemap
from crawler.spiders.tasks.task import Task, is_gone
from crawler.spiders.tasks.visit import Visit, fail_if_incomplete
from crawler.urls import without_tracking

_SCRIPT = re.compile(rb"<script(?![^>]*json)")
# Where a page of results repeats the words that were searched for.
_ECHO = re.compile(r"<(?:title|h1)\b(?s:.{0,500}?)</(?:title|h1)>|<input\b[^>]{0,1000}")


class StartTask(Task, frozen=True, tag="start"):
    """A page that a user named. It may be a search, a category, the home page, a product or a sitemap."""

    async def run(self, visit: Visit, response: Response) -> None:
        if is_sitemap(response):
            await SitemapTask(Selection()).run(visit, response)
        elif query := visit.options.get("query"):
            await _use_search_box(visit, response, query)
        else:
            reading = await _read_first_page(visit, response, visit.asked_url, is_search=False)
            await _follow(visit, response, reading, visit.asked_url, is_search=False)

    async def failed(self, visit: Visit, error: BaseException) -> None:
        url, query = visit.request.url, visit.options.get("query")
        # A page that is missing may be a watched product. A search or a home page must be there.
        if is_gone(error) and not (is_home(url) or searched_words(url) or query):
            skip_as_gone(visit, NothingThere.GONE)
        # With a query, this is the page of the search box, which robots.txt may forbid with the search.
        ListingTask(search=url if query and not is_home(url) else "").go_around(visit, error)
        await super().failed(visit, error)


class SearchTask(Task, frozen=True, tag="search"):
    """The first page of the results that a shop's search box leads to."""

    search: str  # its address, with the fields of a POST
    was_typed: bool = False  # into the box, in a browser

    async def run(self, visit: Visit, response: Response) -> None:
        query = visit.options.get("query", "")
        reading = await _read_first_page(visit, response, self.search, is_search=True)
        if not _is_ignored(query, response, reading.results):
            await _follow(visit, response, reading, self.search, is_search=True)
        elif self.was_typed or not _SCRIPT.search(response.body):
            raise Fail(
                "the search box only led back to the home page; give the URL of a search's results instead"
            )
        else:
            await _use_search_box(visit, response, query, must_type=True)

    async def failed(self, visit: Visit, error: BaseException) -> None:
        ListingTask(search=self.search).go_around(visit, error)
        await super().failed(visit, error)

    def may_redirect(self, asked: str, target: str) -> bool:
        """A search may lead to another host, as any start URL may."""
        return True


def _search_request(search: Search, *, was_typed: bool) -> Request:
    if search.is_the_box:
        return StartTask().request(search.url)
    if search.body is None:
        return SearchTask(search.url, was_typed).request(search.url, dont_filter=was_typed)
    task = SearchTask(f"{search.url}{'&' if '?' in search.url else '?'}{search.body}", was_typed)
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    return task.request(
        search.url, {READ_ONLY: True}, method="POST", body=search.body, headers=form, dont_filter=was_typed
    )


async def _use_search_box(visit: Visit, response: Response, query: str, *, must_type: bool = False) -> None:
    reading = await visit.read(response, Purpose("start", query=query, must_type=must_type))
    if search := reading.search:
        visit.emit(_search_request(search, was_typed=must_type))
    elif not reading.shortfall:
        raise Fail("no search form on the page; give the URL of a search's results instead of a query")
    fail_if_incomplete(reading)


async def _follow(visit: Visit, response: Response, reading: Reading, typed: str, *, is_search: bool) -> None:
    page, results = reading.page, reading.results
    is_search = is_search or results.is_search
    is_front = not is_search and (is_home(typed) or results.is_home)
    await _refuse_a_notice(visit, response, reading, is_front=is_front, is_search=is_search)
    if is_front:
        await follow_home(visit, reading, Selection(typed), typed)
        if page.product and not (results.entries or results.beside):  # a shop of one product
            emit_product(visit, reading)
    elif page.product:  # a product's own URL, or a search with one result
        found = (typed, 1, 1) if is_search or _is_search_for(typed, response.url) else None
        emit_product(visit, reading, found)
    elif is_search or is_filtered(response.url):
        await ListingTask(search=typed).follow(visit, reading)
    else:
        listing = ListingTask(typed, Selection(plain_listing(visit.request.url), is_category=True))
        if catalogue := results.category_catalogue:
            visit.emit(CatalogueTask.begin(visit, reading, listing, catalogue))
        else:
            await follow_category(visit, reading, listing)
    fail_if_incomplete(reading)


async def _read_first_page(visit: Visit, response: Response, typed: str, *, is_search: bool) -> Reading:
    """If a watched product's URL now redirects to a listing, the product is gone; we do not crawl that."""
    was_a_product = not is_search and bool(PRODUCT_PATH.search(typed)) and visit.was_redirected
    purpose = await listing_purpose(visit, "start")
    reading = await visit.read_unless_sent_home(response, purpose._replace(prefers_list=True))
    if reading is None:
        await ask_twice_unless_usual(visit, NothingThere.LEADS_HOME)
        if was_a_product:
            skip_as_gone(visit, NothingThere.LEADS_HOME)
        raise Fail("it redirects to the home page, whose products are not its results")
    page = reading.page
    if page.is_gone:
        skip_as_gone(visit, NothingThere.GONE)
    if was_a_product and page.kind == "listing":
        await ask_twice_unless_usual(visit, NothingThere.MOVED)
        skip_as_gone(visit, NothingThere.MOVED)
    return reading


async def _refuse_a_notice(
    visit: Visit, response: Response, reading: Reading, *, is_front: bool, is_search: bool
) -> None:
    page, results = reading.page, reading.results
    # A home page's address has no name to compare, so only its products or its platform show that it is real.
    is_clear = (results.entries or results.beside or results.catalogue) if is_front else results.found_nothing
    if not (is_clear or page.product or page.needs_rendering or reading.shortfall):
        label, is_owed = searched_words(visit.asked_url) or "", not (is_front or leads_on(results))
        await refuse_a_notice(
            visit, response, reading.gist, label=label, is_owed=is_owed, is_search=is_search
        )


def _is_ignored(query: str, response: Response, results: ListingDetails) -> bool:
    """Whether the search gave just the home page, as a box does that only a script can send."""
    if not (
        query
        and results.entries
        and isinstance(response, TextResponse)
        and is_home(response.url.partition("?")[0])
    ):
        return False
    words = re.findall(r"\w+", query.casefold())
    if results.is_search:
        return not any(word in response.text.casefold() for word in words)
    echoes = " ".join(_ECHO.findall(response.text)).casefold()
    hits = sum(matches(query, entry.card.name or "") for entry in results.entries.values())
    return not any(word in echoes for word in words) and hits < len(results.entries)


def _is_search_for(asked: str, product_url: str) -> bool:
    """Whether a URL that led to a product was a search, and not the product's own."""
    before, after = urlsplit(without_tracking(asked)), urlsplit(product_url)
    return bool(before.query) and before.path != after.path
