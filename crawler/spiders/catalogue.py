"""The ways through a whole shop or a category: its platform's API, its own categories, and its sitemaps.

A sitemap can be stale and a menu can leave things out, so both are used. The menu goes first, since its
cards say what to expect of each page. The sitemap then adds only what is left.
"""

from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.utils.sitemap import sitemap_urls_from_robots

from crawler.extract.matching import address_matches, matches
from crawler.extract.page import CategoryLink, Kinship, Route
from crawler.extract.sitemaps import MAX_BYTES, UnreadableSitemap, read_sitemap
from crawler.extract.url_parts import may_hold_context, same_page, without_variant
from crawler.frontier.entries import LAST, NEWS, ON_SITE
from crawler.frontier.lease import page_lease
from crawler.frontier.verdicts import Fail, Skip, TryAgain
from crawler.parsing.page_reader import Result
from crawler.parsing.reading import Entry, Purpose
from crawler.processes.pool import Pool
from crawler.shops.skips import NothingThere
from crawler.shops.totals import CUT_OFF, SITEMAP_READ
from crawler.spiders.base import request_for
from crawler.spiders.incremental import lastmod_state
from crawler.spiders.listings import ListingPages, Place
from crawler.spiders.pages import Routes, asked_url
from crawler.spiders.paging import Paging
from crawler.spiders.products import Lead, product_request
from crawler.spiders.selection import Selection
from crawler.urls import site_of

# What a request of the search stage is for, besides start pages, result pages and platforms' catalogues.
HOME = "home"
MENU = "menu"  # the home page again, when the platform's catalogue has failed
CATEGORY = "category"
ROBOTS = "robots"  # robots.txt as a page, for the sitemaps that it names
SITEMAP = "sitemap"
OTHER_SITEMAP = "other-sitemap"
GUESSED_SITEMAP = "guessed-sitemap"

# What a link must be for it to be followed, after so many pages in a row that listed no product. This lets
# the crawl down through departments that only hold categories, and keeps it out of a blog.
_KINSHIP_NEEDED = (Kinship.NONE, Kinship.NONE, Kinship.POSSIBLE, *[Kinship.SUBCATEGORY] * 3)
_ALL_PRODUCTS = "/collections/all"  # a category that every shop with such a catalogue has, and few link to
_MOST_CATEGORIES = 1_000_000


