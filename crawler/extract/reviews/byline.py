"""Taking apart a short line such as "★★★★☆ by Anna K. on 3 March 2024 (verified purchase)"."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from crawler.extract.reviews import words
from crawler.extract.reviews.dates import find_date, read_date
from crawler.extract.reviews.stars import PHRASE, rating_in
from crawler.extract.words import any_word, word_list
from crawler.items import Comment

_SEPARATOR = re.compile(r"[\0|·•()\[\]✓✔]|(?:^|\s)[-–—/]+(?:\s|$)|^[–—~]")
_HOMETOWN = re.compile(rf" {any_word('bylines.from_town')} [A-ZÄÖÜ].*")
_PARTICLES = frozenset(word_list("bylines.name_particles"))
_SAYS = word_list("bylines.says")
_MAY_BE_RATED = re.compile(r"[\d★⭐]")
_NO_NAME = re.compile(r"[!?:。！]|[^\W\d]{3}\.$|^[\W\d]")
_FIELD_LABEL = re.compile(any_word("bylines.written_on", "stars.label"))
_MOST_NAME_PARTS = 4
_LONGEST_NAME = 40
_LONGEST_LABEL = 20


class Likeness(IntEnum):
    """How much a text looks like a person's name."""

    SENTENCE = 0
    ONE_WORD = 1
    CAPITALISED = 2  # Anna Kowalska, but also Great Kettle
    WITH_INITIAL = 3  # Anna K.


class Byline(NamedTuple):
    rating: float | None
    date: str | None
    verified: bool | None
    rest: tuple[str, ...]  # the other pieces of the line
    signed: bool  # the first of them follows "by" or a dash

    @property
    def states_a_fact(self) -> bool:
        return bool(self.rating or self.date) or self.verified is not None


@lru_cache(maxsize=8192)
def read_byline(text: str) -> Byline:
    rating = verified = None
    rest = text
    if date := find_date(rest):
        rest = rest.replace(date, "\0")
    if _MAY_BE_RATED.search(rest) and (rating := rating_in(rest)):
        rest = PHRASE.sub("\0", rest)
    if found := words.VERIFIED.search(lower := rest.lower()):
        negation = words.NEGATION.search(lower[: found.start()])
        before, after = rest[: (negation or found).start()], rest[found.end() :].partition(" ")[2]
        verified, rest = not negation, words.PURCHASE.sub("\0", f"{before}\0{after}")
    has_facts = rest is not text
    signed = text[:1] in "-–—~" and len(text) > 2
    pieces: list[str] = []
    for piece in _SEPARATOR.split(rest):
        piece = piece.strip(" ,:")
        by = words.BY.match(piece)
        name = piece[by.end() :] if by else piece
        if has_facts or name.endswith(_SAYS):
            name = words.BYLINE_FILLER.sub("", name).strip(" ,:")
        if by and name.partition(" ")[2][:1].islower() and not _HOMETOWN.search(name):
            name = piece  # "By far the best"
        elif by:
            signed, pieces = True, []
        if any(map(str.isalpha, name)):
            pieces.append(" ".join(name.split()))
    return Byline(rating, date, verified, tuple(pieces), signed)


def take_facts(byline: Byline, comment: Comment, language: str | None) -> None:
    comment.rating = comment.rating or byline.rating
    if byline.date and comment.published is None:
        comment.published = read_date(byline.date, language)
    if comment.verified is None:
        comment.verified = byline.verified


def name_in(byline: Byline) -> str | None:
    return _HOMETOWN.sub("", byline.rest[0]) if byline.rest else None


def is_label(text: str) -> bool:
    """Such as "From:", "Rating" or "On", which a theme prints beside a value."""
    if len(text) >= _LONGEST_LABEL:
        return False
    bare = text.lower().rstrip(" :")
    return bool(
        words.BY.fullmatch(f"{bare}:") or _FIELD_LABEL.fullmatch(bare)
    ) or not words.BYLINE_FILLER.sub("", text).strip(" :,")


def likeness_to_a_name(text: str) -> Likeness:
    parts = text.replace(",", " ").split()
    if not parts or len(parts) > _MOST_NAME_PARTS or len(text) > _LONGEST_NAME or _NO_NAME.search(text):
        return Likeness.SENTENCE
    if len(parts) == 1:
        return Likeness.ONE_WORD
    if len(parts) == 2 and len(parts[1].rstrip(".")) == 1 and parts[1][0].isalpha():
        return Likeness.WITH_INITIAL
    if any(part[0].islower() and part not in _PARTICLES for part in parts):
        return Likeness.SENTENCE
    has_initial = any(len(part.rstrip(".")) == 1 and part.isupper() for part in parts[1:])
    return Likeness.WITH_INITIAL if has_initial else Likeness.CAPITALISED
