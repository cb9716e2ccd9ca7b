"""The records that a crawl produces. What a page does not say is None."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Final

REDIRECTS: Final = frozenset({301, 302, 303, 307, 308})


@dataclass(slots=True, kw_only=True)
class Offer:
    """One variant of a product, such as a size or a colour."""

    name: str | None = None
    sku: str | None = None
    price: Decimal | None = None
    currency: str | None = None
    availability: str | None = None


@dataclass(slots=True, kw_only=True)
class Product:
    url: str
    name: str | None = None
    sku: str | None = None
    price: Decimal | None = None
    currency: str | None = None  # ISO 4217
    availability: str | None = None  # a schema.org word, such as InStock
    description: str | None = None
    seller: str | None = None
    brand: str | None = None
    images: list[str] = field(default_factory=list)
    rating: float | None = None  # out of 5
    review_count: int | None = None  # as the shop declares it
    offers: list[Offer] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)  # field -> where in the page it was read
    search_url: str | None = None
    search_page: int | None = None
    search_rank: int | None = None  # counted from 1, across result pages
    fetched_at: str | None = None  # ISO 8601 in UTC, to the millisecond
    extra: dict[str, Any] = field(default_factory=dict)  # for users' own steps; stored as JSON


@dataclass(kw_only=True)  # with no slots, millions of them are quicker to pickle and to encode
class Comment:
    """A customer's review of a product."""

    product_url: str
    author: str | None = None
    rating: float | None = None  # out of 5
    title: str | None = None
    body: str | None = None
    published: str | None = None  # ISO 8601: a date, or a date and time
    verified: bool | None = None
    reply: str | None = None  # the shop's answer
    review_id: str | None = None  # the shop's own id for this review
    fetched_at: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Link:
    target: str
    text: str | None = None
    nofollow: bool = False


@dataclass(slots=True, kw_only=True)
class WebPage:
    """A page of the link map. A redirect is a page whose one link is where it leads."""

    url: str
    depth: int = 0  # clicks from a start page
    status: int | None = None
    error: str | None = None  # why there was no answer
    skipped: str | None = None  # why we chose not to fetch or read it
    title: str | None = None
    content_type: str | None = None
    seconds: float | None = None  # until the answer began; None if it came from the cache
    links: list[Link] = field(default_factory=list)
    fetched_at: str | None = None


Record = Product | Comment | WebPage
