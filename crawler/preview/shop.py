"""What `preview` finds out: the platform, the shop's size and pace, and some products and reviews."""

import math
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from crawler.extract.addresses.paths import is_home
from crawler.extract.addresses.url_parts import product_part
from crawler.extract.rules.teaching.specimen import Specimen
from crawler.frontier.entries import host_of
from crawler.items import Comment
from crawler.monitor.hosts import HostPace
from crawler.parsing.reading import Entry, Purpose, Reading
from crawler.platforms import all_platforms
from crawler.platforms.catalogue import Catalogue, CataloguePage
from crawler.preview.estimate import Estimate, Extent, Size, review_pages_each, seconds_for_each
from crawler.preview.tour import Tour
from crawler.spiders.tasks.sitemap import is_sitemap
from crawler.spiders.tasks.visit import Visit
from crawler.survey.catalogues import PRODUCTS_SPARED, entries_of, first_page
from crawler.survey.sample import FEWEST_PRODUCTS, spread
from crawler.survey.trust import trusted

_PRODUCTS_SHOWN, _REVIEWS_SHOWN = 10, 5


@dataclass
class Preview:
    url: str
    platform: str | None
    size: Size
    estimates: dict[str, Estimate]
    pace: HostPace
    products: list[Specimen]
    reviews: list[Comment]
    notes: list[str] = field(default_factory=list)


async def preview_of(visit: Visit, tour: Tour) -> Preview:
    extent, platform, rows = await _way_in(tour)
    await tour.learn_layout()
    chosen = [rows.get(product_part(each.url), each)._replace(url=each.url) for each in tour.sample.chosen()]
    entries, remarks = await trusted(tour.scout, chosen, tour.layout)
    await tour.read_products({each.url: each for each in entries if each.quote and not each.quote.is_card})
    await tour.read_reviews()
    products = list(tour.products.values())
    extent.quoted = sum(bool(each.quote) for each in entries) / max(1, len(entries))
    if extent.list_pages and not rows:  # the list is too long to find the sample in
        extent.quoted = 1
    extent.review_pages = review_pages_each(products, tour.review_pages)
    pace = await HostPace.read(visit.job.redis, host_of(visit.request), visit.worker.snapshot.now)
    seconds = seconds_for_each(pace, visit.crawler.settings.getfloat("CRAWLER_WORKER_PAGES_PER_SECOND"))
    estimates = {
        name: Estimate(count, round(count * seconds, 1)) for name, count in extent.requests().items()
    }
    # One page for each product, since a route may repeat its page. They take turns, to show more kinds.
    pages = (each.page.comments for each in (*products, *tour.review_pages))
    reviews = zip_longest(*{each[0].product_url: each for each in pages if each}.values())
    return Preview(
        tour.url,
        platform,
        extent.size,
        estimates,
        pace,
        [tour.notebook.specimen(url) for url in _shown(tour.products)],
        list(filter(None, chain.from_iterable(reviews)))[:_REVIEWS_SHOWN],
        _notes(tour, extent.size, sorted(remarks)),
    )


