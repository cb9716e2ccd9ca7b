"""A comparison as a table for programs, and as a sheet for people."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from crawler.items import Type
from crawler.store.backends.backend import Fields
from crawler.store.export import export
from crawler.store.tables import Table
from crawler.urls import without_secrets
from crawler.watch.cells import list_columns
from crawler.watch.compared import CHEAPER, DEARER, IDENTITY, ComparedProduct
from crawler.watch.comparison import Comparison
from crawler.watch.lists import headers
from crawler.watch.workbook import Book, Column, Styled, money, new_book, percent

_AMOUNTS = ("lowest", "spread", "our_price", "gap")
_PERCENTS = ("spread_percent", "gap_percent")
_VERDICT = (
    *("currency", "cheapest", "lowest", "spread", "spread_percent", "matched_by", "notes"),
    *("our_price", "gap", "gap_percent", "position"),
)
_DETAILS = ("currency", "availability", "url")  # a column for each shop, as "shop.example currency"
_SHOP_WIDTH, _WIDEST_SHOP = 14, 18  # characters
_POSITION_STYLES = {DEARER: Styled(DEARER, "bad"), CHEAPER: Styled(CHEAPER, "good")}

_PRODUCT_COLUMN = Column[ComparedProduct]("Product", lambda row: row.stated("name"), 32, "wrapped")
_VERDICT_COLUMNS: list[Column[ComparedProduct]] = [
    Column("Our price", lambda row: money(row.our_price, row.currency), 14, "number"),
    Column("Position", lambda row: _POSITION_STYLES.get(row.position or "", row.position), 10),
    Column("Gap", lambda row: money(row.gap, row.currency), 13, "number"),
    Column("Gap %", lambda row: percent(row.gap_percent, is_signed=True), 9, "number"),
]
_SPREAD_COLUMNS: list[Column[ComparedProduct]] = [
    Column("Lowest", lambda row: money(row.lowest, row.currency), 14, "number"),
    Column("Spread", lambda row: money(row.spread, row.currency), 13, "number"),
    Column("Spread %", lambda row: percent(row.spread_percent), 11, "number"),
]
_DETAIL_COLUMNS: list[Column[ComparedProduct]] = [
    Column("Matched by", lambda row: row.matched_by, 24),
    Column("Brand", lambda row: row.stated("brand"), 14),
    Column("GTIN", lambda row: row.stated("gtin"), 17),
    Column("MPN", lambda row: row.stated("mpn"), 15),
]


def write_comparison(comparison: Comparison, path: Path) -> None:
    if path.suffix.lower() == ".xlsx":
        with new_book(path) as book:
            add_comparison(book, comparison)
    else:
        export(*as_table(comparison), path)


def as_table(comparison: Comparison) -> tuple[Table, Iterator[Fields]]:
    shops = comparison.shops
    details = [f"{shop} {detail}" for shop in shops for detail in _DETAILS]
    listed = headers(comparison.lists.columns, {*IDENTITY, *shops, *_VERDICT, *details})
    types = dict.fromkeys((*listed.values(), "position"), Type.TEXT) | dict.fromkeys(_PERCENTS, Type.FRACTION)
    types |= dict.fromkeys((*shops, *_AMOUNTS), Type.MONEY)
    table = Table("comparison", (), (*listed.values(), *IDENTITY, *shops, *_VERDICT, *details), types=types)

    def rows() -> Iterator[Fields]:
        for product in comparison.products:
            cells = {header: product.cells.get(name) or None for name, header in listed.items()}
            yield dict.fromkeys(table.public) | cells | _fields(product)

    return table, rows()


def _fields(product: ComparedProduct) -> Fields:
    fields: Fields = {name: product.stated(name) for name in IDENTITY} | {
        "currency": product.currency,
        "cheapest": ", ".join(product.cheapest) or None,
        "matched_by": product.matched_by,
        "notes": "; ".join(product.notes()) or None,
    }
    fields |= {name: getattr(product, name) for name in (*_AMOUNTS, "position")}
    fields |= {name: None if (each := getattr(product, name)) is None else float(each) for name in _PERCENTS}
    for each in product.prices:
        fields[each.shop] = each.price
        fields[f"{each.shop} currency"] = each.currency
        fields[f"{each.shop} availability"] = each.availability
        fields[f"{each.shop} url"] = without_secrets(each.url)
    return fields


def add_comparison(book: Book, comparison: Comparison) -> None:
    """The columns that a decision needs come first, and are printed. The details follow."""
    shops, name, has_ours = comparison.shops, comparison.sellers.name, comparison.has_our_prices
    widths = {shop: min(max(len(name(shop)) + 4, _SHOP_WIDTH), _WIDEST_SHOP) for shop in shops}
    widest = max(widths.values(), default=_SHOP_WIDTH)
    printed: list[Column[ComparedProduct]] = [
        *(_VERDICT_COLUMNS if has_ours else _SPREAD_COLUMNS),
        *(Column(name(shop), partial(_price_cell, shop), widths[shop], "number") for shop in shops),
        Column("Cheapest", lambda row: ", ".join(map(name, row.cheapest)) or None, widest, "wrapped"),
        Column("Notes", lambda row: "; ".join(row.notes(name)) or None, 30, "wrapped"),
    ]
    details = [*_SPREAD_COLUMNS, *_DETAIL_COLUMNS] if has_ours else _DETAIL_COLUMNS
    urls = [Column(f"{name(shop)} URL", partial(_url_cell, shop), 60) for shop in shops]
    own = [_PRODUCT_COLUMN, *printed, *details, *urls]
    first, _, others = list_columns(comparison.lists, own, lambda row: row.cells)
    printed = [_PRODUCT_COLUMN, *first, *printed]
    columns = [*printed, *details, *others, *urls]
    book.add_table("Comparison", columns, comparison.products, frozen=1, printed=len(printed))


def _url_cell(shop: str, product: ComparedProduct) -> str | None:
    return without_secrets(price.url) if (price := product.price_at(shop)) else None


def _price_cell(shop: str, product: ComparedProduct) -> Styled | None:
    if not (price := product.price_at(shop)):
        return None
    if price.doubt or (price not in product.rivals and price.shop not in product.our_shops):
        style = "muted"
    elif product.undercuts(price):
        style = "bad"
    else:
        style = "best" if price.shop in product.cheapest else "plain"
    return Styled(money(price.price, price.currency), style)
