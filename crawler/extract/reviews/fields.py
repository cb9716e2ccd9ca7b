"""From the lines of one block to a review: named lines first, then the rest by what they say."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from crawler.extract.reviews import roles, words
from crawler.extract.reviews.byline import (
    Byline,
    is_label,
    likeness_to_a_name,
    name_in,
    read_byline,
    take_facts,
)
from crawler.extract.reviews.dates import find_date, read_date
from crawler.extract.reviews.details import take_variant
from crawler.extract.reviews.icons import is_one_star
from crawler.extract.reviews.lines import LONGEST_BYLINE, LONGEST_DATE_LINE, LONGEST_FACT, Line, lines_of
from crawler.extract.reviews.prose import joined
from crawler.extract.reviews.roles import Attributes, Role
from crawler.extract.reviews.stars import PHRASE, out_of_five
from crawler.extract.reviews.unnamed import read_unnamed
from crawler.items import Comment

_UNNAMED = frozenset((roles.PLAIN, roles.TEXT, roles.HEADING))
_BY = re.compile(r"^(?:(?:review(?:ed)?|posted) )?by:? ", re.IGNORECASE)
_ON_BLOCK = re.compile(
    r"data-(?:review-|comment-)?(?:(?P<rating>(?:rating|score|stars)(?:-?value)?)"
    r"|(?P<best>(?:rating|score|stars)-(?:max|best|scale)|(?:max|best)-(?:rating|score|stars))"
    r"|(?P<verified>verified(?:-?(?:buyer|purchase|owner))?)|(?P<author>author(?:-?name)?)"
    r"|(?P<helpful>(?:helpful|thumbs?-up|votes-up|upvotes?)(?:-count|-votes)?)|(?P<date>(?:date|creat|time)[a-z-]*))"
)

_DEEPEST_REPLY = 4  # wrappers within wrappers that are all named for a reply
_DEEPEST_CELL = 3  # from a rating up to its table's row

Named = dict[Role, list[Line]]


def read_block(attributes: Attributes, lines: list[Line], product_url: str, language: str | None) -> Comment:
    """From the attributes of the block's own element, and its lines."""
    comment = Comment(product_url=product_url)
    lines = _without_an_ornament(take_variant(lines, comment))
    named: Named = {}
    loose: list[Line] = []
    for line in lines:
        role = line.role
        if role in _UNNAMED or (role is roles.BODY and _is_a_reply(line, named, loose)):
            loose.append(line)
        elif role in named:
            named[role].append(line)
        else:
            named[role] = [line]
    _read_own_attributes(attributes, comment, language)
    _read_named(named, comment)
    _read_named_bylines(named, comment, language)
    if loose:
        read_unnamed(
            loose if roles.REPLY in named else _without_reply(loose, comment), lines, comment, language
        )
    # A date in a form that is not known here may still be one that `finish` can read.
    if comment.published is None and len(dates := named.get(roles.DATE, [])) == 1:
        comment.published = read_date(dates[0].text, language)
    return comment


def _without_an_ornament(lines: list[Line]) -> list[Line]:
    """A single star is no rating beside "5 out of 5"."""
    star = next((line for line in lines if line.role is roles.RATING and line.text == "1.0"), None)
    if star and is_one_star(star.element):
        rest = [line for line in lines if line is not star]
        if any(
            line.role is roles.RATING or (line.role <= roles.TEXT and PHRASE.fullmatch(line.text))
            for line in rest
        ):
            return rest
    return lines


def reply_in(element: LexborNode) -> str | None:
    """The text of a shop's answer, without its label, signature and date."""
    lines = lines_of(element)
    for _ in range(_DEEPEST_REPLY):
        inner = [each for line in lines if line.role is roles.REPLY for each in lines_of(line.element)]
        if not inner or any(line.role in (roles.BODY, roles.MARKED_BODY) for line in lines):
            break
        lines = inner
    bodies = [line.text for line in lines if line.role in (roles.BODY, roles.MARKED_BODY)]
    bodies.sort(key=lambda text: text.isalpha() and text.istitle())  # a badge: "Admin"
    return reply_text(
        bodies[:1] or [line.text for line in lines if line.role <= roles.TEXT or _is_a_date(line)]
    )


def _is_a_date(line: Line) -> bool:
    return line.role is roles.DATE and _says_when(line.text)


def _says_when(text: str) -> bool:
    return len(text) < LONGEST_DATE_LINE and bool(find_date(text)) and not text.endswith((".", "!"))


def reply_text(texts: list[str]) -> str | None:
    kept: list[str] = []
    for text in texts:
        if label := words.REPLY_LABEL.match(text):
            text = text[label.end() :]
        if _says_when(text):
            # A name before the date is the byline's, unless the date comes last and it is all that was said.
            is_a_name = len(kept) == 1 and likeness_to_a_name(kept[0]) and text != texts[-1]
            kept = [] if is_a_name else kept
        elif text.strip("-–—·|") and not (
            len(text) < LONGEST_FACT and (words.FURNITURE.fullmatch(text) or text.endswith(":"))
        ):
            kept.append(text)
    return joined(kept) or None


