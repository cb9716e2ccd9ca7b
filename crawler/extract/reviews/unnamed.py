"""The fields of a review that no name points to, told apart by what they say and where they stand."""

import re

from crawler.extract.reviews import roles, words
from crawler.extract.reviews.byline import (
    Byline,
    is_label,
    likeness_to_a_name,
    name_in,
    read_byline,
    take_facts,
)
from crawler.extract.reviews.lines import LONGEST_BYLINE, LONGEST_DATE_LINE, LONGEST_FACT, Line, parent_of
from crawler.extract.reviews.prose import joined
from crawler.extract.words import any_word
from crawler.items import Comment

_EMPHASIS = ("b", "strong")
_PARAGRAPHS = ("p", "blockquote", "q")
_DETAIL = re.compile(r"[^\W\d][\w ]{1,20}: ?[^.!?]{0,30}")  # "Colour: blue"
_BUY = re.compile(any_word("buying.buy"))
_LABELLED = re.compile(
    rf"(?i)(?:(?P<title>{any_word('reviews.title_label')})"
    rf"|(?P<body>{any_word('reviews.text_label')})) ?:\s*(?=\S)"
)
_LONGEST_LABEL = 20
_COUNTED = re.compile(r"\d (\w+)\)?$")
_AUTHOR_AND_TEXT = 2  # lines
_LONGEST_TITLE = 100
_MOST_IN_A_BYLINE = 3  # lines: the date, the name, and one more such as a town
_DOUBT_OF_RELATIVE_DATE = 100  # as much as this many other characters on its line

# Added to a line's likeness to a name, which runs from 0 to 3. The best line above 0 is the author.
_ON_THE_DATES_LINE = 10  # decisive
_BESIDE_THE_DATE = 1
_IN_BOLD = 0.5
_IN_A_PARAGRAPH = -1.5  # one word alone is then the text: "Great"
_IN_A_HEADING = -2  # only a name with an initial is then not the title
_LAST_RESORT = 0.25

# The review's text is the line with the most characters, after these.
_SHORT_LINE = 45  # shorter lines count as this long, so that the last of them wins
_LOOKS_LIKE_TEXT = 40  # for a paragraph, and again for a class such as `text`; against bold type
_LONGEST_RATING = 30


def read_unnamed(unnamed: list[Line], every: list[Line], comment: Comment, language: str | None) -> None:
    unlabelled = [line for line in unnamed if not (_is_a_command(line) or _take_labelled(line, comment))]
    lines = _without_facts(unlabelled, comment, language)
    if len(lines) > _AUTHOR_AND_TEXT and _are_initials(lines[0].text, lines[1].text):
        del lines[0]
    if comment.author is None and lines and (len(lines) > 1 or comment.body or lines[0].role is roles.ASIDE):
        byline = _byline_of(every)
        scores = [_author_score(line, byline) for line in lines]
        if max(scores) > 0:
            comment.author = lines.pop(scores.index(max(scores))).text.rstrip(":,")
    _read_texts([line for line in lines if line.role is not roles.ASIDE], comment)


def _is_a_command(line: Line) -> bool:
    """A link such as "Add to cart", which stands beside a lone review in the same box."""
    return line.element.tag == "a" and bool(_BUY.match(line.text.lower()))


def _take_labelled(line: Line, comment: Comment) -> bool:
    """From `<b>Title:</b> Fine`. The label must have its own element, or it may be the author's own word."""
    found = _LABELLED.match(line.text) if ":" in line.text[:_LONGEST_LABEL] else None
    field = found and found.lastgroup
    label = next(line.element.iter(), None) if field else None
    if not (found and field and label) or label.text().strip() != found[0].strip() or getattr(comment, field):
        return False
    setattr(comment, field, line.text[found.end() :])
    return True


def _are_initials(text: str, name: str) -> bool:
    """They stand in place of a portrait, before the name."""
    firsts = [word[0].upper() for word in name.split()]
    return text.isalpha() and len(text) <= len(firsts) + 1 and text[0] == firsts[0] and text.isupper()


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
            comment.author, taken[index], taken[index + 1] = lines[index + 1].text[:LONGEST_BYLINE], [], []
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
    return sum(map(len, byline.rest)) + _DOUBT_OF_RELATIVE_DATE * (
        is_relative and bool(byline.rest) and not byline.signed
    )


def _is_furniture(text: str, byline: Byline) -> bool:
    return (
        bool(words.FURNITURE.fullmatch(text) or (byline.signed and not byline.rest))
        or is_label(text)
        or _counts_reviews(text)
    )


def _counts_reviews(text: str) -> bool:
    """As "Displaying 1 to 5 (of 5 reviews)" does."""
    found = _COUNTED.search(text) if text[-1] not in ".!" and len(text) < LONGEST_FACT else None
    return bool(found and words.mentions_reviews(found[1]))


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
    if comment.title is None and before and len(before[-1].text) < _LONGEST_TITLE:
        comment.title = before[-1].text
    comment.body = joined([line.text for line in body])


def _byline_of(lines: list[Line]) -> int | None:
    """The element that groups the date with a few other things, but not with the whole review."""
    dated = (
        line
        for line in lines
        if line.role is roles.DATE or (len(line.text) < LONGEST_DATE_LINE and read_byline(line.text).date)
    )
    parent = date.element.parent if (date := next(dated, None)) else None
    beside = sum(parent_of(line) == parent.mem_id for line in lines) if parent else 0
    return parent.mem_id if parent and beside <= _MOST_IN_A_BYLINE and beside < len(lines) - 1 else None


def _author_score(line: Line, byline: int | None) -> float:
    likeness: float = likeness_to_a_name(line.text.rstrip(":"))
    if not likeness:
        return 0
    if line.role is roles.ASIDE:
        return _ON_THE_DATES_LINE
    if line.role is roles.HEADING:
        holds_the_date = line.element.mem_id == byline  # "Anna <small>2 days ago</small>"
        return _LAST_RESORT if holds_the_date else likeness + _IN_A_HEADING
    tag = line.element.tag
    likeness += _BESIDE_THE_DATE * (byline is not None and parent_of(line) == byline)
    return likeness + _IN_A_PARAGRAPH * (tag in _PARAGRAPHS) + _IN_BOLD * (tag in _EMPHASIS)


def _body_score(line: Line) -> int:
    if len(line.text) < _LONGEST_RATING and read_byline(line.text).rating and line.role is not roles.TEXT:
        return 0  # the rating, said again
    tag = line.element.tag
    signs = (line.role is roles.TEXT) + (tag in _PARAGRAPHS) - (tag in _EMPHASIS)
    return max(len(line.text), _SHORT_LINE) + _LOOKS_LIKE_TEXT * signs


def _continues(line: Line, main: Line) -> bool:
    """Paragraphs of one text are alike, and have one parent."""
    one, other = line.element, main.element
    if one.mem_id == other.mem_id:
        return True
    if one.tag != "p" or other.tag != "p" or one.attributes != other.attributes:
        return False
    return parent_of(line) == parent_of(main)
