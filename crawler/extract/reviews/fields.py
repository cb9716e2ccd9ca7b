"""From the lines of one block to a review: named lines first, then the rest by what they say."""

import re

from selectolax.lexbor import LexborNode

from crawler.extract.reviews import words
from crawler.extract.reviews.byline import Byline, likeness_to_a_name, name_in, read_byline
from crawler.extract.reviews.dates import find_date, read_date
from crawler.extract.reviews.lines import LONGEST_BYLINE, Line, joined, lines_of
from crawler.extract.reviews.roles import Role
from crawler.extract.reviews.stars import out_of_five
from crawler.items import Comment

_EMPHASIS = ("b", "strong")
_PARAGRAPHS = ("p", "blockquote", "q")
_DETAIL = re.compile(r"[^\W\d][\w ]{1,20}: ?[^.!?]{0,30}")  # "Colour: blue"
_BY = re.compile(r"^(?:review(?:ed)? )?by:? ", re.IGNORECASE)
_ON_BLOCK = re.compile(
    r"data-(?:review-|comment-)?(rating|score|stars|verified|author|date|creat|time)[a-z-]*"
)

Named = dict[Role, list[Line]]


def read_block(block: LexborNode, lines: list[Line], product_url: str, language: str | None) -> Comment:
    comment = Comment(product_url=product_url)
    named: Named = {}
    loose: list[Line] = []
    for line in lines:
        if line.role <= Role.HEADING:
            loose.append(line)
        else:
            named.setdefault(line.role, []).append(line)
    _read_own_attributes(block, comment, language)
    _read_named(named, comment, language)
    if loose:
        loose = _without_reply(loose, comment, Role.REPLY in named)
        loose = _without_facts(loose, comment, language)
        _read_loose(loose, comment)
    if comment.published is None and Role.DATE in named:
        comment.published = read_date(named[Role.DATE][-1].text, language)
    return comment


def reply_in(element: LexborNode) -> str | None:
    """The text of a shop's answer, without its label, signature and date."""
    lines = lines_of(element)
    for _ in range(4):
        inner = [each for line in lines if line.role is Role.REPLY for each in lines_of(line.element)]
        if not inner or any(line.role in (Role.BODY, Role.MARKED_BODY) for line in lines):
            break
        lines = inner
    bodies = [line.text for line in lines if line.role in (Role.BODY, Role.MARKED_BODY)]
    return _reply_text(bodies[:1] or [line.text for line in lines if line.role <= Role.TEXT])


def _reply_text(texts: list[str]) -> str | None:
    kept = []
    for text in texts:
        if label := words.REPLY_LABEL.match(text):
            text = text[label.end() :]
        dated = len(text) < 45 and find_date(text) and not text.endswith((".", "!"))
        if not dated and not (len(text) < 60 and (words.FURNITURE.fullmatch(text) or text.endswith(":"))):
            kept.append(text)
    return joined(kept) or None


def _read_own_attributes(block: LexborNode, comment: Comment, language: str | None) -> None:
    for name, value in block.attributes.items():
        if value and (found := _ON_BLOCK.fullmatch(name)) and not name.endswith(("-id", "-type")):
            if found[1] == "verified":
                comment.verified = value.lower() in ("true", "1", "yes")
            elif found[1] == "author":
                comment.author = value
            elif found[1] in ("rating", "score", "stars"):
                comment.rating = out_of_five(value)
            elif value[:4].isdigit():
                comment.published = read_date(value, language)


def _read_named(named: Named, comment: Comment, language: str | None) -> None:
    if lines := named.get(Role.RATING):
        marked = (
            [float(text) for _, text, element in lines if "reviewRating" in element.attributes.values()]
            if len(lines) > 1
            else ()
        )
        comment.rating = comment.rating or (
            round(sum(marked) / len(marked), 2) if marked else float(lines[0].text)
        )
    if lines := named.get(Role.MARKED_BODY) or named.get(Role.BODY):
        comment.body = max([line.text for line in lines], key=len) or None
    if lines := named.get(Role.MARKED_TITLE) or named.get(Role.TITLE):
        comment.title = lines[0].text or None
    if lines := named.get(Role.MARKED_AUTHOR):
        comment.author = _BY.sub("", lines[0].text) or None
    for line in named.get(Role.DATE, ()):
        if comment.published is None and (
            line.text[:4].isdigit() or read_byline(line.text[:LONGEST_BYLINE]).date
        ):
            comment.published = read_date(line.text, language)
    for line in named.get(Role.VERIFIED, ())[:1]:
        comment.verified = read_byline(line.text[:LONGEST_BYLINE]).verified is not False
    for role in (Role.AUTHOR, Role.ASIDE):
        for line in named.get(role, ()):
            byline = read_byline(line.text[:LONGEST_BYLINE])
            _take_facts(byline, comment, language)
            if role is Role.AUTHOR and comment.author is None and len(name := name_in(byline) or "") > 1:
                comment.author = name if byline.states_a_fact or byline.signed else line.text.strip(" ,:–-")
    for line in named.get(Role.REPLY, ()):
        comment.reply = comment.reply or reply_in(line.element)


