"""What data and the page's words say of stock, as schema.org words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawler.extract.product.area import Area
from crawler.extract.visible import zones
from crawler.extract.words import any_word, word_list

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
_PHRASE = "(?:{})(?![^\\W\\d])".format("|".join(f"(?P<{word}>{each})" for word, each in _PHRASES.items()))
_UNIT = any_word("stock.units")
_UNITS = rf"(?: {_UNIT})?"
_NUMBER = r"(-?\d[\d,.]{0,6})"
_STATEMENT = re.compile(
    rf"(?m)\n[^\w\n]{{0,3}}(?:{any_word('stock.lead')}\W{{1,3}}){{0,3}}"
    rf"(?:(?<=[\s(])(?P<count>-?\d[\d,.]{{0,6}})\+?{_UNITS} )?{_PHRASE}(?P<rest>.*)"
)
_LEVEL = re.compile(
    rf"\n{any_word('stock.level')}(?:[:：] ?\n?|\n:\n|(?=\n\d+\n{_UNIT}\n)\n){_NUMBER}{_UNITS}(?=\n)"
)
_IN_A_SENTENCE = re.compile(rf"(?m)(?<=[ (]){_PHRASE}")
_NONE_LEFT = re.compile(rf"\s?[:(]\s?(?:0|{any_word('stock.no')})\)?{_UNITS}\n")
_NEGATED = re.compile(rf"\b{any_word('stock.negation')}(?: [^\W\d]+){{0,2}} \Z")
_ALERT = re.compile(rf"\n[^\w\n]{{0,3}}{any_word('stock.alert')}")
_VAGUE = re.compile(rf"{any_word('stock.vague')}\W*")
_SUBJECT = re.compile(any_word("stock.subject"))
_CONDITIONAL = re.compile(rf"\?|\b{any_word('stock.conditional')}\b")
_ELSEWHERE = re.compile(rf"\?|{any_word('stock.elsewhere')}")
_VARIANT_OR_BADGE = re.compile(any_word("product_names.one_variant"))
_NAMED = {
    "OutOfStock": ", ".join(word_list("selectors.out_of_stock")),
    "InStock": ", ".join(word_list("selectors.in_stock")),
}
_UNSEEN = zones.HIDDEN | zones.OVERLAY

# Distances are in characters of visible text.
REACH = 9_000  # as far as the buy button may be
_ABOVE, _BELOW = 1_000, 3_000  # a statement on a line of its own, from the heading
_BY_THE_BUTTON = 500  # a menu of quantities may stand between them
CLOSE = 800  # weaker evidence, and any that overrules markup, must be this near the heading or a button
_LONGEST_REST = 60  # more words after the phrase make it prose
_LONGEST_SENTENCE = 160
_MOST_STATEMENTS = 2


class Statement(NamedTuple):
    word: str
    position: int


@lru_cache(maxsize=1024)
def availability_word(value: str | None) -> str | None:
    if not value:
        return None
    if word := _WORDS.get(re.sub(r"[\s_-]", "", value.rstrip("/").rpartition("/")[2].lower())):
        return word
    found = _STATEMENT.match(f"\n{value.lower()}\n")
    return _word(found) if found else None


def best_statements(area: Area) -> list[Statement]:
    """The first few about stock near the heading, of the plainest kind. None is about one size or branch."""
    kinds = (on_own_lines(area, REACH), _levels(area), _in_sentences(area), _in_names(area), _alerts(area))
    return next(filter(None, (list(islice(each, _MOST_STATEMENTS)) for each in kinds)), [])


def _word(found: re.Match[str]) -> str:
    word = next(word for word in _PHRASES if found[word])
    count = found.groupdict().get("count")
    if word != "InStock":
        return word
    text, (start, end) = found.string, found.span(word)
    is_denied = _NONE_LEFT.match(text, end) or _NEGATED.search(text, max(0, start - _LONGEST_REST), start)
    return "OutOfStock" if is_denied or (count and _is_none(count)) else word


def _is_none(count: str) -> bool:
    return count.startswith("-") or not count.strip("0.,")


def on_own_lines(area: Area, reach: int) -> Iterator[Statement]:
    for found in area.matches(_STATEMENT, reach, unless=_UNSEEN):
        start = found.start() + 1
        by_heading = -_ABOVE < start - area.top < _BELOW
        if not (by_heading or any(abs(start - button) < _BY_THE_BUTTON for button in area.buy_buttons)):
            continue
        if len(found["rest"]) > _LONGEST_REST or (not found["InStock"] and _ELSEWHERE.search(found["rest"])):
            continue
        if found["OutOfStock"] and (found["count"] or _is_of_a_service(area, found)):  # "6 sold" is praise
            continue
        element = area.view.flow.element_at(found.start("rest") - 1)
        if area.view.zones.of(element) & _UNSEEN:  # a label may stand before both answers, with one hidden
            continue
        # In `<b>0</b> in stock` the number is a line of its own.
        word = (
            "OutOfStock" if area.view.flow.text_in(element).lower() == f"0 {found[0][1:]}" else _word(found)
        )
        if _is_of_the_product(area, element, word):
            yield Statement(word, start)


def _is_of_a_service(area: Area, found: re.Match[str]) -> bool:
    """Beside a live buy button, "Pickup: not available" and "Unavailable to select" are not about stock."""
    is_qualified = found.string[found.start() - 1] == ":" or any(map(str.isalpha, found["rest"]))
    return bool(is_qualified and _VAGUE.fullmatch(found[0][1:]) and area.can_be_bought)


def _levels(area: Area) -> Iterator[Statement]:
    """A label and a number, as in `Stock: 22`."""
    for found in area.matches(_LEVEL, _BELOW, unless=zones.HIDDEN):
        yield Statement("OutOfStock" if _is_none(found[1]) else "InStock", found.start(1))


def _in_sentences(area: Area) -> Iterator[Statement]:
    flow = area.view.flow
    for found in area.matches(_IN_A_SENTENCE, CLOSE, unless=_UNSEEN):
        line = flow.lines[flow.line_at(found.start())].lower()
        if len(line) > _LONGEST_SENTENCE or found.start() < area.top or _CONDITIONAL.search(line):
            continue
        # "Chat is unavailable" says nothing of stock.
        if _VAGUE.fullmatch(found[0]) and not _SUBJECT.search(line):
            continue
        if _word(found) != "InStock" and _ELSEWHERE.search(line.partition(found[0])[2]):
            continue
        element = flow.element_at(found.start())
        if element.mem_id not in area.around_heading and _is_of_the_product(area, element, _word(found)):
            yield Statement(_word(found), found.start())


def _in_names(area: Area) -> Iterator[Statement]:
    """A class such as `in-stock` on a label in any language. With both kinds there, one is hidden."""
    flow = area.view.flow
    found = [
        Statement(word, flow.start(element))
        for word, selector in _NAMED.items()
        for element in area.in_summary(selector, unless=_UNSEEN)
        if 0 < len(flow.text_in(element)) < _LONGEST_REST
        and is_close(area, flow.start(element))
        and (word == "InStock" or not area.can_be_bought)
        and _is_of_the_product(area, element, word)
    ]
    if len({word for word, _ in found}) == 1:
        yield found[0]


def _alerts(area: Area) -> Iterator[Statement]:
    """ "Notify me when it is back", in place of the buy button."""
    for found in area.matches(_ALERT, CLOSE, unless=_UNSEEN):
        if not area.can_be_bought:
            yield Statement("OutOfStock", found.start())


def is_close(area: Area, position: int) -> bool:
    return any(-_BY_THE_BUTTON < position - each < CLOSE for each in (area.top, *area.buy_buttons[:1]))


def _is_of_the_product(area: Area, element: LexborNode, word: str) -> bool:
    around = list(zones.ancestors(element, zones.IN_ITS_COMPONENT))
    if any(node.tag in ("option", "label") for node in around):
        return False
    if word != "OutOfStock":
        return True
    # Themes keep a spare "sold out" label in the button, or on the sizes that are gone.
    if any(node.tag in ("a", "button") for node in around):
        return not area.can_be_bought
    is_spare = _VARIANT_OR_BADGE.search(" ".join(map(zones.names, around[:2])))
    return not (is_spare and area.can_be_bought)
