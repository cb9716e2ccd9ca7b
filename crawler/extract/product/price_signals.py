"""What speaks for and against one printed amount being the selling price. Each signal has a weight."""

import re
from collections.abc import Iterator
from functools import cached_property

from selectolax.lexbor import LexborNode

from crawler.extract.product.area import Area
from crawler.extract.visible import zones
from crawler.extract.visible.prices import PRICE_NAME, PrintedPrice
from crawler.extract.words import any_word

# By the names and tags of the elements around it.
_NAMED_AS_PRICE = 2.0
_SHARES_A_PRICE_BOX = 1.2  # the name is on an element that holds other amounts too
_NAMED_AS_CURRENT = 1.0  # `sale`, `final`, <ins>
_NAMED_AS_OTHER = -3.0  # `shipping`, `unit`; outweighs the `price` that such names also hold
_EMPHASISED = 0.5  # shops print the price large or bold
_IN_AN_OPTION = -2.0  # one variant's price, or a surcharge
_IN_A_LINK = -1.0  # it leads to another offer
_IN_A_LABEL = -0.7  # of a tick box that adds an extra

# By the words on its line and beside it.
_ALONE_ON_ITS_LINE = 1.0
_IN_A_PHRASE = 0.3
_IN_THE_NAME = -0.5  # the price of a classified advert, but also the value of a gift card
_IN_A_SENTENCE = -1.5
_LONGEST_ORNAMENT, _LONGEST_PHRASE = 3, 25  # other characters on the line
_LABELLED_AS_PRICE = 1.0
_LABELLED_AS_SELLING = 2.0  # "You pay", which stands where several amounts are labelled "price"
_UNSIGNED = -0.7
_LABELLED_AS_OTHER = -4.0  # "Shipping:", "Save"
_UNDER_OTHER_WORDS = -1.5  # "Free shipping" on the line above may be no label
_FOLLOWED_BY_OTHER = -3.0  # "/kg", "a month"
_BEFORE_TAX = -1.5  # loses to the price with tax, but stands if it is the only one
_LONGEST_LABEL = 30

# By its place. Nearness to the heading falls from 2.5 towards -1.5.
_AT_THE_HEADING, _FAR_AWAY = 2.5, -1.5
_HALF_WAY = 600  # characters after the heading
_ABOVE_COUNTS, _ABOVE_ADDS = 2, 50  # few shops put the price above the name
_BY_THE_FIRST_BUTTON = 1.2
_BY_A_LATER_BUTTON = 0.6  # these tend to sell bundles and extras
_BUTTON_BEFORE, _BUTTON_AFTER = 100, 500  # characters
_UNDER_ANOTHER_NAME = -1.5  # a bundle or an accessory, in a card that links nowhere
_HIDDEN = -2.0
_IN_A_SIDE_BAR = -0.7

_LEVELS = 4  # of elements around an amount, whose names are about it

