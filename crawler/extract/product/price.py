"""The selling price, among the crossed-out, unit, shipping, instalment and other products' prices."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

from selectolax.lexbor import LexborNode

from crawler.extract.product.area import Area
from crawler.extract.visible import zones
from crawler.extract.visible.prices import PRICE_NAME, PrintedPrice
from crawler.extract.words import any_word

_STRUCK = re.compile(any_word("price_names.struck"), re.IGNORECASE)
_FORMER_NAME = re.compile(rf"\b{any_word('price_names.former')}\b")
_CURRENT_NAME = re.compile(any_word("price_names.current"))
_OTHER_NAME = re.compile(any_word("price_names.other"))
_FORMER_BEFORE = re.compile(rf"{any_word('prices.former')}\W{{0,4}}\Z")
_OTHER_BEFORE = re.compile(
    rf"(?:{any_word('prices.other_before')}|\d ?[x×](?: de)?|[+−]|(?<![\w ])-(?!\s))"
    rf"(?: {any_word('prices.other_link')})?\W{{0,3}}\Z"
)
_OTHER_AFTER = re.compile(
    rf"\s?\(?(?:(?:/|{any_word('prices.per')})\s?(?:\d+ ?)?{any_word('prices.units')}\b"
    rf"|{any_word('prices.other_after')})"
)
_OTHER_AFTER_ON_LINE = re.compile(rf" {any_word('prices.other_after_on_line')}")
_BEFORE_TAX = re.compile(rf"\s?\(?{any_word('prices.before_tax')}")
_PRICE_LABEL = re.compile(rf"{any_word('prices.label')}\W{{0,3}}\Z")
_CANDIDATES = 24
_ENOUGH = 2.0


@dataclass(frozen=True, slots=True)
class Candidate:
    price: PrintedPrice
    score: float
    former: bool
    unsure: bool = False  # only its name, such as "regular", says that it is the former price


def price_candidates(area: Area) -> list[Candidate]:
    """The prices that could be the product's own, best first."""
    view = area.view
    around_heading = {node.mem_id for node in zones.ancestors(view.heading, -1)} if view.heading else set()
    nearest = sorted(view.prices, key=lambda price: abs(price.start - area.top))[:_CANDIDATES]
    scored = []
    for price in nearest:
        element = view.flow.element_at(price.end - 1)
        if area.owns(element):
            boxes = [node for node in zones.ancestors(element, 4) if node.mem_id not in around_heading]
            boxes = boxes or [element]
            own = [box for box in boxes if view.count_prices(view.flow.span(box)) <= 1]
            score = _by_names(boxes, own) + _by_words(area, price) + _by_place(area, price, element)
            if _is_crossed_out(area, price, boxes):
                scored.append(Candidate(price, score - 6, former=True))
            else:
                named = _FORMER_NAME.search(" , ".join(map(zones.names, own)))
                scored.append(Candidate(price, score, former=bool(named), unsure=bool(named)))
    scored = [_settled(each, scored) for each in scored]
    repeats = Counter(each.price.amount for each in scored if each.score > 0)
    scored = [Candidate(c.price, c.score + 0.3 * min(repeats[c.price.amount], 4), c.former) for c in scored]
    return sorted(scored, key=lambda each: -each.score)


def selling_price(candidates: list[Candidate]) -> Candidate | None:
    if not candidates or candidates[0].score < _ENOUGH:
        return None
    best = candidates[0]
    # Of two prices side by side with nothing to tell them apart, the higher is the one crossed out.
    for other in candidates[1:4]:
        gap = max(other.price.start - best.price.end, best.price.start - other.price.end)
        lower = best.price.amount / 4 < other.price.amount < best.price.amount
        if gap <= 2 and lower and other.score > best.score - 1.5 and other.price.sign == best.price.sign:
            return other
    return best


def shown_only_as_former(amount: Decimal, candidates: list[Candidate]) -> bool:
    same = [each for each in candidates if each.price.amount == amount]
    return any(each.former for each in same) and all(each.score < candidates[0].score - 2 for each in same)


def _settled(candidate: Candidate, others: list[Candidate]) -> Candidate:
    """Themes call a price "old" or "regular" even when it is the only one."""
    if not candidate.unsure:
        return candidate
    price = candidate.price
    undercut = any(
        abs(other.price.start - price.start) < 150
        and price.amount / 10 < other.price.amount < price.amount
        and other.score > candidate.score - 2
        for other in others
    )
    return Candidate(price, candidate.score - (6 if undercut else 1), former=undercut)


def _is_crossed_out(area: Area, price: PrintedPrice, boxes: list[LexborNode]) -> bool:
    if _FORMER_BEFORE.search(area.view.flow.lower[max(0, price.start - 30) : price.start]):
        return True
    return any(box.tag in ("del", "s", "strike") or _STRUCK.search(str(box.attributes)) for box in boxes[:3])


def _by_names(boxes: list[LexborNode], own_boxes: list[LexborNode]) -> float:
    """`own_boxes` are those that hold no other price."""
    everything = " , ".join(map(zones.names, boxes))
    own = " , ".join(map(zones.names, own_boxes))
    score = 2.0 if PRICE_NAME.search(own) else 1.2 if PRICE_NAME.search(everything) else 0.0
    score += 1.0 * bool(score and (_CURRENT_NAME.search(own) or any(box.tag == "ins" for box in boxes)))
    score -= 3.0 * bool(_OTHER_NAME.search(own))
    tags = {box.tag for box in boxes}
    return score - 2.0 * ("option" in tags) - 1.0 * ("a" in tags) - 0.7 * ("label" in tags)


def _by_words(area: Area, price: PrintedPrice) -> float:
    flow = area.view.flow
    before = flow.lower[max(0, price.start - 30) : price.start]
    line = flow.lines[flow.line_at(price.end - 1)]
    other_words = len(line) - (price.end - price.start)
    score = 1.0 if other_words <= 3 else 0.3 if other_words <= 25 else -1.5
    if area.view.heading and area.top <= price.start < flow.span(area.view.heading)[1]:
        score = 1.0
    score += 1.0 * bool(_PRICE_LABEL.search(before)) - 0.7 * (price.sign is None)
    if label := _OTHER_BEFORE.search(before):
        # "Free shipping" on the line above is no label, but "Shipping:" is.
        score -= 4 if "\n" not in label[0] or ":" in label[0] or len(label[0]) < 3 else 1.5
    if _OTHER_AFTER.match(flow.lower, price.end) or _OTHER_AFTER_ON_LINE.match(flow.lower, price.end):
        score -= 3
    return score - 1.5 * bool(_BEFORE_TAX.match(flow.lower, price.end))


def _by_place(area: Area, price: PrintedPrice, element: LexborNode) -> float:
    distance = price.start - area.top if price.start >= area.top else 2 * (area.top - price.start) + 50
    score = 4 / (1 + distance / 600) - 1.5
    # Buttons after the first tend to sell bundles and extras.
    near = [rank for rank, button in enumerate(area.buy_buttons) if -100 < button - price.start < 500]
    score += (0.6 if near[0] else 1.2) if near else 0
    zone = area.view.zones.of(element)
    return score - 2 * bool(zone & (zones.HIDDEN | zones.OVERLAY)) - 0.7 * bool(zone & zones.SIDE)
