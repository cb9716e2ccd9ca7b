"""Reading for the product browser. It matches and sorts in Python, so that every database gives the same."""

import heapq
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from typing import Any

from crawler.errors import WrongUsage
from crawler.fields import COMMENT_FIELDS
from crawler.items import Type
from crawler.store.backends.backend import Fields
from crawler.store.changes import Change, Changes
from crawler.store.changes.product import ON_SALE
from crawler.store.products.doubts import price_doubt
from crawler.store.queries.extra_columns import ExtraColumns
from crawler.store.store import Store
from crawler.store.tables import Table

_OF_PRODUCT = (
    *("name", "brand", "sku", "gtin", "shop", "price", "currency", "price_doubt", "availability", "gone"),
    *("rating", "review_count", "doubts", "url", "extra"),
)
# A move has both its prices, since it may be a variant's, whose price is not the product's.
_NO_MOVE = dict.fromkeys(
    ("repriced_variant", "old_price", "new_price", "percent", "old_currency", "new_currency", "move_doubt")
)
_LISTED = Table(
    "products",
    (),
    (*_OF_PRODUCT, *_NO_MOVE),
    types={"old_price": Type.MONEY, "new_price": Type.MONEY, "percent": Type.FRACTION, "gone": Type.FLAG},
)

_SEARCHED = ("name", "sku", "gtin", "mpn", "brand", "seller")
_READ = (*_SEARCHED, "shop", "rating", "review_count", "extra")
_UNTYPED = re.compile("[\u0300-\u036f'‘’]")  # accents and apostrophes
# Unicode does not split these into a letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "þ": "th", "æ": "ae", "œ": "oe"}
)

_FILTERS: dict[str, Callable[[Fields], Any]] = {
    "": lambda row: True,
    "cheaper": lambda row: (row["percent"] or 0) < 0,
    "dearer": lambda row: (row["percent"] or 0) > 0 or row["old_price"] == 0,
    "in_stock": lambda row: row["availability"] in ON_SALE and not row["gone"],
    "out_of_stock": lambda row: row["availability"] not in {None, *ON_SALE} and not row["gone"],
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
    variant_prices: list[Fields]  # the same for those of its variants whose price has changed
    reviews_stored: int
    reviews: list[Fields]  # the newest first


class Catalogue:
    """A job's products in memory, with only the columns of the list, and each one's change in price."""

    def __init__(self, changes: Changes, cells_of: Callable[[str], Mapping[str, str]]) -> None:
        """`cells_of` gives what the user's own lists say of a product, such as their SKU for it."""
        found = changes.of_products()
        vanished = {change.url for change in found if change.kind == "vanished"}
        self._moves: defaultdict[str, list[Fields]] = defaultdict(list)  # the deepest cut first
        for change in sorted(found, key=lambda change: change.percent or 0):
            if change.kind == "repriced":
                self._moves[change.url].append(_move(change))
        entries = []
        for row in map(_with_doubt, changes.store.products(changes.job, *_READ)):
            row["gone"] = bool(row["gone_at"]) or row["url"] in vanished
            text = folded(" ".join(filter(None, [*_searched(row), *cells_of(row["url"]).values()])))
            entries.append(({name: row[name] for name in _OF_PRODUCT}, text))
        self._entries = sorted(entries, key=lambda entry: (not entry[0]["name"], entry[1]))
        self.shops = sorted({row["shop"] for row, _ in entries if row["shop"]})

    def as_table(self, query: Query) -> tuple[Table, Iterable[Fields]]:
        """The query's products for a download. The columns are the same whatever the query."""
        columns = ExtraColumns(row["extra"] for row, _ in self._entries)
        table, rows = columns.added_to(_LISTED, self.search(query))
        return table.narrowed([name for name in table.public if name != "extra"], rows)

    def __len__(self) -> int:
        return len(self._entries)

    def search(self, query: Query) -> list[Fields]:
        """The products that have all the query's words and pass its filters. Ties are in order of name."""
        words = folded(query.words).split()
        # One variant may have risen while another fell, and the list shows the move that was asked for.
        shown_move = -1 if query.only == "dearer" else 0
        found = (
            row | self._moves.get(row["url"], [_NO_MOVE])[shown_move]
            for row, text in self._entries
            if all(word in text for word in words)
        )
        return sorted(filter(query.allows, found), key=_ORDERS[query.order])


def _searched(product: Fields) -> Iterator[str | None]:
    yield from (product[name] for name in (*_SEARCHED, "url"))
    yield from (value for value in product["extra"].values() if isinstance(value, str))
    yield from (offer[name] for offer in product["offers"] for name in ("sku", "gtin"))


def _move(change: Change) -> Fields:
    """A change in price as columns. They keep the order of _NO_MOVE, on which a download relies."""
    return _NO_MOVE | {
        "old_price": change.old_price,
        "old_currency": change.old_currency,
        "new_price": change.price,
        "new_currency": change.currency,
        "move_doubt": change.doubt,
        "percent": None if change.percent is None else float(change.percent),
        "repriced_variant": change.variant_name or change.variant,
    }


def _with_doubt(row: Fields) -> Fields:
    return row | {"price_doubt": price_doubt(row["doubts"])}


def folded(text: str) -> str:
    """The text in lower case, without accents and apostrophes, which people leave out of a search."""
    text = _UNTYPED.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return text if text.isascii() else text.translate(_PLAIN_LETTERS)


def details(store: Store, job: str, url: str, *, most_reviews: int) -> Details | None:
    if not (products := list(store.rows("products", job, urls=[url]))):
        return None
    stored = count()  # a product may have too many reviews to hold
    reviews = (review for review, _ in zip(store.rows("comments", urls=[url]), stored, strict=False))
    newest = heapq.nlargest(most_reviews, reviews, key=lambda review: review["published"] or "")
    product = _with_doubt(products[0])
    variant_doubt = {"price_doubt": price_doubt(product["doubts"], of_variant=True)}
    return Details(
        product
        | {"gone": bool(product["gone_at"]), "offers": [each | variant_doubt for each in product["offers"]]},
        list(map(_with_doubt, store.rows("price_history", job, urls=[url]))),
        _of_repriced(store.rows("offer_history", job, urls=[url]), store.rows("offers", job, urls=[url])),
        next(stored),
        [{name: review[name] for name in COMMENT_FIELDS} for review in newest],
    )


def _of_repriced(history: Iterable[Fields], offers: Iterable[Fields]) -> list[Fields]:
    """The history of the variants that have had more than one price, with each variant's name."""
    rows = sorted(map(_with_doubt, history), key=lambda row: row["seen_at"])
    names = {offer["variant"]: offer["name"] for offer in offers}
    prices = defaultdict(set)
    for row in rows:
        if not row["reread"]:  # or else our rules changed, rather than the price
            prices[row["variant"]].add((row["price"], row["currency"]))
    return [row | {"name": names.get(row["variant"])} for row in rows if len(prices[row["variant"]]) > 1]
