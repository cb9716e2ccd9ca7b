"""The amounts that a page prints near its product, weighed against one another."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, pairwise, permutations

from crawler.extract.product.area import Area
from crawler.extract.product.evidence import Evidence
from crawler.extract.product.price_signals import Amount
from crawler.extract.product.schema import schema_accounts
from crawler.extract.resolver import weights
from crawler.extract.values import money
from crawler.extract.visible import zones
from crawler.extract.visible.flow import Span
from crawler.extract.visible.prices import PrintedPrice
from crawler.extract.words import any_word

_CLOSE_RIVAL = 2.0  # a lower amount within this many points undercuts a "regular" price
TIE = 1.5  # scores this close do not tell two amounts apart
_MOST_REPEATS = 4

# Distances are in characters of visible text.
NEAR = 3_000  # to the heading; an amount further off cannot score enough to overrule markup
_IN_ONE_BLOCK = 150
_SIDE_BY_SIDE = 2
_BETWEEN_CURRENCIES = 5
_LONGEST_CONDITION = 45
_DEEPEST_CUT = 10  # a price is no less than a tenth of the former one
_DEEPEST_UNMARKED_CUT = Decimal("2.9")  # a third or a quarter of the price is likelier to be an instalment

_MOST_AMOUNTS = 24  # the nearest to the heading
_MOST_NEAR = 12
_MOST_LOOKED_AT = 80
_MOST_TRIED = 2  # places that print the price, for a former one beside them

_PERCENT = re.compile(r"(?<![\d.,])(\d\d?)(?:[.,]\d+)?\s?%|%(\d\d?)\b")
_CONDITION = re.compile(any_word("prices.conditional"))
_RANGE = re.compile(rf"\s?(?:[-–—~]|{any_word('prices.range')})\s?")


def amounts(page: Evidence) -> list[Amount]:
    """Those that could be the product's own price, best first. Beside markup, only the near ones count."""
    area = page.area
    declared = [each.values for each in area.lasting(schema_accounts)]
    offers = (offer for each in declared for offer in each.get("offers", ()))
    stated = {each.get("price") for each in declared} | {offer.price for offer in offers}
    stated.discard(None)
    # Where the shop's usual slot has the price, and any markup agrees, the rest of the page is not weighed.
    if block := _usual_block(page):
        found = _weighed(page, area.view.prices_in(block), _MOST_NEAR)
        if (
            found
            and weights.USUAL_SLOT in found[0].signals
            and found[0].value in (stated or [found[0].value])
        ):
            return found
    if stated:
        return _weighed(page, area.view.prices_in((area.top - NEAR, area.top + NEAR)), _MOST_NEAR)
    return _weighed(page, area.view.prices, _MOST_AMOUNTS)


def _usual_block(page: Evidence) -> Span | None:
    """The text around the shop's usual slots of the price, with room for a former price or a lower one."""
    area, flow = page.area, page.area.view.flow
    paths = sorted(slot.path for slot in page.layout.usual_on_page("price")) if page.layout else []
    starts = [flow.start(each) for path in paths for each in islice(area.in_summary(path), 1)]
    # It opens at the heading, since a set prints its own price above those of its parts.
    return (min(area.top, min(starts) - _IN_ONE_BLOCK), max(starts) + _IN_ONE_BLOCK) if starts else None


def _weighed(page: Evidence, prices: list[PrintedPrice], most: int) -> list[Amount]:
    area = page.area
    found = sorted(islice(_own_amounts(area, prices), most), key=lambda each: each.price.start)
    for first, second in pairwise(found):
        if _is_a_sale_by_its_classes(area, first, second):
            first.cross_out()
        elif _is_converted(first.price, second.price):
            second.add(weights.CONVERTED)
    _give_slots(page, found)
    _weigh_ranges(area, found)
    _weigh_conditions(area, found)
    # The sample may have had no sale, so the layout is silent beside a lower amount that it never saw.
    for high, low in permutations(found, 2) if page.layout else ():
        is_new = weights.USUAL_SLOT not in low.signals and low.is_plain and _may_be_a_sale(high, low)
        if is_new and _undercuts(low, high) and low.score_alone > high.score_alone - TIE:
            high.doubt_its_slot()
    _weigh_discounts(area, found)
    _weigh_usual_prices(found)
    repeats = Counter(each.value for each in found if each.score > 0)
    for each in found:
        if repeats[each.value]:
            each.add(weights.REPEATED.times(min(repeats[each.value], _MOST_REPEATS)))
    found.sort(key=lambda each: -each.score)
    # Of two prices side by side with nothing to tell them apart, the higher is the one crossed out.
    if any(_is_unmarked_cut(found[0], other) for other in found):
        found[0].add(weights.BESIDE_A_LOWER)
    return sorted(found, key=lambda each: -each.score)


