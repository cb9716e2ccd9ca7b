"""Availability as a schema.org word, from data or from what the page says."""

import re

from crawler.extract.product.area import Area
from crawler.extract.visible import zones
from crawler.extract.words import any_word

_WORDS = {
    word.lower(): word
    for word in re.findall(
        r"\w+",
        """InStock OutOfStock PreOrder PreSale BackOrder Discontinued InStoreOnly OnlineOnly
        LimitedAvailability MadeToOrder Reserved""",
    )
} | {"soldout": "OutOfStock", "oos": "OutOfStock", "availablefororder": "BackOrder"}

_PHRASES = {
    "OutOfStock": any_word("stock.out_of_stock"),
    "PreOrder": any_word("stock.pre_order"),
    "BackOrder": any_word("stock.back_order"),
    "InStock": any_word("stock.in_stock"),
}
_LEAD = any_word("stock.lead")
_STATEMENT = re.compile(
    rf"(?m)\n[^\w\n]{{0,3}}(?:{_LEAD}\W{{1,3}}){{0,3}}(?:"
    + "|".join(f"(?P<{word}>{phrases})" for word, phrases in _PHRASES.items())
    + r")(?![^\W\d])(?P<rest>.*)"
)
_ELSEWHERE = re.compile(rf"\?|{any_word('stock.elsewhere')}")
_VARIANT_OR_BADGE = re.compile(any_word("product_names.one_variant"))


def availability_word(value: str | None) -> str | None:
    if not value:
        return None
    if word := _WORDS.get(re.sub(r"[\s_-]", "", value.rstrip("/").rpartition("/")[2].lower())):
        return word
    found = _STATEMENT.match(f"\n{value.lower()}")
    return _word(found) if found else None


def _word(found: re.Match[str]) -> str:
    return next(word for word in _PHRASES if found[word])


def shown_availability(area: Area) -> str | None:
    """The first statement about stock near the heading that is not about one size or one shop."""
    flow = area.view.flow
    for found in area.matches(_STATEMENT, 9_000, unless=zones.HIDDEN | zones.OVERLAY):
        by_heading = -1_000 < found.start() - area.top < 3_000
        if not (by_heading or any(abs(found.start() - button) < 400 for button in area.buy_buttons)):
            continue
        if len(found["rest"]) > 60 or (not found["InStock"] and _ELSEWHERE.search(found["rest"])):
            continue
        around = list(zones.ancestors(flow.element_at(found.start() + 1), 3))
        if any(node.tag in ("option", "label") for node in around):
            continue
        named = " ".join(zones.names(node) for node in around[:2])
        # Themes keep a spare "sold out" label in the button, or on the sizes that are gone.
        spare = _VARIANT_OR_BADGE.search(named) or any(node.tag in ("a", "button") for node in around)
        if found["OutOfStock"] and spare and _can_be_bought(area):
            continue
        return _word(found)
    return None


def _can_be_bought(area: Area) -> bool:
    flow = area.view.flow
    return any(
        not any("disabled" in node.attributes for node in zones.ancestors(flow.element_at(position), 3))
        for position in area.buy_buttons
    )
