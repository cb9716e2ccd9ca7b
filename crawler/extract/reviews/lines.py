"""A review's block of HTML, flattened into lines of text that each have a role."""

import re
from dataclasses import dataclass
from html import escape

from selectolax.lexbor import LexborNode

from crawler.extract.addresses.page_numbers import is_paged
from crawler.extract.reviews import roles, words
from crawler.extract.reviews.byline import read_byline
from crawler.extract.reviews.dates import find_absolute_date, find_date
from crawler.extract.reviews.icons import STARS, rating_of_wrapper
from crawler.extract.reviews.prose import DEEPEST_IN_A_REVIEW, INLINE, paragraphs
from crawler.extract.reviews.roles import Attributes, Role, label_of, role_of
from crawler.extract.reviews.stars import PHRASE, rating_in, read_widget
from crawler.extract.words import any_word

MAX_LINES = 400  # a block with more is a part of the page, not one review
# Lengths in characters, past which a line is prose even if it holds a date or a rating.
LONGEST_BYLINE = 120
LONGEST_FACT = 60  # "Posted on 3 March 2024 by", or a label
LONGEST_DATE_LINE = 45
_LONGEST_CRITERION = 30  # "Value for money"

_ICONS = frozenset(("svg", "img", "i"))
_ICON_WRAPPERS = frozenset(("span", "li", "label"))
_ICON_TEXT = re.compile(r".?|star(?:_[a-z]+)?")  # a glyph, or the name that an icon font draws
HEADING_TAGS = frozenset(("h2", "h3", "h4", "h5", "h6"))
_MARKED = (roles.MARKED_AUTHOR, roles.MARKED_TITLE, roles.MARKED_BODY)
_WHOLE = frozenset((*_MARKED, roles.RATING, roles.VERIFIED, roles.PRODUCT, roles.NOISE, roles.REPLY))
_WEAK = (roles.PLAIN, roles.TEXT)
_UNVERIFIED = re.compile(r"(?i)(?:un|not?|non).?verif")
_PROSE = (roles.PLAIN, roles.TEXT, roles.BODY)
_STAR_IMAGE = re.compile(r"(?i)(?:stars?|rating)[-_]?[1-5][\d_-]{0,2}\.\w+$")
_RATING_HINT = re.compile(any_word("star_names.rating"), re.IGNORECASE)
_MACHINE_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d{10}(?:\d{3})?$")
_LONGEST_WIDGET = 12_000


@dataclass(slots=True)
class Line:
    role: Role
    text: str
    element: LexborNode


Icon = tuple[LexborNode, int, int]  # with the start and the end of the lines that it gave


def lines_of(block: LexborNode) -> list[Line]:
    lines: list[Line] = []
    _read_children(block, roles.PLAIN, lines, 0)
    return lines


def lines_of_run(run: list[LexborNode]) -> list[Line]:
    """For a review that is spread over several siblings."""
    lines: list[Line] = []
    for element in run:
        attributes = element.attributes
        own = roles.HEADING if element.tag == "dt" else role_of(element.tag or "", attributes)
        (_read_whole if own in _WHOLE else _read_element)(element, attributes, own, roles.PLAIN, lines, 0)
    return lines


def _read_children(parent: LexborNode, role: Role, lines: list[Line], depth: int) -> None:
    start = len(lines)
    icons: list[Icon] = []
    has_text = has_blocks = False
    for child in parent.iter(include_text=True, skip_empty=True):
        tag = child.tag or ""
        if tag == "-text":
            if text := " ".join((child.text_content or "").split()):
                has_text = True
                lines.append(Line(role, text, parent))
        elif tag != "-comment" and depth < DEEPEST_IN_A_REVIEW and len(lines) < MAX_LINES:
            attributes = child.attributes
            own = role_of(tag, attributes)
            has_blocks = has_blocks or (tag not in INLINE and tag != "br" and own is not roles.NOISE)
            before = len(lines)
            read = _read_whole if own in _WHOLE else _read_element
            read(child, attributes, own, role, lines, depth + 1)
            if (
                own is roles.RATING
                or tag in _ICONS
                or (not own and tag in _ICON_WRAPPERS and _holds_an_icon(child))
            ):
                icons.append((child, before, len(lines)))
    if len(icons) > 1 and _read_icons(icons, parent, lines):
        return
    if has_text and not has_blocks and len(lines) > start + 1 and _is_prose(lines[start:], role):
        lines[start:] = [] if _is_a_pager(parent, role) else [Line(role, paragraphs(parent), parent)]


