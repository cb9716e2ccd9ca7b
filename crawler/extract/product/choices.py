"""Variants that the page offers as menus or radio buttons, each with its price or a surcharge."""

import re
from decimal import Decimal
from itertools import islice, product
from typing import NamedTuple
from urllib.parse import urlencode

from selectolax.lexbor import LexborNode

from crawler.extract.product.address import variant_parameters, with_query
from crawler.extract.product.area import Area
from crawler.extract.product.fields import MAX_OFFERS, code
from crawler.extract.product.statements import availability_word
from crawler.extract.values.text import plain
from crawler.extract.visible import zones
from crawler.extract.words import any_word
from crawler.items import Offer

_CHOICE = re.compile(any_word("product_names.choice"))
# "Large (+$5.00)" and "Small (-$2.00)", as against "Large - $45.00".
_SURCHARGE = re.compile(r"(?:(\+)|[(\[]\s?[-−]|\s[-−](?=\Z))\s?\Z")
_PARTS = re.compile(r" [-–—|·] |[(),:]")
_MOST_GROUPS = 6
_CHOICES_REACH = 600  # characters of text after the heading


class _Choice(NamedTuple):
    name: str
    price: Decimal | None
    surcharge: Decimal
    availability: str | None
    attributes: dict[str, str | None]
    url: str | None


def has_choices(area: Area) -> bool:
    """Whether a menu stands between the heading and the buy button, as one of sizes or colours does."""
    flow, end = area.view.flow, area.buy_buttons[0] if area.buy_buttons else area.top + _CHOICES_REACH
    controls = [each for each in area.choice_controls if area.top <= flow.start(each) <= end]
    return any(len(group) > 1 for group in _groups(area, controls))


def priced_choices(area: Area, sku: str | None, price: Decimal | None) -> list[Offer]:
    """The first group in which each choice shows its own price."""
    for group in _groups(area, area.choice_controls):
        priced = [each for each in group if each.price]
        # Amounts that are all below the product's price are surcharges without their plus sign.
        reaches_the_price = any((each.price or 0) >= (price or 0) for each in priced)
        if reaches_the_price and len(priced) > 1 and len(priced) >= len(group) - 1:
            return [
                Offer(
                    name=each.name or None,
                    sku=_sku(each, sku),
                    price=each.price,
                    availability=each.availability,
                    url=each.url,
                )
                for each in priced
            ]
    return []


def surcharged_choices(area: Area, price: Decimal) -> list[Offer]:
    """Every combination of the groups that change the price."""
    groups = [group for group in _groups(area, area.choice_controls) if any(each.surcharge for each in group)]
    offers = (
        Offer(
            name=" / ".join(each.name for each in chosen),
            price=price + sum(each.surcharge for each in chosen),
            availability=next(filter(None, (each.availability for each in chosen)), None),
        )
        for chosen in (islice(product(*groups), MAX_OFFERS) if groups else ())
    )
    return [offer for offer in offers if offer.price and offer.price > 0]


def _groups(area: Area, controls: list[LexborNode]) -> list[list[_Choice]]:
    groups: dict[str | int, list[_Choice]] = {}
    for control in controls:
        name = control.attributes.get("name") or ""
        if not _CHOICE.search(f"{zones.names(control)} {name}".lower()):
            continue
        if control.tag == "select":
            options = (each for each in control.css("option")[:MAX_OFFERS] if not _is_a_prompt(each))
            groups[control.mem_id] = [_choice(area, name, each, each) for each in options]
        elif label := _label_of(control):
            groups.setdefault(name, []).append(_choice(area, name, control, label))
    return list(groups.values())[:_MOST_GROUPS]


def _is_a_prompt(option: LexborNode) -> bool:
    return (option.attributes.get("value", "text") or "") in ("", "0", "-1")


def _label_of(radio: LexborNode) -> LexborNode | None:
    return next(
        (each for each in (radio.parent, zones.next_element(radio)) if each and each.tag == "label"), None
    )


def _choice(area: Area, field: str, control: LexborNode, label: LexborNode) -> _Choice:
    text = area.view.flow.text
    start, end = span = area.view.flow.span(label)
    prices = area.view.prices_in(span)
    before, after = (
        (text[start : prices[0].start], text[prices[-1].end : end]) if prices else (text[start:end], "")
    )
    price, surcharge = prices[0].amount if prices else None, Decimal(0)
    if price and (sign := _SURCHARGE.search(before)):
        surcharge = price if sign[1] else -price
        price, before = None, before[: sign.start()]
    stock = (availability_word(part.strip()) for part in _PARTS.split(f"{before},{after}"))
    name = plain(before).strip(" -–—|·([:,")
    query = urlencode({field: control.attributes.get("value") or name}, errors="replace")
    url = with_query(area.document.url, query) if variant_parameters(f"?{query}") else None
    return _Choice(name, price, surcharge, next(filter(None, stock), None), control.attributes, url)


def _sku(choice: _Choice, product_sku: str | None) -> str | None:
    value = choice.attributes.get("value") or ""
    is_a_sku = product_sku and value.startswith(product_sku)
    return code(choice.attributes.get("data-sku") or (value if is_a_sku else None))
