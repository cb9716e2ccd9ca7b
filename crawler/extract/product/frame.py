"""Takes the theme's frame out of a product's page before it is read. The frame is most of the elements.

Menus and recommendations are known by their names. Other parts, such as an unnamed footer, are known once
the shop's sample has shown that they are the same on every page.
"""

from collections.abc import Iterator
from operator import attrgetter

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.layout.products import Part
from crawler.extract.layout.votes import digest
from crawler.extract.product.area import BUY
from crawler.extract.reviews.words import mentions_reviews
from crawler.extract.sources import any_marker
from crawler.extract.visible import zones
from crawler.extract.visible.view import BLANK
from crawler.extract.words import word_list

_LINKS_IN_A_MENU = 12  # a smaller one is not worth taking out
_DEEPEST_WRAPPER = 8  # levels of elements around a menu
# In characters of text.
_SHORTEST_PART = 60
_SHORTEST_LABEL, _LONGEST_LABEL = 6, 150  # for each link of a menu; a pager has less, and prose more
_SUMMARY = (
    1_500  # on either side of the heading, where even constant words, such as "In stock", are the product's
)

_CONTENT = "main, h1"
_NO_CARD_HAS = f"{_CONTENT}, #reviews, [itemprop=review], .review :is(p, time)"
_TRAILS = (*word_list("selectors.breadcrumb"), *word_list("selectors.crumb"))
_REVIEWS = ':is([class*="review" i], [id*="review" i]):not([class*="preview" i], a), [class*="comment" i]'
_READ_IN_A_MENU = ", ".join([_CONTENT, '[itemtype*="product" i]', _REVIEWS, *_TRAILS])
# A constant part may still be a table of details, a pager, or a place that some products' reviews fill.
_READ_ELSEWHERE = ", ".join(
    [
        _READ_IN_A_MENU,
        'table, dl, a[href^="?"], a[class*="review" i]',
        *word_list("selectors.buy"),
        *word_list("selectors.rating"),
    ]
)


def trim(document: Document, *, is_in_the_sample: bool = False) -> None:
    """For a page that should be a product's, and is yet to be read."""
    if document.expect != "product" or not (heading := document.view.heading) or document.view.has_flow:
        return
    document.take_out_code()
    layout = document.layout and document.layout.products
    known, by_name = layout.frame if layout else (), zones.Zones(heading)
    for element, text, is_near in list(_beside(heading)):
        if is_in_the_sample and not is_near and (part := _as_part(element, text)):
            document.frame.append(part)
        if known and not is_near and digest(text) in known:
            _blank(document, element, text)
        else:
            _trim_by_name(document, element, text, by_name, _DEEPEST_WRAPPER)


def _beside(heading: LexborNode) -> Iterator[tuple[LexborNode, str, bool]]:
    """The siblings of the heading and its wrappers: each one's text, and whether it may be the product's."""
    for step in (attrgetter("prev"), attrgetter("next")):
        distance = 0
        for element in zones.ancestors(heading, -1):
            while (element := step(element)) is not None:
                text = _text(element)
                if len(text) >= _SHORTEST_PART and element.is_element_node:
                    yield element, text, distance < _SUMMARY and not _is_a_menu(element, text)
                distance += len(text)


def _as_part(element: LexborNode, text: str) -> Part | None:
    if _is_a_menu(element, text):  # it marks the open department, so only its text is constant
        return None if _holds(element, _READ_IN_A_MENU) else Part(digest(text), 0)
    if _holds(element, _READ_ELSEWHERE) or BUY.search(f"\n{text.lower()}"):
        return None
    return Part(digest(text), digest(element.html or ""))


def _trim_by_name(
    document: Document, element: LexborNode, text: str, by_name: zones.Zones, depth: int
) -> None:
    zone = by_name.of(element)
    if zone & zones.RELATED:
        if not (mentions_reviews(zones.names(element)) or element.css_first(_NO_CARD_HAS)):
            _blank(document, element, text)
    elif zone & zones.REVIEWS or not _is_a_menu(element, text):
        return
    elif zone & zones.NAVIGATION and not _holds(element, _READ_IN_A_MENU):
        _blank(document, element, text)
    elif depth:
        for child in list(element.iter()):
            if len(inner := _text(child)) >= _SHORTEST_PART:
                _trim_by_name(document, child, inner, by_name, depth - 1)


def _text(element: LexborNode) -> str:
    return element.text(separator="\n", strip=True, skip_empty=True)


def _is_a_menu(element: LexborNode, text: str) -> bool:
    links = len(element.css("a"))
    return links >= _LINKS_IN_A_MENU and _SHORTEST_LABEL * links <= len(text) < _LONGEST_LABEL * links


def _holds(element: LexborNode, selector: str) -> bool:
    return element.css_first(f"{selector}, {any_marker()}") is not None


def _blank(document: Document, element: LexborNode, text: str) -> None:
    """As long as the text, since the readers weigh things by their distance from the heading."""
    blank = document.tree.create_node("nav")
    blank.insert_child(BLANK * len(text))
    element.replace_with(blank)
    document.skipped_text += text
