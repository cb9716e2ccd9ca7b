"""Variants that the page's own markup lists: WooCommerce's form, and choices that each show a price."""

import re

from selectolax.lexbor import LexborNode

from crawler.extract import money, structured
from crawler.extract.loose_json import objects_in
from crawler.extract.product.area import Area
from crawler.extract.product.fields import code
from crawler.extract.product.stock import availability_word
from crawler.extract.text import plain
from crawler.extract.visible import zones
from crawler.extract.words import any_word
from crawler.items import Offer

_MAX_VARIANTS = 2_000
_CHOICE = re.compile(any_word("product_names.choice"))


def listed_variants(area: Area, sku: str | None) -> list[Offer]:
    if not area.document.tree.css_first("select, form[data-product_variations]"):
        return []
    for form in area.in_summary("form[data-product_variations^='[']"):
        listed = structured.values(
            next(iter(objects_in(form.attributes["data-product_variations"] or "")), None)
        )
        return [_woocommerce(each) for each in listed[:_MAX_VARIANTS] if isinstance(each, dict)]
    for select in area.in_summary("select"):
        if _CHOICE.search(f"{zones.names(select)} {select.attributes.get('name')}".lower()):
            options = select.css("option")[:_MAX_VARIANTS]
            offers = [offer for option in options if (offer := _choice(area, option, sku))]
            if len(offers) > 1 and len(offers) >= len(options) - 1:
                return offers
    return []


def _woocommerce(variation: dict[str, object]) -> Offer:
    chosen = variation.get("attributes")
    name = " / ".join(filter(None, map(structured.text, chosen.values()))) if isinstance(chosen, dict) else ""
    in_stock = variation.get("is_in_stock")
    return Offer(
        name=name or None,
        sku=code(structured.text(variation.get("sku"))),
        price=money.amount(variation.get("display_price")),
        availability=None if in_stock is None else "InStock" if in_stock else "OutOfStock",
    )


def _choice(area: Area, option: LexborNode, sku: str | None) -> Offer | None:
    flow = area.view.flow
    start, end = span = flow.span(option)
    prices = area.view.prices_in(span)
    if not prices or "+" in flow.text[max(start, prices[0].start - 2) : prices[0].start]:
        return None  # a surcharge is no price
    parts = re.split(
        r" [-–—|·] |[(),:]", flow.text[start : prices[0].start] + "," + flow.text[prices[-1].end : end]
    )
    value = option.attributes.get("value") or ""
    return Offer(
        name=plain(flow.text[start : prices[0].start]).strip(" -–—|·(:,") or None,
        sku=code(option.attributes.get("data-sku") or (value if sku and value.startswith(sku) else None)),
        price=prices[0].amount,
        availability=next(filter(None, (availability_word(part.strip()) for part in parts)), None),
    )
