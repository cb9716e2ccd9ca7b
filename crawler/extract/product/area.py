"""The part of the visible page that is about its own product."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.document import Document
from crawler.extract.visible import zones
from crawler.extract.words import any_word, word_list
from crawler.urls import without_tracking

_ELSEWHERE = zones.NAVIGATION | zones.RELATED | zones.REVIEWS | zones.FILTERS
_BUY = re.compile(rf"(?m)\n[^\w\n]{{0,3}}{any_word('buying.buy')}")
_BUY_CONTROLS = ", ".join(word_list("selectors.buy"))
_LINKED_TITLE = ':is(h2, h3, h4, h5, [class*="title"], [class*="name"]) > a, a :is(h2, h3, h4, h5)'
_CARD_LINKS = (
    'a:is(:has(img, h2, h3, h4, h5), [class*="title"], [class*="name"]), '
    ':is(h2, h3, h4, h5, [class*="title"], [class*="name"]) > a, :is(li, article):has(> img) > a'
)
_NOT_ANOTHER_PRODUCT = re.compile(rf"\.(?:jpe?g|png|gif|webp|pdf)\b|/{any_word('product_names.maker_path')}/")
_SUMMARY = 1_000
_STARS_UNDER_HEADING = 300
_MAX_MATCHES = 100
_LONGEST_CARD = 700
_TALLEST_CARD = 9


def _has_twin(box: LexborNode) -> bool:
    """Whether the box, or a wrapper that holds nothing else, stands beside another made like it."""
    for node in zones.ancestors(box, 4):
        siblings = (
            [each for each in islice(node.parent.iter(), 50) if each.is_element_node] if node.parent else []
        )
        if len(siblings) > 1:
            return sum(_make(each) == _make(node) for each in siblings) > 1
    return False


def _make(element: LexborNode) -> tuple[str | None, list[str]]:
    return element.tag, (element.attributes.get("class") or "").split()[:1]


class Area:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.view = document.view
        self._in_card: dict[int, bool] = {}

    @cached_property
    def top(self) -> int:
        """Where the product's heading stands in the text."""
        return self.view.flow.start(self.view.heading) if self.view.heading else 1

    def owns(self, element: LexborNode, unless: int = 0) -> bool:
        """Whether an element is outside the menus, the reviews and other products' cards."""
        zone = self.view.zones.of(element)
        if zone & zones.REVIEWS and 0 <= self.view.flow.start(element) - self.top < _STARS_UNDER_HEADING:
            zone &= ~(zones.REVIEWS | zones.OVERLAY)
        return not zone & (_ELSEWHERE | unless) and not self._is_in_a_card(element)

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
        document = self.document
        if not box.css_first('a[href]:not([href^="#"])'):
            return False
        urls = set()
        for link in box.css(_CARD_LINKS)[:8]:
            url = without_tracking(document.absolute(link.attributes.get("href")) or "")
            if document.is_on_site(url) and not _NOT_ANOTHER_PRODUCT.search(url):
                urls.add(url)
        urls -= {without_tracking(document.url), document.canonical}
        if len(urls) != 1:
            return False
        return box.tag in ("li", "article", "a") or _has_twin(box) or bool(box.css_first(_LINKED_TITLE))

    def matches(self, pattern: re.Pattern[str], reach: int, unless: int = 0) -> Iterator[re.Match[str]]:
        """The product's own matches in the lower-case text: those after its heading, then just before."""
        flow = self.view.flow
        for start, end in ((self.top - 1, self.top + reach), (max(0, self.top - reach // 3), self.top)):
            for found in islice(pattern.finditer(flow.lower, start, end), _MAX_MATCHES):
                if self.owns(flow.element_at(found.start() + 1), unless):
                    yield found

    @cached_property
    def summary(self) -> LexborNode | LexborHTMLParser:
        """The block around the heading, which has the price and the choices. Searching less is quicker."""
        for box in zones.ancestors(self.view.heading, -1) if self.view.heading else ():
            if self.view.flow.span(box)[1] - self.top > _SUMMARY:
                return box
        return self.document.tree

    def in_summary(self, selector: str, unless: int = 0) -> Iterator[LexborNode]:
        return (
            element for element in self.summary.css(selector)[:_MAX_MATCHES] if self.owns(element, unless)
        )

    def in_page(self, selector: str, unless: int = 0) -> Iterator[LexborNode]:
        elements = self.document.tree.css(selector)[:_MAX_MATCHES]
        return (element for element in elements if self.owns(element, unless))

    @cached_property
    def buy_buttons(self) -> list[int]:
        """Where the product's own "add to basket" controls stand."""
        worded = [found.start() + 1 for found in islice(self.matches(_BUY, 9_000), 6)]
        return worded or [self.view.flow.start(element) for element in self.in_summary(_BUY_CONTROLS)]
