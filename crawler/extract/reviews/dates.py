"""Spotting a review's date. Reading the worded ones is left to `finish`."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from urllib.parse import urlsplit

from crawler.extract.finish import WrittenDate
from crawler.extract.words import any_word
from crawler.items import Comment

_MONTH = rf"{any_word('dates.months')}[^\W\d]{{0,9}}\.?"
_UNIT = rf"{any_word('dates.units')}[^\W\d]{{0,5}}"
_COUNT = rf"(?:\d{{1,3}}|{any_word('dates.one')})"
_ORDINAL = any_word("dates.ordinals")
_OF = f"(?:{any_word('dates.of')} )?"
_ABSOLUTE = re.compile(
    r"(?<![\d./])(?:\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z| UTC| ?[+-]\d\d:?\d\d)?)?"
    r"|\d{4}([./])\s?\d\d?\1\s?\d\d?|\d\d?([./-])\s?\d\d?\2\s?(?:\d{4}|\d\d)"
    r"|\d{4}\s?[年년]\s?\d\d?\s?[月월]\s?\d\d?\s?[日일]"
    rf"|\d\d?{_ORDINAL}?[ -]{_OF}{_MONTH},?[ -]{_OF}\d{{4}}"
    rf"|\b{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}})(?!\d)",
    re.IGNORECASE,
)
_RELATIVE = re.compile(
    rf"\b(?:{_COUNT} {_UNIT} {any_word('dates.ago_after')}|{any_word('dates.ago_before')} {_COUNT} {_UNIT}"
    rf"|{any_word('dates.recent')}(?=$|,| \W))\b|\d{{1,3}}\s?{any_word('dates.unspaced_ago')}",
    re.IGNORECASE,
)
# Most lines have no date, and these say so much sooner.
_MAY_BE_ABSOLUTE = re.compile(r"\d(?:\d{3}|[./-]\s?\d)")
_MAY_BE_RELATIVE = re.compile(
    rf" {any_word('dates.ago_after')}\b|{any_word('dates.ago_before')} "
    rf"|{any_word('dates.recent', 'dates.unspaced_ago')}"
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z| UTC| ?[+-]\d\d:?\d\d)?)?", re.ASCII)
_SLASHED = re.compile(r"(\d\d?)[/-](\d\d?)[/-]\d\d")
# Country domains that are sold for their letters, or whose shops write the month first.
_NO_COUNTRY = {"us", "ca", "ph", "co", "io", "ai", "me", "tv", "cc"}


def find_date(text: str) -> str | None:
    """The part of a short text that is a date."""
    found = _MAY_BE_ABSOLUTE.search(text) and _ABSOLUTE.search(text)
    found = found or (_MAY_BE_RELATIVE.search(text.lower()) and _RELATIVE.search(text))
    return found[0] if found else None


def read_date(value: object, language: str | None) -> str | None:
    """ISO 8601 at once if the value is that or a Unix time, and otherwise the date marked for `finish`."""
    text = str(value).strip()[:200] if isinstance(value, (str, int)) else ""
    iso, written = _iso_or_written(text)
    return WrittenDate(written, language) if written else iso


@lru_cache(maxsize=16_384)
def _iso_or_written(text: str) -> tuple[str | None, str | None]:
    if len(text) in (10, 13) and text.isascii() and text.isdigit():
        return datetime.fromtimestamp(int(text[:10]), UTC).isoformat(), None
    if not _ISO.fullmatch(text):
        text = find_date(text) or text
    return (_iso(text), None) if _ISO.fullmatch(text) else (None, text)


def _iso(text: str) -> str | None:
    try:
        moment = datetime.fromisoformat(text.replace(" UTC", "Z").replace(" +", "+").replace(" -", "-"))
    except ValueError:
        return None
    if moment.year < 1990:  # an unset date, printed as 0001 or 1970
        return None
    return text if len(text) == 10 else moment.isoformat(timespec="seconds")


def settle_day_order(comments: Sequence[Comment], product_url: str) -> None:
    """One 25/03/2024 shows how to read 04/03/2024 beside it; failing that, a country's domain does."""
    slashed = [
        (date, int(found[1]), int(found[2]))
        for comment in comments
        if type(date := comment.published) is WrittenDate and (found := _SLASHED.match(date))
    ]
    if not slashed:
        return
    day_first = any(first > 12 for _, first, _ in slashed)
    month_first = any(second > 12 for _, _, second in slashed)
    domain = (urlsplit(product_url).hostname or "").rpartition(".")[2]
    abroad = len(domain) == 2 and domain.isalpha() and domain not in _NO_COUNTRY
    for date, _, _ in slashed:
        if (date.language or "")[:2] in ("ja", "zh", "ko"):
            continue
        if day_first != month_first:
            date.language = "en-GB" if day_first else "en-US"
        elif abroad and date.language in (None, "", "en"):
            date.language = "en-GB"
