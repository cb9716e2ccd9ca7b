"""The records that a crawl produces. What a page does not say is None.

An attribute with a `Type` is a field that pages state. See fields.py for what follows from that.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache
from typing import Annotated, Any, Final, Literal
from urllib.parse import urlsplit

from crawler.urls import origin_of

REDIRECTS: Final = frozenset({301, 302, 303, 307, 308})
BY_LASTMOD: Final = "@"  # opens the digest of a card that is only a sitemap's date
UNAVAILABLE: Final = ("OutOfStock", "Discontinued")
_LONGEST_KEY = 200  # characters; a variant's key must fit in a database's index beside a URL

# How much of a product a run asked for. The store keeps the rest as an earlier run left it.
#   products  every field, and no reviews
#   prices    the name, prices, stock and variants
#   card      those of the same that a listing's card shows, so that None means "not shown"
Only = Literal["products", "prices", "card"]


class Type(Enum):
    """Decides how a value is read by a rule, stored and exported."""

    TEXT = auto()  # one line
    LONG_TEXT = auto()
    CODE = auto()  # a shop's or a maker's code for a product
    GTIN = auto()  # a barcode number whose check digit is right
    REVIEW_ID = auto()
    URL = auto()
    MONEY = auto()  # an exact amount
    CURRENCY = auto()  # ISO 4217
    AVAILABILITY = auto()  # a schema.org word, such as InStock
    RATING = auto()  # out of 5
    FRACTION = auto()
    INTEGER = auto()
    FLAG = auto()
    DATE = auto()  # ISO 8601: a date, or a date and time
    TIME = auto()  # ISO 8601 in UTC, to the millisecond
    IMAGES = auto()  # a list of URLs
    PATH = auto()  # a list of names, the widest first
    PAIRS = auto()  # a dict of label to text
    OFFERS = auto()
    JSON = auto()


@dataclass(slots=True, kw_only=True)
class Offer:
    """One variant of a product, such as a size or a colour."""

    name: Annotated[str | None, Type.TEXT] = None
    sku: Annotated[str | None, Type.CODE] = None
    price: Annotated[Decimal | None, Type.MONEY] = None
    currency: Annotated[str | None, Type.CURRENCY] = None
    availability: Annotated[str | None, Type.AVAILABILITY] = None
    gtin: Annotated[str | None, Type.GTIN] = None
    mpn: Annotated[str | None, Type.CODE] = None
    list_price: Annotated[Decimal | None, Type.MONEY] = None
    url: Annotated[str | None, Type.URL] = None  # the page with this variant chosen


@dataclass(slots=True, kw_only=True)
class Product:
    url: str
    name: Annotated[str | None, Type.TEXT] = None
    sku: Annotated[str | None, Type.CODE] = None
    price: Annotated[Decimal | None, Type.MONEY] = None
    currency: Annotated[str | None, Type.CURRENCY] = None
    availability: Annotated[str | None, Type.AVAILABILITY] = None
    description: Annotated[str | None, Type.LONG_TEXT] = None
    seller: Annotated[str | None, Type.TEXT] = None
    brand: Annotated[str | None, Type.TEXT] = None
    images: Annotated[list[str], Type.IMAGES] = field(default_factory=list)
    rating: Annotated[float | None, Type.RATING] = None
    review_count: Annotated[int | None, Type.INTEGER] = None  # as the shop declares it
    offers: Annotated[list[Offer], Type.OFFERS] = field(default_factory=list)
    gtin: Annotated[str | None, Type.GTIN] = None
    mpn: Annotated[str | None, Type.CODE] = None  # the maker's part number
    list_price: Annotated[Decimal | None, Type.MONEY] = None  # before a discount
    categories: Annotated[list[str], Type.PATH] = field(default_factory=list)
    specs: Annotated[dict[str, str], Type.PAIRS] = field(default_factory=dict)
    # Add a field here, after the others: its place is its bit in the stored column `filled`.
    shop: str | None = None  # `shop_of(url)`
    sources: dict[str, str] = field(default_factory=dict)  # field -> where in the page it was read
    doubts: dict[str, str] = field(default_factory=dict)  # field -> why its value may be wrong
    only: Only | None = None  # None if its whole page was read, and its reviews were asked for
    search_url: str | None = None
    search_page: int | None = None
    search_rank: int | None = None  # counted from 1, across result pages
    start_url: str | None = None  # as it was seeded, if the product's page was a start page
    variant: str | None = None  # the one of `variant_keys(offers)` that the page's address chose
    fetched_at: str | None = None  # ISO 8601 in UTC, to the millisecond
    extra: dict[str, Any] = field(default_factory=dict)  # for users' own steps; stored as JSON


@dataclass(kw_only=True)  # with no slots, millions of them are quicker to pickle and to encode
class Comment:
    """A customer's review of a product."""

    product_url: str
    author: Annotated[str | None, Type.TEXT] = None
    rating: Annotated[float | None, Type.RATING] = None
    title: Annotated[str | None, Type.TEXT] = None
    body: Annotated[str | None, Type.LONG_TEXT] = None
    published: Annotated[str | None, Type.DATE] = None
    verified: Annotated[bool | None, Type.FLAG] = None
    reply: Annotated[str | None, Type.LONG_TEXT] = None  # the shop's answer
    review_id: Annotated[str | None, Type.REVIEW_ID] = None  # the shop's own id for this review
    variant: Annotated[str | None, Type.TEXT] = None  # what the reviewer bought, such as "Colour: Red"
    helpful: Annotated[int | None, Type.INTEGER] = None  # how many readers voted for it
    images: Annotated[list[str], Type.IMAGES] = field(default_factory=list)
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


