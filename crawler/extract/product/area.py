"""The part of the visible page that is about its own product."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from typing import TypeVar

from propcache import cached_property
from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.document import HEADINGS, Document
from crawler.extract.values.text import MAX_LINE, are_alike, words
from crawler.extract.visible import zones
from crawler.extract.visible.flow import Span
from crawler.extract.words import any_word, word_list
from crawler.urls import without_tracking

T = TypeVar("T")

_ELSEWHERE = zones.NAVIGATION | zones.RELATED | zones.REVIEWS | zones.FILTERS
# A button may have its label in several elements, and so on several lines.
BUY = re.compile(r"(?m)\n[^\w\n]{0,3}" + any_word("buying.buy").replace(" ", r"\s"))
_BUY_CONTROLS = ", ".join(word_list("selectors.buy"))
_LINKED_TITLE = ':is(h2, h3, h4, h5, [class*="title"], [class*="name"]) > a, a :is(h2, h3, h4, h5)'
_CARD_LINKS = (
    'a:is(:has(img, h2, h3, h4, h5), [class*="title"], [class*="name"]), '
    ':is(h2, h3, h4, h5, [class*="title"], [class*="name"]) > a, :is(li, article):has(> img) > a'
)
_NOT_ANOTHER_PRODUCT = re.compile(
    rf"\.(?:jpe?g|png|gif|webp|pdf)\b|[/?&]{any_word('product_names.maker_path')}(?:/|_id=)"
)
_BUY_LABEL = re.compile(rf"\W{{0,3}}{any_word('buying.buy')}")
_BUTTONS = ("button", "input", "a", "img")
# A button whose label is no text of the page.
_WORDLESS_BUTTONS = (
    'input:is([type="submit" i], [type="image" i], [type="button" i]), :is(a, button) > img[alt]'
)

# Distances and sizes are in characters of visible text.
_SUMMARY = 1_000  # the name, price and choices fit in this much
_STARS_UNDER_HEADING = 300  # what is named for reviews this near the heading is their summary
_LINE_UNDER_HEADING = 150
_SHARE_ABOVE = 1 / 3  # of a reach: little about a product stands above its name
_BUY_REACH = 9_000  # a description or a list of sizes can push the button this far from the heading
_NAME_TO_PRICE = 250
_WORDS_IN_A_NAME = 3  # "Your price" and "Buy now" have fewer
_LONGEST_CARD = 700
_TALLEST_CARD = 9  # levels of elements
_LINKS_IN_A_CARD = 8
_MOST_BUY_BUTTONS = 6  # enough to tell a product's page from a grid
_MAX_MATCHES = 100  # bounds the work on a hostile page


def _has_twin(box: LexborNode) -> bool:
    """Whether the box, or a wrapper that holds nothing else, stands beside another made like it."""
    for node in zones.ancestors(box, zones.IN_ITS_BLOCK):
        if node.parent and any(
            each.is_element_node and each.mem_id != node.mem_id for each in node.parent.iter()
        ):
            return bool(zones.twins(node))
    return False


class Area:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.view = document.view
        self._in_card: dict[int, bool] = {}

    def lasting(self, reader: Callable[..., T], *arguments: Hashable) -> T:
        """As `Document.lasting`, for a reader of the area."""
        return self.view.lasting(reader, self, *arguments)

    @cached_property
    def top(self) -> int:
        """Where the product's heading stands in the text. With none, a little before the buy button."""
        view = self.view
        if view.heading:
            return view.flow.start(view.heading)
        for found in islice(BUY.finditer(view.flow.lower), _MAX_MATCHES):
            if not view.zones.of(view.flow.element_at(found.start() + 1)) & (_ELSEWHERE | zones.SIDE):
                return max(1, found.start() - _STARS_UNDER_HEADING)
        return 1

    @cached_property
    def below_heading(self) -> int:
        return self.view.flow.span(self.view.heading)[1] if self.view.heading else self.top

    @cached_property
    def around_heading(self) -> set[int]:
        """The ids of the heading and the elements that hold it. Their names are those of the whole page."""
        return (
            {node.mem_id for node in zones.ancestors(self.view.heading, -1)} if self.view.heading else set()
        )

    def owns(self, element: LexborNode, unless: int = 0) -> bool:
        """Whether an element is outside the menus, the reviews and other products' cards."""
        zone = self.view.zones.of(element)
        if zone & zones.REVIEWS and 0 <= self.view.flow.start(element) - self.top < _STARS_UNDER_HEADING:
            zone &= ~(zones.REVIEWS | zones.OVERLAY)
        if zone & zones.NAVIGATION and self._is_under_the_heading(element):
            zone &= ~zones.NAVIGATION  # a row of stars and links may be styled as a menu
        return not zone & (_ELSEWHERE | unless) and not self._is_in_a_card(element)

    def _is_under_the_heading(self, element: LexborNode) -> bool:
        """Straight after it, and in its own block."""
        block = self.view.heading and self.view.heading.parent
        if not block or block.tag in ("body", "header", "main"):
            return False
        flow = self.view.flow
        start = flow.start(element)
        return self.top < start < min(flow.span(block)[1], self.top + _LINE_UNDER_HEADING)

    def _is_in_a_card(self, element: LexborNode) -> bool:
        path = []
        found = False
        for box in zones.ancestors(element, _TALLEST_CARD):
            if box.mem_id in self._in_card:
                found = self._in_card[box.mem_id]
                break
            start, end = self.view.flow.span(box)
            if end - start > _LONGEST_CARD or (self.view.heading and start <= self.top < end):
                break
            path.append(box.mem_id)
            if found := self._is_card(box):
                break
        self._in_card.update(dict.fromkeys(path, found))
        return found

    def _is_card(self, box: LexborNode) -> bool:
        """A small block that shows one other page's picture or title. A row of swatches shows several."""
        links = self._card_links.get(box.mem_id, [])[:_LINKS_IN_A_CARD]
        urls = set(filter(None, map(self.leads_to_another_page, links)))
        if len(urls) != 1:
            return False
        if box.tag in ("li", "article", "a") or box.css_first(_LINKED_TITLE):
            return True
        # The columns of a layout are twins too, but only one of them has a price.
        return _has_twin(box) and not self._holds_the_only_price(box)

    @cached_property
    def _card_links(self) -> dict[int, list[LexborNode]]:
        """The links with a picture or a title, by each of the small blocks around them."""
        around = defaultdict(list)
        for link in self.document.select(_CARD_LINKS):
            leaves_the_page = not (link.attrs.get("href") or "").startswith("#")
            for box in zones.ancestors(link, _TALLEST_CARD * leaves_the_page):
                around[box.mem_id].append(link)
        return around

    def leads_to_another_page(self, link: LexborNode) -> str | None:
        """Its address, if it may be another product's. A review's title may link to the review's own page."""
        document = self.document
        url = without_tracking(document.absolute(link.attributes.get("href")) or "")
        is_other = document.is_on_site(url) and url not in (
            without_tracking(document.url),
            document.canonical,
        )
        is_excluded = self.view.zones.of(link) & zones.REVIEWS or _NOT_ANOTHER_PRODUCT.search(url)
        return url if is_other and not is_excluded else None

    def _holds_the_only_price(self, box: LexborNode) -> bool:
        view = self.view
        start, _ = span = view.flow.span(box)
        if not 0 < start - self.top < _SUMMARY or view.count_prices((self.top, start)):
            return False
        row = next(
            (each for each in zones.ancestors(box, zones.IN_ITS_BLOCK) if view.flow.span(each) != span), box
        )
        return view.count_prices(span) == view.count_prices(view.flow.span(row)) > 0

    def is_under_another_name(self, position: int) -> bool:
        """Whether the heading just before this place is long enough for a name, and is not the product's."""
        place = bisect_right(self._later_headings, (position,)) - 1
        if place < 0 or self.view.heading is None:
            return False
        start, end = self._later_headings[place]
        text = self.view.flow.text[start : min(end, start + MAX_LINE)]
        is_a_name = 0 <= position - end < _NAME_TO_PRICE and len(words(text)) >= _WORDS_IN_A_NAME
        return is_a_name and not are_alike(text, self.view.flow.text_in(self.view.heading))

    @cached_property
    def _later_headings(self) -> list[Span]:
        """Those past the subtitle that often follows the main heading."""
        spans = map(self.view.flow.span, self.document.select(HEADINGS))
        return [span for span in spans if span[0] > self.top + _STARS_UNDER_HEADING]

    def matches(self, pattern: re.Pattern[str], reach: int, unless: int = 0) -> Iterator[re.Match[str]]:
        """The product's own matches in the lower-case text: those after its heading, then just before."""
        flow = self.view.flow
        for start, end in (
            (self.top - 1, self.top + reach),
            (max(0, self.top - int(reach * _SHARE_ABOVE)), self.top),
        ):
            for found in islice(pattern.finditer(flow.lower, start, end), _MAX_MATCHES):
                if self.owns(flow.element_at(found.start() + 1), unless):
                    yield found

    @cached_property
    def summary(self) -> LexborNode | LexborHTMLParser:
        """The block around the heading, which has the price and the choices. Searching less is quicker."""
        for box in zones.ancestors(self.view.heading, -1) if self.view.heading else ():
            if self.view.flow.span(box)[1] - self.top > _SUMMARY:
                return box
        return self.document.body

    def in_summary(self, selector: str, unless: int = 0) -> Iterator[LexborNode]:
        return (element for element in self.lasting(Area._select, selector) if self.owns(element, unless))

    def _select(self, selector: str) -> list[LexborNode]:
        return self.summary.css(selector)[:_MAX_MATCHES]

    def in_page(self, selector: str, unless: int = 0) -> Iterator[LexborNode]:
        elements = self.document.select(selector)[:_MAX_MATCHES]
        return (element for element in elements if self.owns(element, unless))

    @cached_property
    def choice_controls(self) -> list[LexborNode]:
        return list(self.in_summary('select, input[type="radio"]'))

    @cached_property
    def buy_buttons(self) -> list[int]:
        """Where the product's own "add to basket" controls stand."""
        return [position for position, _, _ in self._buy_controls]

    @cached_property
    def can_be_bought(self) -> bool:
        """Whether one of them is shown and enabled. A form or a box stays when its button goes."""
        buttons = (element for _, element, is_button in self._buy_controls if is_button)
        return any(not (_is_disabled(each) or _is_hidden(each)) for each in buttons)

    @cached_property
    def _buy_controls(self) -> list[tuple[int, LexborNode, bool]]:
        """Each one's position, its element, and whether it is the button itself."""
        flow = self.view.flow
        worded = [found.start() + 1 for found in islice(self.matches(BUY, _BUY_REACH), _MOST_BUY_BUTTONS)]
        if worded:
            return [(position, flow.element_at(position), True) for position in worded]
        labelled = (each for each in self._select(_WORDLESS_BUTTONS) if _says_buy(each))
        elements = [each for each in labelled if self.owns(each)] or self.in_summary(_BUY_CONTROLS)
        return [(flow.start(element), element, element.tag in _BUTTONS) for element in elements]


def _is_disabled(element: LexborNode) -> bool:
    """Whether the element is a disabled control, or is in one."""
    return any(
        "disabled" in (attributes := node.attributes)
        or attributes.get("aria-disabled") == "true"
        or "disabled" in (attributes.get("class") or "").split()
        for node in zones.ancestors(element, zones.IN_ITS_COMPONENT)
    )


def _is_hidden(element: LexborNode) -> bool:
    """Of the button itself, since a script may open a hidden form or tab."""
    return any(map(zones.hides, zones.ancestors(element, zones.IN_ITS_WRAPPER)))


def _says_buy(button: LexborNode) -> bool:
    labels = (button.attributes.get(key) for key in ("value", "alt", "title"))
    return any(_BUY_LABEL.match(label[:MAX_LINE].strip().lower()) for label in labels if label)
