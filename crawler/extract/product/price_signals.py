"""What speaks for and against one printed amount being the selling price."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawler.extract.addresses.paths import PRODUCT_PATH
from crawler.extract.addresses.url_parts import segments
from crawler.extract.layout.slots import path_of
from crawler.extract.product.area import Area
from crawler.extract.resolver import weights
from crawler.extract.resolver.candidates import Candidate, Slot
from crawler.extract.resolver.weights import Signal
from crawler.extract.reviews.words import mentions_reviews
from crawler.extract.values.text import words
from crawler.extract.visible import zones
from crawler.extract.visible.prices import PRICE_NAME, PrintedPrice
from crawler.extract.words import any_word

# In characters of visible text.
_LONGEST_ORNAMENT, _LONGEST_PHRASE = 3, 25  # beside the amount on its line
_LONGEST_LABEL = 30
_HALF_WAY = 600  # after the heading, where nearness has lost half its weight
_ABOVE_COUNTS, _ABOVE_ADDS = 2, 50  # few shops put the price above the name
_BUTTON_BEFORE, _BUTTON_AFTER = 100, 500
_LONGEST_ASIDE = 160  # a block that offers an extra or another product

_LEVELS = 4  # of elements around an amount, whose names are about it

_STRUCK = re.compile(any_word("price_names.struck"))
_FORMER_NAME = re.compile(rf"\b{any_word('price_names.former')}(?:price)?\b")
_REGULAR = re.compile(any_word("price_names.regular"))
_CURRENT_NAME = re.compile(any_word("price_names.current"))
_OTHER_NAME = re.compile(any_word("price_names.other"))
_FORMER_BEFORE = re.compile(rf"{any_word('prices.former')}\W{{0,4}}\Z")
_USUAL_BEFORE = re.compile(rf"{any_word('prices.usual')}\W{{0,4}}\Z")
_OTHER_BEFORE = re.compile(
    rf"(?:{any_word('prices.other_before')}|\d\s?[x×](?: de)?|[+−=]|(?<![\w ])-(?!\s))"
    rf"(?: {any_word('prices.other_link')})?\W{{0,3}}\Z"
)
_OTHER_AFTER = re.compile(
    rf"\s?\(?(?:(?:/|{any_word('prices.per')})\s?(?:\d+ ?)?{any_word('prices.units')}\b"
    rf"|{any_word('prices.other_after')})| {any_word('prices.other_after_on_line')}"
)
_TAX_AFTER = re.compile(rf"\s?\(?{any_word('prices.before_tax')}(?!:)")
_TAX_BEFORE = re.compile(rf"{any_word('prices.before_tax')}:\s?\Z")
_LEADS_ON = re.compile(rf" {any_word('prices.other_link')}\s\Z")
_PRICE_LABEL = re.compile(rf"{any_word('prices.label')}\W{{0,3}}\Z")
_SELLING_LABEL = re.compile(rf"{any_word('prices.selling')}\W{{0,3}}\Z")
_OWN_LABEL = re.compile(r"[^\W\d][^\n\d]*(?:[:：]\n?)?\Z")
_NOTE = re.compile(r"\s?[(（][^()（）\n]{1,25}[)）](?=\W{0,3}\Z)")
_SIDE_LINK = re.compile(any_word("card_names.side_link"))
_NO_PRICE = frozenset([weights.CONDITIONAL, weights.TOP_OF_A_RANGE, weights.MISLEADING_SLOT])
_EMPHASIS = frozenset(["h1", "h2", "h3", "h4", "b", "strong", "big"])


class _Label(NamedTuple):
    """What the words before an amount say of it."""

    text: str  # on its line, or on the line above if they end with a colon
    is_former: bool
    is_usual: bool
    is_selling: bool
    is_price: bool
    is_before_tax: bool
    other: Signal | None


class _Names(NamedTuple):
    """What the classes and ids around an amount say of it."""

    is_price: bool
    is_current: bool
    is_usual: bool
    is_former: bool  # as "old" is, and "regular" is not: that also stands beside a price for members
    is_other: bool


@lru_cache(maxsize=4096)
def _read_label(before: str) -> _Label:
    named = _NOTE.sub("", before)[-_LONGEST_LABEL:]  # "RRP (incl. VAT):" is the label "RRP"
    before = before[-_LONGEST_LABEL:]
    own, other = _OWN_LABEL.search(before), None
    if found := _OTHER_BEFORE.search(before):
        is_plain = "\n" not in found[0] or ":" in found[0] or len(found[0]) < _LONGEST_ORNAMENT
        # A bold amount has a line of its own, and yet "payments of" can only go on with it.
        is_its_label = is_plain or _LEADS_ON.search(found[0])
        other = weights.LABELLED_AS_OTHER if is_its_label else weights.UNDER_OTHER_WORDS
    return _Label(
        text=own[0].strip() if own else "",
        is_former=bool(_FORMER_BEFORE.search(named) or _FORMER_BEFORE.search(before)),
        is_usual=bool(_USUAL_BEFORE.search(named)),
        is_selling=bool(_SELLING_LABEL.search(named)),
        is_price=bool(_PRICE_LABEL.search(named)),
        is_before_tax=bool(_TAX_BEFORE.search(before)),
        other=other,
    )


@lru_cache(maxsize=4096)
def _read_names(names: str) -> _Names:
    return _Names(
        is_price=bool(PRICE_NAME.search(names)),
        is_current=bool(_CURRENT_NAME.search(names)),
        is_usual=bool(_FORMER_NAME.search(names)),
        is_former=bool(_FORMER_NAME.search(_REGULAR.sub("", names))),
        is_other=bool(_OTHER_NAME.search(names)),
    )


class Amount:
    """One printed amount, with what surrounds it."""

    def __init__(self, area: Area, price: PrintedPrice) -> None:
        self.price, self.value = price, price.amount
        self.range_top: Amount | None = None  # where it opens a range
        self._area = area
        view, flow = area.view, area.view.flow
        element = flow.element_at(price.end - 1)
        # Levels count from the element that holds the whole amount, since its sign often has its own.
        inner = int(flow.start(element) > price.start)
        around = zones.ancestors(element, _LEVELS + inner)
        self._boxes = [box for box in around if box.mem_id not in area.around_heading] or [element]
        own = (box for box in self._boxes if view.count_prices(flow.span(box)) <= 1)
        self._names = names = _read_names(" , ".join(map(zones.names, own)))
        self._label = label = _read_label(flow.lower[max(0, price.start - 2 * _LONGEST_LABEL) : price.start])
        self._zone = view.zones.of(element)

        self.is_hidden = bool(self._zone & (zones.HIDDEN | zones.OVERLAY))
        self.is_a_rate = bool(_OTHER_AFTER.match(flow.lower, price.end))
        self.is_before_tax = label.is_before_tax or bool(_TAX_AFTER.match(flow.lower, price.end))
        self.is_named_former = names.is_former
        # Themes call a price "old" or "regular" even when it is the only one.
        self.is_called_usual = names.is_usual or label.is_usual
        # Crossed out, or labelled as a price that no longer holds.
        self.is_struck = (
            label.is_former
            or any(map(self._strikes, self._boxes[: _LEVELS - 1 + inner]))
            # A second discount crosses out the whole markup of the first.
            or any(box.tag == "del" for box in zones.ancestors(self._boxes[-1], zones.IN_ITS_WRAPPER))
        )

        self.signals = [*self._by_names(), *self._by_words(), *self._by_place()]
        self.score = self.score_alone = sum([each.weight for each in self.signals])
        self.slot = Slot("page", path_of(element, _LEVELS, area.around_heading), label.text)
        if self.is_struck:
            self.cross_out()

    def copy(self) -> "Amount":
        """Each weighing adds its own signals, and a page may be weighed several times."""
        other = object.__new__(Amount)
        vars(other).update(vars(self), signals=self.signals.copy())
        return other

    def add(self, signal: Signal) -> None:
        """A signal that takes other amounts or other pages to see. `score_alone` is without these."""
        self.signals.append(signal)
        self.score += signal.weight

    def cross_out(self) -> None:
        """Shoppers see a line through it, so it is not in the slot of a price that holds."""
        self.is_struck = True
        self.slot = self.slot._replace(label="crossed out")
        self.strike()

    def strike(self) -> None:
        """It is a former price."""
        self.doubt_its_slot()
        if not self.is_former:
            self.add(weights.STRUCK)

    def doubt_its_slot(self) -> None:
        """On a day of sale, the former price may stand where the price usually does."""
        if weights.USUAL_SLOT in self.signals:
            self.signals.remove(weights.USUAL_SLOT)
            self.score -= weights.USUAL_SLOT.weight

    def candidate(self, *signals: Signal) -> Candidate:
        return Candidate(self.value, self.slot, [*self.signals, *signals], is_weighed=True)

    @property
    def is_former(self) -> bool:
        return weights.STRUCK in self.signals

    @property
    def is_plain(self) -> bool:
        """Nothing on the page says that it is another amount than the price."""
        return not (self.is_struck or self.is_other or self.is_before_tax)

    @property
    def is_other(self) -> bool:
        """Shipping, a saving, a unit price, an instalment or a price that not everyone pays."""
        is_marked = self._label.other is weights.LABELLED_AS_OTHER or self._names.is_other or self.is_a_rate
        return is_marked or not _NO_PRICE.isdisjoint(self.signals)

    def _strikes(self, box: LexborNode) -> bool:
        is_named = _STRUCK.search(str(box.attributes).lower())
        return bool(box.tag in ("del", "s", "strike") or is_named or self._area.document.styles.strikes(box))

    def _by_names(self) -> Iterator[Signal]:
        tags, names = {box.tag for box in self._boxes}, self._names
        if names.is_price or any(PRICE_NAME.search(zones.names(box)) for box in self._boxes):
            yield weights.NAMED_AS_PRICE if names.is_price else weights.SHARES_A_PRICE_BOX
            if "ins" in tags or names.is_current:
                yield weights.NAMED_AS_CURRENT
        if names.is_other:
            yield weights.NAMED_AS_OTHER
        if tags & _EMPHASIS:
            yield weights.EMPHASISED
        if "option" in tags:
            yield weights.IN_AN_OPTION
        if "a" in tags:
            yield weights.IN_A_LINK
        if "label" in tags:
            yield weights.IN_A_LABEL

    def _by_words(self) -> Iterator[Signal]:
        view, price = self._area.view, self.price
        other_characters = len(view.flow.lines[view.flow.line_at(price.end - 1)]) - (price.end - price.start)
        in_heading = self._area.top <= price.start < self._area.below_heading
        if other_characters <= _LONGEST_ORNAMENT:
            yield weights.ALONE_ON_ITS_LINE
        elif in_heading:
            yield weights.IN_THE_NAME
        else:
            yield weights.IN_A_PHRASE if other_characters <= _LONGEST_PHRASE else weights.IN_A_SENTENCE
        if self._label.is_selling and not in_heading:
            yield weights.LABELLED_AS_SELLING
        elif self._label.is_price:
            yield weights.LABELLED_AS_PRICE
        if price.sign is None:
            yield weights.UNSIGNED
        if self._label.other:
            yield self._label.other
        if self.is_a_rate:
            yield weights.FOLLOWED_BY_OTHER
        if self.is_before_tax:
            yield weights.BEFORE_TAX

    def _by_place(self) -> Iterator[Signal]:
        area, start = self._area, self.price.start
        distance = start - area.top if start >= area.top else _ABOVE_COUNTS * (area.top - start) + _ABOVE_ADDS
        near, far = weights.NEAR_THE_HEADING, weights.FAR_FROM_THE_HEADING
        yield Signal(near.name, far.weight + (near.weight - far.weight) / (1 + distance / _HALF_WAY))
        yield from self._by_its_block()
        for rank, button in enumerate(area.buy_buttons):
            if -_BUTTON_BEFORE < button - start < _BUTTON_AFTER:
                yield weights.BY_A_LATER_BUTTON if rank else weights.BY_THE_FIRST_BUTTON
                break
        if area.is_under_another_name(start):
            yield weights.UNDER_ANOTHER_NAME
        if self.is_hidden:
            yield weights.HIDDEN
        if self._zone & zones.SIDE:
            yield weights.IN_A_SIDE_BAR

    def _by_its_block(self) -> Iterator[Signal]:
        """A small block that has the amount after a tick box, or after the linked name of something else."""
        area, flow = self._area, self._area.view.flow
        small = (box for box in self._boxes[::-1] if len(range(*flow.span(box))) < _LONGEST_ASIDE)
        block = next((box for box in small if area.view.count_prices(flow.span(box)) <= 2), None)
        for each in block.css('input[type="checkbox"], a[href]') if block else ():
            between = (flow.start(each), self.price.start)
            if between[0] > between[1] or area.view.count_prices(between):
                continue
            if each.tag == "input":
                yield weights.BEHIND_A_TICK_BOX
                return
            if _names_another_product(area, each):
                yield weights.AFTER_ANOTHER_LINK
                return


def _names_another_product(area: Area, link: LexborNode) -> bool:
    """As against a brand, a seller, a category or a count of reviews."""
    text, url = area.view.flow.text_in(link), area.leads_to_another_page(link)
    if not url or not words(text) or mentions_reviews(text.lower()):
        return False
    is_aside = any(
        _SIDE_LINK.search(zones.names(each)) for each in zones.ancestors(link, zones.IN_ITS_WRAPPER)
    )
    is_beside = segments(url)[:-1] == segments(area.document.url)[:-1]
    return not is_aside and (is_beside or bool(PRODUCT_PATH.search(url)))
