"""Every amount of money that the page prints."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from crawler.extract.values.money import NUMBER, SIGNS, written_amount
from crawler.extract.visible.flow import Flow
from crawler.extract.visible.zones import IN_ITS_COMPONENT, ancestors, names
from crawler.extract.words import any_word, word_list

MAX_NUMBERS = 50_000
PRICE_NAME = re.compile(any_word("price_names.price"))

_SIGN = "|".join(re.escape(sign) for sign in sorted(SIGNS, key=len, reverse=True))
_NUMBER = re.compile(NUMBER)
# Matched backwards from the number, so that it is tried at one place and not at each.
_REVERSED = "|".join(re.escape(sign[::-1]) for sign in sorted(SIGNS, key=len, reverse=True))
_SIGN_BEFORE = re.compile(rf"\s?:?\.?({_REVERSED})(?:(?![^\W\d_])|(?<=\W))")
_SIGN_AFTER = re.compile(rf"(?:[.,:]\s?[-–—]{{1,2}})?(\s?)({_SIGN})(?![a-zа-яА-Я])(?:(\s?)(?=\d))?", re.ASCII)
_COUNTRY_DOLLAR = re.compile(r"\b(US|C|CA|AU|NZ|HK) \$")
_CENTS = re.compile(r"(?: ?(?=€ ?\d\d\n))?\n?([€$£]?)(?:\n| (?=\d\d\n))?(\d\d)(?![\d.,%])")
_CENTS_NAME = re.compile(any_word("price_names.cents"))
_DASH = re.compile(r"[.,:]\s?[-–—]|\n")
_ONLY_AFTER = frozenset(word_list("currencies.only_after"))
_NO_UNITS = re.compile(r"(?<=[$£€\s–-][.,])\d\d(?![\d.,])")
_LABEL = re.compile(rf"{any_word('prices.label', 'prices.selling')}\W{{0,3}}\Z")
_LOOKS_LIKE_MONEY = re.compile(r"\d(?:[.,]\d\d|[ .,]\d{3})$")
_LONGEST_SIGN = 7  # characters, with the space after it
_LONGEST_LABEL = 20
_LONGEST_PRICE = 16  # an element with more text than this holds more than one amount
_ROOM_FOR_A_CURRENCY = 10  # characters beside an amount: a currency that we do not know, or "inc VAT"
_GAP = {"": 0, " ": 1, "\n": 2}


@dataclass(frozen=True, slots=True)
class PrintedPrice:
    amount: Decimal
    sign: str | None
    start: int
    end: int


def printed_prices(flow: Flow) -> list[PrintedPrice]:
    """Numbers beside a currency sign, and numbers alone in an element that is named as a price."""
    text = flow.text
    found: list[PrintedPrice] = []
    taken = 0
    for _, number in zip(range(MAX_NUMBERS), _NUMBER.finditer(text), strict=False):
        start, end = number.span()
        if start < taken:
            continue
        digits = number[0]
        if len(digits) == 2 and _NO_UNITS.match(text, start):
            digits, start = f"0.{digits}", start - 1
        sign, length = _sign_before(text[max(taken, start - _LONGEST_SIGN) : start])
        cents = _CENTS.match(text, end)
        is_another_amount = cents and sign and cents[1]  # $110 $88, as against 110€88
        if cents and not is_another_amount and digits[-3:-2] not in (".", ",") and _are_cents(flow, cents):
            digits = re.sub(r"\D", "", digits) + "." + cents[2]
            sign, end = sign or cents[1] or None, cents.end()
        after = _SIGN_AFTER.match(text, end)
        if after and _follows(after, text[start - 1] if sign else None):
            sign, end = _more_exact(sign, after[2]), after.end(2)
        if sign or _stands_as_price(flow, start, end):
            taken = end
            if value := written_amount(digits, SIGNS[sign][0] if sign else None):
                found.append(PrintedPrice(value, sign, start - length, end))
    return found


@lru_cache(maxsize=4096)
def _sign_before(text: str) -> tuple[str | None, int]:
    found = _SIGN_BEFORE.match(text[::-1])
    if not found or (sign := found[1][::-1]) in _ONLY_AFTER or found[0] == "\nR":
        return None, 0
    country = _COUNTRY_DOLLAR.search(text) if sign == "$" else None
    return (f"{country[1]}$" if country else sign), len(found[0])


def _follows(after: re.Match[str], gap_before: str | None) -> bool:
    """A sign between two numbers belongs to the one that it is closer to."""
    if after[2] == "R":
        return False
    if gap_before is not None and _GAP.get(gap_before, 0) < _GAP.get(after[1], 1) == 2:
        return False
    if after[3] is None:
        return True
    own, other = _GAP.get(after[1], 1), _GAP.get(after[3], 1)
    return own < other or (own == other and gap_before is None and after[2][-1] not in "$£₹¥")


def _more_exact(before: str | None, after: str) -> str:
    return before if before and len(SIGNS[before]) == 1 and after not in ("€", "zł") else after


def _are_cents(flow: Flow, cents: re.Match[str]) -> bool:
    if "\n" not in cents[0]:
        return cents[1] == "€"
    if " " in cents[0]:
        return False
    element = flow.element_at(cents.start(2))
    if element.tag == "sup" or _CENTS_NAME.search(names(element).replace("center", "")):
        return True
    # Two digits that end a price's own element, with no sign of their own after them.
    box = element.parent or element
    start, end = flow.span(box)
    alone = start < cents.start() and end == cents.end() + 1 and end - start < _LONGEST_PRICE
    if not alone:
        return False
    # Shops that raise the cents also print the whole amount, for screen readers.
    units = flow.text[flow.starts[flow.line_at(cents.start())] : cents.start()]
    around = flow.text[max(0, start - _LONGEST_PRICE) : end + _LONGEST_PRICE]
    wrappers = (each for each in ancestors(box, IN_ITS_COMPONENT) if flow.span(each) == (start, end))
    return any(PRICE_NAME.search(names(each)) for each in wrappers) or f"{units}.{cents[2]}" in around


def _stands_as_price(flow: Flow, start: int, end: int) -> bool:
    """Whether a number with no sign that we know is an amount, by its element's name or its label."""
    text = flow.text
    if text[start - 1] == "\n" and _DASH.match(text, end):
        has_decimals = text[end] != "\n" or text[end - 3 : end - 2] in (".", ",")
        if _is_named_as_price(flow, start, levels=IN_ITS_COMPONENT if has_decimals else 1):
            return True
    if not _LOOKS_LIKE_MONEY.search(text, start, end) or "%" in text[end : end + 2]:
        return False
    if len(flow.lines[flow.line_at(start)]) - (end - start) > _LONGEST_LABEL:
        return False
    if _LABEL.search(flow.lower, max(0, start - _LONGEST_LABEL), start):
        return True
    is_alone = len(flow.lines[flow.line_at(start)]) - (end - start) <= _ROOM_FOR_A_CURRENCY
    return is_alone and _is_named_as_price(flow, start, levels=1)


def _is_named_as_price(flow: Flow, position: int, *, levels: int) -> bool:
    return any(PRICE_NAME.search(names(element)) for element in ancestors(flow.element_at(position), levels))
