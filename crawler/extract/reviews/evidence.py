"""Whether what was read from a block is enough to call it a review."""

import re
from enum import IntEnum, auto
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawler.extract.reviews import roles
from crawler.extract.reviews.dates import find_absolute_date
from crawler.extract.reviews.lines import LONGEST_BYLINE, MAX_LINES, Line
from crawler.extract.reviews.roles import Role
from crawler.extract.reviews.words import NONE_YET
from crawler.items import Comment

_PRICE = re.compile(r"\D{0,12}(?:[$€£¥] ?\d[\d.,]*|\d[\d., ]*(?:[€£$]|zł|kr|Kč|EUR|USD|CHF))\W{0,3}")
_ONE_IN_A_REVIEW = frozenset((roles.DATE, roles.AUTHOR, roles.BODY))
_FEWEST_LINES_OF_A_LIST = 6  # two reviews of three lines
_MOST_HEADINGS = 3  # a title, "Pros" and "Cons"
_GLYPHS = ("★", "⭐")
_LONGEST_PRICE = 30
# Far above any one review, with its icons and buttons.
_MOST_ELEMENTS = 150
_LONGEST_BLOCK = 20_000


class Evidence(IntEnum):
    """What speaks for an element being a review, before it is read."""

    MARKED = auto()
    NAMED = auto()
    REPEATED = auto()


class Setting(NamedTuple):
    evidence: Evidence
    in_section: bool  # of reviews
    alone: bool  # it has no look-alike


def is_small(block: LexborNode) -> bool:
    """A quick way past the parts of a page's layout, before the trouble of reading them."""
    size = sum(1 for _ in islice(block.traverse(), _MOST_ELEMENTS + 1))
    return (
        size <= _MOST_ELEMENTS
        and len(block.text()) < _LONGEST_BLOCK
        and not block.css_first("h1, table table")
    )


def is_review(comment: Comment, lines: list[Line], setting: Setting) -> bool:
    evidence, in_section, alone = setting
    rated, signed, dated = bool(comment.rating), bool(comment.author), bool(comment.published)
    if evidence is Evidence.MARKED:
        return bool(comment.body or comment.title or (rated and (signed or dated)))
    # A summary of all the ratings looks much like one review, but has a mean and no date.
    is_summary = not dated and ((comment.rating or 0) % 0.5 != 0 or (alone and _says_there_are_none(lines)))
    if is_summary or len(lines) >= MAX_LINES or _holds_several(lines) or _alternates(lines):
        return False
    # A box of "recent comments" names each one's author, and links to the page that it is on.
    if not rated and any(line.text == comment.body and line.element.tag == "a" for line in lines):
        return False
    has_text = bool((comment.body or "").strip("0123456789%() "))
    if evidence is Evidence.REPEATED:
        if _is_a_product_card(lines) or (not dated and _is_a_column_of_boxes(lines)):
            return False
        if not (has_text and in_section):
            return rated and signed and dated
        return rated and (dated or _names_its_author(lines)) if alone else rated + signed + dated >= 2
    if not has_text:
        return rated and signed and (dated or _names_its_author(lines))
    if dated and (rated or (signed and (in_section or not alone))):
        return True
    is_enough = (rated and not alone) or (signed and _names_its_author(lines))
    return is_enough and not _is_a_product_card(lines)


def _says_there_are_none(lines: list[Line]) -> bool:
    return any(len(line.text) < LONGEST_BYLINE and NONE_YET.search(line.text.lower()) for line in lines)


def _names_its_author(lines: list[Line]) -> bool:
    return any(line.role in (roles.AUTHOR, roles.MARKED_AUTHOR) for line in lines)


def _holds_several(lines: list[Line]) -> bool:
    """Several dates or names, each in its own element of one kind, make this a list."""
    single = (
        [line for line in lines if line.role in _ONE_IN_A_REVIEW]
        if len(lines) >= _FEWEST_LINES_OF_A_LIST
        else []
    )
    if len({line.role for line in single}) == len(single):
        return False
    seen: dict[tuple[Role, str | None, str | None], Line] = {}
    for line in single:
        element = line.element
        first = seen.setdefault((line.role, element.tag, element.attributes.get("class")), line)
        if (
            first.text != line.text
            and first.element.mem_id != element.mem_id
            and "class" in element.attributes
        ):
            return True
    return False


def _alternates(lines: list[Line]) -> bool:
    """Ratings and signatures that take turns make this a list too, though nothing in it has a name."""
    if len(lines) < _FEWEST_LINES_OF_A_LIST:
        return False
    rated = [
        place for place, line in enumerate(lines) if line.role is roles.RATING or line.text[:1] in _GLYPHS
    ]
    if len(rated) <= 1:
        return False
    firsts: dict[tuple[str | None, str | None], int] = {}
    for place, line in enumerate(lines):
        if line.role is roles.AUTHOR or (len(line.text) < LONGEST_BYLINE and find_absolute_date(line.text)):
            first = firsts.setdefault((line.element.tag, line.element.attributes.get("class")), place)
            if place > first and line.role is roles.AUTHOR and line.text == lines[first].text:
                return False  # a pop-up repeats the one review
            if 0 < sum(first < each <= place for each in rated) < len(rated):
                return True
    return False


def _is_a_column_of_boxes(lines: list[Line]) -> bool:
    """One of a side bar's boxes may quote a review, and the others lend it an author and a title."""
    return sum(line.role in (roles.TITLE, roles.HEADING) for line in lines) > _MOST_HEADINGS


def _is_a_product_card(lines: list[Line]) -> bool:
    return any(
        len(line.text) < _LONGEST_PRICE and _PRICE.fullmatch(line.text)
        for line in lines
        if line.role <= roles.TEXT
    )
