"""A review's block of HTML, flattened into lines of text that each have a role."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from crawler.extract.reviews import roles, words
from crawler.extract.reviews.byline import read_byline
from crawler.extract.reviews.dates import find_date
from crawler.extract.reviews.prose import INLINE, MAX_DEPTH, paragraphs
from crawler.extract.reviews.roles import Attributes, Role, label_of, role_of
from crawler.extract.reviews.stars import PHRASE, rating_in, read_widget

MAX_LINES = 400
LONGEST_BYLINE = 120

_ICONS = frozenset(("svg", "img", "i"))
_MARKED = (roles.MARKED_AUTHOR, roles.MARKED_TITLE, roles.MARKED_BODY)
_WHOLE = frozenset((*_MARKED, roles.RATING, roles.VERIFIED, roles.PRODUCT, roles.NOISE, roles.REPLY))
_WEAK = (roles.PLAIN, roles.TEXT)
_UNVERIFIED = re.compile(r"(?i)(?:un|not?|non).?verif")
_PROSE = (roles.PLAIN, roles.TEXT, roles.BODY)
_MACHINE_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d{10}(?:\d{3})?$")
_LONGEST_WIDGET = 12_000


@dataclass(slots=True)
class Line:
    role: Role
    text: str
    element: LexborNode


def lines_of(block: LexborNode) -> list[Line]:
    lines: list[Line] = []
    _read_children(block, roles.PLAIN, lines, 0)
    return lines


def _read_children(parent: LexborNode, role: Role, lines: list[Line], depth: int) -> None:
    start = len(lines)
    icons: list[LexborNode] = []
    has_text = has_blocks = False
    for child in parent.iter(include_text=True, skip_empty=True):
        tag = child.tag or ""
        if tag == "-text":
            if text := " ".join((child.text_content or "").split()):
                has_text = True
                lines.append(Line(role, text, parent))
        elif tag != "-comment" and depth < MAX_DEPTH and len(lines) < MAX_LINES:
            attributes = child.attributes
            own = role_of(tag, attributes)
            if own is roles.RATING or tag in _ICONS:
                icons.append(child)
            has_blocks = has_blocks or (tag not in INLINE and tag != "br" and own is not roles.NOISE)
            read = _read_whole if own in _WHOLE else _read_element
            read(child, attributes, own, role, lines, depth + 1)
    if len(icons) > 1:
        icons = [icon for icon in icons if len(icon.text().strip()) < 2]
    if 2 <= len(icons) <= 5:
        _read_icons(icons, lines, start)
    elif has_text and not has_blocks and len(lines) > start + 1 and _is_prose(lines[start:], role):
        lines[start:] = [Line(role, paragraphs(parent), parent)]


def _is_prose(lines: list[Line], role: Role) -> bool:
    """Text with a word in bold or a line break is one piece; a byline is several."""
    if role not in _PROSE or any(line.role is not role for line in lines):
        return False
    if role is roles.BODY:
        return True
    return not any(
        len(text) < 60 and (find_date(text) or PHRASE.fullmatch(text) or words.BY.fullmatch(text))
        for text in (line.text for line in lines)
    )


def _read_icons(icons: list[LexborNode], lines: list[Line], start: int) -> None:
    """Stars that stand side by side with no element of their own around them."""
    markup = "".join([icon.html or "" for icon in icons])
    alike = len({icon.tag for icon in icons}) == 1 and (len(icons) == 5 or markup.count("star") >= len(icons))
    if alike and len(markup) < _LONGEST_WIDGET and (rating := read_widget(markup)[0]):
        own = {icon.mem_id for icon in icons}
        kept = [line for line in lines[start:] if line.element.mem_id not in own]
        lines[start:] = [*kept, Line(roles.RATING, str(rating), icons[0])]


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
    elif own is roles.RATING:
        _read_rating(element, outer, lines, depth)
    elif own is roles.VERIFIED:
        _read_verified(element, attributes, outer, lines, depth)
    elif own is not roles.NOISE:
        lines.append(Line(own, "", element))


def _read_body(element: LexborNode, lines: list[Line], depth: int) -> None:
    start = len(lines)
    _read_children(element, roles.PLAIN, lines, depth)
    if _is_only_text(lines[start:]):
        replies = [line for line in lines[start:] if line.role is roles.REPLY]
        lines[start:] = [Line(roles.BODY, paragraphs(element), element), *replies]


def _read_verified(
    element: LexborNode, attributes: Attributes, outer: Role, lines: list[Line], depth: int
) -> None:
    if "hidden" in attributes or "none" in (attributes.get("style") or ""):
        return
    text = " ".join(element.text().split())
    is_denied = "false" in attributes.values() or _UNVERIFIED.search(attributes.get("class") or "")
    lines.append(Line(roles.VERIFIED, "not verified" if is_denied else text or "verified", element))
    if text and read_byline(text[:LONGEST_BYLINE]).rest:  # the class is also put on a name or a whole byline
        _read_children(element, outer if len(text) > LONGEST_BYLINE else roles.ASIDE, lines, depth)


def _is_only_text(lines: list[Line]) -> bool:
    """Names such as `review-body` also go to wrappers around the title, the byline and the text."""
    if len(lines) == 1:
        return lines[0].role in _PROSE
    return bool(lines) and all(
        line.role in (roles.ASIDE, roles.REPLY)
        or (
            line.role <= roles.TEXT
            and not words.REPLY_LABEL.match(line.text)
            and not (len(line.text) < 45 and find_date(line.text))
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
    elif (label := label_of(attributes)) and len(label) < 50 and (rating := rating_in(label)):
        return Line(roles.RATING, str(rating), element)
    return None


def _read_rating(element: LexborNode, outer: Role, lines: list[Line], depth: int) -> None:
    markup = element.html or ""
    rating, alone = read_widget(markup) if len(markup) < _LONGEST_WIDGET else (None, False)
    if not alone:
        start = len(lines)
        _read_children(element, outer, lines, depth)
        if sum(line.role is roles.RATING for line in lines[start:]) > 1:  # the rest names criteria
            lines[start:] = [line for line in lines[start:] if line.role > roles.TEXT or len(line.text) > 30]
    if rating:
        lines.append(Line(roles.RATING, str(rating), element))
