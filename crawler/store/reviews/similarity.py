"""Whether two sightings can be one review. docs/reviews.md gives the limits."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from functools import lru_cache
from typing import Any

OPENING = 16  # letters by which a text is looked up, and so the least that a cut text must keep
LONG = 40  # letters from which one named author's text identifies a review

_LONGEST_ELLIPSIS = 20  # characters, with its "Read more"
_SAME_RATING = 0.05  # stars; a rating that was scaled to five may be rounded
_CONFLICT = 20  # outweighs all that two sightings can have in common
_NOT_LETTERS = re.compile(r"[\W_]+")
_ASCII_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
_CUT = re.compile(r"(?:…|\.\.\.)[\])]?\s*(?:(?:read|show|see) more|more)?\s*$", re.IGNORECASE)
_POSITION = re.compile(r"[0-9]{1,3}")
_NAMELESS = re.compile(
    r"an[oó]n(ym\w*|im\w*|iem)?|(a|amazon|verified)?(customer|buyer|reviewer|shopper|user|purchaser)"
    r"|guest|gast|kunde|klant|cliente?|аноним\w*|гость|покупатель|匿名\w*|익명"
)


@dataclass(slots=True)
class Wording:
    """What tells one review from another."""

    author: str | None
    rating: float | None
    title: str | None
    body: str | None
    published: str | None
    review_id: str | None


def letters(text: str) -> bytes:
    """The text less case, spacing and punctuation, in which two sources often differ."""
    if text.isascii():
        return text.encode().translate(None, _ASCII_NOT_LETTERS).lower()
    # Decomposed first, so that an accent is dropped however it was typed.
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKD", text).casefold()).encode(errors="replace")


def opening(body: str) -> bytes:
    start = letters(body[: 2 * OPENING])
    return (start if len(start) >= OPENING else letters(body))[:OPENING]


def is_cut_from(short: str, full: str) -> bool:
    """Whether `short` is the start of `full` and an ellipsis."""
    if not (ellipsis := _CUT.search(short, max(0, len(short) - _LONGEST_ELLIPSIS))):
        return False
    kept = letters(short[: ellipsis.start()])
    return len(kept) >= OPENING and letters(full).startswith(kept)


def same_text(a: str, b: str) -> bool:
    if a == b:
        return True
    # A text of emoji alone has no letters to compare.
    return (letters(a) or a.split()) == (letters(b) or b.split()) or is_cut_from(a, b) or is_cut_from(b, a)


def same_wording(a: Wording, b: Wording) -> bool:
    """Whether neither is an edit of the other."""
    return same_text(a.body or "", b.body or "") and not (
        _authors_differ(a, b) or _ratings_differ(a, b) or _titles_differ(a, b)
    )


def could_be_edit(a: Wording, b: Wording) -> bool:
    """For two with one shop id. Some shops' ids only number the reviews of each page."""
    if same_text(a.body or "", b.body or ""):
        return True
    is_vague = may_be_position(a.review_id) and not is_named(a.author)
    return not (_authors_differ(a, b) or (is_vague and _dates_differ(a.published, b.published, False)))


def may_be_position(review_id: str | None) -> bool:
    return bool(_POSITION.fullmatch(review_id or ""))


def begin_alike(a: Wording, b: Wording) -> bool:
    """Whether one text starts with the other's opening, as a teaser's does however it was cut."""
    first, second = opening(a.body or ""), opening(b.body or "")
    return first.startswith(second) or second.startswith(first)


def similarity(a: Wording, b: Wording, *, is_reread: bool = False) -> int | None:
    """None if they are two reviews; otherwise the higher, the surer that they are one.

    `is_reread` says that both may come from one page, read with another order of day and month.
    """
    ids_differ = bool(a.review_id and b.review_id and a.review_id != b.review_id)
    body = a.body or ""
    if _authors_differ(a, b) or not same_text(body, b.body or ""):
        return None
    named = is_named(a.author) and is_named(b.author)
    is_swapped = (is_reread or named) and day_and_month_swapped(a.published, b.published)
    dates_differ = not is_swapped and _dates_differ(a.published, b.published, named)
    conflicts = _ratings_differ(a, b) + _titles_differ(a, b) + dates_differ
    if conflicts or ids_differ:
        if not named or min(len(letters(body)), len(letters(b.body or ""))) < LONG:
            return None
        # Ids of two shapes come from two sources, and so say nothing against each other.
        conflicts += ids_differ and _shape(a.review_id) == _shape(b.review_id)
        if conflicts > 1:
            return None
    shared = sum(_both(getattr(a, name), getattr(b, name)) for name in Wording.__slots__)
    same_day = bool(a.published and b.published and a.published[:10] == b.published[:10])
    return 2 * shared + same_day + (a.body == b.body) - _CONFLICT * (conflicts + ids_differ)


def day_and_month_swapped(a: str | None, b: str | None) -> bool:
    return bool(a and b and a != b and a == f"{b[:5]}{b[8:10]}-{b[5:7]}{b[10:]}")


def whole_letters(body: str | None) -> bytes | None:
    """None for a text that was cut. Two others can be one text only if these are equal."""
    return None if body and _CUT.search(body, max(0, len(body) - _LONGEST_ELLIPSIS)) else letters(body or "")


def _both(a: Any, b: Any) -> bool:
    return a is not None and b is not None


@lru_cache(maxsize=4096)
def is_named(author: str | None) -> bool:
    name = letters(author or "").decode()
    return bool(name) and not _NAMELESS.fullmatch(name)


def _shape(review_id: str | None) -> str:
    return re.sub(r"[^\W_]*\d[^\W_]*|\b[a-fA-F]+\b", "#", review_id or "")


def _authors_differ(a: Wording, b: Wording) -> bool:
    return bool(a.author and b.author and a.author != b.author and letters(a.author) != letters(b.author))


def _ratings_differ(a: Wording, b: Wording) -> bool:
    return a.rating is not None and b.rating is not None and abs(a.rating - b.rating) > _SAME_RATING


def _titles_differ(a: Wording, b: Wording) -> bool:
    return bool(a.title and b.title and not same_text(a.title, b.title))


def _dates_differ(a: str | None, b: str | None, named: bool) -> bool:
    if not a or not b or a == b:
        return False
    try:
        first, second = datetime.fromisoformat(a), datetime.fromisoformat(b)
        timed = [when for when in (first, second) if when.time() != time.min]
        if len(timed) == 2 and bool(first.tzinfo) == bool(second.tzinfo):
            return abs(first - second) >= timedelta(minutes=1)
        days = [
            {when.date(), when.astimezone(UTC).date() if when.tzinfo else when.date()}
            for when in (first, second)
        ]
    except (ValueError, OverflowError):
        return a[:7] != b[:7] or min(len(a), len(b)) > 7
    # A shop prints the day in its own zone, which may be neither the time's nor UTC.
    if named and timed and abs(first.date() - second.date()) <= timedelta(days=1):
        return False
    return days[0].isdisjoint(days[1])