def _is_a_pager(element: LexborNode, role: Role) -> bool:
    """Under a lone review, "Pages: 1 2 3" may stand in the same box."""
    links = (each for each in element.iter() if each.tag == "a" and each.text(strip=True).isdecimal())
    return role is not roles.BODY and any(is_paged(each.attrs.get("href") or "") for each in links)


def _is_prose(lines: list[Line], role: Role) -> bool:
    """Text with a word in bold or a line break is one piece; a byline is several."""
    if role not in _PROSE or any(line.role is not role for line in lines):
        return False
    if role is roles.BODY:
        return True
    return not any(
        len(text) < LONGEST_FACT and (find_date(text) or PHRASE.fullmatch(text) or words.BY.fullmatch(text))
        for text in (line.text for line in lines)
    )


def _holds_an_icon(element: LexborNode) -> bool:
    return not element.text(strip=True) and element.first_child is not None


def _read_icons(found: list[Icon], parent: LexborNode, lines: list[Line]) -> bool:
    """Stars that stand side by side, with no element named for them. Returns whether these were such."""
    icons = [icon for icon in found if _ICON_TEXT.fullmatch(icon[0].text().strip())]
    markups = [icon.html or "" for icon, _, _ in icons]
    starred = [place for place, markup in enumerate(markups) if "star" in markup]
    wrapper = escape(parent.attrs.get("class") or "")  # which may hold the rating
    if len(starred) > 1:  # perhaps beside an avatar
        icons, markups = [icons[place] for place in starred], [markups[place] for place in starred]
    elif len(icons) != STARS or ("<img" in markups[0] and not _RATING_HINT.search(wrapper + markups[0])):
        return False  # five pictures may be a customer's photographs
    markup = f'<div class="{wrapper}">{"".join(markups)}</div>'
    if len(icons) > STARS or len({icon.tag for icon, _, _ in icons}) > 1 or len(markup) >= _LONGEST_WIDGET:
        return False
    rating = read_widget(markup)[0]
    if not (rating or starred):
        return False
    for _, start, end in reversed(icons):
        del lines[start:end]
    if rating:
        lines.append(Line(roles.RATING, str(rating), icons[0][0]))
    return True


def _read_element(
    element: LexborNode, attributes: Attributes, own: Role, outer: Role, lines: list[Line], depth: int
) -> None:
    if (len(attributes) > 1 or (attributes and "class" not in attributes)) and (
        line := _from_attributes(element, attributes, own)
    ):
        lines.append(line)
        if element.tag == "time":
            return
    if own is roles.BODY and outer is roles.TITLE and element.tag == "span":
        own = roles.PLAIN
    role = own if own not in _WEAK or (own and not outer) else outer
    first = element.first_child
    if first is None or element.tag == "svg":
        return
    if first.is_text_node and first.next is None:
        if text := " ".join((first.text_content or "").split()):
            lines.append(Line(role, text, element))
    elif own is roles.BODY:
        _read_body(element, lines, depth)
    else:
        _read_children(element, role, lines, depth)


def _read_whole(
    element: LexborNode, attributes: Attributes, own: Role, outer: Role, lines: list[Line], depth: int
) -> None:
    if own in _MARKED:
        lines.append(Line(own, _marked_text(element, attributes, own), element))
        if own is roles.MARKED_BODY and any(element.iter()):
            lines += [line for line in lines_of(element) if line.role is roles.VARIANT]
    elif own is roles.RATING:
        _read_rating(element, outer, lines, depth)
    elif own is roles.VERIFIED:
        _read_verified(element, attributes, outer, lines, depth)
    elif own is not roles.NOISE:
        lines.append(Line(own, "", element))
    elif attributes.get("class") == "vote" and "rating" in (element.html or ""):  # not the votes on it
        _read_rating(element, outer, lines, depth)


