"""A page of a platform's list, which enumerates a whole shop or a category in place of its listings.

Whatever goes wrong with the list, the crawl goes by the pages instead, and the summary says why.
"""

import math
from collections.abc import Iterator
from typing import Any, NoReturn, Self

from msgspec.structs import replace
from scrapy import Request
from scrapy.http import Response

from crawler.domains import same_shop
from crawler.extract.addresses.url_parts import product_part, same_page
from crawler.extract.discovery.matching import home_of
from crawler.fetch.pace import HAS_OTHER_WAY
from crawler.frontier.endings import describe
from crawler.frontier.entries import LAST
from crawler.frontier.verdicts import Fail, Skip, TryAgain
from crawler.items import shop_of
from crawler.parsing.reading import Entry, Purpose, Reading
from crawler.platforms.catalogue import Catalogue, CataloguePage, Row
from crawler.shops.skips import NothingThere
from crawler.spiders.tasks.category import MenuTask
from crawler.spiders.tasks.listing import ListingTask
from crawler.spiders.tasks.product import ProductTask
from crawler.spiders.tasks.quotes import checked
from crawler.spiders.tasks.records import SearchPosition
from crawler.spiders.tasks.selection import SelectionTask
from crawler.spiders.tasks.sitemap import sitemaps_request
from crawler.spiders.tasks.task import is_absent
from crawler.spiders.tasks.visit import Visit
from crawler.survey.catalogues import entries_of, give_up_on


