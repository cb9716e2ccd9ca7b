"""Which *slot* of a review's HTML holds which field. Slots are its texts, and the attributes that vary."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from html import unescape
from itertools import accumulate
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawler.extract.reviews import roles, words
from crawler.extract.reviews.byline import is_label, likeness_to_a_name, read_byline
from crawler.extract.reviews.cut_texts import is_cut
from crawler.extract.reviews.dates import find_absolute_date, find_date
from crawler.extract.reviews.fields import reply_text, signature, without_by
from crawler.extract.reviews.lines import LONGEST_BYLINE, LONGEST_FACT, Line
from crawler.extract.reviews.prose import joined
from crawler.extract.reviews.roles import Role, role_of
from crawler.extract.reviews.stars import PHRASE, rating_in
from crawler.items import Comment

_VARYING = r"id|href|src|srcset|content|datetime|aria-label|title|alt|style|data-[\w-]+"
SLOT = re.compile(rf'(>(?=\s*[^<\s])| (?:{_VARYING})=")((?<=>)[^<]*|[^"]*)')
# No field is read from these, unless a picture draws the stars.
INERT = re.compile(r' (?:[\w-]*id|href|src|srcset)="(?!.*(?i:star|rat))')
_TEXT = ">"
_DIGITS = re.compile(r"\d+")

# From the texts of its slots. None where the general reader might say something else.
Reader = Callable[[list[str]], str | None]
_REMEMBERED = 4096  # dates, names and titles come again


class Binding(NamedTuple):
    field: str
    slots: Sequence[int]
    source: int  # which of the field's sources it is
    is_repeated: bool  # each slot holds the whole text, and not a paragraph of it

    @property
    def reader(self) -> Callable[..., str | None]:
        """From the values of the slots, as the HTML has them."""
        return _from_values(_SOURCES[self.field][self.source][1], self.field == "body", self.is_repeated)


def text_in(value: str) -> str:
    text = (unescape(value) if "&" in value else value).strip()
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def form(value: str, comment: Comment) -> str:
    """A slot's text less what only repeats the author or the date, or counts the votes on a review."""
    text = _without_date(text_in(value)) if comment.published else text_in(value)
    return text.replace(author, _name_form(author)) if (author := comment.author) and author in text else text


@lru_cache(_REMEMBERED)
def _without_date(text: str) -> str:
    if len(text) < LONGEST_BYLINE and (date := find_absolute_date(text)):
        return text.replace(date, "<date>")
    return _DIGITS.sub("<count>", text) if words.FURNITURE.fullmatch(text) else text


@lru_cache(_REMEMBERED)
def _name_form(author: str) -> str:
    """A name that the general reader could take for something else stands for itself."""
    byline = read_byline(author[:LONGEST_BYLINE])
    is_plain = list(byline.rest) == [author] and not (
        byline.states_a_fact or is_label(author) or rating_in(author)
    )
    return f"<name {likeness_to_a_name(author)}>" if is_plain else author


