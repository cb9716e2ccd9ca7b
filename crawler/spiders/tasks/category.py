"""A category's page, or any page that a shop's menu links to, and the categories that it leads on to.

A sitemap can be stale and a menu can leave things out, so both are used. The menu goes first, since its
cards say what to expect of each page. The sitemap then adds only what is left.
"""

from scrapy.http import Response

from crawler.extract.addresses.paths import LISTING_PATH
from crawler.extract.addresses.url_parts import same_page, without_variant
from crawler.extract.discovery.matching import address_matches, matches
from crawler.extract.page import CategoryLink, Kinship
from crawler.frontier.entries import LAST
from crawler.frontier.verdicts import Absent, Skip
from crawler.parsing.reading import Entry, ListingDetails, Reading
from crawler.shops.skips import NEEDS_A_BROWSER, NothingThere
from crawler.spiders.tasks.listing import ListingTask, listing_purpose
from crawler.spiders.tasks.notices import ask_twice_unless_usual, refuse_a_notice
from crawler.spiders.tasks.page_limit import emit_in_turns
from crawler.spiders.tasks.product import unranked_request
from crawler.spiders.tasks.selection import Selection, SelectionTask
from crawler.spiders.tasks.sitemap import note_cut_off, sitemaps_request
from crawler.spiders.tasks.task import is_absent, status_of
from crawler.spiders.tasks.visit import Visit, fail_if_incomplete

# What a link must be for it to be followed, after so many pages in a row that listed no product. This lets
# the crawl down through departments that only hold categories, and keeps it out of a blog.
_KINSHIP_NEEDED = (Kinship.NONE, Kinship.NONE, Kinship.POSSIBLE, *[Kinship.SUBCATEGORY] * 3)
_LONGEST_LABEL = 80


class CategoryTask(SelectionTask, frozen=True, tag="category"):
    """A link that may lead to a category. Many lead to articles, so a page with no products is no failure."""

    barren: int = 0  # the pages before it, in a row, that listed no product
    is_sure: bool = False  # the link was plainly a subcategory's
    label: str = ""  # of the link

    def key(self, url: str) -> str:
        """A link that was only a possible subcategory is tried again where it is plainly one."""
        return f"{url.split('/')[2]}/{same_page(url)} {self.is_sure and self.selection.is_category:d}"

    async def run(self, visit: Visit, response: Response) -> None:
        selection = self.selection
        purpose = await listing_purpose(visit, "category", selection)
        reading = await visit.read_unless_sent_home(
            response, purpose._replace(wants_breadcrumb=selection.is_category)
        )
        if reading is None:
            await ask_twice_unless_usual(visit, NothingThere.LEADS_HOME)
            raise Absent(NothingThere.NO_CATEGORY)
        page = reading.page
        if not (page.product or reading.shortfall):
            await self._refuse_a_notice(visit, response, reading)
        if not self._lies_in_selection(visit, reading):
            raise Skip(NothingThere.NO_CATEGORY)
        if product := page.product:  # some shops open a category of one product at that product
            words = selection.words
            if not words or matches(words, product.name or "") or address_matches(words, product.url):
                visit.emit(unranked_request(Entry(without_variant(product.url)), selection))
            return
        await follow_category(visit, reading, ListingTask(selection=selection), self.barren)
        fail_if_incomplete(reading)

    async def failed(self, visit: Visit, error: BaseException) -> None:
        if is_absent(error) or status_of(error) == 401:
            raise Skip(NothingThere.NO_CATEGORY)
        await super().failed(visit, error)

    async def _refuse_a_notice(self, visit: Visit, response: Response, reading: Reading) -> None:
        results = reading.results
        if results.found_nothing:
            return
        if reading.page.needs_rendering and not results.entries:
            raise Skip(NEEDS_A_BROWSER)
        # A page with no menu is hardly one of the shop's own.
        is_expected = LISTING_PATH.search(visit.asked_url) or (self.is_sure and not results.categories)
        is_empty = not leads_on(results)
        is_owed = bool(is_expected and is_empty)
        is_doubtful = await refuse_a_notice(visit, response, reading.gist, label=self.label, is_owed=is_owed)
        if is_doubtful and is_empty:
            raise Absent(NothingThere.NO_CATEGORY)

    def _lies_in_selection(self, visit: Visit, reading: Reading) -> bool:
        breadcrumb = reading.results.breadcrumb
        if not self.selection.is_category or (self.is_sure and not breadcrumb):
            return True
        return self.selection.holds(visit.asked_url, breadcrumb)


class MenuTask(SelectionTask, frozen=True, tag="menu"):
    """A start page again, to go by its pages after all, when its platform's list will not do."""

    search: str = ""  # as the user wrote it
    is_for_ranks: bool = False  # the list has all but the order, so only the category's own pages are needed
    is_cut_off: bool = False  # the list failed on a later page

    async def run(self, visit: Visit, response: Response) -> None:
        reading = await visit.read(response, await listing_purpose(visit, "start", self.selection))
        listing, results = ListingTask(self.search, self.selection), reading.results
        if self.is_for_ranks:
            await listing.follow(visit, reading)
        elif self.selection.is_category:
            await follow_category(visit, reading, listing)
        else:
            if results.catalogue and results.catalogue.listing:
                visit.emit(CategoryTask(self.selection).request(results.catalogue.listing))
            if self.is_cut_off and not results.categories:
                note_cut_off(visit)
            await follow_menu(visit, reading, listing)
        fail_if_incomplete(reading)


async def follow_menu(visit: Visit, home: Reading, listing: ListingTask) -> None:
    """The requests for all of a shop: its home page's products and categories, and then its sitemaps."""
    assert listing.selection
    await follow_category(visit, home, listing)
    visit.emit(sitemaps_request(visit.request.url, listing.selection))


async def follow_category(
    visit: Visit, reading: Reading, listing: ListingTask, barren: int | None = None
) -> None:
    """The requests for a category's products, its next page and the categories that it links to.

    `barren` is as in CategoryTask, and None for a start page.
    """
    selection, results = listing.selection, reading.results
    assert selection
    await listing.follow(visit, reading)
    for entry in () if selection.is_category else results.beside:
        if entry.is_match:
            # A listing may yet quote its price, which would spare its page.
            last = visit.scout.wants_only_prices
            visit.emit(unranked_request(entry._replace(quote=None), selection, last=last))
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
    waits = bool(listing.search and reading.page.next_url)
    emit_in_turns(visit, await _unvisited(visit, links, selection, barren), {LAST: waits})


def leads_on(results: ListingDetails) -> bool:
    """Whether a page lists products, or has links of its own that may be those of categories."""
    return bool(results.entries or any(link.kinship for link in results.categories))


async def _unvisited(
    visit: Visit, links: list[CategoryLink], selection: Selection, barren: int
) -> list[tuple[str, CategoryTask]]:
    """Every page repeats the menu, and making a request of each link would cost more than the page."""
    name = f"categories {visit.lease.group} {selection.start}"
    tasks = [
        (url, CategoryTask(selection, barren, kinship == Kinship.SUBCATEGORY, label[:_LONGEST_LABEL]))
        for url, kinship, label in links
    ]
    keyed = {task.key(url): (url, task) for url, task in tasks}
    known = await visit.noted(name, list(keyed))
    for key in keyed.keys() - known:
        visit.note(name, key)
    return [
        (url, task)
        for key, (url, task) in keyed.items()
        if key not in known and selection.is_within_reach(url)
    ]
