"""A watch list's cells in a workbook, where a user's own price has to be a number again."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from crawler.watch.lists import WatchLists, headers
from crawler.watch.workbook import Column, Money

_PRICE_HEADER = re.compile(r"(?i)price|cost|preis|prix|precio|prezzo|preço|prijs|pris\b|cena|rrp|msrp|uvp")
# Three digits after the only mark could be thousands or decimals, so such a cell stays text.
_AMOUNT = re.compile(
    r"(?P<before>[$€£¥]|[A-Z]{3})? ?"
    r"(?P<whole>\d{1,12}|\d{1,3}(?:[,. ']\d{3}){1,3}(?=[.,]\d\d?(?!\d)))(?:[.,](?P<cents>\d\d?))?"
    r" ?(?P<after>[$€£¥]|[A-Z]{3})?"
)
_NARROWEST, _WIDEST = 12, 36  # characters
_MARGIN = 3


def list_columns(lists: WatchLists, beside: Sequence[Column]) -> list[Column]:
    columns = []
    for name, header in headers(lists.columns, {column.header for column in beside}).items():
        longest = max(len(row.cells.get(name, "")) for row in lists.rows)
        width = min(max(longest + _MARGIN, len(header) + _MARGIN, _NARROWEST), _WIDEST)
        columns.append(Column(header, width, "number" if _PRICE_HEADER.search(name) else "plain"))
    return columns


def list_cells(lists: WatchLists, cells: Mapping[str, str]) -> list[object]:
    return [_typed(name, cells.get(name)) for name in lists.columns]


def _typed(header: str, text: str | None) -> object:
    if text and _PRICE_HEADER.search(header) and (parts := _AMOUNT.fullmatch(text)):
        whole = "".join(filter(str.isdigit, parts["whole"]))
        return Money(Decimal(f"{whole}.{parts['cents'] or 0}"), parts["before"] or parts["after"])
    return text or None
