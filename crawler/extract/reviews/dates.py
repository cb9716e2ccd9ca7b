"""Spotting a review's date. Reading the worded ones is left to `finish`."""

import re
from datetime import UTC, datetime
from functools import lru_cache

from crawler.extract.finish import EARLIEST_YEAR, WrittenDate
from crawler.extract.words import any_word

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
_LONGEST_LINE = 200
_UNIX_TIME_DIGITS = (10, 13)  # in seconds and in milliseconds


def find_date(text: str) -> str | None:
    """The part of a short text that is a date."""
    if date := find_absolute_date(text):
        return date
    found = _MAY_BE_RELATIVE.search(text.lower()) and _RELATIVE.search(text)
    return found[0] if found else None


def find_absolute_date(text: str) -> str | None:
    found = _MAY_BE_ABSOLUTE.search(text) and _ABSOLUTE.search(text)
    return found[0] if found else None


def read_date(value: object, language: str | None) -> str | None:
    """ISO 8601 at once if the value is that or a Unix time, and otherwise the date marked for `finish`."""
    text = str(value).strip()[:_LONGEST_LINE] if isinstance(value, (str, int)) else ""
    iso, written = _iso_or_written(text)
    return WrittenDate(written, language) if written else iso


@lru_cache(maxsize=16_384)
def _iso_or_written(text: str) -> tuple[str | None, str | None]:
    if len(text) in _UNIX_TIME_DIGITS and text.isascii() and text.isdigit():
        return datetime.fromtimestamp(int(text[:10]), UTC).isoformat(), None
    if not _ISO.fullmatch(text):
        text = find_date(text) or text
    return (_iso(text), None) if _ISO.fullmatch(text) else (None, text)


def _iso(text: str) -> str | None:
    try:
        moment = datetime.fromisoformat(text.replace(" UTC", "Z").replace(" +", "+").replace(" -", "-"))
    except ValueError:
        return None
    if moment.year < EARLIEST_YEAR:
        return None
    return text if len(text) == len("2024-03-05") else moment.isoformat(timespec="seconds")
