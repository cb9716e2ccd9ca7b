"""A comparison as a table for programs, and as a sheet for people."""

from collections.abc import Iterator
from pathlib import Path

from crawler.items import Type
from crawler.store.backend import Fields
from crawler.store.export import export
from crawler.store.tables import Table
from crawler.urls import without_secrets
from crawler.watch.cells import list_cells, list_columns
from crawler.watch.comparison import ComparedProduct, Comparison
from crawler.watch.lists import headers
from crawler.watch.prices import ShopPrice
from crawler.watch.workbook import Book, Column, Percent, Styled, money, new_book

_IDENTITY = ("name", "brand", "gtin", "mpn")
_VERDICT = ("currency", "cheapest", "lowest", "spread", "spread_percent", "matched_by", "notes")
_DETAILS = ("currency", "availability", "url")  # a column for each shop, as "shop.example currency"
_SHOP_WIDTH = 15


def write_comparison(comparison: Comparison, path: Path) -> None:
    if path.suffix.lower() == ".xlsx":
        with new_book(path) as book:
            add_comparison(book, comparison)
        return
    shops = comparison.shops
    details = [f"{shop} {detail}" for shop in shops for detail in _DETAILS]
    listed = headers(comparison.lists.columns, {*_IDENTITY, *shops, *_VERDICT, *details})
    types = dict.fromkeys(listed.values(), Type.TEXT) | {"spread_percent": Type.FRACTION}
    types |= dict.fromkeys((*shops, "lowest", "spread"), Type.MONEY)
    table = Table("comparison", (), (*listed.values(), *_IDENTITY, *shops, *_VERDICT, *details), types=types)

    def rows() -> Iterator[Fields]:
        for product in comparison.products:
            cells = {header: product.cells.get(name) or None for name, header in listed.items()}
            yield dict.fromkeys(table.public) | cells | _fields(product)

    export(table, rows(), path)


def _fields(product: ComparedProduct) -> Fields:
    percent = product.spread_percent
    fields: Fields = {name: product.stated(name) for name in _IDENTITY} | {
        "currency": product.currency,
        "cheapest": ", ".join(product.cheapest) or None,
        "matched_by": product.matched_by,
        "notes": "; ".join(product.notes) or None,
    }
    fields |= {"lowest": product.lowest, "spread": product.spread}
    fields["spread_percent"] = None if percent is None else float(percent)
    for each in product.prices:
        fields[each.shop] = each.price
        fields[f"{each.shop} currency"] = each.currency
        fields[f"{each.shop} availability"] = each.availability
        fields[f"{each.shop} url"] = without_secrets(each.url)
    return fields


def add_comparison(book: Book, comparison: Comparison) -> None:
    shops = comparison.shops
    own = [
        Column("Product", 46, "wrapped"),
        *(Column(shop, max(len(shop) + 5, _SHOP_WIDTH), "number") for shop in shops),
        Column("Cheapest", max(map(len, shops), default=0) + 5, "wrapped"),
        *(
            Column("Lowest", 14, "number"),
            Column("Spread", 13, "number"),
            Column("Spread %", 11, "number"),
            Column("Matched by", 22, "wrapped"),
        ),
        *(Column("Notes", 54, "wrapped"), Column("Brand", 14), Column("GTIN", 17), Column("MPN", 15)),
        *(Column(f"{shop} URL", 60, "url") for shop in shops),
    ]

    def row(product: ComparedProduct) -> list[object]:
        by_shop = {each.shop: each for each in product.prices}
        prices, cheapest, percent = (
            [by_shop.get(shop) for shop in shops],
            product.cheapest,
            product.spread_percent,
        )
        return [
            product.stated("name"),
            *list_cells(comparison.lists, product.cells),
            *(each and _price_cell(each, is_cheapest=each.shop in cheapest) for each in prices),
            ", ".join(cheapest) or None,
            money(product.lowest, product.currency),
            money(product.spread, product.currency),
            None if percent is None else Percent(percent),
            product.matched_by,
            "; ".join(product.notes) or None,
            *map(product.stated, _IDENTITY[1:]),
            *(each and without_secrets(each.url) for each in prices),
        ]

    columns = [own[0], *list_columns(comparison.lists, own), *own[1:]]
    book.add_table("Comparison", columns, map(row, comparison.products), frozen=1)


def _price_cell(price: ShopPrice, *, is_cheapest: bool) -> Styled:
    style = "good" if is_cheapest else "plain" if price.is_on_sale else "muted"
    return Styled(money(price.price, price.currency), style)
