"""Taking apart a short line such as "★★★★☆ by Anna K. on 3 March 2024 (verified purchase)"."""

import re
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


def likeness_to_a_name(text: str) -> int:
    """0 for a sentence, up to 3 for "Anna K."."""
    parts = text.replace(",", " ").split()
    if not parts or len(parts) > 4 or len(text) > 40 or re.search(r"[!?:。！]|[^\W\d]{3}\.$|^[\W\d]", text):
        return 0
    if len(parts) == 1:
        return 1
    if len(parts) == 2 and len(parts[1].rstrip(".")) == 1 and parts[1][0].isalpha():
        return 3
    if any(part[0].islower() and part not in _PARTICLES for part in parts):
        return 0
    return 3 if any(len(part.rstrip(".")) == 1 and part.isupper() for part in parts[1:]) else 2
