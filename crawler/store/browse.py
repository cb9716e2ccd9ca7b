"""Reading for the product browser. It matches and sorts in Python, so that every database gives the same."""

import heapq
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from crawler.errors import WrongUsage
from crawler.fields import COMMENT_FIELDS
from crawler.items import Type
from crawler.store.backend import Fields
from crawler.store.changes import Change, Changes
from crawler.store.store import Store
from crawler.store.tables import COMMENTS, Table

LISTED = Table(
    "products",
    (),
    (
        *("name", "brand", "sku", "gtin", "shop", "price", "currency", "availability", "gone"),
        *("old_price", "old_currency", "percent", "repriced_variant", "rating", "review_count", "url"),
    ),
    types={"old_price": Type.MONEY, "percent": Type.FRACTION, "gone": Type.FLAG},
)

_SEARCHED = ("name", "sku", "gtin", "mpn", "brand", "seller", "url")
_UNTYPED = re.compile("[\u0300-\u036f'‘’]")  # accents and apostrophes
_OFF_SALE = {"OutOfStock", "SoldOut", "Discontinued"}

_FILTERS: dict[str, Callable[[Fields], Any]] = {
    "": lambda row: True,
    "cheaper": lambda row: (row["percent"] or 0) < 0,
    "dearer": lambda row: (row["percent"] or 0) > 0,
    "in_stock": lambda row: row["availability"] and row["availability"] not in _OFF_SALE and not row["gone"],
    "out_of_stock": lambda row: row["availability"] in _OFF_SALE and not row["gone"],
    "gone": lambda row: row["gone"],
}
# Products with no value come last, and amounts are compared only within one currency.
_ORDERS: dict[str, Callable[[Fields], Any]] = {
    "": lambda row: (row["percent"] is None, row["percent"] or 0),
    "name": lambda row: 0,
    "cheapest": lambda row: (row["price"] is None, row["currency"] or "", row["price"] or 0),
    "dearest": lambda row: (row["price"] is None, row["currency"] or "", -(row["price"] or 0)),
    "rating": lambda row: (-(row["rating"] or 0), -(row["review_count"] or 0)),
    "reviews": lambda row: -(row["review_count"] or 0),
}


@dataclass(frozen=True, kw_only=True)
class Query:
    words: str = ""
    only: str = ""
    order: str = ""
    shop: str = ""
    lowest: Decimal | None = None
    highest: Decimal | None = None

    def __post_init__(self) -> None:
        for name, given, known in (("filter", self.only, _FILTERS), ("order", self.order, _ORDERS)):
            if given not in known:
                raise WrongUsage(
                    f"there is no {name} {given!r}; choose from {', '.join(filter(None, known))}"
                )

    def allows(self, row: Fields) -> bool:
        price = row["price"]
        return (
            _FILTERS[self.only](row)
            and self.shop in ("", row["shop"])
            and (self.lowest is None or (price is not None and price >= self.lowest))
            and (self.highest is None or (price is not None and price <= self.highest))
        )


@dataclass(frozen=True)
class Details:
    product: Fields
    prices: list[Fields]  # the oldest first
    reviews_stored: int
    reviews: list[Fields]  # the newest first


class Catalogue:
    """A job's products in memory, with as little of each as a list shows, and how its price has moved."""

    def __init__(self, changes: Changes) -> None:
        found = changes.of_products()
        vanished = {change.url for change in found if change.kind == "vanished"}
        # Of the changes in one product's variants, the deepest cut is the last, and so the one that is kept.
        repriced = sorted(
            (each for each in found if each.kind == "repriced"), key=lambda each: -(each.percent or 0)
        )
        moves = {change.url: _move(change) for change in repriced}
        entries = []
        for row in changes.store.rows("products", changes.job):
            row |= moves.get(row["url"], {}) | {"gone": bool(row["gone_at"]) or row["url"] in vanished}
            text = folded(" ".join(row[name] or "" for name in _SEARCHED))
            entries.append(({name: row.get(name) for name in LISTED.public}, text))
        self._entries = sorted(entries, key=lambda entry: (not entry[0]["name"], entry[1]))
        self.shops = sorted({row["shop"] for row, _ in entries if row["shop"]})

    def __len__(self) -> int:
        return len(self._entries)

    def search(self, query: Query) -> list[Fields]:
        """Those that have all the words. Equals are in the order of their names."""
        words = folded(query.words).split()
        found = (row for row, text in self._entries if all(word in text for word in words))
        return sorted(filter(query.allows, found), key=_ORDERS[query.order])


def _move(change: Change) -> Fields:
    return {
        "old_price": change.old_price,
        "old_currency": change.old_currency,
        "percent": None if change.percent is None else float(change.percent),
        "repriced_variant": change.variant_name or change.variant,
    }


def folded(text: str) -> str:
    """Without the case and the marks that people do not type."""
    return _UNTYPED.sub("", unicodedata.normalize("NFKD", text.casefold()))


def details(store: Store, job: str, url: str, *, most_reviews: int) -> Details | None:
    if not (products := list(store.rows("products", job, urls=[url]))):
        return None
    stored = 0

    def newness(review: Fields) -> str:
        nonlocal stored
        stored += 1
        return str(review["published"] or "")

    reviews = heapq.nlargest(most_reviews, store.part(COMMENTS, product_url=[url]), key=newness)
    return Details(
        products[0] | {"gone": bool(products[0]["gone_at"])},
        list(store.rows("price_history", job, urls=[url])),
        stored,
        [{name: review[name] for name in COMMENT_FIELDS} for review in reviews],
    )
