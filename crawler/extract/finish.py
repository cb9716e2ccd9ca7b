"""The costly conversions, which readers put off by marking a value: HTML to text, dates to ISO 8601."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import Any, Self, TypeVar

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from crawler.extract.page import Page
from crawler.extract.words import word_list
from crawler.items import Comment, Record

R = TypeVar("R", bound=Record)

_NUMERIC = re.compile(r"(\d{1,4})\s?([./-])\s?(\d{1,2})\s?\2\s?(\d{4}|\d{1,2})(?!\d)")
_MONTH_FIRST = word_list("dates.month_first")
_YEAR_FIRST = word_list("dates.year_first")
# Trying all of dateparser's languages on one unreadable date takes seconds.
_COMMON_LANGUAGES = word_list("dates.common")
_USUAL_IN_ENGLISH = ("%B %d, %Y", "%d %B %Y", "%b %d, %Y", "%d %b %Y")
_LONGEST_DATE = 60
EARLIEST_YEAR = 1990  # an earlier date is an unset one, printed as 0001 or 1970


class Markup(str):
    """HTML that is still to be turned into text."""

    __slots__ = ()


class WrittenDate(str):
    """A date as the page wrote it. The language names its months, and stands in for an unknown order."""

    language: str | None
    order: str | None = None  # "dmy" or "mdy"

    def __new__(cls, text: str, language: str | None = None) -> Self:
        written = super().__new__(cls, text)
        written.language = language
        return written


class CutText(str):
    """The start of a review, with the address of its whole text. A crawl fetches that."""

    url: str

    def __new__(cls, text: str, url: str = "") -> Self:
        cut = super().__new__(cls, text)
        cut.url = url
        return cut


def finish(record: R) -> R:
    """The record with plain text and ISO dates in place of its marked values."""
    finished = replace(record)
    _finish_in_place(finished)
    return finished


def _finish_in_place(record: Record) -> None:
    if isinstance(record, Comment):
        if type(written := record.published) is WrittenDate:
            minute = (record.fetched_at or datetime.now(UTC).isoformat())[: len("2024-03-05T12:00")]
            record.published = _iso_date(written, written.language, written.order, minute)
        if Markup not in (type(record.body), type(record.title), type(record.reply)):
            return
    for name in ("name", "description", "title", "body", "reply"):
        if type(value := getattr(record, name, None)) is Markup:
            setattr(record, name, plain_text(value))


def finish_all(records: list[R]) -> list[R]:
    return [finish(record) for record in records]


def finish_page(page: Page, fetched_at: str | None = None) -> Page:
    """Its records are stamped first, since a date such as "yesterday" depends on when it was fetched."""
    for comment in page.comments:
        comment.fetched_at = fetched_at
        _finish_in_place(comment)
    if page.product:
        page.product.fetched_at = fetched_at
        page.product = finish(page.product)
    return page


def plain_text(markup: str) -> str | None:
    tree = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
    tree.strip_tags(["script", "style"])
    for block in tree.css("p,div,li,br,tr,h1,h2,h3,h4,h5,h6"):
        block.insert_before("\0")
        block.insert_after("\0")
    lines = (" ".join(line.split()) for line in tree.text().split("\0"))
    return "\n".join(filter(None, lines)) or None


@lru_cache(maxsize=16_384)
def _iso_date(written: str, language: str | None, order: str | None, minute: str) -> str | None:
    fetched = datetime.fromisoformat(minute)
    if len(written) > _LONGEST_DATE:
        return None
    language = (language or "").strip().lower().replace("_", "-")
    if numeric := _NUMERIC.search(written):
        return _numeric_date(numeric, language, order or usual_order(language), fetched.year)
    # A date with a year does not depend on the time, so it is worked out only once a day.
    has_year = re.search(r"\d{4}", written)
    now = datetime.combine(fetched.date(), time.max if has_year else time(fetched.hour, fetched.minute))
    return _worded_date(str(written), language.partition("-")[0], now)


def usual_order(language: str | None) -> str | None:
    """The order of day and month in a language."""
    tag = (language or "").strip().lower().replace("_", "-")
    return "mdy" if tag in _MONTH_FIRST else "dmy" if tag else None


def _numeric_date(match: re.Match[str], language: str, order: str | None, this_year: int) -> str | None:
    first, second, third = int(match[1]), int(match[3]), int(match[4])
    if len(match[1]) == 4 or (len(match[4]) < 4 and language[:2] in _YEAR_FIRST):
        year, month, day = first, second, third
    elif first > 12 or first == second:
        year, month, day = third, second, first
    elif second > 12 or (match[2] != "." and order == "mdy"):
        year, month, day = third, first, second
    elif order or match[2] == ".":
        year, month, day = third, second, first
    else:
        return None
    if year < 100:
        year += 2000 if year <= this_year % 100 else 1900
    try:
        return date(year, month, day).isoformat() if year >= EARLIEST_YEAR else None
    except ValueError:
        return None


@lru_cache(maxsize=50_000)
def _worded_date(text: str, language: str, now: datetime) -> str | None:
    for found in _readings(text, language, now):
        # The shop's time zone may be a day ahead.
        if found and found.year >= EARLIEST_YEAR and found.date() <= now.date() + timedelta(days=1):
            return found.date().isoformat()
    return None


def _readings(text: str, language: str, now: datetime) -> Iterator[datetime | None]:
    # dateparser takes half a second to load and a millisecond for each date, so it is spared the plainest.
    for layout in _USUAL_IN_ENGLISH if language in ("en", "") else ():
        with suppress(ValueError):
            yield datetime.strptime(text, layout).replace(tzinfo=UTC)
    # The page's own language goes first, because "listopad" is November in Polish and October in Croatian.
    for languages in ((language,), _COMMON_LANGUAGES):
        with suppress(ValueError, OverflowError):
            yield _parser(languages, now).get_date_data(text).date_obj


@lru_cache(maxsize=64)
def _parser(languages: tuple[str, ...], now: datetime) -> Any:
    from dateparser.date import DateDataParser

    settings = {"STRICT_PARSING": True, "RELATIVE_BASE": now, "PARSERS": ["relative-time", "absolute-time"]}
    return DateDataParser(languages=list(languages), try_previous_locales=False, settings=settings)
