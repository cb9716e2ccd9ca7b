"""One product at several addresses, such as /x.html and /kitchen/x.html, where no canonical link says so.

Each such page notes its address under a digest of what it shows. A page whose address may be one of several
waits until all products have been found, and is then stored only if its address is the best of those noted.
"""

from hashlib import blake2b

from crawler.extract.url_parts import product_part
from crawler.frontier.job import Job
from crawler.frontier.lease import page_lease
from crawler.items import Product
from crawler.urls import site_of

_MOST_ALIASES = 100


def digest(product: Product) -> str:
    """Two products may look alike in all of this, but then their addresses end differently."""
    shown = (site_of(product.url), product_part(product.url), product.name, product.sku, product.price)
    return blake2b(repr(shown).encode(), digest_size=8).hexdigest()


def note_address(url: str, its_digest: str, *, waits: bool = False) -> None:
    page_lease().note(_name(its_digest), _member(url, waits=waits), most=_MOST_ALIASES)


async def has_better_address(job: Job, product: Product) -> bool:
    """For a page that has waited. One that was stored at once wins, and otherwise the shortest address."""
    own = _member(product.url, waits=True)
    noted = await job.notes(page_lease().run, _name(digest(product)))
    return min({own, *noted}, key=lambda member: (member[0], len(member), member)) != own


def _name(its_digest: str) -> str:
    return f"alias {page_lease().group} {its_digest}"


def _member(url: str, *, waits: bool) -> str:
    return f"{waits:d}{url}"