def _read_own_attributes(attributes: Attributes, comment: Comment, language: str | None) -> None:
    if not (
        stated := {
            fact: value for name, fact in _facts_among(tuple(attributes)) if (value := attributes[name])
        }
    ):
        return
    comment.author = stated.get("author")
    comment.rating = out_of_five(stated.get("rating"), stated.get("best", 5))
    if verified := stated.get("verified"):
        comment.verified = verified.lower() in ("true", "1", "yes")
    if re.fullmatch("[0-9]{1,9}", votes := stated.get("helpful", "")):
        comment.helpful = int(votes)
    if (date := stated.get("date", ""))[:4].isdigit():
        comment.published = read_date(date, language)


@lru_cache(maxsize=1024)
def _facts_among(attributes: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    """The attributes that state something of a review, and what each states."""
    matches = (
        _ON_BLOCK.fullmatch(name)
        for name in attributes
        if not name.endswith(("-id", "-type", "-format", "zone"))
    )
    return tuple((found[0], str(found.lastgroup)) for found in matches if found)


def _read_named(named: Named, comment: Comment) -> None:
    if (lines := named.get(roles.RATING)) and not comment.rating:
        comment.rating = float(lines[0].text) if len(lines) == 1 else _rating_of_several(lines)
    if lines := named.get(roles.MARKED_BODY) or named.get(roles.BODY):
        comment.body = max([line.text for line in lines], key=len) or None
    if lines := named.get(roles.MARKED_TITLE) or named.get(roles.TITLE):
        comment.title = lines[0].text or None
    if lines := named.get(roles.VERIFIED):
        comment.verified = read_byline(lines[0].text[:LONGEST_BYLINE]).verified is not False
    for line in named.get(roles.REPLY, ()):
        comment.reply = comment.reply or reply_in(line.element)


def _rating_of_several(lines: list[Line]) -> float:
    """A rating for each criterion, marked as such or in a table's rows, gives their mean."""
    criteria = [line for line in lines if "reviewRating" in line.element.attributes.values()]
    if not criteria and _row_of(lines[0]):
        criteria = list({row: line for line in reversed(lines) if (row := _row_of(line))}.values())
    ratings = [float(line.text) for line in criteria or lines[:1]]
    return round(sum(ratings) / len(ratings), 2)


def _row_of(line: Line) -> int | None:
    element = line.element.parent
    for _ in range(_DEEPEST_CELL):
        if element is None or element.tag == "tr":
            break
        element = element.parent
    return element.mem_id if element and element.tag == "tr" else None


def _read_named_bylines(named: Named, comment: Comment, language: str | None) -> None:
    for line in named.get(roles.DATE, ()):
        if comment.published is None and (
            line.text[:4].isdigit() or read_byline(line.text[:LONGEST_BYLINE]).date
        ):
            comment.published = read_date(line.text, language)
        elif comment.rating is None and line.text[0] in "★⭐":
            comment.rating = read_byline(line.text[:LONGEST_BYLINE]).rating
    if lines := named.get(roles.MARKED_AUTHOR):
        comment.author = _marked_author(lines[0].text, comment, language)
    for line in (lines := named.get(roles.AUTHOR, [])):
        byline, name = signature(line.text[:LONGEST_BYLINE])
        take_facts(byline, comment, language)
        # Alone, "Star" or "Le" is somebody's name.
        if comment.author is None and ((len(lines) == 1 and line.text[-1] != ":") or not is_label(line.text)):
            comment.author = name
    for line in named.get(roles.ASIDE, ()):
        take_facts(read_byline(line.text[:LONGEST_BYLINE]), comment, language)


@lru_cache(maxsize=8192)
def signature(text: str) -> tuple[Byline, str | None]:
    """What a line named for the author says, and the name in it."""
    byline = read_byline(text)
    if len(name := name_in(byline) or "") <= 1:
        return byline, None
    is_bare = not (byline.states_a_fact or byline.signed)
    return byline, words.HONORIFIC.sub("", text.strip(" ,:–-") if is_bare else name)


def _marked_author(text: str, comment: Comment, language: str | None) -> str | None:
    """Some themes mark the whole byline as the author."""
    if comment.published is None and find_date(text) and (byline := read_byline(text[:LONGEST_BYLINE])).rest:
        take_facts(byline, comment, language)
        return name_in(byline)
    return without_by(text)


def without_by(text: str) -> str | None:
    return _BY.sub("", text) or None


def _is_a_reply(line: Line, named: Named, loose: list[Line]) -> bool:
    """A second text, quoted or labelled."""
    is_second = (
        roles.BODY in named or roles.MARKED_BODY in named or any(each.role is roles.TEXT for each in loose)
    )
    return is_second and (line.element.tag == "blockquote" or bool(words.REPLY_LABEL.match(line.text)))


def _without_reply(lines: list[Line], comment: Comment) -> list[Line]:
    """All that follows "Response from the shop:" is the reply, and so is a quotation after a named text."""
    for index, line in enumerate(lines):
        is_quoted = comment.body and line.element.tag == "blockquote"
        if is_quoted or ((index or comment.body) and words.REPLY_LABEL.match(line.text)):
            comment.reply = reply_text([line.text for line in lines[index:]])
            return lines[:index]
    return lines