def shown_price(page: Evidence) -> Amount | None:
    """The best amount, if it is good enough to be a sign that the page is a product's."""
    return next((each for each in page.shared(amounts)[:1] if each.score >= weights.ENOUGH), None)


def former_price(price: Decimal, all_: list[Amount]) -> Amount | None:
    """The highest crossed-out amount beside the selling price."""
    shown = [each for each in all_ if each.value == price][:_MOST_TRIED]
    if shown and shown[0].range_top:  # what is crossed out after a range is one variant's
        all_ = [each for each in all_ if each.price.start < shown[0].price.start]
    former = (
        each
        for each in all_
        if each.is_former
        or weights.BESIDE_A_LOWER in each.signals
        or (
            {weights.MISLEADING_SLOT, weights.ALONE_ON_ITS_LINE} <= set(each.signals)
            and not each.slot.label
            and any(_follows(one, each) for one in shown)
        )
    )
    tops = {each.value for each in all_ if weights.TOP_OF_A_RANGE in each.signals}
    feet = {each.value for each in all_ if each.range_top}
    higher = [
        each
        for each in former
        if any(_undercuts(one, each) for one in shown)
        if not each.is_hidden and each.value not in tops - feet
    ]
    return max(higher, key=lambda each: each.value, default=None)


def shown_only_as_former(value: Decimal, all_: list[Amount]) -> bool:
    same = [each for each in all_ if each.value == value]
    is_beaten = all(each.score < all_[0].score - _CLOSE_RIVAL for each in same)
    return is_beaten and any(each.is_former for each in same)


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
        is_a_model = (
            area.top <= price.start < area.below_heading and flow.text[price.start : price.end].isalnum()
        )
        if is_a_model and flow.text[price.start].isalpha():  # "TL205" is no 205 lira
            continue
        if area.owns(flow.element_at(price.end - 1)):
            yield area.lasting(Amount, price).copy()


def _give_slots(page: Evidence, found: list[Amount]) -> None:
    """What the shop's other pages say of a slot comes first, since it decides which amounts are prices."""
    seen: Counter[object] = Counter()
    for each in found:
        place = each.slot
        each.slot = place._replace(nth=seen[place])
        seen[place] += 1
        for signal in page.layout.slots["price"].signals(each.slot) if page.layout else ():
            each.add(signal)


def _weigh_ranges(area: Area, found: list[Amount]) -> None:
    lower = area.view.flow.lower
    for first, second in pairwise(found):
        if first.value < second.value and _RANGE.fullmatch(lower, first.price.end, second.price.start):
            second.add(weights.TOP_OF_A_RANGE)
            second.doubt_its_slot()
            first.range_top = second
    # Where the price is a range, the amounts that follow are those of its sizes or its parts.
    opening = next((each for each in found if each.is_plain and each.price.start > area.top), None)
    if opening and (top := opening.range_top):
        for each in found[found.index(top) + 1 :]:
            if each.value == opening.value:
                each.range_top = top
            elif opening.value < each.value <= top.value:
                each.add(weights.TOP_OF_A_RANGE)
                each.doubt_its_slot()


def _weigh_conditions(area: Area, found: list[Amount]) -> None:
    """A lower price may be only for members, or for one way of paying."""
    lower = area.view.flow.lower
    prices = [each for each in found if not (each.is_struck or each.is_a_rate)]
    # Words between two amounts go with the lower, since labels stand before their amount as well as after it.
    for place, low in enumerate(prices):
        before, after = prices[place - 1] if place else None, next(iter(prices[place + 1 :]), None)
        if not any(high and _undercuts(low, high) and not high.is_named_former for high in (before, after)):
            continue
        start, end = low.price.start, low.price.end
        if not (before and before.value < low.value):
            start = max(start - _LONGEST_CONDITION, before.price.end if before else area.below_heading)
        if not (after and after.value < low.value):
            end = min(end + _LONGEST_CONDITION, after.price.start if after else len(lower))
        if any(_is_a_label(area, each) for each in _CONDITION.finditer(lower, start, end)):
            low.add(weights.CONDITIONAL)


