"""The selling price, among the crossed-out, unit, shipping, instalment and other products' prices."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, permutations

from crawler.extract.product.area import Area
from crawler.extract.product.price_signals import Amount
from crawler.extract.visible.prices import PrintedPrice

# Scores are sums of the weights here and in price_signals.py. A plain amount under the heading has 3.5.
SURE = 5.0  # enough to overrule the page's markup
_ENOUGH = 2.0  # to be the price, and a sign that the page is a product's
_PLAUSIBLE = 0.5  # to be the price on a page that is known to be a product's, if nothing speaks against it

_STRUCK = -6.0
_CALLED_USUAL = -1.0  # while nothing undercuts it
_EACH_REPEAT, _MOST_REPEATS = 0.3, 4  # pages print the price again in sticky bars and in the buy box
_ON_THE_CARD = 2.0  # less than a label against it, since a card can be stale
_CLOSE_RIVAL = 2.0  # a lower amount within this many points undercuts a "regular" price
_TIE = 1.5  # scores this close do not tell two amounts apart

# Distances are in characters of visible text.
NEAR = 3_000  # to the heading; an amount further off cannot score enough to overrule markup
_IN_ONE_BLOCK = 150
_SIDE_BY_SIDE = 2
_DEEPEST_CUT = 10  # a price is no less than a tenth of the former one
_DEEPEST_UNMARKED_CUT = 4

_MOST_CANDIDATES = 24  # the nearest to the heading
_MOST_NEAR = 12
_MOST_LOOKED_AT = 80

_PERCENT = re.compile(r"(?<![\d.,])(\d\d?)(?:[.,]\d+)?\s?%|%(\d\d?)\b")


@dataclass(slots=True)
class Candidate:
    amount: Amount
    score: float
    former: bool

    @property
    def price(self) -> PrintedPrice:
        return self.amount.price

    @property
    def value(self) -> Decimal:
        return self.amount.price.amount


def price_candidates(area: Area, *, only_near: bool = False) -> list[Candidate]:
    """The amounts that could be the product's own price, best first. Weighing `only_near` is quicker."""
    prices = area.view.prices_in((area.top - NEAR, area.top + NEAR)) if only_near else area.view.prices
    most = _MOST_NEAR if only_near else _MOST_CANDIDATES
    amounts = sorted(islice(_own_amounts(area, prices), most), key=lambda each: each.price.start)
    candidates = [Candidate(each, each.score + _STRUCK * each.is_struck, each.is_struck) for each in amounts]
    _weigh_discounts(area, candidates)
    _weigh_usual_prices(candidates)
    repeats = Counter(each.value for each in candidates if each.score > 0)
    card = area.document.card
    for each in candidates:
        each.score += _EACH_REPEAT * min(repeats[each.value], _MOST_REPEATS)
        if card and each.value == card.price:
            each.score += _ON_THE_CARD
    return sorted(candidates, key=lambda each: -each.score)


def selling_price(candidates: list[Candidate], *, is_product: bool = False) -> Candidate | None:
    if not candidates:
        return None
    best = candidates[0]
    has_rival = any(each.value != best.value and each.score > best.score - _TIE for each in candidates)
    is_clean = is_product and not (has_rival or best.former or best.amount.is_other or best.amount.is_hidden)
    if best.score < (_PLAUSIBLE if is_clean else _ENOUGH):
        return None
    # Of two prices side by side with nothing to tell them apart, the higher is the one crossed out.
    return next((other for other in candidates if _is_unmarked_cut(best, other)), best)


def former_price(price: Decimal, candidates: list[Candidate]) -> Decimal | None:
    """The highest crossed-out amount beside the selling price."""
    shown = next((each for each in candidates if each.value == price), None)
    if shown is None:
        return None
    higher = [
        each.value
        for each in candidates
        if (each.former or (each is candidates[0] and _is_unmarked_cut(each, shown)))
        and _undercuts(shown, each)
        and not each.amount.is_hidden
    ]
    return max(higher, default=None)


def shown_only_as_former(value: Decimal, candidates: list[Candidate]) -> bool:
    same = [each for each in candidates if each.value == value]
    is_beaten = all(each.score < candidates[0].score - _CLOSE_RIVAL for each in same)
    return is_beaten and any(each.former for each in same)


def is_discounted(area: Area, former: Decimal, price: PrintedPrice) -> bool:
    """Whether a percentage near a price is what has been taken off the former one, give or take rounding."""
    cut = 100 * (1 - price.amount / former)
    found = _PERCENT.finditer(
        area.view.flow.text, max(0, price.start - _IN_ONE_BLOCK), price.end + _IN_ONE_BLOCK
    )
    return cut > 1 and any(abs(cut - int(each[1] or each[2])) < 1 for each in found)


def _own_amounts(area: Area, prices: list[PrintedPrice]) -> Iterator[Amount]:
    """Nearest first. An amount in the product's name counts in the heading, not in its repeats."""
    flow = area.view.flow
    name = flow.text_in(area.view.heading) if area.view.heading else None
    for price in sorted(prices, key=lambda each: abs(each.start - area.top))[:_MOST_LOOKED_AT]:
        line = flow.line_at(price.end - 1)
        if flow.lines[line] == name and flow.starts[line] != area.top:
            continue
        if area.owns(element := flow.element_at(price.end - 1)):
            yield Amount(area, price, element)


def _weigh_discounts(area: Area, candidates: list[Candidate]) -> None:
    """Arithmetic tells the former price from the present one in any language, and with no style sheet."""
    prices = [each for each in candidates if not each.amount.is_other and not each.amount.is_hidden]
    for high, low in permutations(prices, 2):
        if low.former or not _undercuts(low, high) or not is_discounted(area, high.value, low.price):
            continue
        # A price between the two is an earlier cut.
        for each in prices:
            is_passed = each is high or high.price.start < each.price.start < low.price.start
            # "10% off for members" also adds up, but its amount is less prominent than the price.
            if is_passed and not each.former and each.value != low.value and low.score > each.score - _TIE:
                each.score, each.former = each.score + _STRUCK, True


def _weigh_usual_prices(candidates: list[Candidate]) -> None:
    usual = [each for each in candidates if each.amount.is_called_usual and not each.former]
    undercut = [
        any(_undercuts(other, each) and other.score > each.score - _CLOSE_RIVAL for other in candidates)
        for each in usual
    ]
    for each, is_undercut in zip(usual, undercut, strict=True):
        each.score += _STRUCK if is_undercut else _CALLED_USUAL
        each.former = is_undercut
    # The usual price is often printed again beside it, as that for members or in the total.
    for former in (each for each in usual if each.former):
        for each in candidates:
            if (
                each.value == former.value
                and not each.former
                and abs(each.price.start - former.price.start) < _IN_ONE_BLOCK
            ):
                each.score, each.former = each.score + _STRUCK, True


def _undercuts(low: Candidate, high: Candidate) -> bool:
    is_near = abs(low.price.start - high.price.start) < _IN_ONE_BLOCK
    return is_near and high.value / _DEEPEST_CUT < low.value < high.value


def _is_unmarked_cut(high: Candidate, low: Candidate) -> bool:
    gap = max(low.price.start - high.price.end, high.price.start - low.price.end)
    is_lower = high.value / _DEEPEST_UNMARKED_CUT < low.value < high.value
    is_alike = low.price.sign == high.price.sign and low.score > high.score - _TIE
    return is_lower and is_alike and gap <= _SIDE_BY_SIDE and not low.amount.is_other
