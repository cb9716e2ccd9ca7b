"""The buttons that a browser should press to see more of a page's results or reviews."""

import re
from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from crawler.extract import Document
from crawler.extract.paging.words import ARROW, MORE, MORE_NAME, NEXT, NEXT_NAME, NOT_A_PAGER, PAGER_NAME
from crawler.extract.reviews.addresses import NOT_FOR_READING
from crawler.extract.reviews.sections import review_sections
from crawler.extract.reviews.words import mentions_reviews
from crawler.extract.values.text import text_of
from crawler.extract.visible import zones
from crawler.fetch.rendering.snapshots import CLICKABLE, MARK

_MOST = 3_000
_LONGEST_LABEL = 60
_NEAR_A_TEXT_BOX = 5  # levels of elements
_ELSEWHERE = zones.FILTERS | zones.RELATED | zones.OVERLAY
_BUYS = re.compile(r"cart|basket|checkout|\bbuy\b|wish")


def for_results(document: Document) -> list[LexborNode]:
    """The likeliest first."""
    elements = document.tree.css(f":is({CLICKABLE})")[-_MOST:]
    return _pagers(document, elements, _ELSEWHERE | zones.REVIEWS)


def for_reviews(document: Document) -> list[LexborNode]:
    sections = document.lasting(review_sections)
    inside = [element for section in sections for element in section.css(f":is({CLICKABLE})")[-_MOST:]]
    # The button often stands just after the list, and then says what it is for.
    named = [element for element, label in _about_reviews(document) if MORE.fullmatch(label)]
    return _pagers(document, list({each.mem_id: each for each in inside + named}.values()), zones.RELATED)


def review_openers(document: Document) -> list[LexborNode]:
    """Such as a tab that says "Reviews (12)", or "See all reviews"."""
    return [element for element, _ in _about_reviews(document)]


def numbers(controls: list[LexborNode]) -> tuple[int, ...]:
    marks = (control.attributes.get(MARK) or "" for control in controls)
    return tuple(dict.fromkeys(int(mark) for mark in marks if mark.isdecimal() and len(mark) < 10))


def _about_reviews(document: Document) -> Iterator[tuple[LexborNode, str]]:
    for element, label in _usable(document.tree.css(f":is({CLICKABLE})")[-_MOST:]):
        is_for_reading = mentions_reviews(label) and not NOT_FOR_READING.search(label)
        if (
            is_for_reading
            and not _may_send_a_text(element)
            and not document.view.zones.of(element) & zones.RELATED
        ):
            yield element, label


def _pagers(document: Document, elements: list[LexborNode], elsewhere: int) -> list[LexborNode]:
    found = [
        (element, label)
        for element, label in _usable(elements)
        if _pages(element, label) and not document.view.zones.of(element) & elsewhere
    ]
    # A "show more" on every row unfolds that row.
    repeats = Counter((label, zones.names(element)) for element, label in found)
    return [element for element, label in reversed(found) if repeats[label, zones.names(element)] <= 2]


def _pages(element: LexborNode, label: str) -> bool:
    named = zones.names(element)
    if MORE.fullmatch(label) or (label and MORE_NAME.search(named)):
        return True
    is_next = NEXT.fullmatch(label)
    if not (is_next or ARROW.fullmatch(label) or NEXT_NAME.search(f"{named} {label}")):
        return False
    around = " ".join(zones.names(node) for node in zones.ancestors(element, 4))
    return bool(is_next or PAGER_NAME.search(around)) and not NOT_A_PAGER.search(around)


def _usable(elements: list[LexborNode]) -> Iterator[tuple[LexborNode, str]]:
    for element in elements:
        attributes, named = element.attributes, zones.names(element)
        is_off = "disabled" in attributes or attributes.get("aria-disabled") == "true" or "disabled" in named
        label = (attributes.get("aria-label") or text_of(element) or attributes.get("value") or "").lower()
        if not (is_off or len(label) > _LONGEST_LABEL or _BUYS.search(named) or _posts(element)):
            yield element, label


def _may_send_a_text(element: LexborNode) -> bool:
    """ "Send a comment" names reviews too, in words that we may not know, but it stands by the text box."""
    is_a_tab = element.attributes.get("role") == "tab" or len(element.attributes.get("href") or "") > 1
    is_scripted_link = (element.attributes.get("href") or "").startswith("javascript")
    around = zones.ancestors(element, _NEAR_A_TEXT_BOX)
    return (is_scripted_link or not is_a_tab) and any(node.css_first("textarea") for node in around)


def _posts(element: LexborNode) -> bool:
    """Whether it sends a form that may change something at the shop."""
    if element.tag != "button" or element.attributes.get("type") == "button":
        return False
    form = next((node for node in zones.ancestors(element, 10) if node.tag == "form"), None)
    return bool(form and (form.attributes.get("method") or "").lower() == "post")
