"""Which part of the page an element is in, by the names that it and its ancestors carry."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from crawler.extract.words import any_word, word_list

# Bits, not a Flag: they are combined for every link and price of a page.
NAVIGATION = 1  # header, footer, menus, the basket
RELATED = 2  # recommendations and adverts
FILTERS = 4
HIDDEN = 8
REVIEWS = 16
SIDE = 32  # side bars and carousels
OVERLAY = 64
_FRAME = 128  # a header or footer, of the page or only of a card

# How many levels of `ancestors` speak for an element: itself and one wrapper, its component, or its block.
IN_ITS_WRAPPER, IN_ITS_COMPONENT, IN_ITS_BLOCK = 2, 3, 4

_NAMES = {
    NAVIGATION: "zones.navigation",
    RELATED: "zones.related",
    FILTERS: "zones.filters",
    REVIEWS: "zones.reviews",
    SIDE: "zones.side",
    OVERLAY: "zones.overlay",
}
_HIDING = frozenset(word_list("zones.hidden"))
_PATTERNS = re.compile(
    r"\b(?:{})\b".format("|".join(f"(?P<z{zone}>{any_word(names)})" for zone, names in _NAMES.items()))
)
_FRAME_NAME = re.compile(r"(?:(?:site|page|main|global|top|shopify section) )?(?:header|footer|masthead)")
_NOT_A_NAME = re.compile(rf"{any_word('zones.states')} |.*[:\[]")
_TAGS = {"nav": NAVIGATION, "aside": SIDE, "dialog": OVERLAY, "header": _FRAME, "footer": _FRAME}
_ROLES = {"navigation": NAVIGATION, "banner": _FRAME, "contentinfo": _FRAME, "dialog": OVERLAY}
_OTHER_NAMES = frozenset(["id", "data-testid", "data-test", "itemprop"])
_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[-_]+")
_NOT_SHOWN = re.compile(r"display:\s*none|visibility:\s*hidden")
_SHOWN_ON_WIDE_SCREENS = re.compile(r"(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline)")
_TAB = re.compile(r"(?<![\w-])tab-(?:content|pane)(?![\w-])")
_LINKS_IN_A_FRAME = 6  # a card's own header has fewer
_BELOW_MAIN = 5  # levels of elements
_LONGEST_NAMES = 300  # this and the next bound the work on a hostile page
_MOST_SIBLINGS = 50


def ancestors(element: LexborNode, limit: int) -> Iterator[LexborNode]:
    """The element itself and those around it, below `<body>`."""
    node: LexborNode | None = element
    while limit and node is not None and node.tag not in ("body", "html"):
        yield node
        node, limit = node.parent, limit - 1


def twins(element: LexborNode) -> list[LexborNode]:
    """The siblings of the same make."""
    siblings = islice(element.parent.iter(), _MOST_SIBLINGS) if element.parent else ()
    make = make_of(element)
    return [
        each
        for each in siblings
        if each.tag == make[0] and each.mem_id != element.mem_id and make_of(each) == make
    ]


def next_element(element: LexborNode) -> LexborNode | None:
    after = element.next
    while after is not None and not after.is_element_node:
        after = after.next
    return after


def previous_element(element: LexborNode) -> LexborNode | None:
    before = element.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    return before


def make_of(element: LexborNode) -> tuple[str | None, list[str]]:
    """Its tag and its first class."""
    return element.tag, (element.attributes.get("class") or "").split()[:1]


def names(element: LexborNode) -> str:
    """An element's id, test name and classes as lower-case words: `old price` for `oldPrice`."""
    return as_words(_raw_names(element.attributes))


def hides(element: LexborNode) -> bool:
    """Whether its own class or attribute hides it."""
    attributes = element.attributes
    return bool(_zone_of_names(_raw_names(attributes)) & HIDDEN) or _is_unshown(attributes)


def _is_unshown(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or (
        "style" in attributes and bool(_NOT_SHOWN.search(attributes["style"] or ""))
    )


def _raw_names(attributes: dict[str, str | None]) -> str:
    raw = attributes.get("class") or ""
    if not _OTHER_NAMES.isdisjoint(attributes):
        raw = " ".join([attributes[key] or "" for key in attributes if key in _OTHER_NAMES] + [raw])
    return raw[:_LONGEST_NAMES]


@lru_cache(maxsize=8192)
def as_words(raw: str) -> str:
    return _BREAK.sub(" ", raw).lower()


@lru_cache(maxsize=8192)
def _zone_of_names(raw: str) -> int:
    zone = 0
    for name in raw.split():
        zone |= _zone_of_name(name)
    if zone & NAVIGATION and _TAB.search(raw):  # Bootstrap's manual names each tab "nav-…"
        zone &= ~NAVIGATION
    return zone & ~HIDDEN if zone & HIDDEN and _SHOWN_ON_WIDE_SCREENS.search(raw) else zone


@lru_cache(maxsize=32_768)
def _zone_of_name(name: str) -> int:
    words = _BREAK.sub(" ", name).lower()
    if words in _HIDING:
        return HIDDEN
    if _NOT_A_NAME.match(words):
        return 0
    zone = _FRAME if _FRAME_NAME.fullmatch(words) else 0
    for found in _PATTERNS.finditer(words):
        zone |= int(str(found.lastgroup)[1:])
    return zone


class Zones:
    def __init__(
        self, heading: LexborNode | None, holds_the_goods: Callable[[LexborNode], bool] | None = None
    ) -> None:
        self._holds_the_goods = holds_the_goods
        # Whatever holds the page's heading is the page itself, however it is named.
        self._known = {node.mem_id: 0 for node in ancestors(heading, -1)} if heading else {}

    def of(self, element: LexborNode) -> int:
        path = []
        node: LexborNode | None = element
        zone = None
        while node is not None and (zone := self._known.get(node.mem_id)) is None:
            path.append(node)
            node = node.parent
        zone = zone or 0
        for node in reversed(path):
            tag = node.tag or ""
            if tag in ("main", "body", "html", "-document"):
                zone = 0
            elif not zone & NAVIGATION:
                zone |= self._own(node, tag)
            self._known[node.mem_id] = zone
        return zone

    def _own(self, element: LexborNode, tag: str) -> int:
        zone = _TAGS.get(tag, 0)
        if attributes := element.attributes:
            zone |= _zone_of_names(_raw_names(attributes))
            if zone & NAVIGATION and tag != "nav" and self._is_the_content(element):
                zone &= ~NAVIGATION
            if "role" in attributes:
                zone |= _ROLES.get(attributes["role"] or "", 0)
            if _is_unshown(attributes):
                zone |= HIDDEN
        if zone & _FRAME and self._frames_the_page(element):
            zone |= NAVIGATION
        return zone & ~_FRAME

    def _is_the_content(self, element: LexborNode) -> bool:
        """On a page with no heading, its wrapper may be named for the entry of the menu that shows it."""
        is_in_main = any(node.tag == "main" for node in ancestors(element, _BELOW_MAIN))
        return is_in_main and bool(self._holds_the_goods and self._holds_the_goods(element))

    def _frames_the_page(self, element: LexborNode) -> bool:
        at_the_top = element.parent is not None and element.parent.tag == "body"
        return at_the_top or len(element.css("a")) >= _LINKS_IN_A_FRAME