class CataloguePages(ListingPages):
    async def whole_shop(
        self, response: Response, home: Result, place: Place, *, by_menu: bool = False
    ) -> AsyncIterator[Any]:
        assert place.selection
        if catalogue := home.reading.catalogue:
            if not by_menu:
                yield way_request(catalogue, place.selection, [[MENU, response.url]])
                return
            yield way_request(Route(CATEGORY, response.urljoin(_ALL_PRODUCTS)), place.selection)
        async for output in self.category(response, home, place):
            yield output
        yield sitemaps_request(response.url, place.selection)

    async def category(
        self, response: Response, result: Result, place: Place, barren: int | None = None
    ) -> AsyncIterator[Any]:
        """`barren` counts the pages before this one, in a row, that listed no product; None at the start."""
        selection, results = place.selection, result.reading.results
        assert selection
        for output in self.results(response, result, place):
            yield output
        for entry in () if selection.is_category else results.beside:
            if entry.is_match:
                yield _unranked(entry, selection)
        has_products = any(entry.is_promised for entry in results.entries.values())
        has_products &= not results.is_in_a_side_bar
        barren = 0 if has_products or barren is None else barren + 1
        if selection.is_category:
            needed = Kinship.POSSIBLE if results.breadcrumb else Kinship.SUBCATEGORY
        elif barren < len(_KINSHIP_NEEDED):
            needed = _KINSHIP_NEEDED[barren]
        else:
            return
        links = [link for link in results.categories if link.kinship >= needed]
        # The start page's own later pages go first, or a subcategory could take a product's rank from it.
        waits = bool(place.search and result.reading.page.next_url)
        for link in await self._unvisited(links, selection):
            is_sure = link.kinship == Kinship.SUBCATEGORY
            yield way_request(
                Route(CATEGORY, link.url), selection, last=waits, barren=barren, is_sure=is_sure
            )

    async def category_page(
        self, response: Response, selection: Selection, barren: int = 0, is_sure: bool = False
    ) -> AsyncIterator[Any]:
        """`is_sure` says that the link was plainly a subcategory's."""
        purpose = await self.listing_purpose("category", response, selection)
        result = await self.read_unless_sent_home(
            response, purpose._replace(wants_breadcrumb=selection.is_category)
        )
        if result is None:
            raise Skip(NothingThere.NO_CATEGORY)
        trail, product = result.reading.results.breadcrumb, result.reading.page.product
        if selection.is_category and not (
            selection.holds(asked_url(response), trail) or (is_sure and not trail)
        ):
            raise Skip(NothingThere.NO_CATEGORY)
        if product:  # some shops open a category of one product at that product
            words = selection.words
            if not words or matches(words, product.name or "") or address_matches(words, product.url):
                yield _unranked(Entry(without_variant(product.url)), selection)
            return
        if not (
            result.reading.results.categories
            or result.reading.page.product_urls
            or result.shortfall
            or result.reading.results.found_nothing
        ):
            # With no menu it is hardly one of the shop's pages, and may be a notice in a category's place.
            if is_sure or not page_lease().is_last_try:
                raise TryAgain("the page shows neither products nor the shop's menu")
            raise Skip(NothingThere.NO_CATEGORY)
        async for output in self.category(response, result, Place("", selection, Paging()), barren):
            yield output
        self.conclude(result)

    async def catalogue_page(
        self, response: Response, source: str, selection: Selection, fallbacks: Routes
    ) -> AsyncIterator[Any]:
        try:
            reading = (await self.read(response, Purpose("catalogue", words=selection.words))).reading
        except TryAgain:
            if not (page_lease().is_last_try and self.fall_back(response.request)):
                raise
            raise Skip(NothingThere.NO_CATALOGUE) from None
        for entry in reading.results.entries.values():
            if entry.is_match:
                yield _unranked(entry, selection)
        if reading.page.next_url:
            news = [
                f"{selection.start} {url}" for url in reading.page.product_urls
            ]  # ends a pager that goes round
            yield way_request(
                Route(source, reading.page.next_url), selection, fallbacks, news=news, is_later=True
            )

    async def named_sitemaps(self, response: Response, selection: Selection) -> AsyncIterator[Any]:
        urls = list(sitemap_urls_from_robots(response.body, base_url=response.url))
        for url in urls:
            yield way_request(Route(SITEMAP, url), selection)
        if not urls:
            self.fall_back(response.request)

    async def sitemap(
        self, response: Response, source: str | None, selection: Selection
    ) -> AsyncIterator[Any]:
        try:
            sitemap = await Pool.of(self.crawler).run(
                read_sitemap,
                response.body,
                response.url,
                words=selection.words,
                is_other=source == OTHER_SITEMAP,
                shop=selection.start,
            )
        except UnreadableSitemap as error:
            if self.fall_back(response.request) or source in (GUESSED_SITEMAP, OTHER_SITEMAP):
                raise Skip(NothingThere.NO_SITEMAP) from None
            raise Fail(str(error)) from None
        page_lease().count(SITEMAP_READ + site_of(selection.start or response.url))
        for kind, urls in ((SITEMAP, sitemap.sitemaps), (OTHER_SITEMAP, sitemap.other_sitemaps)):
            for url in urls:
                yield way_request(Route(kind, url), selection)
        for url in filter(selection.is_within_reach, sitemap.product_urls):
            state = None if selection.is_category else lastmod_state(sitemap.modified.get(url))
            request = _unranked(Entry(without_variant(url), state=state), selection)
            yield _on_condition(request, selection) if selection.is_category else request
        # With no card and no words in its address, only a product's own page can say whether it matches.
        if sitemap.wordless and await self.worker.job.noted(
            page_lease().run, CUT_OFF, [site_of(selection.start)]
        ):
            for url in filter(selection.is_within_reach, sitemap.wordless):
                yield _on_condition(_unranked(Entry(url), selection), selection)

    def fall_back(self, request: Request | None) -> bool:
        if not (
            request and page_lease().stage == "search" and (fallbacks := request.cb_kwargs.get("fallbacks"))
        ):
            return False
        if request.cb_kwargs.get("is_later"):
            note_cut_off(request.url)
        self.crawler.engine.crawl(way_request(Route(*fallbacks[0]), selection_of(request), fallbacks[1:]))
        return True

    async def _unvisited(self, links: list[CategoryLink], selection: Selection) -> list[CategoryLink]:
        """Every page repeats the menu, and making a request of each link would cost more than the page."""
        lease = page_lease()
        name = f"categories {lease.group} {selection.start}"
        keyed = {_key(link.url, selection, link.kinship == Kinship.SUBCATEGORY): link for link in links}
        known = await self.worker.job.noted(lease.run, name, list(keyed))
        for key in keyed.keys() - known:
            lease.note(name, key, most=_MOST_CATEGORIES)
        return [
            link for key, link in keyed.items() if key not in known and selection.is_within_reach(link.url)
        ]


