"""The workbook that `report` writes: a summary, changes, the comparison, products and reviews."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import lru_cache, partial
from operator import itemgetter
from pathlib import Path

from crawler.items import shop_of
from crawler.store import Store
from crawler.store.backends.backend import Fields
from crawler.store.changes import Change
from crawler.store.products.doubts import price_doubt
from crawler.store.queries.extra_columns import ExtraColumns
from crawler.urls import without_secrets
from crawler.watch.cells import list_columns
from crawler.watch.comparison import Comparison, compare
from crawler.watch.comparison_files import add_comparison
from crawler.watch.period import Period
from crawler.watch.report_summary import ShopTotals, label, write_summary
from crawler.watch.reviews import Reviews
from crawler.watch.workbook import Book, Column, Styled, money, new_book, percent

_READ = ("name", "brand", "sku", "gtin", "mpn", "rating", "review_count", "categories", "extra")


@dataclass(frozen=True)
class Written:
    changes: int
    products: int
    reviews: int
    notices: list[str]  # on what the workbook lacks


def write_report(
    store: Store, job: str | None, period: Period, path: Path, our_price: str | None = None
) -> Written:
    """Writes the report of one job, or of all."""
    comparison = compare(store, job, our_price)
    with new_book(path) as book:
        summary = book.add_sheet("Summary")  # the first sheet, but written last
        sheets = _Sheets(book, comparison)
        sheets.add_changes(period)
        add_comparison(book, comparison)
        products = sheets.add_products(
            _products(store, [job] if job else store.jobs()), store.extra_columns("products", job)
        )
        reviews = Reviews(store, sheets.names)
        shown = sheets.add_reviews(reviews)
        notices = list(_notices(book, reviews, shown))
        write_summary(book, summary, period, comparison, sheets.totals, notices)
    return Written(len(period.changes), products, shown, notices + comparison.sellers.notices)


def _products(store: Store, jobs: Sequence[str]) -> Iterator[Fields]:
    """A product that several jobs see in one currency is given once, as it was last fetched."""
    if len(jobs) == 1:
        yield from store.products(jobs[0], *_READ)
        return
    newest: dict[tuple[str, str | None], tuple[str, str]] = {}
    for job in jobs:
        for row in store.rows("job_products", job):
            key, seen = (row["product_url"], row["currency"]), (row["confirmed_at"] or "", job)
            newest[key] = max(seen, newest.get(key, seen))
    for job in jobs:
        for row in store.products(job, *_READ):
            if newest.get((row["url"], row["currency"]), ("", job))[1] == job:
                yield row


def _notices(book: Book, reviews: Reviews, shown: int) -> Iterator[str]:
    if shown < reviews.total:
        yield (
            f"The Reviews sheet has {shown:,} of {reviews.total:,} reviews: the newest {reviews.most_each:,}"
            " of each product. `export comments` writes them all."
        )
    if book.cut_texts:
        yield f"Texts that were too long for a cell, and are cut: {book.cut_texts:,}."


class _Sheets:
    """Writes the long sheets, and keeps what later ones need of them."""

    def __init__(self, book: Book, comparison: Comparison) -> None:
        self.names: dict[str, str | None] = {}  # by product URL
        self.totals: defaultdict[str, ShopTotals] = defaultdict(ShopTotals)
        self._book = book
        self._lists = comparison.lists
        self._name = comparison.sellers.name
        self._shop_width = max((len(self._name(each)) for each in comparison.shops), default=0) + 5
        # Several cells in a row ask for these, and so do all the reviews of a product.
        self._cells_of = lru_cache(1)(self._lists.cells_of)
        self._shown_url = lru_cache(1)(without_secrets)
        self._shop_at = lru_cache(1)(lambda url: self._name(shop_of(url)))

    def add_changes(self, period: Period) -> None:
        before: list[Column[Change]] = [
            Column("Found (UTC)", lambda change: period.runs[change.run].started, 17, "number"),
            Column("Change", label, 17),
            Column("Shop", lambda change: self._name(change.shop), self._shop_width),
            Column("Product", lambda change: change.name, 36, "wrapped"),
            Column("Variant", lambda change: change.variant_name or change.variant, 18, "wrapped"),
        ]
        after: list[Column[Change]] = [
            Column("Was", lambda change: _was_and_now(change)[0], 15, "number"),
            Column("Now", lambda change: _was_and_now(change)[1], 15, "number"),
            Column("Change %", lambda change: percent(change.percent, is_signed=True), 12, "number"),
            Column("Doubt", lambda change: change.doubt, 20, "wrapped"),
        ]
        url = Column[Change]("URL", lambda change: without_secrets(change.url), 70)
        first, prices, others = list_columns(
            self._lists, [*before, *after, url], lambda change: self._cells_of(change.url, change.variant)
        )
        printed = [*before, *first, *prices, *after]
        self._book.add_table("Changes", [*printed, *others, url], period.changes, printed=len(printed))

    def add_products(self, products: Iterator[Fields], extra: ExtraColumns) -> int:
        name = Column[Fields]("Product", itemgetter("name"), 36, "wrapped")
        shop = Column[Fields]("Shop", lambda row: self._shop_at(row["url"]), self._shop_width)
        url = Column[Fields]("URL", lambda row: without_secrets(row["url"]), 70)
        own = [name, shop, *_PRODUCT_COLUMNS, url]
        first, prices, others = list_columns(self._lists, own, lambda row: self._cells_of(row["url"]))
        printed = [name, *first, *prices, shop, *_PRODUCT_COLUMNS]
        headers = extra.headers(column.header for column in (*printed, *others, url))
        extras = [Column(header, partial(_extra_cell, place), 20) for place, header in enumerate(headers)]

        def rows() -> Iterator[Fields]:
            for row in products:
                checked = datetime.fromisoformat(row["confirmed_at"] or row["fetched_at"]).astimezone(UTC)
                self.names[row["url"]] = row["name"]
                self.totals[shop_of(row["url"])].add_product(checked, is_gone=bool(row["gone_at"]))
                yield row | {"checked": checked, "extra": extra.cells(row["extra"])}

        columns = [*printed, *others, *extras, url]
        return self._book.add_table("Products", columns, rows(), frozen=1, printed=len(printed))

    def add_reviews(self, reviews: Reviews) -> int:
        columns: list[Column[Fields]] = [
            Column("Product", lambda row: self.names[row["product_url"]], 36, "wrapped"),
            Column("Shop", lambda row: self._shop_at(row["product_url"]), self._shop_width),
            Column("Date", lambda row: _day(row["published"]), 12, "number"),
            Column("Rating", itemgetter("rating"), 10, "number"),
            Column("Title", itemgetter("title"), 20, "wrapped"),
            Column("Review", itemgetter("body"), 46, "wrapped"),
            Column("Author", itemgetter("author"), 14),
            Column("Verified", lambda row: _yes_or_no(row["verified"]), 10),
            Column("Shop's reply", itemgetter("reply"), 26, "wrapped"),
            Column("URL", lambda row: self._shown_url(row["product_url"]), 70),
        ]
        return self._book.add_table("Reviews", columns, reviews, frozen=1, printed=len(columns) - 1)


def _price(product: Fields) -> Styled:
    is_muted = product["gone_at"] or price_doubt(product["doubts"])
    return Styled(money(product["price"], product["currency"]), "muted" if is_muted else "plain")


def _doubts(product: Fields) -> str | None:
    return "; ".join(f"{name}: {reason}" for name, reason in product["doubts"].items()) or None


def _extra_cell(place: int, product: Fields) -> object:
    cell = product["extra"][place]
    return _yes_or_no(cell) if isinstance(cell, bool) else cell


_PRODUCT_COLUMNS: list[Column[Fields]] = [
    Column("Price", _price, 15, "number"),
    Column("List price", lambda row: money(row["list_price"], row["currency"]), 15, "number"),
    Column("Availability", lambda row: "Gone" if row["gone_at"] else _in_words(row["availability"]), 15),
    Column("Doubt", _doubts, 20, "wrapped"),
    Column("Brand", itemgetter("brand"), 15),
    Column("SKU", itemgetter("sku"), 15),
    Column("GTIN", itemgetter("gtin"), 17),
    Column("MPN", itemgetter("mpn"), 15),
    Column("Variants", lambda row: len(row["offers"]) or None, 11, "number"),
    Column("Rating", itemgetter("rating"), 10, "number"),
    Column("Reviews", itemgetter("review_count"), 11, "number"),
    Column("Category", lambda row: " › ".join(row["categories"]) or None, 32),
    Column("Checked (UTC)", itemgetter("checked"), 17, "number"),
]


def _was_and_now(change: Change) -> tuple[object, object]:
    old_price, price = money(change.old_price, change.old_currency), money(change.price, change.currency)
    match change.kind:
        case "sold_out" | "restocked":
            return _in_words(change.old_availability), _in_words(change.availability)
        case "vanished" | "unlisted":
            return price, None
        case "priced":
            return None, price
    return old_price, price


def _yes_or_no(flag: bool | None) -> str | None:
    return None if flag is None else "yes" if flag else "no"


def _in_words(availability: str | None) -> str | None:
    """Such as "Out of stock" for OutOfStock."""
    return availability and re.sub(r"(?<=[a-z])(?=[A-Z])", " ", availability).capitalize()


def _day(published: str | None) -> date | str | None:
    """The date of a review, or its text as it is if a user's step has put something else there."""
    try:
        return date.fromisoformat((published or "").partition("T")[0])
    except ValueError:
        return published
