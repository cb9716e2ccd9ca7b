"""Whether 04/03/2024 is in March or in April.

The surest evidence wins: the page's other dates, the shop's other pages, its address, and then its language.
"""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from crawler.extract.context import DATE_ORDER, Facts
from crawler.extract.finish import WrittenDate, usual_order
from crawler.extract.words import word_list
from crawler.items import Comment

_MONTHS = 12
# Dates with dots are always day first.
_SLASHED = re.compile(r"(\d\d?)\s?[/-]\s?(\d\d?)\s?[/-]\s?\d\d(\d\d)?")
_LOCALE = re.compile(r"(?i)(?<=[/=])en[-_][a-z]{2}(?=[/&]|$)")
_YEAR_FIRST = word_list("dates.year_first")
# Country domains that are sold for their letters, or whose shops write the month first.
_NO_COUNTRY = {"us", "ca", "ph", "co", "io", "ai", "me", "tv", "cc"}


def settle_date_order(comments: Sequence[Comment], facts: Facts, url: str, fact: str = DATE_ORDER) -> None:
    """Gives each ambiguous date its order. A source with a format of its own names its own `fact`."""
    dates = list(_slashed(comments))
    day_first = any(first > _MONTHS >= second for _, first, second in dates)
    month_first = any(second > _MONTHS >= first for _, first, second in dates)
    if day_first != month_first:
        facts.settle(fact, "dmy" if day_first else "mdy")
    for date, first, second in dates:
        if first != second and max(first, second) <= _MONTHS:
            date.order = facts.get(fact, _guess(date.language, url))


def _guess(language: str | None, url: str) -> str | None:
    """A bare `en` does not mean American under a country's domain, or beside `en-gb` in the address."""
    if language in (None, "", "en") and (locale := _LOCALE.search(url)):
        return usual_order(locale[0])
    domain = (urlsplit(url).hostname or "").rpartition(".")[2]
    is_abroad = len(domain) == 2 and domain.isalpha() and domain not in _NO_COUNTRY
    return "dmy" if is_abroad and language in (None, "", "en") else usual_order(language)


def _slashed(comments: Sequence[Comment]) -> Iterator[tuple[WrittenDate, int, int]]:
    """Each date that ends in its year, with its first two numbers."""
    for comment in comments:
        if type(date := comment.published) is WrittenDate and (found := _SLASHED.match(date)):
            may_begin_with_year = not found[3] and (date.language or "")[:2] in _YEAR_FIRST
            if not may_begin_with_year:
                yield date, int(found[1]), int(found[2])
