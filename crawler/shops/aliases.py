"""One product at several addresses, such as /x.html and /kitchen/x.html, where no canonical link joins them.

Each page notes its address under a digest of what it shows. A page whose address may be one of several waits
until all products have been found, and is then stored only if its address is the best of those noted.
Sitemaps are read after the listings, so their pages lose to a listed address at once.
"""

from enum import IntEnum
from operator import attrgetter
from urllib.parse import unquote

from crawler.digests import digest_of
from crawler.extract.addresses.url_parts import product_part
from crawler.extract.values.text import words
from crawler.frontier.entries import EDITION
from crawler.frontier.job import Job
from crawler.frontier.lease import page_lease
from crawler.items import Product
from crawler.urls import site_of

_MOST_ALIASES = 100
_MOST_LOOKALIKES = 10  # each may cost a request
_DETAILS = attrgetter("name", "sku", "gtin", "price", "currency", "seller", "description", "images", "specs")


class Claim(IntEnum):
    """How good an address's claim to its product is. The lowest wins.

    Links that are found earlier rank lower, so the winner is the same whether or not their pages had to wait.
    """

    STORED = 0
    START_PAGE = 1
    CATEGORY = 2
    STORED_FROM_A_SITEMAP = 3
    SITEMAP = 4


def note_link(url: str) -> None:
    """Call for each link to a product that a menu or a sitemap leads to."""
    page_lease().note(_links(url), digest_of(unquote(url)), most=2)


async def has_other_links(job: Job, url: str) -> bool:
    """Whether another address that ends like this one has been found so far."""
    return await job.note_count(page_lease().run, _links(url)) > 1


def digest(product: Product) -> str:
    """The same for one product at any of its addresses.

    Products with no code and no picture may look alike in all else, so their addresses must end alike too.
    """
    is_distinctive = product.sku or product.gtin or product.images
    return digest_of(
        site_of(product.url), _DETAILS(product), not is_distinctive and product_part(product.url)
    )


def note_address(url: str, its_digest: str, claim: Claim = Claim.STORED) -> None:
    page_lease().note(_addresses(its_digest), f"{claim:d}{url}", most=_MOST_ALIASES)


async def has_better_address(job: Job, product: Product, worst: Claim = Claim.SITEMAP) -> bool:
    """Among the claims that are no worse than `worst`. Of equal claims, the shortest address wins."""
    noted = await job.notes(page_lease().run, _addresses(digest(product)))
    best = min(noted, key=lambda member: (member[0], len(member), member), default=None)
    return best is not None and int(best[0]) <= worst and best[1:] != product.url


def note_unread(product: Product) -> None:
    """For a product that was stored from its card, which shows too little for a digest."""
    page_lease().note(_unread(product), product.url, most=_MOST_LOOKALIKES)


async def unread_lookalikes(job: Job, product: Product) -> list[str]:
    """The other addresses whose cards had this product's name and price."""
    return sorted(await job.notes(page_lease().run, _unread(product)) - {product.url})


def _links(url: str) -> str:
    return f"links {page_lease().group} {digest_of(site_of(url), product_part(url))}"


def _addresses(its_digest: str) -> str:
    lease = page_lease()
    return f"alias {lease.group} {lease.inherited.get(EDITION, '')} {its_digest}"


def _unread(product: Product) -> str:
    price = product.price and product.price.normalize()
    return f"unread {page_lease().group} {digest_of(site_of(product.url), words(product.name or ''), price)}"