def _read_body(element: LexborNode, lines: list[Line], depth: int) -> None:
    start = len(lines)
    _read_children(element, roles.PLAIN, lines, depth)
    if _is_only_text(lines[start:]):
        beside = [line for line in lines[start:] if line.role in (roles.VARIANT, roles.REPLY)]
        lines[start:] = [Line(roles.BODY, paragraphs(element), element), *beside]


def _read_verified(
    element: LexborNode, attributes: Attributes, outer: Role, lines: list[Line], depth: int
) -> None:
    if "hidden" in attributes or "none" in (attributes.get("style") or ""):
        return
    text = " ".join(element.text().split())
    if not text and element.tag == "div" and not any(element.iter()) and not label_of(attributes):
        return  # the empty place of a badge
    is_denied = "false" in attributes.values() or _UNVERIFIED.search(attributes.get("class") or "")
    lines.append(Line(roles.VERIFIED, "not verified" if is_denied else text or "verified", element))
    if text and read_byline(text[:LONGEST_BYLINE]).rest:  # the class is also put on a name or a whole byline
        _read_children(element, outer if len(text) > LONGEST_BYLINE else roles.ASIDE, lines, depth)


def _is_only_text(lines: list[Line]) -> bool:
    """Names such as `review-body` also go to wrappers around the title, the byline and the text."""
    if len(lines) == 1:
        return lines[0].role in _PROSE
    return bool(lines) and all(
        line.role in (roles.ASIDE, roles.VARIANT, roles.REPLY)
        or (
            line.role <= roles.TEXT
            and not words.REPLY_LABEL.match(line.text)
            and not (len(line.text) < LONGEST_DATE_LINE and find_date(line.text))
        )
        for line in lines
    )


def _marked_text(element: LexborNode, attributes: Attributes, role: Role) -> str:
    if content := attributes.get("content"):
        return " ".join(content.split())
    if role is roles.MARKED_AUTHOR and ("itemscope" in attributes or "typeof" in attributes):
        for inner in element.traverse():  # quicker than a selector, which is compiled at each use
            marks = inner.attributes if inner.mem_id != element.mem_id else attributes
            if "name" in (marks.get("itemprop") or "").split() or (marks.get("property") or "").endswith(
                "name"
            ):
                return _marked_text(inner, marks, roles.MARKED_TITLE)
    return paragraphs(element)


def _from_attributes(element: LexborNode, attributes: Attributes, role: Role) -> Line | None:
    if role is roles.DATE:
        for name, value in attributes.items():
            if value and (name == "content" or (name != "id" and _MACHINE_DATE.match(value))):
                return Line(role, value, element)
        # "A year ago" often has the day in its tooltip.
        exact = find_absolute_date(attributes.get("title") or "")
        return Line(role, exact, element) if exact else None
    label = label_of(attributes)
    rating = rating_in(label) if label and len(label) < LONGEST_FACT else None
    if not rating and _STAR_IMAGE.search(attributes.get("src") or ""):
        rating = read_widget(element.html or "")[0]
    return Line(roles.RATING, str(rating), element) if rating else None


def _read_rating(element: LexborNode, outer: Role, lines: list[Line], depth: int) -> None:
    markup = element.html or ""
    rating, alone = read_widget(markup) if len(markup) < _LONGEST_WIDGET else (None, False)
    if not alone:
        start = len(lines)
        _read_children(element, roles.HEADING if element.tag in HEADING_TAGS else outer, lines, depth)
        if sum(line.role is roles.RATING for line in lines[start:]) > 1:  # the rest names criteria
            lines[start:] = [
                line
                for line in lines[start:]
                if line.role > roles.TEXT or len(line.text) > _LONGEST_CRITERION
            ]
        elif rating and rating == rating_of_wrapper(markup):  # which overrules the five icons within
            lines[start:] = [line for line in lines[start:] if line.role is not roles.RATING]
    if rating:
        lines.append(Line(roles.RATING, str(rating), element))


def parent_of(line: Line) -> int | None:
    return parent.mem_id if (parent := line.element.parent) else None