_STRUCK = re.compile(any_word("price_names.struck"), re.IGNORECASE)
_FORMER_NAME = re.compile(rf"\b{any_word('price_names.former')}(?:price)?\b")
_CURRENT_NAME = re.compile(any_word("price_names.current"))
_OTHER_NAME = re.compile(any_word("price_names.other"))
_FORMER_BEFORE = re.compile(rf"{any_word('prices.former')}\W{{0,4}}\Z")
_USUAL_BEFORE = re.compile(rf"{any_word('prices.usual')}\W{{0,4}}\Z")
_OTHER_BEFORE = re.compile(
    rf"(?:{any_word('prices.other_before')}|\d ?[x×](?: de)?|[+−=]|(?<![\w ])-(?!\s))"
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
_EMPHASIS = frozenset(["h1", "h2", "h3", "h4", "b", "strong", "big"])


class Amount:
    """One printed amount, with what surrounds it."""

    def __init__(self, area: Area, price: PrintedPrice, element: LexborNode) -> None:
        self.price = price
        self._area = area
        self._element = element
        view = area.view
        around = zones.ancestors(element, _LEVELS)
        self._boxes = [box for box in around if box.mem_id not in area.around_heading] or [element]
        own = (box for box in self._boxes if view.count_prices(view.flow.span(box)) <= 1)
        self._own_names = " , ".join(map(zones.names, own))
        self._before = view.flow.lower[max(0, price.start - _LONGEST_LABEL) : price.start]

    @cached_property
    def score(self) -> float:
        return sum(self._by_names()) + sum(self._by_words()) + sum(self._by_place())

    @cached_property
    def is_struck(self) -> bool:
        """Crossed out, or labelled as a price that no longer holds."""
        return bool(_FORMER_BEFORE.search(self._before)) or any(
            box.tag in ("del", "s", "strike")
            or _STRUCK.search(str(box.attributes))
            or self._area.view.styles.strikes(box)
            for box in self._boxes[: _LEVELS - 1]
        )

    @cached_property
    def is_called_usual(self) -> bool:
        """Themes call a price "old" or "regular" even when it is the only one."""
        return bool(_FORMER_NAME.search(self._own_names) or _USUAL_BEFORE.search(self._before))

    @cached_property
    def is_other(self) -> bool:
        """Shipping, a saving, a unit price or an instalment."""
        return self._is_named_other or self._is_followed_by_other or self._other_label == _LABELLED_AS_OTHER

    @cached_property
    def is_before_tax(self) -> bool:
        return bool(
            _TAX_AFTER.match(self._area.view.flow.lower, self.price.end) or _TAX_BEFORE.search(self._before)
        )

    @cached_property
    def is_hidden(self) -> bool:
        return bool(self._area.view.zones.of(self._element) & (zones.HIDDEN | zones.OVERLAY))

    @cached_property
    def _is_named_other(self) -> bool:
        return bool(_OTHER_NAME.search(self._own_names))

    @cached_property
    def _is_followed_by_other(self) -> bool:
        return bool(_OTHER_AFTER.match(self._area.view.flow.lower, self.price.end))

    @cached_property
    def _other_label(self) -> float:
        if not (label := _OTHER_BEFORE.search(self._before)):
            return 0
        is_plain = "\n" not in label[0] or ":" in label[0] or len(label[0]) < _LONGEST_ORNAMENT
        # A bold amount has a line of its own, and yet "payments of" can only go on with it.
        return _LABELLED_AS_OTHER if is_plain or _LEADS_ON.search(label[0]) else _UNDER_OTHER_WORDS

    def _by_names(self) -> Iterator[float]:
        tags = {box.tag for box in self._boxes}
        is_named = PRICE_NAME.search(self._own_names)
        if is_named or any(PRICE_NAME.search(zones.names(box)) for box in self._boxes):
            yield _NAMED_AS_PRICE if is_named else _SHARES_A_PRICE_BOX
            if "ins" in tags or _CURRENT_NAME.search(self._own_names):
                yield _NAMED_AS_CURRENT
        if self._is_named_other:
            yield _NAMED_AS_OTHER
        if tags & _EMPHASIS:
            yield _EMPHASISED
        if "option" in tags:
            yield _IN_AN_OPTION
        if "a" in tags:
            yield _IN_A_LINK
        if "label" in tags:
            yield _IN_A_LABEL

    def _by_words(self) -> Iterator[float]:
        view, price = self._area.view, self.price
        other_characters = len(view.flow.lines[view.flow.line_at(price.end - 1)]) - (price.end - price.start)
        in_heading = view.heading and self._area.top <= price.start < view.flow.span(view.heading)[1]
        if other_characters <= _LONGEST_ORNAMENT:
            yield _ALONE_ON_ITS_LINE
        elif in_heading:
            yield _IN_THE_NAME
        else:
            yield _IN_A_PHRASE if other_characters <= _LONGEST_PHRASE else _IN_A_SENTENCE
        if _SELLING_LABEL.search(self._before) and not in_heading:
            yield _LABELLED_AS_SELLING
        elif _PRICE_LABEL.search(self._before):
            yield _LABELLED_AS_PRICE
        if price.sign is None:
            yield _UNSIGNED
        yield self._other_label
        if self._is_followed_by_other:
            yield _FOLLOWED_BY_OTHER
        if self.is_before_tax:
            yield _BEFORE_TAX

    def _by_place(self) -> Iterator[float]:
        area, start = self._area, self.price.start
        distance = start - area.top if start >= area.top else _ABOVE_COUNTS * (area.top - start) + _ABOVE_ADDS
        yield _FAR_AWAY + (_AT_THE_HEADING - _FAR_AWAY) / (1 + distance / _HALF_WAY)
        for rank, button in enumerate(area.buy_buttons):
            if -_BUTTON_BEFORE < button - start < _BUTTON_AFTER:
                yield _BY_A_LATER_BUTTON if rank else _BY_THE_FIRST_BUTTON
                break
        if area.is_under_another_name(start):
            yield _UNDER_ANOTHER_NAME
        if self.is_hidden:
            yield _HIDDEN
        if area.view.zones.of(self._element) & zones.SIDE:
            yield _IN_A_SIDE_BAR