class Slots:
    """Those of one block, beside the lines that the general reader made of it."""

    def __init__(self, block: LexborNode, lines: list[Line]) -> None:
        self._block, self._lines = block, lines
        self._html = block.html or ""
        parts = SLOT.split(self._html)
        self.openings, self.texts = parts[1::3], [text_in(value) for value in parts[2::3]]
        self._starts = list(accumulate(map(len, parts)))[1::3]

    def bindings(self, comment: Comment) -> list[Binding] | None:
        """None unless it is signed, is dated or marked up, and has each field in a place named for it."""
        wanted = [name for name in _SOURCES if getattr(comment, name)]
        found = [binding for name in wanted if (binding := self._binding(name, comment))]
        slots = [slot for binding in found for slot in binding.slots]
        is_whole = len(found) == len(wanted) and len(set(slots)) == len(slots)
        links_a_product = "data-product-url" in self._block.attrs or any(
            line.role is roles.PRODUCT and line.element.css_first("[href]") for line in self._lines
        )
        is_sure = comment.published or {roles.MARKED_AUTHOR, roles.MARKED_BODY} <= {
            line.role for line in self._lines
        }
        return found if is_whole and comment.author and is_sure and not links_a_product else None

    def loose(self) -> set[int]:
        """The slots outside the stars and the badges."""
        wholes = (line.element for line in self._lines if line.role in _READ_WHOLE)
        return set(range(len(self.texts))).difference(*map(self._within, wholes))

    def unread(self) -> set[int]:
        """The slots that the general reader passes over, whatever they hold."""
        unread: set[int] = set()
        for element in self._block.traverse():
            role = role_of(element.tag or "", element.attributes) if element.is_element_node else None
            is_noise = role is roles.NOISE and not self._is_read(element)
            if element.mem_id != self._block.mem_id and (is_noise or role is roles.PRODUCT):
                unread.update(self._within(element))
        # Only the first date counts.
        for line in self._lines:
            if line.role is roles.DATE and find_date(line.text) and "★" not in line.text:
                within = self._within(line.element)
                unread.update(
                    slot for slot in within if line.element.tag == "time" or self.texts[slot] == line.text
                )
        return unread

    def _binding(self, name: str, comment: Comment) -> Binding | None:
        for source, (role, _) in enumerate(_SOURCES[name]):
            if lines := [line for line in self._lines if line.role is role]:
                if len(lines) > 1 and name in ("body", "reply"):
                    return None
                line = next((each for each in lines if not is_label(each.text)), lines[0])
                paragraphs = ((comment.reply if role is roles.REPLY else line.text) or "").split("\n")
                slots = self._slots_of(line, paragraphs, is_body=name == "body")
                return Binding(name, slots, source, len(slots) > len(paragraphs)) if slots else None
        return None

    def _slots_of(self, line: Line, paragraphs: list[str], *, is_body: bool) -> list[int]:
        within = self._within(line.element)
        slots = [slot for slot in within if self.texts[slot] in paragraphs]
        # What else stands within a text may be taken for a part of it, when it is long.
        has_more = is_body and any(self.openings[slot] == _TEXT and slot not in slots for slot in within)
        # An attribute may repeat the element's text.
        is_repeated = len(paragraphs) == 1 and sum(self.openings[slot] == _TEXT for slot in slots) == 1
        fits = is_repeated or [self.texts[slot] for slot in slots] == paragraphs
        return slots if fits and not has_more else []

    def _within(self, element: LexborNode) -> list[int]:
        """No slots for an element whose markup occurs twice."""
        html = element.html or ""
        start = self._html.find(html)
        if self._html.count(html) != 1:
            return []
        return [slot for slot, place in enumerate(self._starts) if start <= place < start + len(html)]

    def _is_read(self, element: LexborNode) -> bool:
        """Whether it gave a line after all, or stands within the stars or a badge, which are read whole."""
        html = element.html or ""
        return any(
            line.element.mem_id == element.mem_id
            or (line.role in _READ_WHOLE and html in (line.element.html or ""))
            for line in self._lines
        )


@cache
def _from_values(read: Reader, is_long: bool, is_repeated: bool) -> Callable[..., str | None]:
    def from_values(*values: str) -> str | None:
        texts = [*map(text_in, values)]
        if is_repeated:
            return read(texts[:1]) if len(set(texts)) == 1 else None
        return read(texts)

    return from_values if is_long else lru_cache(_REMEMBERED)(from_values)


def _body(texts: list[str]) -> str | None:
    if len(texts) > 1 and not all(map(_is_plain_prose, texts)):
        return None
    text = joined(texts) if len(texts) > 1 else texts[0]
    # A text of nothing but figures is none, and one that is cut short may have a link.
    return text if text.strip("0123456789%() ") and not is_cut(text) else None


def _is_plain_prose(text: str) -> bool:
    is_fact = len(text) < LONGEST_FACT and (
        find_date(text) or PHRASE.fullmatch(text) or words.BY.fullmatch(text)
    )
    return bool(text) and not (is_fact or words.REPLY_LABEL.match(text))


def _title(texts: list[str]) -> str | None:
    return joined(texts) or None


def _heading(texts: list[str]) -> str | None:
    """Nothing but its tag says that it is the title, so it must not read like a byline or a button."""
    text = texts[0]
    byline = read_byline(text[:LONGEST_BYLINE])
    is_doubtful = (
        byline.states_a_fact or byline.signed or not byline.rest or text[-1:] == ")" or is_label(text)
    )
    return (
        None
        if is_doubtful
        or words.mentions_reviews(text)
        or words.FURNITURE.fullmatch(text)
        or words.REPLY_LABEL.match(text)
        else text
    )


def _marked_author(texts: list[str]) -> str | None:
    return without_by(joined(texts))


def _author(texts: list[str]) -> str | None:
    byline, name = signature(texts[0][:LONGEST_BYLINE])
    return None if byline.states_a_fact or is_label(texts[0]) else name


def _date(texts: list[str]) -> str | None:
    return texts[0] if find_date(texts[0][:LONGEST_BYLINE]) else None


def _reply(texts: list[str]) -> str | None:
    return reply if all(texts) and (reply := reply_text(texts)) == "\n".join(texts) else None


_READ_WHOLE = (roles.RATING, roles.VERIFIED)
# The roles that each field is read from, the one that wins first.
_SOURCES: dict[str, list[tuple[Role, Reader]]] = {
    "author": [(roles.MARKED_AUTHOR, _marked_author), (roles.AUTHOR, _author)],
    "title": [(roles.MARKED_TITLE, _title), (roles.TITLE, _title), (roles.HEADING, _heading)],
    "body": [(roles.MARKED_BODY, _body), (roles.BODY, _body)],
    "published": [(roles.DATE, _date)],
    "reply": [(roles.REPLY, _reply)],
}
