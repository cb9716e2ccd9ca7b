"""The heading that names the page. Pages have several `<h1>`, or none."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.values.text import MAX_LINE, opens_with, share_in, squeeze, words
from crawler.extract.visible.flow import Flow
from crawler.extract.visible.zones import (
    HIDDEN,
    IN_ITS_COMPONENT,
    IN_ITS_WRAPPER,
    NAVIGATION,
    OVERLAY,
    RELATED,
    Zones,
    ancestors,
    names,
)
from crawler.extract.words import any_word

_STAND_INS = (
    'h2, h3, [itemprop="name"], [class*="product" i]:is([class*="name" i], [class*="title" i]), '
    '[id*="name" i], [id*="title" i], .title, .name'
)
_NOT_THE_NAME = re.compile(any_word("product_names.not_the_heading"))
_LOGO = re.compile(any_word("product_names.logo"))
_HOME = re.compile(r"(?:(?:https?:)?//[^/?#]+/?|\.?/|(?=index))(?:index\.(?:html|php))?")
_WITHIN_A_WORD = ("sup", "sub", "b", "i", "em", "mark")
_AN_AMOUNT = re.compile(r"[^\w\s] ?[\d.,]+[.,]\d\d|[\d., ]+[.,]\d\d ?[^\w\s]")
_FIRST_WORD = re.compile(r"[^\W_]+")
_TITLE_PARTS = re.compile(r" [-–|/] |_")
_ELSEWHERE = NAVIGATION | OVERLAY | RELATED

# These bound the work on a hostile page.
_MOST_STAND_INS = 400
_MOST_CANDIDATES = 40
_LONGEST_NAME = 400

# An element's likeness to the page's titles is the share of its words that they hold, about 0 to 1, and:
_SHORT_NAME_WEIGHT = 0.8  # one short word is in many a title by chance
_FULL_LENGTH = 40  # the characters from which a name has its full weight
_OPENS_THE_TITLE = 0.5  # titles put the product first and the shop last
_OPENING_WORDS = 3
_IS_A_LOGO = -2.5  # enough to rule it out, however like the title it is
_IS_ELSEWHERE = -0.3  # a sticky bar or a dialogue repeats the name, and loses to the original
_RULED_OUT = -1.0

_GOOD_H1 = 0.5  # from here an <h1> needs no second opinion
_GOOD_STAND_IN = 0.9  # nearly all of its words are in the title
_BETTER_THAN_AN_H1 = 1.2  # and it opens the title too

# A plain line of text is the name when it is nearly all in the title, and a fair part of it.
_LINE_IN_TITLE = 0.85
_TITLE_IN_LINE = 0.4
_PRICE_BEFORE, _PRICE_AFTER = 300, 2_000  # characters within which a product's name has a price


def main_heading(tree: LexborHTMLParser, titles: str) -> tuple[LexborNode | None, bool]:
    """The heading most like the titles that the page gives itself, and whether it is much like them."""
    best, score = _best(tree.tags("h1"), titles)
    if score < _GOOD_H1 and tree.body:
        others = [each for each in tree.body.css(_STAND_INS)[:_MOST_STAND_INS] if not _is_linked(each)]
        other, likeness = _best(others, titles)
        if likeness >= (_BETTER_THAN_AN_H1 if best and score >= 0 else _GOOD_STAND_IN):
            return other, True
    return best, score >= _GOOD_H1


def heading_opening_with(tree: LexborHTMLParser, start: str) -> LexborNode | None:
    headings = tree.body.css(f"h1, {_STAND_INS}")[:_MOST_STAND_INS] if tree.body else []
    own = (each for each in headings if opens_with(each.text(), start) and not _is_linked(each))
    return next((each for each in own if len(each.text(strip=True)) < _LONGEST_NAME), None)


def line_like(titles: str, flow: Flow, count_prices: Callable[[tuple[int, int]], int]) -> LexborNode | None:
    """On a page that marks no heading, the element whose text is its title and has a price near."""
    wanted = set(words(titles))
    first_part, *others = _TITLE_PARTS.split(titles)
    named = first_part if len(others) > 1 else None  # as in "product - category - shop"
    zones = Zones(None)
    found: list[tuple[bool, float, LexborNode]] = []
    for line, start in zip(flow.lines, flow.starts, strict=False):
        first = (
            _FIRST_WORD.search(line) if (" " in line or line == named) and len(line) < _LONGEST_NAME else None
        )
        if not first or (first[0].isascii() and first[0].lower() not in wanted):
            continue
        own = set(words(line))
        shared = len(own & wanted)
        if line != named and shared < max(2, _LINE_IN_TITLE * len(own), _TITLE_IN_LINE * len(wanted)):
            continue
        element = flow.element_at(start)
        is_priced = count_prices((start - _PRICE_BEFORE, start + _PRICE_AFTER))
        if is_priced and flow.span(element)[1] - flow.start(element) < _LONGEST_NAME:
            is_plain = not (zones.of(element) & (_ELSEWHERE | HIDDEN) or _is_linked(element))
            found.append((is_plain, shared, element))
        if len(found) == _MOST_CANDIDATES:
            break
    is_plain, _, best = max(found, key=lambda each: each[:2], default=(False, 0, None))
    return best if is_plain else None


def heading_text(heading: LexborNode) -> str:
    """A heading's words, less those for screen readers and scripts."""
    parts = []
    for node in heading.traverse(include_text=True):
        if node.tag == "br":
            parts.append(" ")
        elif node.is_text_node and (parent := node.parent) and parent.tag not in ("script", "style", "title"):
            if parent.mem_id == heading.mem_id:
                parts.append(node.text_content or "")
            elif not _NOT_THE_NAME.search(names(parent)):
                gap = "" if parent.tag in _WITHIN_A_WORD else " "
                parts.append(f"{gap}{node.text_content}{gap}")
    return squeeze("".join(parts))[:MAX_LINE]


def _best(elements: list[LexborNode], titles: str) -> tuple[LexborNode | None, float]:
    best, best_score = None, _RULED_OUT
    zones = Zones(None)
    opening = " ".join(words(titles)[:_OPENING_WORDS])
    for element in elements[:_MOST_CANDIDATES]:
        text = squeeze(element.text(separator=" ")[:MAX_LINE])
        if not text or len(text) > _LONGEST_NAME or _AN_AMOUNT.fullmatch(text):
            continue
        weight = _SHORT_NAME_WEIGHT + (1 - _SHORT_NAME_WEIGHT) * min(len(text) / _FULL_LENGTH, 1)
        score = weight * share_in(text, titles)
        score += _OPENS_THE_TITLE * share_in(opening, text)
        if _is_logo(element):
            score += _IS_A_LOGO
        elif zones.of(element) & _ELSEWHERE:
            score += _IS_ELSEWHERE
        if score > best_score:
            best, best_score = element, score
    return best, best_score


def _is_logo(element: LexborNode) -> bool:
    link = element.css_first("a[href]") or next(
        (a for a in ancestors(element, IN_ITS_WRAPPER) if a.tag == "a"), None
    )
    to_home = link is not None and bool(_HOME.fullmatch(link.attributes.get("href") or ""))
    return to_home or bool(_LOGO.search(names(element)))


def _is_linked(element: LexborNode) -> bool:
    return any(node.tag in ("a", "nav") for node in ancestors(element, IN_ITS_COMPONENT)) or bool(
        element.css_first("a")
    )
