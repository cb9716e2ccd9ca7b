"""Reads a page of reviews by the templates of its shop, and leaves the rest to the general reader.

The page's HTML is cut wherever a review begins. The pieces that a template reads are taken out before the
page is parsed. The general reader gets what is left, which always has the first review and the last: so it
checks the templates on every page, and teaches new ones. If anything does not add up, it gets the whole page.

A page or two are enough to learn from, so each process learns for itself.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from crawler.extract.document import Document
from crawler.extract.limits import exceeded_limit
from crawler.extract.reviews import ids
from crawler.extract.reviews.blocks import VisibleReviews
from crawler.extract.reviews.templates import Template, Values
from crawler.items import Comment

_FEWEST_REVIEWS = 3
_LONGEST_PAGE = 500_000  # a longer one may be past a limit, which its remainder would not show
_LONGEST_PIECE = 20_000
_MOST_SHOPS = 200
# Drawing a template costs as much as reading a page, and some shops' reviews never look alike.
_MOST_DRAWN = 60
_MOST_MISFITS = 5  # pages in a row that did not add up
_UP_TO_A_NUMBER = re.compile(r"<\w+[^\d>]{0,80}")
_TAG_BREAK = re.compile(r'.(?=[" ]|$)')


class Parsed(NamedTuple):
    document: Document
    visible: VisibleReviews


@dataclass(slots=True)
class Shop:
    opening: str = ""  # how the HTML of each review begins
    needs_tidying: bool = False  # its HTML is not written as a parser would write it
    language: str | None = None
    templates: dict[int, list[Template]] = field(default_factory=dict)  # by their number of tags
    drawn: int = 0
    misfits: int = 0

    def match(self, piece: str) -> tuple[Template, Values] | None:
        for template in self.templates.get(piece.count("<"), ()):
            if found := template.pattern.fullmatch(piece):
                return template, found.groups()
        return None

    def pieces(self, html: str) -> tuple[str, list[str]]:
        """What comes before the first review, and each review up to the next or the page's end."""
        head, *rest = html.split(self.opening) if self.opening else [html]
        return head, [self.opening + piece for piece in rest]


_shops: dict[str, Shop] = {}


def forget() -> None:
    _shops.clear()


def read_list(html: str, url: str, product_url: str, parse: Callable[[str], Parsed]) -> Parsed:
    """`parse` is the general reader. The document may lack reviews that `visible.lists` has."""
    if len(_shops) >= _MOST_SHOPS:
        forget()
    shop = _shops.setdefault(url.partition("://")[2].partition("/")[0], Shop())
    if len(html) > _LONGEST_PAGE or shop.misfits >= _MOST_MISFITS:
        return parse(html)
    if shop.needs_tidying and not exceeded_limit(html):
        html = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS).html or ""
    if parsed := _by_templates(shop, html, product_url, parse):
        return parsed
    parsed = parse(html)
    if len(parsed.visible.found) >= _FEWEST_REVIEWS and _is_one_list(parsed.visible):
        shop.opening, shop.language = _opening(html, parsed.visible), parsed.visible.language
        if len(pieces := shop.pieces(html)[1]) == len(parsed.visible.found):
            _learn(shop, pieces, parsed.visible)
        shop.needs_tidying |= not shop.templates and (parsed.visible.found[0][0].html or "") not in html
    return parsed


def _by_templates(shop: Shop, html: str, product_url: str, parse: Callable[[str], Parsed]) -> Parsed | None:
    head, pieces = shop.pieces(html)
    read: dict[int, tuple[Comment, Template, Values]] = {}
    for place in range(1, len(pieces) - 1):
        found = shop.match(pieces[place])
        if found and (comment := found[0].read(found[1], product_url, shop.language)):
            read[place] = comment, *found
    if not read:
        return None
    left = [piece for place, piece in enumerate(pieces) if place not in read]
    parsed = parse("".join([head, *left]))
    visible = parsed.visible
    adds_up = len(visible.found) == len(left) and _is_one_list(visible) and visible.language == shop.language
    # Beside a first review that is dated, the general reader takes an undated one for a teaser.
    if adds_up and visible.found[0][1].published:
        adds_up = all(comment.published for comment, _, _ in read.values())
    if not (adds_up and _learn(shop, left, visible)):
        shop.misfits += 1
        return None
    shop.misfits = 0
    comments, attributes, general = [], [], iter(visible.found)
    for place in range(len(pieces)):
        if place in read:
            comment, template, values = read[place]
            attributes.append(template.attributes(values) if template.ids else {})
        else:
            block, comment = next(general)
            attributes.append(block.attributes)
        comments.append(comment)
    ids.assign(comments, attributes)
    visible.lists = [comments]
    return parsed


def _is_one_list(visible: VisibleReviews) -> bool:
    return len(visible.lists) == 1 and len(visible.named_lines) == len(visible.found) and not visible.others


def _opening(html: str, visible: VisibleReviews) -> str:
    """The longest start of the first review's tag that the page has once for each review."""
    tag = _UP_TO_A_NUMBER.match(visible.found[0][0].html or "")
    starts = [tag.string[: found.end()] for found in _TAG_BREAK.finditer(tag[0])] if tag else []
    return next((start for start in reversed(starts) if html.count(start) == len(visible.found)), "")


def _learn(shop: Shop, pieces: list[str], visible: VisibleReviews) -> bool:
    """Returns whether the templates agreed with the general reader. One that did not is never used again."""
    has_agreed = True
    for piece, (block, comment), lines in zip(pieces[:-1], visible.found, visible.named_lines, strict=False):
        found = shop.match(piece)
        if not found and shop.drawn < _MOST_DRAWN and len(piece) < _LONGEST_PIECE:
            shop.drawn += 1
            if template := Template.drawn(piece, block, lines, comment):
                shop.templates.setdefault(piece.count("<"), []).append(template)
                found = shop.match(piece)
        if found and not found[0].agrees(found[1], comment, shop.language):
            found[0].is_refuted, has_agreed = True, False
    return has_agreed
