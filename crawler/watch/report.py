"""The workbook that `report` writes: a summary, changes, the comparison, products and reviews."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from crawler.items import shop_of
from crawler.store import Store
from crawler.store.backends.backend import Fields
from crawler.store.changes import Change
from crawler.store.products.doubts import price_doubt
from crawler.store.queries.extra_columns import ExtraColumns
from crawler.urls import without_secrets
from crawler.watch.cells import ListColumns
from crawler.watch.comparison import Comparison, compare
from crawler.watch.comparison_files import add_comparison
from crawler.watch.period import Period
from crawler.watch.report_summary import ShopTotals, label, write_summary
from crawler.watch.reviews import Reviews
from crawler.watch.workbook import Book, Column, Percent, Styled, money, new_book

_PRODUCT = Column("Product", 36, "wrapped")
_DOUBT = Column("Doubt", 20, "wrapped")
_URL = Column("URL", 70)


@dataclass(frozen=True)
class Written:
    changes: int
    products: int
    reviews: int
    notices: list[str]  # on what the workbook lacks


def write_report(
    store: Store, job: str | None, period: Period, path: Path, our_price: str | None = None
) -> Written:
    """Of one job, or of all."""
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
        yield from store.rows("products", jobs[0])
        return
    newest: dict[tuple[str, str | None], tuple[str, str]] = {}
    for job in jobs:
        for row in store.rows("job_products", job):
            key, seen = (row["product_url"], row["currency"]), (row["confirmed_at"] or "", job)
            newest[key] = max(seen, newest.get(key, seen))
    for job in jobs:
        for row in store.rows("products", job):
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
        self._first, self._prices, self._others = ListColumns.parts(comparison.lists)
        self._name = comparison.sellers.name
        self._shop = Column("Shop", max((len(self._name(each)) for each in comparison.shops), default=0) + 5)

    def add_changes(self, period: Period) -> None:
        before = [
            Column("Found (UTC)", 17, "number"),
            Column("Change", 17),
            self._shop,
            _PRODUCT,
            Column("Variant", 18, "wrapped"),
        ]
        after = [
            Column("Was", 15, "number"),
            Column("Now", 15, "number"),
            Column("Change %", 12, "number"),
            _DOUBT,
        ]

        def row(change: Change) -> list[object]:
            cells = self._lists.cells_of(change.url, change.variant)
            return [
                *(period.runs[change.run].started, label(change), self._name(change.shop), change.name),
                change.variant_name or change.variant,
                *self._first.values(cells),
                *self._prices.values(cells),
                *_was_and_now(change),
                None if change.percent is None else Percent(change.percent, is_signed=True),
                change.doubt,
                *self._others.values(cells),
                without_secrets(change.url),
            ]

        columns, printed = self._with_lists(before, after)
        self._book.add_table("Changes", columns, map(row, period.changes), printed=printed)

    def add_products(self, products: Iterator[Fields], extra: ExtraColumns) -> int:
        after = [
            *(
                self._shop,
                Column("Price", 15, "number"),
                Column("List price", 15, "number"),
                Column("Availability", 15),
                _DOUBT,
            ),
            *(Column("Brand", 15), Column("SKU", 15), Column("GTIN", 17), Column("MPN", 15)),
            *(
                Column("Variants", 11, "number"),
                Column("Rating", 10, "number"),
                Column("Reviews", 11, "number"),
                Column("Category", 32),
            ),
            Column("Checked (UTC)", 17, "number"),
        ]

        def row(product: Fields) -> list[object]:
            url, currency, is_gone = product["url"], product["currency"], bool(product["gone_at"])
            checked = datetime.fromisoformat(product["confirmed_at"] or product["fetched_at"]).astimezone(UTC)
            doubts, cells = product["doubts"], self._lists.cells_of(url)
            self.names[url] = product["name"]
            self.totals[shop_of(url)].add_product(checked, is_gone=is_gone)
            return [
                *(product["name"], *self._first.values(cells), *self._prices.values(cells)),
                self._name(shop_of(url)),
                Styled(
                    money(product["price"], currency), "muted" if is_gone or price_doubt(doubts) else "plain"
                ),
                money(product["list_price"], currency),
                "Gone" if is_gone else _in_words(product["availability"]),
                "; ".join(f"{name}: {reason}" for name, reason in doubts.items()) or None,
                *(product[name] for name in ("brand", "sku", "gtin", "mpn")),
                *(len(product["offers"]) or None, product["rating"], product["review_count"]),
                *(" › ".join(product["categories"]) or None, checked),
                *self._others.values(cells),
                *(
                    _yes_or_no(cell) if isinstance(cell, bool) else cell
                    for cell in extra.cells(product["extra"])
                ),
                without_secrets(url),
            ]

        columns, printed = self._with_lists([_PRODUCT], after)
        headers = extra.headers(column.header for column in columns)
        columns[-1:-1] = [Column(header, 20) for header in headers]  # before the URL
        return self._book.add_table("Products", columns, map(row, products), frozen=1, printed=printed)

    def add_reviews(self, reviews: Reviews) -> int:
        columns = [
            *(
                _PRODUCT,
                self._shop,
                Column("Date", 12, "number"),
                Column("Rating", 10, "number"),
                Column("Title", 20, "wrapped"),
            ),
            *(Column("Review", 46, "wrapped"), Column("Author", 14), Column("Verified", 10)),
            *(Column("Shop's reply", 26, "wrapped"), _URL),
        ]

        def row(review: Fields) -> list[object]:
            url = review["product_url"]
            return [
                *(self.names[url], self._name(shop_of(url)), _day(review["published"])),
                *(review[name] for name in ("rating", "title", "body", "author")),
                _yes_or_no(review["verified"]),
                *(review["reply"], without_secrets(url)),
            ]

        return self._book.add_table("Reviews", columns, map(row, reviews), frozen=1, printed=len(columns) - 1)

    def _with_lists(self, before: list[Column], after: list[Column]) -> tuple[list[Column], int]:
        """All columns, and how many are printed. The user's code and price stand between these two."""
        own = [*before, *after, _URL]
        printed = [*before, *self._first.beside(own), *self._prices.beside(own), *after]
        return [*printed, *self._others.beside(own), _URL], len(printed)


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
    """A step of the user's may have put any text there."""
    try:
        return date.fromisoformat((published or "").partition("T")[0])
    except ValueError:
        return published
