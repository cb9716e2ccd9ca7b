"""Reads a row of a list of reviews by its columns, without walking its elements.

A row's HTML is cut into *cells*, which are its texts and the attributes that vary, and its *shape*, which is
the rest. The general reader is shown a specimen of each shape with a marker in every cell. The cells whose
markers turn up in a field are the columns. The other cells, such as the stars, take few values, so a specimen
is read once for each set of them. Both readings depend only on their arguments, so remembering them cannot
change a result.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from html import unescape
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.reviews import roles, words
from crawler.extract.reviews.byline import is_label, read_byline
from crawler.extract.reviews.dates import find_date, read_date
from crawler.extract.reviews.details import photos_in, votes_in
from crawler.extract.reviews.evidence import Setting, is_review
from crawler.extract.reviews.fields import read_block, reply_text, signature
from crawler.extract.reviews.lines import LONGEST_BYLINE, LONGEST_FACT, Line, lines_of
from crawler.extract.reviews.prose import joined
from crawler.extract.reviews.replies import with_nested_reply
from crawler.extract.reviews.roles import role_of
from crawler.items import Comment

_VARYING = r"id|href|src|srcset|content|datetime|title|alt|aria-label|data-[\w-]+"
_CELL = re.compile(rf'(>\s*+(?=[^<])| (?:{_VARYING})=")((?<!")[^<]*|[^"]*)')
_UNREAD = re.compile(r' (?:(?:data-[\w-]*)?id|href|srcset)="')
_MARKER = re.compile(r"Q\d+q|\d{4}-02-03")
_LONGEST_ROW = 8_000  # characters; this and the next bound the memory
_REMEMBERED = 1_024


class _Columns(NamedTuple):
    fields: tuple[tuple[str, tuple[int, ...]], ...]  # each one's name, and the cell of each of its paragraphs
    others: tuple[int, ...]  # the cells that may say something else, such as the rating


class _Specimen(NamedTuple):
    block: LexborNode
    lines: list[Line]
    comment: Comment
    places: dict[str, int]  # of the markers

    @property
    def fields(self) -> tuple[tuple[str, tuple[int, ...]], ...]:
        """Those that consist of markers."""
        texts = ((name, (getattr(self.comment, name) or "").split("\n")) for name in _READERS)
        return tuple(
            (name, tuple(self.places[text] for text in own))
            for name, own in texts
            if self.places.keys() >= set(own)
        )


class _Rest(NamedTuple):
    fields: dict[str, Any]
    unnamed: list[str]  # the texts that no name points to


def read_row(
    block: LexborNode, setting: Setting, product_url: str, language: str | None
) -> tuple[Comment, list[str]] | None:
    """With its unnamed texts. None unless it is plainly a review, whose columns hold what they should."""
    if len(html := block.html or "") > _LONGEST_ROW:
        return None
    parts = _CELL.split(html)
    cells = parts[2::3]
    del parts[2::3]
    if not (columns := _columns(shape := "\0".join(parts))):
        return None
    fields: dict[str, Any] = {}
    for name, places in columns.fields:
        read = _READERS[name]
        fields[name] = value = (
            read(cells[places[0]]) if len(places) == 1 else read(*[cells[at] for at in places])
        )
        if not value:
            return None
    if not (rest := _read_others(shape, tuple([cells[place] for place in columns.others]), setting)):
        return None
    comment = Comment(product_url=product_url, **fields, **rest.fields)
    if comment.published:
        comment.published = read_date(comment.published, language)
    return comment, rest.unnamed


@lru_cache(_REMEMBERED)
def _columns(shape: str) -> _Columns | None:
    """None unless names point to the author and the text."""
    if not (specimen := _specimen(shape, {})):
        return None
    block, lines, comment, places = specimen
    named = {line.text for line in lines if line.role > roles.TEXT}
    fields = dict(specimen.fields)
    links_a_product = any(line.role is roles.PRODUCT and line.element.css_first("[href]") for line in lines)
    is_named = {comment.author, comment.body} <= named and {"author", "body"} <= fields.keys()
    if links_a_product or not is_named:
        return None
    unread = {places.get(marker) for marker in _unread(block, comment)}.union(*fields.values())
    to_photos = {places.get(link.attrs.get("href") or "") for link in block.css("a:has(img)")}
    others = [
        place
        for place, opening in enumerate(shape.split("\0")[1::2])
        if place not in unread and (place in to_photos or not _UNREAD.match(opening))
    ]
    return _Columns(specimen.fields, tuple(others))


def _unread(block: LexborNode, comment: Comment) -> Iterator[str]:
    """The markers in the author's portrait, and beside the date within its `<time>`."""
    for element in block.css("time, img, :has(> img)"):
        html = element.html or ""
        is_noise = role_of(element.tag or "", element.attributes) is roles.NOISE
        if (is_noise and "avatar" in html) or (element.tag == "time" and f'"{comment.published}"' in html):
            yield from _MARKER.findall(html)


