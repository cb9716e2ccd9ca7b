"""With `only=prices`, answers for a product's page with its quote, so that the page is not fetched.

That is for a long watch list, from the platform's list; and for a card that waited to see whether its product
has other addresses too. If it has, the pages are read and compared; see shops/aliases.py.
"""

from functools import partial
from typing import Final

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.extract.addresses.url_parts import language_of, segments
from crawler.fetch.sessions.starts import Starts, is_start_page
from crawler.frontier.lease import current_lease
from crawler.frontier.per_crawler import Component
from crawler.frontier.worker import Worker
from crawler.items import Product
from crawler.parsing.page_reader import PageReader
from crawler.parsing.reading import Entry, Purpose
from crawler.platforms.catalogue import Catalogue
from crawler.shops import aliases
from crawler.spiders.tasks import task_of
from crawler.spiders.tasks.product import ProductTask
from crawler.spiders.tasks.visit import Visit
from crawler.survey.catalogues import listed_entries
from crawler.survey.scout import Scout
from crawler.survey.trust import trusted
from crawler.urls import origin_of, without_secrets, without_tracking

QUOTED: Final = (
    "crawler_quoted"  # meta key: the list's entry, or the card's product, that stands in for the page
)

_FEWEST_ROWS = 20  # of one shop; fewer are as cheap by their pages
_ROWS_FOR_A_REQUEST = 4  # the list is read only as far as it saves so many pages for each of its own
_PAGES_TRIED = 3


class QuotedPagesMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._reader = PageReader(crawler)

    async def process_request(self, request: Request) -> Response | None:
        lease = current_lease()
        if not (lease and lease.options.get("only") == "prices" and lease.request is request):
            return None
        if "redirect_urls" in request.meta:
            return None
        task, url = task_of(lease.stage, request.cb_kwargs), request.url
        quote: Product | Entry | None = None
        if isinstance(task, ProductTask) and task.quoted:
            quote = None if await aliases.has_other_links(Worker.of(self._crawler).job, url) else task.quoted
        elif is_start_page(lease) and "?" not in without_tracking(url):  # a query may choose a variant
            quote = await _listed_entry(Scout(self._crawler, self._reader, lease), url)
        if not quote:
            return None
        request.meta[QUOTED] = quote
        return Response(url, flags=["cached"])


def emit_quoted(visit: Visit) -> None:
    if isinstance(product := visit.request.meta[QUOTED], Entry):
        product = ProductTask().output_for(visit, product)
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
