"""What is stored of a product besides its page: its address, where it was found, or that it is gone."""

from typing import NoReturn

from crawler.fetch.sessions.starts import in_edition
from crawler.frontier.verdicts import Absent
from crawler.items import Gone, Product
from crawler.shops.skips import NothingThere
from crawler.spiders.tasks.visit import Visit
from crawler.store.values import now
from crawler.store.writer import stream
from crawler.urls import without_keys, without_secrets

# Where a search listed a product: the search's URL, the page and the rank. Our own matches have no rank.
SearchPosition = tuple[str, int | None, int | None]


def placed(visit: Visit, product: Product, found: SearchPosition | None) -> Product:
    """The product, with where it was found, and with no key of the start URL's in its addresses."""
    start = visit.options.get("entry", "")
    product.url = as_stored(visit, product.url)
    product.images = [without_keys(image, start) for image in product.images]
    search, product.search_page, product.search_rank = found or (None, None, None)
    product.search_url = search and without_secrets(search)
    return product


def as_stored(visit: Visit, product_url: str) -> str:
    return in_edition(visit.lease, without_keys(product_url, visit.options.get("entry", "")))


def skip_as_gone(visit: Visit, reason: NothingThere) -> NoReturn:
    record_as_gone(visit, reason)
    raise Absent(reason)


def record_as_gone(visit: Visit, reason: NothingThere) -> None:
    """Only a 404 or the like shows that the shop is well: a closed one may redirect every page."""
    asked = as_stored(visit, visit.asked_url)
    gone = Gone(url=asked, shop_is_well=reason == NothingThere.GONE, fetched_at=now())
    visit.lease.add_record(stream.encode(gone))