@lru_cache(4 * _REMEMBERED)
def _read_others(shape: str, values: tuple[str, ...], setting: Setting) -> _Rest | None:
    """What a row of this shape says apart from its columns."""
    columns = _columns(shape)
    if not (columns and (specimen := _specimen(shape, dict(zip(columns.others, values, strict=True))))):
        return None
    block, lines, comment, _ = specimen
    comment.helpful = votes_in(block) if comment.helpful is None else comment.helpful
    names = {*_READERS, "rating", "verified", "variant", "helpful"} - dict(columns.fields).keys()
    fields = {name: value for name in names if (value := getattr(comment, name)) is not None}
    # A date is read in the page's language, and a photo's address from the page's own.
    needs_the_page = "published" in fields or photos_in(block)
    is_alike = specimen.fields == columns.fields and not _MARKER.search(str(fields))
    if needs_the_page or not (is_alike and is_review(comment, lines, setting)):
        return None
    return _Rest(fields, [line.text for line in lines if line.role <= roles.TEXT])


def _specimen(shape: str, values: dict[int, str]) -> _Specimen | None:
    """A row with these values in their cells, and a marker in each of the others."""
    *parts, end = shape.split("\0")
    places: dict[str, int] = {}
    html: list[str] = []
    for place, (markup, opening) in enumerate(zip(parts[::2], parts[1::2], strict=True)):
        marker = f"{2000 + place}-02-03" if opening == ' datetime="' else f"Q{place}q"
        places[marker] = place
        html += markup, opening, values.get(place, marker)
    block = LexborHTMLParser("".join([*html, end])).css_first("body > *")
    if block is None or not shape.startswith(f"<{block.tag}"):  # a table's row cannot stand alone
        return None
    lines = with_nested_reply(block, lines_of(block))
    return _Specimen(block, lines, read_block(block.attributes, lines, "", None), places)


def _text(cell: str) -> str:
    text = unescape(cell) if "&" in cell else cell
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


@lru_cache(4 * _REMEMBERED)
def _author(cell: str) -> str | None:
    byline, name = signature((text := _text(cell))[:LONGEST_BYLINE])
    return name if name == text and not (byline.states_a_fact or is_label(text)) else None


@lru_cache(4 * _REMEMBERED)
def _title(cell: str) -> str | None:
    """Only its tag may say that it is the title, so it must not read like a byline or a button."""
    byline = read_byline((text := _text(cell))[:LONGEST_BYLINE])
    is_byline = byline.states_a_fact or byline.signed or not byline.rest or is_label(text)
    is_furniture = (
        words.mentions_reviews(text) or words.FURNITURE.fullmatch(text) or words.REPLY_LABEL.match(text)
    )
    return None if is_byline or is_furniture else text


@lru_cache(4 * _REMEMBERED)
def _date(cell: str) -> str | None:
    return text if find_date((text := _text(cell))[:LONGEST_BYLINE]) else None


def _body(*cells: str) -> str | None:
    if len(cells) == 1:
        return text if (text := _text(cells[0])).strip("0123456789%() ") else None
    texts = list(map(_text, cells))
    for text in texts:
        is_byline = len(text) < LONGEST_FACT and (read_byline(text).states_a_fact or words.BY.fullmatch(text))
        if is_byline or words.is_detail(text) or words.REPLY_LABEL.match(text):
            return None
    return joined(texts)


@lru_cache(_REMEMBERED)  # shops answer with a few stock replies
def _reply(*cells: str) -> str | None:
    return reply_text(list(map(_text, cells)))


# Each gives None where the general reader might make something else of the cell.
_READERS: dict[str, Callable[..., str | None]] = {
    "author": _author,
    "title": _title,
    "published": _date,
    "body": _body,
    "reply": _reply,
}