def _shown(readings: dict[str, Reading]) -> list[str]:
    """The doubted ones, up to half, and the rest from all along the sample."""
    products = {url: each.page.product for url, each in readings.items() if each.page.product}
    doubted = [url for url in products if products[url].doubts][: _PRODUCTS_SHOWN // 2]
    others = spread([url for url in products if url not in doubted], _PRODUCTS_SHOWN - len(doubted))
    return [url for url in products if url in doubted or url in others]


def _notes(tour: Tour, size: Size, remarks: list[str]) -> list[str]:
    notebook, sample = tour.notebook, tour.sample
    notes = [*dict.fromkeys(notebook.problems), *(f"only=prices will say of {each}" for each in remarks)]
    if size.bound == "at least" and size.products:
        notes.append(
            "no total is declared here, and a preview is too short to count, so there may be far more"
        )
    if tour.words:
        notes.append("robots.txt forbids this search, so its words are matched in the catalogue")
    if notebook.rendered:
        notes.append("its pages need a browser, so a crawl will take several times as long as estimated")
    asked = (each.url for each in sample.chosen() if each.is_promised and notebook.responses.get(each.url))
    if unread := [url for url in asked if url not in tour.products and not notebook.rendered]:
        notes.append(f"no product was read on {len(unread)} of the sample's pages, such as {unread[0]}")
    return notes


async def _way_in(tour: Tour) -> tuple[Extent, str | None, dict[str, Entry]]:
    """Also the platform's name, and its list's entries by `product_part`."""
    if is_sitemap(tour.response):
        return Extent(await _size_by_sitemap(tour, tour.url)), None, {}
    start = await tour.read_start(Purpose("start", prefers_list=True))
    await tour.walk(tour.url)
    results, extent = start.results, Extent(Size(1, "exactly"))
    if not start.page.product or tour.sample.entries:
        extent = await _by_listings(tour, start)
    catalogue = results.own_catalogue(tour.url) if tour.sample.is_from_a_list else results.catalogue
    rows = await _by_list(tour, catalogue, extent) if catalogue and not start.page.product else {}
    return extent, all_platforms()[catalogue.platform].title if catalogue else None, rows


async def _by_listings(tour: Tour, start: Reading) -> Extent:
    listings = [each for each in tour.notebook.readings.values() if each.results.entries]
    seen, total = len({each.url for each in tour.sample.entries}), start.page.total
    on_a_page = max((len(each.results.entries) for each in listings), default=1)
    is_whole_shop = start.results.is_home or is_home(tour.url)
    if tour.sample.is_from_a_list:
        size = Size(seen, "at least")
    elif is_whole_shop:
        size = await _size_by_sitemap(tour)
        if size.products < (
            largest := max((each.page.total.count for each in listings if each.page.total), default=0)
        ):
            size = Size(largest, "at least")
    elif total:
        size = Size(total.count, "exactly" if total.is_exact else "about", total.count)
    elif start.results.last_page > len(listings):
        size = Size(start.results.last_page * on_a_page, "about")
    else:
        has_ended = listings and not (listings[-1].page.next_url or listings[-1].results.has_next_button)
        size = Size(
            seen, "exactly" if has_ended and start.results.is_search else "about" if has_ended else "at least"
        )
    pages = math.ceil(size.products / on_a_page) - 1 + len(start.results.categories) * is_whole_shop
    return Extent(size, 0 if tour.sample.is_from_a_list else max(0, pages))


async def _size_by_sitemap(tour: Tour, sitemap: str | None = None) -> Size:
    urls, is_whole = await tour.sitemap_products(sitemap)
    seen = len({each.url for each in tour.sample.entries})
    if seen < FEWEST_PRODUCTS:
        tour.add_products(urls)
    return Size(max(seen, len(urls)), "about" if is_whole and len(urls) >= seen else "at least")


async def _by_list(tour: Tour, catalogue: Catalogue, extent: Extent) -> dict[str, Entry]:
    """Reads on in the platform's list while requests last, and corrects the extent by it."""
    if not (first := await first_page(tour.scout, catalogue)) or not first.rows:
        return {}
    is_the_way_in, pages = tour.sample.is_from_a_list, [first]
    extent.list_pages = math.ceil(first.total / len(first.rows)) if first.total else 0
    if not is_the_way_in and extent.list_pages > math.ceil(extent.size.products / PRODUCTS_SPARED):
        extent.list_pages = 0
        return {}
    is_counted = is_the_way_in and first.total and not tour.words
    while not is_counted and (page := await _next_page(tour, catalogue, pages[-1])):
        pages.append(page)
    rows = [row for page in pages for row in page.rows]
    entries = await entries_of(tour.scout, catalogue, rows, first.variant_lists, tour.words)
    extent.list_pages = extent.list_pages or len(pages)
    if is_counted and first.total:
        extent.size = Size(first.total, "exactly", first.total)
    elif is_the_way_in:
        tour.sample.entries = [each for each in entries if each.is_match]
        extent.size = Size(len(tour.sample.entries), "at least" if pages[-1].next_url else "exactly")
    elif pages[-1].next_url:
        return {}
    return {product_part(each.url): each for each in entries}


async def _next_page(tour: Tour, catalogue: Catalogue, page: CataloguePage) -> CataloguePage | None:
    if not page.next_url or page.next_url in tour.notebook.responses:
        return None
    reading = await tour.scout.visit(page.next_url, Purpose("catalogue", catalogue=catalogue))
    return reading.catalogue_page if reading else None
