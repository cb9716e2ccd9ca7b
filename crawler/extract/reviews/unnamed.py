"""The fields of a review that no name points to, told apart by what they say and where they stand."""

import re

from crawler.extract.reviews import roles, words
from crawler.extract.reviews.byline import Byline, likeness_to_a_name, name_in, read_byline, take_facts
from crawler.extract.reviews.lines import LONGEST_BYLINE, Line
from crawler.extract.reviews.prose import joined
from crawler.items import Comment

_EMPHASIS = ("b", "strong")
_PARAGRAPHS = ("p", "blockquote", "q")
_DETAIL = re.compile(r"[^\W\d][\w ]{1,20}: ?[^.!?]{0,30}")  # "Colour: blue"


def read_unnamed(unnamed: list[Line], every: list[Line], comment: Comment, language: str | None) -> None:
    lines = _without_facts(unnamed, comment, language)
    if comment.author is None and len(lines) > (comment.body is None):
        byline = _byline_of(every)
        scores = [_author_score(line, byline) for line in lines]
        if max(scores) > 0:
            comment.author = lines.pop(scores.index(max(scores))).text.rstrip(":,")
    _read_texts([line for line in lines if line.role is not roles.ASIDE], comment)


def _without_facts(lines: list[Line], comment: Comment, language: str | None) -> list[Line]:
    """Takes the bylines out. "Arrived 2 days ago" is text when a barer line has already given the date."""
    bylines = [
        (read_byline(line.text), index)
        for index, line in enumerate(lines)
        if len(line.text) <= LONGEST_BYLINE
    ]
    taken: dict[int, list[Line]] = {}
    for byline, index in sorted(bylines, key=lambda each: _doubt(each[0])):
        line = lines[index]
        is_news = (
            (byline.date and comment.published is None)
            or (byline.rating and comment.rating is None)
            or (byline.verified is not None and comment.verified is None)
        )
        names = all(map(likeness_to_a_name, byline.rest))
        is_title = line.role is roles.HEADING and not is_news
        if (
            byline.signed
            and comment.author is None
            and byline.rest
            and likeness_to_a_name(name_in(byline) or "")
        ):
            comment.author, taken[index] = name_in(byline), []
        elif byline.signed and not byline.rest and comment.author is None and index + 1 < len(lines):
            comment.author, taken[index], taken[index + 1] = lines[index + 1].text[:80], [], []
        elif is_news and (
            names or line.text[0] in "★⭐" or (byline.date and not line.text.endswith((".", "!")))
        ):
            pieces = byline.rest if names or not byline.date else ()
            taken.setdefault(
                index,
                [Line(roles.ASIDE if byline.date else line.role, piece, line.element) for piece in pieces],
            )
        elif (byline.states_a_fact and not byline.rest and not is_title) or _is_furniture(line.text, byline):
            taken[index] = []
            continue
        else:
            continue
        take_facts(byline, comment, language)
    return [kept for index, line in enumerate(lines) for kept in taken.get(index, (line,))]


def _doubt(byline: Byline) -> int:
    """The more else a line says, the less it is a byline; and a text is more apt to say "2 days ago"."""
    is_relative = byline.date is not None and not re.search(r"\d\d\D+\d\d|\d{4}", byline.date)
    return sum(map(len, byline.rest)) + 100 * (is_relative and bool(byline.rest) and not byline.signed)


def _is_furniture(text: str, byline: Byline) -> bool:
    return bool(
        words.FURNITURE.fullmatch(text)
        or (byline.signed and not byline.rest)
        or (len(text) < 20 and not words.BYLINE_FILLER.sub("", text).strip(" :,"))
    )


def _read_texts(lines: list[Line], comment: Comment) -> None:
    if comment.title is None and (
        title := next((line for line in lines if line.role is roles.HEADING), None)
    ):
        comment.title = title.text
    lines = [line for line in lines if line.role is not roles.HEADING]
    if comment.body is not None or not lines:
        return
    lines = [line for line in lines if not _DETAIL.fullmatch(line.text)] or lines
    main = max(reversed(lines), key=_body_score)
    body = [line for line in lines if line is main or _continues(line, main)]
    before = lines[: lines.index(body[0])]
    if comment.title is None and before and len(before[-1].text) < 100:
        comment.title = before[-1].text
    comment.body = joined([line.text for line in body])


def _byline_of(lines: list[Line]) -> int | None:
    """The element that groups the date with a few other things, but not with the whole review."""
    dated = (
        line
        for line in lines
        if line.role is roles.DATE or (len(line.text) < 40 and read_byline(line.text).date)
    )
    parent = date.element.parent if (date := next(dated, None)) else None
    beside = sum(_parent_of(line) == parent.mem_id for line in lines) if parent else 0
    return parent.mem_id if parent and beside <= 3 and beside < len(lines) - 1 else None


def _parent_of(line: Line) -> int | None:
    return parent.mem_id if (parent := line.element.parent) else None


def _author_score(line: Line, byline: int | None) -> float:
    likeness: float = likeness_to_a_name(line.text.rstrip(":"))
    if not likeness:
        return 0
    if line.role is roles.ASIDE:  # it shared a line with the date
        return 10
    tag = line.element.tag
    if byline is not None and line.role is not roles.HEADING and _parent_of(line) == byline:
        likeness += 1
    if line.role is roles.HEADING and line.element.mem_id == byline:  # "Anna <small>2 days ago</small>"
        return 0.25
    if line.role is roles.HEADING or tag in _PARAGRAPHS:
        return likeness - (2 if line.role is roles.HEADING else 1.5)
    return likeness + (0.5 if tag in _EMPHASIS else 0)


def _body_score(line: Line) -> int:
    """Among short lines the length says nothing, and the last is the text."""
    bonus = 40 * (line.role is roles.TEXT) + 40 * (line.element.tag in _PARAGRAPHS)
    if len(line.text) < 30 and read_byline(line.text).rating and line.role is not roles.TEXT:
        return 0  # the rating, said again
    return max(len(line.text), 45) + bonus - 40 * (line.element.tag in _EMPHASIS)


def _continues(line: Line, main: Line) -> bool:
    """Paragraphs of one text are alike, and have one parent."""
    one, other = line.element, main.element
    if one.mem_id == other.mem_id:
        return True
    if one.tag != "p" or other.tag != "p" or one.attributes != other.attributes:
        return False
    return _parent_of(line) == _parent_of(main)