def way_request(
    route: Route,
    selection: Selection,
    fallbacks: Routes = (),
    *,
    last: bool = False,
    news: list[str] | None = None,
    **context: Any,
) -> Request:
    """It is queued once for each selection, and not once for the run: two searches may need one home page."""
    key = _key(route.url, selection, context.get("is_sure", False))
    meta: dict[str, Any] = {NEWS: news or [f"{selection.start} {route.source} {key}"], LAST: last}
    if route.source in (SITEMAP, OTHER_SITEMAP, GUESSED_SITEMAP):
        meta["download_maxsize"] = MAX_BYTES
    if route.source == CATEGORY:  # a shop's links to its partners and social pages often pass through it
        meta[ON_SITE] = (urlsplit(route.url).hostname or "").removeprefix("www.")
    context |= {"source": route.source, "selection": selection.packed(), "fallbacks": fallbacks}
    return request_for("search", route.url, meta, **context).replace(dont_filter=True)


def sitemaps_request(url: str, selection: Selection) -> Request:
    origin = "/".join(url.split("/")[:3])
    guess = [GUESSED_SITEMAP, f"{origin}/sitemap.xml"]
    return way_request(Route(ROBOTS, f"{origin}/robots.txt"), selection, [guess], last=True)


def note_cut_off(url: str) -> None:
    """For a listing whose later pages cannot be had, so that only a sitemap can give its products."""
    page_lease().count(CUT_OFF + site_of(url))
    page_lease().note(CUT_OFF, site_of(url), most=_MOST_CATEGORIES)


def selection_of(request: Request) -> Selection:
    """A request with none, such as a sitemap that a user gave, asks for all that it lists."""
    return Selection.unpacked(request.cb_kwargs.get("selection")) or Selection("")


def _key(url: str, selection: Selection, is_sure: bool) -> str:
    """A link that failed to prove itself a subcategory is tried again where it plainly is one."""
    return f"{url.split('/')[2]}/{same_page(url)} {is_sure and selection.is_category:d}"


def _unranked(entry: Entry, selection: Selection) -> Request:
    found = (selection.start, None, None) if selection.words else None
    return product_request(
        entry, entry.url, found, Lead(Lead.WALKED | Lead.HOLDS_CONTEXT * may_hold_context(entry.url))
    )


def _on_condition(request: Request, selection: Selection) -> Request:
    """The product is kept only if it is in the selection, so other start pages must not find it seen."""
    return request.replace(
        meta=request.meta | {NEWS: [f"{selection.start} {request.url}"]},
        cb_kwargs=request.cb_kwargs | {"within": selection.packed()},
        dont_filter=True,
    )