@dataclass(slots=True, kw_only=True)
class Gone:
    """The shop's clear answer that a product's page is no more, such as a 404."""

    url: str  # as it was asked for
    shop_is_well: bool = False  # another of its pages has answered since, which a large loss needs as proof
    fetched_at: str | None = None


@dataclass(slots=True, kw_only=True)
class SeenOnCard:
    """A stored product whose card in the results shows no change, so that its page was not fetched."""

    url: str  # as it is stored
    confirmed_by: str = "card"  # or "sitemap", whose lastmod shows none
    search_url: str | None = None
    search_page: int | None = None
    search_rank: int | None = None
    fetched_at: str | None = None


@dataclass(slots=True, kw_only=True)
class CardRead:
    """The card that led to a product's page, as digests for a later run to compare."""

    url: str  # of the product, which is in the same commit
    digest: str  # of the card
    terms: str  # of the prices and the stock that the page had
    alias: str  # see shops/aliases.py


@dataclass(slots=True, kw_only=True)
class RulesUsed:
    """The user's rules for a product's fields, so that a change of rules is not taken for one of price."""

    url: str  # of the product, which is in the same commit
    digests: dict[str, str]  # by field


@dataclass(slots=True, kw_only=True)
class ShopLayout:
    """What a run learnt of a shop's pages, for later runs. The latest replaces the others."""

    shop: str  # `shop_of(url)`
    layout: str  # the store does not look inside
    learnt_at: str | None = None  # by default, when its run began


@dataclass(slots=True, kw_only=True)
class ListedUrl:
    row: int  # counted through the file
    place: int  # among the URLs of its row
    column: str | None  # the header above it
    url: str
    cells: list[tuple[str, str]] = field(default_factory=list)  # the row's other cells, by header


@dataclass(slots=True, kw_only=True)
class WatchList:
    """A user's list of URLs, or a part of it. All the parts of one reading have the same `read_at`."""

    name: str
    read_at: str
    entries: list[ListedUrl] = field(default_factory=list)


Record = Product | Comment | WebPage
# For the store alone. These go straight to a page's commit, so no pipeline or feed sees them.
Notice = Gone | SeenOnCard | CardRead | RulesUsed | ShopLayout | WatchList


def shop_of(url: str) -> str:
    """The host, with its port if the URL has one. With or without www, it is one shop."""
    return _shop_at(origin_of(url))


@lru_cache(maxsize=1024)
def _shop_at(origin: str) -> str:
    return urlsplit(origin).netloc.rpartition("@")[2].lower().removeprefix("www.")


def cheapest_on_sale(offers: Sequence[Offer]) -> Offer:
    """The variant whose price and stock the product takes. If all are sold out, the cheapest of them."""
    on_sale = [each for each in offers if each.availability not in UNAVAILABLE]
    return min(on_sale or offers, key=lambda each: each.price or Decimal("Infinity"))


def variant_keys(offers: Sequence[Offer]) -> list[str]:
    """What each variant is known by from run to run: the first identifier that no other one shares."""
    identifiers = [[each[:_LONGEST_KEY] for each in (o.sku, o.gtin, o.name, o.url) if each] for o in offers]
    uses = Counter(each for its in identifiers for each in set(its))
    return [
        next((each for each in its if uses[each] == 1), f"#{place}")
        for place, its in enumerate(identifiers, 1)
    ]
