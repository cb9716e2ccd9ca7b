"""A comparison as a table for programs, and as a sheet for people."""

from collections.abc import Iterator
from pathlib import Path

from crawler.items import Type
from crawler.store.backends.backend import Fields
from crawler.store.export import export
from crawler.store.tables import Table
from crawler.urls import without_secrets
from crawler.watch.cells import ListColumns
from crawler.watch.compared import CHEAPER, DEARER, ComparedProduct
from crawler.watch.comparison import Comparison
from crawler.watch.lists import headers
from crawler.watch.prices import ShopPrice
from crawler.watch.workbook import Book, Column, Percent, Styled, money, new_book

_IDENTITY = ("name", "brand", "gtin", "mpn")
_AMOUNTS = ("lowest", "spread", "our_price", "gap")
_PERCENTS = ("spread_percent", "gap_percent")
_VERDICT = (
    *("currency", "cheapest", "lowest", "spread", "spread_percent", "matched_by", "notes"),
    *("our_price", "gap", "gap_percent", "position"),
)
_DETAILS = ("currency", "availability", "url")  # a column for each shop, as "shop.example currency"
_SHOP_WIDTH, _WIDEST_SHOP = 14, 18  # characters
_POSITION_STYLES = {DEARER: "bad", CHEAPER: "good"}


def write_comparison(comparison: Comparison, path: Path) -> None:
    if path.suffix.lower() == ".xlsx":
        with new_book(path) as book:
            add_comparison(book, comparison)
    else:
        export(*as_table(comparison), path)


def as_table(comparison: Comparison) -> tuple[Table, Iterator[Fields]]:
    shops = comparison.shops
    details = [f"{shop} {detail}" for shop in shops for detail in _DETAILS]
    listed = headers(comparison.lists.columns, {*_IDENTITY, *shops, *_VERDICT, *details})
    types = dict.fromkeys((*listed.values(), "position"), Type.TEXT) | dict.fromkeys(_PERCENTS, Type.FRACTION)
    types |= dict.fromkeys((*shops, *_AMOUNTS), Type.MONEY)
    table = Table("comparison", (), (*listed.values(), *_IDENTITY, *shops, *_VERDICT, *details), types=types)

    def rows() -> Iterator[Fields]:
        for product in comparison.products:
            cells = {header: product.cells.get(name) or None for name, header in listed.items()}
            yield dict.fromkeys(table.public) | cells | _fields(product)

    return table, rows()


def _fields(product: ComparedProduct) -> Fields:
    fields: Fields = {name: product.stated(name) for name in _IDENTITY} | {
        "currency": product.currency,
        "cheapest": ", ".join(product.cheapest) or None,
        "matched_by": product.matched_by,
        "notes": "; ".join(product.notes) or None,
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
    """What a decision needs comes first, and is printed. The details follow."""
    shops, name = comparison.shops, comparison.sellers.name
    first, _, others = ListColumns.parts(comparison.lists)
    has_ours = comparison.has_our_prices
    verdict = [
        *(Column("Our price", 14, "number"), Column("Position", 10), Column("Gap", 13, "number")),
        Column("Gap %", 9, "number"),
    ]
    spread = [
        Column("Lowest", 14, "number"),
        Column("Spread", 13, "number"),
        Column("Spread %", 11, "number"),
    ]
    widths = [min(max(len(name(shop)) + 4, _SHOP_WIDTH), _WIDEST_SHOP) for shop in shops]
    printed = [
        *(verdict if has_ours else spread),
        *(Column(name(shop), width, "number") for shop, width in zip(shops, widths, strict=True)),
        *(Column("Cheapest", max(widths, default=_SHOP_WIDTH), "wrapped"), Column("Notes", 30, "wrapped")),
    ]
    details = [
        *spread * has_ours,
        Column("Matched by", 24),
        Column("Brand", 14),
        Column("GTIN", 17),
        Column("MPN", 15),
    ]
    urls = [Column(f"{name(shop)} URL", 60) for shop in shops]
    own = [Column("Product", 32, "wrapped"), *printed, *details, *urls]

    def row(product: ComparedProduct) -> list[object]:
        by_shop = {each.shop: each for each in product.prices}
        in_order = [by_shop.get(shop) for shop in shops]
        return [
            product.stated("name"),
            *first.values(product.cells),
            *(_verdict_cells(product) if has_ours else _spread_cells(product)),
            *(each and _price_cell(product, each) for each in in_order),
            ", ".join(map(name, product.cheapest)) or None,
            "; ".join(comparison.notes(product)) or None,
            *_spread_cells(product) * has_ours,
            product.matched_by,
            *map(product.stated, _IDENTITY[1:]),
            *others.values(product.cells),
            *(each and without_secrets(each.url) for each in in_order),
        ]

    columns = [own[0], *first.beside(own), *printed]
    unprinted = [*details, *others.beside(own), *urls]
    rows = map(row, comparison.products)
    book.add_table("Comparison", columns + unprinted, rows, frozen=1, printed=len(columns))


def _verdict_cells(product: ComparedProduct) -> list[object]:
    percent = product.gap_percent
    return [
        money(product.our_price, product.currency),
        Styled(product.position, _POSITION_STYLES.get(product.position or "", "plain")),
        money(product.gap, product.currency),
        None if percent is None else Percent(percent, is_signed=True),
    ]


def _spread_cells(product: ComparedProduct) -> list[object]:
    percent = product.spread_percent
    amounts = (money(each, product.currency) for each in (product.lowest, product.spread))
    return [*amounts, None if percent is None else Percent(percent)]


def _price_cell(product: ComparedProduct, price: ShopPrice) -> Styled:
    """A rival's low price is bad news for whoever has a price of their own."""
    if price.doubt or (price not in product.rivals and price.shop not in product.our_shops):
        style = "muted"
    elif product.undercuts(price):
        style = "bad"
    else:
        style = "best" if price.shop in product.cheapest else "plain"
    return Styled(money(price.price, price.currency), style)
