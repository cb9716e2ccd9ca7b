"""With `only=prices`, answers a long watch list from the platform's list, in place of a page for each row."""

from functools import partial
from typing import Final

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.extract.addresses.url_parts import language_of, segments
from crawler.fetch.sessions.starts import Starts, is_start_page
from crawler.frontier.lease import current_lease
from crawler.frontier.per_crawler import Component
from crawler.items import Product
from crawler.parsing.page_reader import PageReader
from crawler.parsing.reading import Entry, Purpose
from crawler.platforms.catalogue import Catalogue
from crawler.spiders.tasks.product import ProductTask
from crawler.spiders.tasks.visit import Visit
from crawler.survey.catalogues import listed_entries
from crawler.survey.scout import Scout
from crawler.survey.trust import trusted
from crawler.urls import origin_of, without_secrets, without_tracking

LISTED: Final = "crawler_listed"  # meta key: the list's entry that stands in for the page

_FEWEST_ROWS = 20  # of one shop; fewer are as cheap by their pages
_ROWS_FOR_A_REQUEST = 4  # the list is read only as far as it saves so many pages for each of its own
_PAGES_TRIED = 3


class ListedStartsMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._reader = PageReader(crawler)

    async def process_request(self, request: Request) -> Response | None:
        lease = current_lease()
        if not (lease and lease.options.get("only") == "prices" and lease.request is request):
            return None
        # A query may choose a variant or a currency, which only the page would heed.
        if (
            not is_start_page(lease)
            or "redirect_urls" in request.meta
            or "?" in without_tracking(request.url)
        ):
            return None
        if entry := await _listed_entry(Scout(self._crawler, self._reader, lease), request.url):
            request.meta[LISTED] = entry
            return Response(request.url, flags=["cached"])
        return None


def emit_listed(visit: Visit) -> None:
    product = ProductTask().output_for(visit, visit.request.meta[LISTED])
    assert isinstance(product, Product)
    product.start_url = without_secrets(visit.asked_url)
    visit.emit(product)


async def _listed_entry(scout: Scout, url: str) -> Entry | None:
    starts = await Starts.of(scout.once, scout.lease, url)
    if starts.count < _FEWEST_ROWS or scout.lease.options.get("query"):
        return None
    # The rows of one language share a list, which is read with cookies that none of them has chosen.
    language = language_of(url)
    scout = scout.starting_at(f"{origin_of(url)}/{language or ''}")
    alike = [each for each in (url, *starts.first) if language_of(each) == language and "?" not in each]
    find = partial(_find_catalogue, scout, list(dict.fromkeys(alike)))
    catalogues = await scout.once.find_out(scout.lease, f"watched {scout.market}", list[Catalogue], find)
    if not catalogues:
        return None
    # The first rows come together, so that the check has several pages of a kind to choose from.
    urls = [*starts.first, url] if url in starts.first else [url]
    listed = await listed_entries(scout, catalogues[0], urls, starts.count // _ROWS_FOR_A_REQUEST)
    entries, remarks = await trusted(scout, list(listed.values()), layout=None)
    for remark in remarks:
        scout.say(remark)
    entry = dict(zip(listed, entries, strict=True)).get(url)
    return entry if entry and entry.quote and entry.is_match and _is_its_page(url, entry.url) else None


async def _find_catalogue(scout: Scout, urls: list[str]) -> list[Catalogue]:
    """The one of the first of these pages that is a product's, if it has one."""
    for url in urls[:_PAGES_TRIED]:
        reading = await scout.starting_at(url).visit(url, Purpose("start"))
        if reading and reading.page.product:
            return [reading.results.catalogue] if reading.results.catalogue else []
    return []


def _is_its_page(url: str, listed: str) -> bool:
    """An address may name a collection before the product, but no other market."""
    own = segments(listed)[bool(language_of(listed)) :]
    return language_of(url) == language_of(listed) and segments(url)[-len(own) :] == own
