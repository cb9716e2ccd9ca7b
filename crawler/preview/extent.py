"""How many products a start page leads to, from the platform's list, a total, the sitemap or the menu."""

import math
from collections import Counter
from collections.abc import Iterable
from statistics import mean

from crawler.extract.addresses.paths import is_home
from crawler.extract.addresses.url_parts import product_part
from crawler.parsing.reading import Purpose, Reading
from crawler.platforms import all_platforms
from crawler.platforms.catalogue import Catalogue, CataloguePage
from crawler.preview.estimate import Extent, Size
from crawler.preview.tour import Tour
from crawler.spiders.tasks.sitemap import is_sitemap
from crawler.survey.catalogues import PRODUCTS_SPARED, entries_of, pages_of, size_of
from crawler.survey.sample import FEWEST_PRODUCTS, spread

_FEWEST_LINKS = 3  # of a menu, from which to judge the rest


async def extent_of(tour: Tour) -> Extent:
    """Takes the sample's listings on the way."""
    if is_sitemap(tour.response):
        return Extent(await _size_by_sitemap(tour, tour.url))
    start = await tour.read_start(Purpose("start", prefers_list=True))
    await tour.walk(tour.url)
    is_one_product = start.page.product and not tour.sample.entries
    extent = Extent(Size(1, "exactly")) if is_one_product else await _by_listings(tour, start)
    results = start.results
    if catalogue := results.own_catalogue(tour.url) if tour.sample.is_from_a_list else results.catalogue:
        extent.platform = all_platforms()[catalogue.platform].title
        if not start.page.product:
            await _correct_by_list(tour, catalogue, extent)
    return extent


async def scale_up_by_menu(tour: Tour, extent: Extent) -> None:
    """For a whole shop that nothing has counted: spends the requests that are left on links of its menu."""
    notebook = tour.notebook
    start = notebook.readings.get(tour.response.url)
    if extent.size.bound != "at least" or tour.sample.is_from_a_list or not (start and _is_home(tour, start)):
        return
    notebook.kept_back.clear()
    unread = [link.url for link in start.results.categories if link.url not in notebook.responses]
    tried = spread(unread, notebook.left)
    readings = [await tour.scout.visit(url, Purpose("category", words=tour.words)) for url in tried]
    listings, untried = _listings(tour), len(unread) - len(tried)
    entries = [entry for each in listings for entry in each.results.entries.values()]
    if not entries or (untried and len(tried) < _FEWEST_LINKS):
        return
    later_pages = {each.page.next_url for each in listings}
    sizes = [size_of(each) for url, each in notebook.readings.items() if url not in later_pages]
    cards = sum(sizes) + (untried and untried * mean(size_of(each) if each else 0 for each in readings))
    products = max(min(cards, _population(each.url for each in entries)), *sizes)
    products *= mean(each.is_match for each in entries)  # under a forbidden search
    extent.size = Size(max(extent.size.products, round(products)), "about", is_scaled_up=True)
    on_a_page = max(len(each.results.entries) for each in listings)
    extent.listing_pages = len(start.results.categories) + int(cards // on_a_page)


def _population(sightings: Iterable[str]) -> float:
    """Chao's estimate of how many there are. Where categories overlap, few products are seen only once."""
    times = Counter(Counter(sightings).values())
    return times.total() + times[1] * (times[1] - 1) / (2 * (times[2] + 1))


async def _by_listings(tour: Tour, start: Reading) -> Extent:
    listings, total = _listings(tour), start.page.total
    seen = len({each.url for each in tour.sample.entries})
    on_a_page = max((len(each.results.entries) for each in listings), default=1)
    if tour.sample.is_from_a_list:
        return Extent(Size(seen, "at least"))
    if _is_home(tour, start):
        size = await _size_by_sitemap(tour)
        largest = max((each.page.total.count for each in listings if each.page.total), default=0)
        if size.products < largest and not tour.words:
            size = Size(largest, "at least")
    elif total:
        size = Size(total.count, "exactly" if total.is_exact else "about", total.count)
    elif start.results.last_page > len(listings):
        size = Size(start.results.last_page * on_a_page, "about")
    elif listings and not (listings[-1].page.next_url or listings[-1].results.has_next_button):
        size = Size(seen, "exactly" if start.results.is_search else "about")
    else:
        size = Size(seen, "at least")
    menu = len(start.results.categories) if _is_home(tour, start) else 0
    return Extent(size, listing_pages=max(0, math.ceil(size.products / on_a_page) - 1 + menu))


async def _size_by_sitemap(tour: Tour, sitemap: str | None = None) -> Size:
    urls, share = await tour.sitemap_products(sitemap)
    seen = len({each.url for each in tour.sample.entries})
    if seen < FEWEST_PRODUCTS:
        tour.add_products(urls)
    mapped = round(len(urls) / share)
    return Size(mapped, "about", is_scaled_up=share < 1) if mapped >= max(seen, 1) else Size(seen, "at least")


async def _correct_by_list(tour: Tour, catalogue: Catalogue, extent: Extent) -> None:
    """Reads on in the platform's list until it gives a total, ends, or the requests run out."""
    is_the_way_in = tour.sample.is_from_a_list
    pages: list[CataloguePage] = []
    async for page in pages_of(tour.scout, catalogue):
        pages.append(page)
        length = math.ceil((page.total or 0) / len(pages[0].rows))
        if not is_the_way_in and length > math.ceil(extent.size.products / PRODUCTS_SPARED):
            return  # a crawl would not read so long a list for so few products
        extent.list_pages = length or len(pages)
        if is_the_way_in and page.total and not tour.words:
            extent.size = Size(page.total, "exactly", page.total)
            break
    if not pages or (pages[-1].next_url and not is_the_way_in):
        return
    rows = [row for page in pages for row in page.rows]
    entries = await entries_of(tour.scout, catalogue, rows, pages[0].variant_lists, tour.words)
    extent.rows = {product_part(each.url): each for each in entries}
    if is_the_way_in and extent.size.declared is None:
        tour.sample.entries = [each for each in entries if each.is_match]
        has_ended = not pages[-1].next_url or bool(tour.notebook.responses.get(pages[-1].next_url))
        extent.size = Size(len(tour.sample.entries), "exactly" if has_ended else "at least")


def _listings(tour: Tour) -> list[Reading]:
    return [each for each in tour.notebook.readings.values() if each.results.entries]


def _is_home(tour: Tour, start: Reading) -> bool:
    return start.results.is_home or is_home(tour.url)
