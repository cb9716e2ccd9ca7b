"""The comparison, cut and ordered for the page and for its download."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from crawler.store.queries.browse import folded
from crawler.watch.compared import IDENTITY, ComparedProduct
from crawler.watch.comparison import Comparison


def as_asked(comparison: Comparison, query: Mapping[str, str]) -> Comparison:
    """The comparison, filtered by the page's search and in its chosen order."""
    found = list(comparison.products)
    if wanted := folded(query.get("q", "")).split():
        found = [each for each in found if each.is_of_interest and all(map(_text(each).__contains__, wanted))]
    if query.get("sort") == "spread":
        found.sort(key=lambda each: -(each.spread_percent or Decimal()))
    return replace(comparison, products=found)


def as_json(comparison: Comparison, query: Mapping[str, str], most: int) -> dict[str, Any]:
    """As in `compare`, a product that only one shop has is listed only if a watch list names it."""
    asked, sellers = as_asked(comparison, query), comparison.sellers
    found = [each for each in asked.products if each.is_of_interest]
    present = {price.shop for each in found[:most] for price in each.prices}
    columns = dict.fromkeys(name for each in comparison.lists.of_each_list for name in each.prices)
    return {
        "shop_count": len(comparison.shops),
        "shops": [{"shop": shop, "name": sellers.name(shop)} for shop in comparison.shops if shop in present],
        "matching": len(found),
        "alone": sum(not each.is_of_interest for each in comparison.products),
        "verdict": asked.verdict,
        "undecided": sellers.tied_prices,
        "may_be_ours": [*columns, *comparison.shops],
        "products": [_compared(each, comparison) for each in found[:most]],
    }


def _text(product: ComparedProduct) -> str:
    stated = (getattr(price, name) or "" for price in product.prices for name in IDENTITY)
    return folded(" ".join([*stated, *product.cells.values()]))


def _compared(product: ComparedProduct, comparison: Comparison) -> dict[str, Any]:
    def amount(price: Decimal | None, percent: Decimal | None = None) -> dict[str, Any]:
        return {"price": price, "currency": product.currency, "percent": percent}

    cheapest = product.cheapest
    return {
        "name": product.stated("name"),
        "cells": [f"{header}: {text}" for header, text in comparison.lists.in_brief(product.cells)],
        "matched_by": product.matched_by,
        "notes": product.row_notes,
        "spread": amount(product.spread, product.spread_percent),
        "ours": amount(product.our_price),
        "gap": amount(product.gap and abs(product.gap), product.gap_percent and abs(product.gap_percent)),
        "position": product.position,
        "prices": [
            {
                **{name: getattr(each, name) for name in ("shop", "url", "price", "currency")},
                "is_cheapest": each.shop in cheapest,
                "undercuts": product.undercuts(each),
                "notes": list(product.notes_on(each)),
            }
            for each in product.prices
        ],
    }
