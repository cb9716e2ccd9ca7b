"""One product at several addresses, such as /x.html and /kitchen/x.html, where no canonical link joins them.

Each page notes its address under a digest of what it shows. A page whose address may be one of several waits
until all products have been found, and is then stored only if its address is the best of those noted.

A sitemap may give a listed product a wholly different address, such as /x for /?sku=7. It is read after the
listings, so its page need not wait: it is dropped if a listed page has shown the same in every detail.
"""

from enum import IntEnum
from hashlib import blake2b
from operator import attrgetter
from urllib.parse import unquote

from crawler.extract.addresses.url_parts import product_part
from crawler.frontier.job import Job
from crawler.frontier.lease import page_lease
from crawler.items import Product
from crawler.urls import site_of

_MOST_ALIASES = 100
_DETAILS = attrgetter(
    "name", "sku", "gtin", "price", "currency", "seller", "description", "images", "specs", "review_count"
)


class Claim(IntEnum):
    """Of an address to be its product's; the lowest wins. Links that are found earlier rank lower, so the
    winner is the same whether or not their pages had to wait."""

    STORED = 0
    START_PAGE = 1
    CATEGORY = 2
    SITEMAP = 3


def note_link(url: str) -> None:
    """Call for each link to a product that a menu or a sitemap leads to."""
    page_lease().note(_links(url), _short(unquote(url)), most=2)


async def has_other_links(job: Job, url: str) -> bool:
    """Whether another address that ends like this one has been found so far."""
    return await job.note_count(page_lease().run, _links(url)) > 1


def digest(product: Product) -> str:
    """Two products may look alike in all of this, but then their addresses end differently."""
    return _short(
        repr((site_of(product.url), product_part(product.url), product.name, product.sku, product.price))
    )


def full_digest(product: Product) -> str | None:
    """Of a product wherever it stands. None if it has neither a code nor a picture to be known by."""
    if not (product.sku or product.gtin or product.images):
        return None
    return _short(repr((site_of(product.url), _DETAILS(product))))


def note_address(url: str, its_digest: str, claim: Claim = Claim.STORED) -> None:
    page_lease().note(_addresses(its_digest), f"{claim:d}{url}", most=_MOST_ALIASES)


async def has_better_address(job: Job, product: Product) -> bool:
    """For a page that has waited. Of equal claims, the shortest address wins."""
    noted = await job.notes(page_lease().run, _addresses(digest(product)))
    best = min(noted, key=lambda member: (member[0], len(member), member), default=None)
    return best is not None and best[1:] != product.url


async def is_listed_elsewhere(job: Job, product: Product) -> bool:
    """For a page that a sitemap led to."""
    details = full_digest(product)
    noted = await job.notes(page_lease().run, _addresses(details)) if details else set()
    return bool(noted) and product.url not in {member[1:] for member in noted}


def _links(url: str) -> str:
    return f"links {page_lease().group} {_short(f'{site_of(url)} {product_part(url)}')}"


def _addresses(its_digest: str) -> str:
    return f"alias {page_lease().group} {its_digest}"


def _short(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
