"""The first sheet of a report: how far to trust it, each shop's totals, and the deepest price cuts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from crawler.store.changes import LABELS, Change
from crawler.store.changes.text import shortened
from crawler.urls import without_secrets
from crawler.watch.compared import CHEAPER, DEARER, EQUAL, ComparedProduct
from crawler.watch.comparison import Comparison
from crawler.watch.period import Period
from crawler.watch.workbook import LINE_HEIGHT, Book, Styled, money, percent, rows_under_bars
from crawler.wording import counted

Row = Sequence[object]

_CUT, _RISE = "Price cut", "Price rise"
_LABELS = LABELS | {"unlisted": "Left the results"}
_ALWAYS_COUNTED = (_CUT, _RISE, *(_LABELS[kind] for kind in ("sold_out", "restocked", "vanished", "new")))
_CUTS_LISTED = _GAPS_LISTED = 10
_FIRST_WIDTH, _WIDTH = 48, 16  # characters


@dataclass
class ShopTotals:
    products: int = 0
    checked: datetime | None = None

    def add_product(self, checked: datetime, *, is_gone: bool) -> None:
        self.products += not is_gone
        self.checked = max(checked, self.checked or checked)


def label(change: Change) -> str:
    if change.doubt and change.kind == "repriced":
        return "Doubtful change"
    if change.kind == "repriced" and change.percent is not None:
        return _CUT if (change.price or 0) < (change.old_price or 0) else _RISE
    return _LABELS[change.kind]


def write_summary(
    book: Book,
    sheet: Any,
    period: Period,
    comparison: Comparison,
    totals: Mapping[str, ShopTotals],
    notices: Sequence[str],
) -> None:
    rows: list[Row] = [
        [Styled("Price watch", "title")],
        [f"From {period.since.astimezone(UTC):%Y-%m-%d %H:%M} to {datetime.now(UTC):%Y-%m-%d %H:%M} UTC"],
        *_runs(period),
        *([Styled(notice, "warning")] for notice in comparison.sellers.notices),
    ]
    if verdict := comparison.verdict:
        rows += [[], [Styled(verdict, "heading")]]
    if dearest := [each for each in comparison.products if each.position == DEARER][:_GAPS_LISTED]:
        at = len(rows)
        rows += [[]] * (rows_under_bars(len(dearest)) + 1)
        rows += [_header("Product", "Our price", "Lowest rival", "Gap", "Gap %", "Shop")]
        rows += [_gap(each, comparison) for each in dearest]
        title = "Where we are dearest: our price above the lowest rival's"
        book.add_bars(sheet, title, range(len(rows) - len(dearest), len(rows)), column=4, at=at)
    rows += [[], *_shops(period, comparison, totals)]
    if dearest:  # with the chart, the first page is full
        sheet.set_h_pagebreaks([len(rows)])
    rows += [
        *_deepest_cuts(period, comparison),
        [],
        [Styled("Notes", "heading")],
        *([note] for note in (*notices, *_notes(period, comparison))),
    ]
    sheet.hide_gridlines(2)
    sheet.set_row(0, 2 * LINE_HEIGHT)
    sheet.set_column(0, 0, _FIRST_WIDTH)
    sheet.set_column(1, max(map(len, rows)), _WIDTH)
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            book.write(sheet, number, column, value)


def _gap(product: ComparedProduct, comparison: Comparison) -> Row:
    name = (product.listed and product.listed.name) or product.stated("name")
    return [
        shortened(name),
        *(money(each, product.currency) for each in (product.our_price, product.lowest, product.gap)),
        percent(product.gap_percent, is_signed=True),
        ", ".join(map(comparison.sellers.name, product.cheapest)),
    ]


def _runs(period: Period) -> Iterator[Row]:
    count, troubled = len(period.runs), len(period.troubles)
    if not count:
        yield [Styled("Nothing was crawled in this period, so all prices are older.", "warning")]
    elif not troubled:
        yield [f"{counted(count, 'run')}, with none incomplete"]
    else:
        yield [f"{counted(count, 'run')}, of which {troubled:,} may have missed changes:"]
    for each in period.troubles:
        yield [Styled(f"{each.run.started:%Y-%m-%d %H:%M} UTC: {without_secrets(each.reason)}", "warning")]


def _shops(period: Period, comparison: Comparison, totals: Mapping[str, ShopTotals]) -> Iterator[Row]:
    counts = Counter((change.shop, label(change)) for change in period.changes)
    labels = list(dict.fromkeys([*_ALWAYS_COUNTED, *(name for _, name in counts)]))
    cheapest = Counter(
        shop for each in comparison.products if each.position != CHEAPER for shop in each.cheapest
    )
    cheapest.update(
        s for each in comparison.products if each.position in (CHEAPER, EQUAL) for s in each.our_shops
    )
    yield [Styled("Shops", "heading")]
    yield _header("Shop", "Products", "Cheapest for", *labels, "Checked (UTC)")
    for shop in sorted({*totals, *comparison.shops}):
        its = totals.get(shop) or ShopTotals()
        changes = (counts[shop, name] for name in labels)
        yield [comparison.sellers.name(shop), its.products, cheapest[shop], *changes, its.checked]


def _deepest_cuts(period: Period, comparison: Comparison) -> Iterator[Row]:
    cuts = sorted(
        (each for each in period.changes if label(each) == _CUT), key=lambda each: each.percent or 0
    )
    if not cuts:
        return
    yield []
    yield [Styled("Deepest price cuts", "heading")]
    yield _header("Product", "Was", "Now", "Change", "Found (UTC)", "Shop")
    for cut in cuts[:_CUTS_LISTED]:
        variant = cut.variant_name or cut.variant
        yield [
            f"{cut.name} ({variant})" if variant else cut.name,
            *(money(cut.old_price, cut.old_currency), money(cut.price, cut.currency)),
            percent(cut.percent, is_signed=True),
            *(period.runs[cut.run].started, comparison.sellers.name(cut.shop)),
        ]


def _notes(period: Period, comparison: Comparison) -> Iterator[str]:
    if period.first_crawled:
        yield f"Products from a first crawl, which do not count as new: {period.first_crawled:,}."
    matched = sum(bool(product.matched_by) for product in comparison.products)
    yield f"Products matched across shops: {matched:,}, by their codes or the watch list, never by name."
    if source := comparison.sellers.source_of_our_price:
        yield f"Our price is from {source}. On the Comparison sheet, a rival's price below it is red."
    yield "The lowest rival's price is bold. A grey one is sold out, doubtful or in another currency."


def _header(*names: str) -> Row:
    """A row of headings, aligned to the right above numbers."""
    return [Styled(name, "header" if name in ("Shop", "Product") else "header of numbers") for name in names]
