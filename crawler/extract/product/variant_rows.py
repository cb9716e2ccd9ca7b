"""Variants that the page lays out as rows: swatches that carry their data, or the lines of an order form."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from selectolax.lexbor import LexborNode

from crawler.extract.product.area import Area
from crawler.extract.product.fields import MAX_OFFERS, code
from crawler.extract.product.statements import availability_word
from crawler.extract.values import money
from crawler.extract.visible import zones
from crawler.extract.visible.flow import Span
from crawler.extract.words import any_word, word_list
from crawler.items import Offer

_SWATCHES = ", ".join(word_list("selectors.swatch"))
_CHOICE = re.compile(any_word("product_names.choice"))
_ATTRIBUTE = re.compile(
    rf"data-(?:[\w-]*-)?(?:(?P<sku>sku)|(?P<list_price>{any_word('price_names.former')}(?:-at)?-price)"
    r"|(?P<stock>in-?stock|stock(?:-status)?|availab[a-z]+))|data-(?:item-|variant-|final-)?(?P<price>price)"
)
_IN_STOCK = {"true": "InStock", "false": "OutOfStock", "0": "OutOfStock"}
_CODE = re.compile(r"(?=.*\d)(?=.*[A-Z-])[A-Z\d][\w./-]{3,40}|\d{5,14}", re.ASCII)
_LONGEST_ROW = 200  # characters of text


def offers_in_rows(area: Area, price: Decimal) -> list[Offer]:
    """The first set of rows that tells its variants apart, and in which one has the product's price."""
    for offers in (*_swatches(area), *_order_forms(area)):
        if len(offers) < 2 or not all(each.price and (each.name or each.sku) for each in offers):
            continue
        prices = {each.price for each in offers}
        if price in prices:
            return offers
        if 100 * price in prices:
            return [_from_cents(each) for each in offers]
    return []


def _swatches(area: Area) -> Iterator[list[Offer]]:
    """A bundle's extras and a discount for two carry prices too, but no SKU and no name for a choice."""
    for rows in _siblings(each for each in area.in_summary(_SWATCHES) if not _has_a_tick_box(each)):
        offers = [_swatch(area, each) for each in rows]
        names = " ".join(map(zones.names, zones.ancestors(rows[0], zones.IN_ITS_WRAPPER)))
        if all(each.sku for each in offers) or _CHOICE.search(names):
            yield offers


def _swatch(area: Area, element: LexborNode) -> Offer:
    matches = ((_ATTRIBUTE.fullmatch(name), value) for name, value in element.attributes.items())
    stated = {found.lastgroup: value for found, value in reversed(list(matches)) if found and value}
    printed, stock = _printed(area, area.view.flow.span(element)), stated.get("stock", "")
    return Offer(
        name=printed.name or element.attributes.get("title"),
        sku=code(stated.get("sku")),
        price=printed.price or money.amount(stated.get("price")),
        list_price=money.amount(stated.get("list_price")),
        availability=_IN_STOCK.get(stock) or availability_word(stock) or printed.availability,
    )


def _order_forms(area: Area) -> Iterator[list[Offer]]:
    """Tables with a code, a price and a control for each variant. One may take up several of their rows."""
    flow = area.view.flow
    forms = (each for each in area.in_summary("tbody") if each.css_first("input, button"))
    for body in (each for each in forms if not _has_a_tick_box(each)):
        starts = [flow.start(row) for row in body.iter() if area.view.count_prices(flow.span(row))]
        spans = zip(starts, [*starts[1:], flow.span(body)[1]], strict=False)
        offers = [_printed(area, span) for span in spans][:MAX_OFFERS]
        if len({each.sku for each in offers} - {None}) == len(offers):
            yield offers


def _printed(area: Area, span: Span) -> Offer:
    """What a row's lines say. Of two amounts, the higher is the former price."""
    flow, prices = area.view.flow, area.view.prices_in(span)
    if not 0 < span[1] - span[0] < _LONGEST_ROW or len(prices) > 2:
        return Offer()
    priced = {flow.line_at(each.start) for each in prices}
    places = range(flow.line_at(span[0]), flow.line_at(span[1] - 1) + 1)
    lines = [flow.lines[place] for place in places if place not in priced]
    sku = next(filter(_CODE.fullmatch, lines), None)
    amounts = sorted(each.amount for each in prices)
    return Offer(
        name=next((line for line in lines if line != sku and not availability_word(line)), None),
        sku=sku,
        price=next(iter(amounts), None),
        list_price=next(iter(amounts[1:]), None),
        availability=next(filter(None, map(availability_word, lines)), None),
    )


def _siblings(elements: Iterable[LexborNode]) -> Iterable[list[LexborNode]]:
    groups: defaultdict[object, list[LexborNode]] = defaultdict(list)
    for each in elements:
        groups[each.parent and each.parent.mem_id, each.tag].append(each)
    return groups.values()


def _has_a_tick_box(element: LexborNode) -> bool:
    return element.css_first('input[type="checkbox"]') is not None


def _from_cents(offer: Offer) -> Offer:
    price, former = offer.price, offer.list_price
    return replace(offer, price=price and price.scaleb(-2), list_price=former and former.scaleb(-2))