def _is_a_label(area: Area, found: re.Match[str]) -> bool:
    flow = area.view.flow
    return len(flow.lines[flow.line_at(found.start())]) < _LONGEST_CONDITION + _LONGEST_CONDITION // 2


def _weigh_discounts(area: Area, found: list[Amount]) -> None:
    """Arithmetic tells the former price from the present one in any language, and with no style sheet."""
    prices = [each for each in found if not each.is_other and not each.is_hidden]
    for high, low in permutations(prices, 2):
        if low.is_former or not _undercuts(low, high) or not is_discounted(area, high.value, low.price):
            continue
        # A price between the two is an earlier cut.
        for each in prices:
            is_passed = each is high or high.price.start < each.price.start < low.price.start
            # "10% off for members" also adds up, but its amount is less prominent than the price.
            if is_passed and each.value != low.value and low.score > each.score_alone - TIE:
                each.strike()


def _weigh_usual_prices(found: list[Amount]) -> None:
    usual = [each for each in found if each.is_called_usual and not each.is_former]
    prices = [each for each in found if weights.CONDITIONAL not in each.signals]
    undercut = [
        each
        for each in usual
        if any(_undercuts(other, each) and other.score > each.score_alone - _CLOSE_RIVAL for other in prices)
    ]
    for each in usual:
        if each not in undercut:
            each.add(weights.CALLED_USUAL)
    # The usual price is often printed again beside it, as in the total.
    for former in undercut:
        for each in found:
            if each.value == former.value and abs(each.price.start - former.price.start) < _IN_ONE_BLOCK:
                each.strike()


def _undercuts(low: Amount, high: Amount) -> bool:
    is_near = abs(low.price.start - high.price.start) < _IN_ONE_BLOCK
    return is_near and high.value / _DEEPEST_CUT < low.value < high.value


def _is_a_sale_by_its_classes(area: Area, high: Amount, low: Amount) -> bool:
    """Two amounts end a box, with no label that could make the lower one conditional."""
    is_named = weights.NAMED_AS_CURRENT in low.signals and weights.NAMED_AS_CURRENT not in high.signals
    if high.is_struck or not (
        (is_named or high.is_named_former) and _undercuts(low, high) and _follows(low, high)
    ):
        return False
    flow = area.view.flow
    spans = map(flow.span, zones.ancestors(flow.element_at(low.price.end - 1), zones.IN_ITS_BLOCK))
    end = next((end for start, end in spans if start <= high.price.start), None)
    return end is not None and not any(map(str.isalpha, flow.text[low.price.end : end]))


def _is_converted(first: PrintedPrice, second: PrintedPrice) -> bool:
    """As in "21.90 € / 42.83 лв."."""
    if not (first.sign and second.sign) or second.start - first.end > _BETWEEN_CURRENCIES:
        return False
    return set(money.SIGNS[first.sign]).isdisjoint(money.SIGNS[second.sign])


def _follows(low: Amount, high: Amount) -> bool:
    is_next = 0 <= low.price.start - high.price.end <= _SIDE_BY_SIDE
    return is_next and low.price.sign == high.price.sign and low.is_plain


def _may_be_a_sale(high: Amount, low: Amount) -> bool:
    return weights.NAMED_AS_CURRENT in low.signals or low.value > high.value / _DEEPEST_UNMARKED_CUT


def _is_unmarked_cut(high: Amount, low: Amount) -> bool:
    gap = max(low.price.start - high.price.end, high.price.start - low.price.end)
    is_lower = high.value / _DEEPEST_UNMARKED_CUT < low.value < high.value
    is_alike = low.price.sign == high.price.sign and low.score > high.score - TIE
    return is_lower and is_alike and gap <= _SIDE_BY_SIDE and not low.is_other
