"""Whether 04/03/2024 is in March or in April.

These work on reviews that have been read but not finished, so a page need not be parsed again once the order
is known. The surest evidence wins: the page's own dates, the shop's other pages, its domain, its language.
"""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from crawler.extract.finish import DateOrder, WrittenDate
from crawler.extract.words import word_list
from crawler.items import Comment

__all__ = ["DateOrder", "apply_order", "guess_order", "needs_order", "order_shown"]

_MONTHS = 12
# Dates with dots are always day first.
_SLASHED = re.compile(r"(\d\d?)\s?[/-]\s?(\d\d?)\s?[/-]\s?\d\d(\d\d)?")
_YEAR_FIRST = word_list("dates.year_first")
# Country domains that are sold for their letters, or whose shops write the month first.
_NO_COUNTRY = {"us", "ca", "ph", "co", "io", "ai", "me", "tv", "cc"}


def order_shown(comments: Sequence[Comment]) -> DateOrder | None:
    """The order that these reviews' own dates settle, as 25/03/2024 does."""
    pairs = [(first, second) for _, first, second in _slashed(comments)]
    day_first = any(first > _MONTHS >= second for first, second in pairs)
    month_first = any(second > _MONTHS >= first for first, second in pairs)
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def needs_order(comments: Sequence[Comment]) -> bool:
    """Whether any of these dates is a guess until the shop's order is known."""
    is_ambiguous = any(
        first != second and max(first, second) <= _MONTHS for _, first, second in _slashed(comments)
    )
    return is_ambiguous and order_shown(comments) is None


def apply_order(comments: Sequence[Comment], order: DateOrder | None) -> None:
    """Has the dates read in the shop's order, unless they settle it themselves. None changes nothing."""
    if settled := order_shown(comments) or order:
        for date, _, _ in _slashed(comments):
            date.order = settled


def guess_order(comments: Sequence[Comment], url: str) -> None:
    """From one page alone. Under a country's domain, a bare `en` does not mean American."""
    if dates := [date for date, _, _ in _slashed(comments)]:
        domain = (urlsplit(url).hostname or "").rpartition(".")[2]
        is_abroad = len(domain) == 2 and domain.isalpha() and domain not in _NO_COUNTRY
        apply_order(comments, "dmy" if is_abroad and dates[0].language in (None, "", "en") else None)


def _slashed(comments: Sequence[Comment]) -> Iterator[tuple[WrittenDate, int, int]]:
    """Each date that ends in its year, with its first two numbers."""
    for comment in comments:
        if type(date := comment.published) is WrittenDate and (found := _SLASHED.match(date)):
            may_begin_with_year = not found[3] and (date.language or "")[:2] in _YEAR_FIRST
            if not may_begin_with_year:
                yield date, int(found[1]), int(found[2])