def _take_facts(byline: Byline, comment: Comment, language: str | None) -> None:
    comment.rating = comment.rating or byline.rating
    if byline.date and comment.published is None:
        comment.published = read_date(byline.date, language)
    if comment.verified is None:
        comment.verified = byline.verified


def _without_reply(lines: list[Line], comment: Comment, is_named: bool) -> list[Line]:
    """All that follows "Response from the shop:" is the reply."""
    for index, line in enumerate(lines):
        if (index or comment.body) and not is_named and words.REPLY_LABEL.match(line.text):
            comment.reply = _reply_text([line.text for line in lines[index:]])
            return lines[:index]
    return lines


def _without_facts(lines: list[Line], comment: Comment, language: str | None) -> list[Line]:
    """Takes the bylines out. "Arrived 2 days ago" is text when a barer line has already given the date."""
    bylines = [
        (read_byline(line.text), index)
        for index, line in enumerate(lines)
        if len(line.text) <= LONGEST_BYLINE
    ]
    taken: dict[int, list[Line]] = {}
    for byline, index in sorted(bylines, key=lambda each: sum(map(len, each[0].rest))):
        line = lines[index]
        is_news = (
            (byline.date and comment.published is None)
            or (byline.rating and comment.rating is None)
            or (byline.verified is not None and comment.verified is None)
        )
        names = all(map(likeness_to_a_name, byline.rest))
        is_title = line.role is Role.HEADING and not is_news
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
                [Line(Role.ASIDE if byline.date else line.role, piece, line.element) for piece in pieces],
            )
        elif (byline.states_a_fact and not byline.rest and not is_title) or _is_furniture(line.text, byline):
            taken[index] = []
            continue
        else:
            continue
        _take_facts(byline, comment, language)
    return [kept for index, line in enumerate(lines) for kept in taken.get(index, (line,))]


def _is_furniture(text: str, byline: Byline) -> bool:
    return bool(
        words.FURNITURE.fullmatch(text)
        or (byline.signed and not byline.rest)
        or (len(text) < 20 and not words.BYLINE_FILLER.sub("", text).strip(" :,"))
    )


def _read_loose(lines: list[Line], comment: Comment) -> None:
    """What is left holds the author, the title and the text, or those of them that had no name."""
    if comment.author is None and len(lines) > (comment.body is None):
        author = max(lines, key=_author_score)
        if _author_score(author) > 0:
            comment.author = author.text.rstrip(":")
            lines.remove(author)
    lines = [line for line in lines if line.role is not Role.ASIDE]
    if comment.title is None and (title := next((line for line in lines if line.role is Role.HEADING), None)):
        comment.title = title.text
    lines = [line for line in lines if line.role is not Role.HEADING]
    if comment.body is not None or not lines:
        return
    lines = [line for line in lines if not _DETAIL.fullmatch(line.text)] or lines
    main = max(reversed(lines), key=_body_score)
    body = [line for line in lines if line is main or _continues(line, main)]
    before = lines[: lines.index(body[0])]
    if comment.title is None and before and len(before[-1].text) < 100:
        comment.title = before[-1].text
    comment.body = joined([line.text for line in body])


def _author_score(line: Line) -> float:
    likeness = likeness_to_a_name(line.text.rstrip(":"))
    if not likeness:
        return 0
    if line.role is Role.ASIDE:  # it shared a line with the date
        return 10
    tag = line.element.tag
    if line.role is Role.HEADING or tag in _PARAGRAPHS:
        return likeness - (2 if line.role is Role.HEADING else 1.5)
    return likeness + (0.5 if tag in _EMPHASIS else 0)


def _body_score(line: Line) -> int:
    """Among short lines the length says nothing, and the last is the text."""
    bonus = 40 * (line.role is Role.TEXT) + 40 * (line.element.tag in _PARAGRAPHS)
    if len(line.text) < 30 and read_byline(line.text).rating and line.role is not Role.TEXT:
        return 0  # the rating, said again
    return max(len(line.text), 45) + bonus - 40 * (line.element.tag in _EMPHASIS)


def _continues(line: Line, main: Line) -> bool:
    """Paragraphs of one text are alike, and have one parent."""
    one, other = line.element, main.element
    if one.mem_id == other.mem_id:
        return True
    if one.tag != "p" or other.tag != "p" or one.attributes != other.attributes:
        return False
    return one.parent is not None and other.parent is not None and one.parent.mem_id == other.parent.mem_id
