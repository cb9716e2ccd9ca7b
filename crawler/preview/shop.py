"""What `preview` finds out: the platform, the shop's size and pace, and some products and reviews."""

from dataclasses import dataclass, field
from itertools import chain, zip_longest

from crawler.extract.addresses.url_parts import product_part
from crawler.extract.rules.teaching.specimen import Specimen
from crawler.frontier.entries import host_of
from crawler.items import Comment
from crawler.monitor.hosts import HostPace
from crawler.parsing.reading import Reading
from crawler.preview.estimate import Estimate, Size, review_pages_each, seconds_for_each
from crawler.preview.extent import extent_of, scale_up_by_menu
from crawler.preview.tour import Tour
from crawler.spiders.tasks.visit import Visit
from crawler.survey.sample import spread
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
    extent = await extent_of(tour)
    rows = extent.rows
    await tour.learn_layout()
    chosen = [rows.get(product_part(each.url), each)._replace(url=each.url) for each in tour.sample.chosen()]
    entries, remarks = await trusted(tour.scout, chosen, tour.layout)
    quotes = {each.url: each.quote for each in entries if each.quote}
    await tour.read_products({url: quote.product for url, quote in quotes.items() if not quote.is_card})
    await tour.read_reviews()
    await scale_up_by_menu(tour, extent)
    products = list(tour.products.values())
    extent.quoted = len(quotes) / max(1, len(entries))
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
        extent.platform,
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
        notes.append("no total is declared here, and a preview is too short to count, so there may be more")
    elif size.is_scaled_up:
        notes.append("no total is declared here, so the size is scaled up from a part of the shop")
    if tour.words:
        notes.append("robots.txt forbids this search, so its words are matched in the catalogue")
    if notebook.rendered:
        notes.append("its pages need a browser, so a crawl will take several times as long as estimated")
    asked = (each.url for each in sample.chosen() if each.is_promised and notebook.responses.get(each.url))
    if unread := [url for url in asked if url not in tour.products and not notebook.rendered]:
        notes.append(f"no product was read on {len(unread)} of the sample's pages, such as {unread[0]}")
    return notes