class CatalogueTask(SelectionTask, frozen=True, tag="catalogue"):
    catalogue: Catalogue
    start: str = ""  # the home page or the category, as it was fetched
    search: str = ""  # and as the user wrote it
    shown: dict[str, int] = {}  # the rank of each product on that page, until the list has had it
    page_size: int = 0  # of that page, if it has a next one
    declared: int | None = None  # by that page, for a category whose list has no total
    listed: int = 0  # rows before this page
    total: int = 0  # that has been counted as declared
    is_in_order: bool = False  # the list began as the start page does, so its order gives ranks
    follows_pages: bool = False  # the listings have had their turn, and it only adds what they lack

    @classmethod
    def begin(cls, visit: Visit, start: Reading, listing: ListingTask, catalogue: Catalogue) -> Request:
        """The list's first page, for the start page in hand."""
        assert listing.selection
        entries = [entry for entry in start.results.entries.values() if entry.is_promised and entry.is_match]
        total = start.page.total if listing.selection.is_category else None
        return cls(
            listing.selection,
            catalogue,
            start=visit.request.url,
            search=listing.search,
            shown={entry.url: rank for rank, entry in enumerate(entries, 1)},
            page_size=len(entries) if start.page.next_url else 0,
            declared=total.count if total and total.is_exact else None,
        ).request(catalogue.urls[0])

    def request(self, url: str, meta: dict[str, Any] | None = None, **fields: Any) -> Request:
        meta = {HAS_OTHER_WAY: True, **(meta or {})}
        return super().request(url, meta, headers=dict(self.catalogue.headers), **fields)

    def key(self, url: str) -> str:
        return f"{super().key(url)} {self.follows_pages}"

    async def run(self, visit: Visit, response: Response) -> None:
        page = await self._read(visit, response)
        rows = await self._unseen(visit, page.rows)
        if not rows and (page.rows or not self.listed):
            await self._go_by_pages(visit, "repeats itself" if page.rows else "is empty")
        if not page.next_url and (listed := self.listed + len(rows)) < (page.total or 0):
            await self._go_by_pages(visit, f"ends after {listed:,} of {page.total:,} products")
        entries = await entries_of(
            visit.scout, self.catalogue, rows, page.variant_lists, self.selection.words
        )
        entries = await checked(visit, entries)
        task = self if self.listed or self.follows_pages else await self._after_first_page(visit, entries)
        if task is None:
            return
        task = task._counting(visit, page, len(rows))
        for row in rows:
            visit.note(self._rows_name(visit), same_page(row.product.url))
        visit.emit(*task._outputs(visit, entries, page))

    async def failed(self, visit: Visit, error: BaseException) -> None:
        await self._go_on_without(visit, error, is_absent=is_absent(error))

    async def _read(self, visit: Visit, response: Response) -> CataloguePage:
        try:
            reading = await visit.read(response, Purpose("catalogue", catalogue=self.catalogue))
        except TryAgain as error:
            # A first page that is no list is most likely the shop's page for an unknown address.
            if self.listed and not visit.lease.is_last_try:
                raise
            await self._go_on_without(visit, error, is_absent=True)
        except (Fail, Skip) as error:
            await self._go_on_without(visit, error, is_absent=False)
        page = reading.catalogue_page
        assert page
        return page if page.total is not None else replace(page, total=self.declared)

    async def _unseen(self, visit: Visit, rows: list[Row]) -> list[Row]:
        keyed = {same_page(row.product.url): row for row in rows}
        seen = await visit.noted(self._rows_name(visit), list(keyed))
        return [row for key, row in keyed.items() if key not in seen]

    async def _after_first_page(self, visit: Visit, entries: list[Entry]) -> Self | None:
        """The task to go on with. None if the listings are to be read first, for prices or ranks."""
        options = visit.options
        if not all(same_shop(entry.url, visit.request.url) for entry in entries):
            await self._go_by_pages(visit, "is of another site")
        if sum(entry.is_promised for entry in entries) < len(entries) / 2:
            await self._go_by_pages(visit, "gives addresses that show no product")
        begins_with = [product_part(entry.url) for entry in entries[: len(self.shown)]]
        is_in_order = begins_with == [product_part(url) for url in self.shown]
        is_full = "only" not in options and options.get("incremental") != "cards"
        lacks_prices = (
            visit.scout.wants_only_prices and sum(not each.quote for each in entries) > len(entries) / 2
        )
        lacks_ranks = is_full and self.selection.is_category and self.page_size and not is_in_order
        if lacks_prices or lacks_ranks:
            visit.emit(
                MenuTask(self.selection, self.search, is_for_ranks=not lacks_prices).request(self.start)
            )
            visit.emit(replace(self, follows_pages=True).request(visit.asked_url, {LAST: True}))
            return None
        return replace(self, is_in_order=is_in_order and self.selection.is_category)

    def _counting(self, visit: Visit, page: CataloguePage, rows: int) -> Self:
        """With this page's rows counted towards the list's total, for the summary."""
        if page.total is None or self.selection.words or self.follows_pages:
            return replace(self, listed=self.listed + rows)
        total = max(page.total, self.listed + rows)
        visit.lease.count("products_declared", total - self.total)
        visit.lease.count("products_listed", rows)
        return replace(self, listed=self.listed + rows, total=total)

    def _outputs(self, visit: Visit, entries: list[Entry], page: CataloguePage) -> Iterator[Any]:
        """The page's products, and what comes next. `self` has counted them."""
        shown, is_counted = {product_part(url): url for url in self.shown}, bool(self.total)
        for place, entry in enumerate(entries, self.listed - len(entries) + 1):
            found = self._position(self.shown.get(shown.pop(product_part(entry.url), "")), place)
            if entry.is_match and self.selection.is_within_reach(entry.url):
                yield ProductTask(found, is_counted=is_counted, is_owed=is_counted).output_for(visit, entry)
        unlisted = {url: self.shown[url] for url in shown.values()}
        if page.next_url:
            yield replace(self, shown=unlisted).request(page.next_url)
            return
        for url, rank in unlisted.items():
            yield ProductTask(self._position(rank, 0), is_walked=True).output_for(visit, Entry(url))
        # With no total, only the sitemap can tell that a merchant has narrowed the list.
        if page.total is None and not (self.selection.is_category or self.follows_pages):
            yield sitemaps_request(visit.request.url, self.selection)

    def _position(self, shown_at: int | None, place: int) -> SearchPosition | None:
        if self.selection.words:
            return self.selection.start, None, None
        if shown_at and self.search:
            return self.search, 1, shown_at
        if self.is_in_order and self.page_size:
            return self.search, math.ceil(place / self.page_size), place
        return (self.search, None, None) if self.selection.is_category and not self.follows_pages else None

    async def _go_on_without(self, visit: Visit, error: BaseException, *, is_absent: bool) -> NoReturn:
        _, *others = self.catalogue.urls or ("",)
        if is_absent and others and not self.listed:
            visit.emit(
                replace(self, catalogue=replace(self.catalogue, urls=tuple(others))).request(others[0])
            )
            raise Skip(NothingThere.NO_CATALOGUE)
        await self._go_by_pages(visit, f"could not be had ({describe(error)})")

    async def _go_by_pages(self, visit: Visit, why: str) -> NoReturn:
        """The listings count their products themselves, so what the list has counted is taken back."""
        url = visit.request.url
        visit.scout.say(f"{shop_of(url)} was crawled by its pages, since its list of products {why}")
        if self.total:
            visit.lease.count("products_declared", -self.total)
            visit.lease.count("products_listed", -self.listed)
        if not self.follows_pages:
            await give_up_on(visit.scout, self.catalogue)
            menu = MenuTask(self.selection, self.search, is_cut_off=bool(self.listed))
            visit.emit(menu.request(self.start or home_of(url)))
        raise Skip(NothingThere.NO_CATALOGUE)

    def _rows_name(self, visit: Visit) -> str:
        return f"catalogue {visit.lease.group} {self.selection.start}"
