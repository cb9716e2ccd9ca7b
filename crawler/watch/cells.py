"""A watch list's cells in a workbook, where a user's own price has to be a number again."""

from collections.abc import Mapping, Sequence

from crawler.seeds.url_lists.headings import mentions_price
from crawler.watch.amounts import typed_price
from crawler.watch.lists import WatchLists, headers
from crawler.watch.workbook import Column, Money

_NARROWEST, _WIDEST = 12, 36  # characters
_MARGIN = 3


def list_columns(lists: WatchLists, names: Sequence[str], beside: Sequence[Column]) -> list[Column]:
    columns = []
    for name, header in headers(names, {column.header for column in beside}).items():
        longest = max(len(row.cells.get(name, "")) for row in lists.rows)
        width = min(max(longest + _MARGIN, len(header) + _MARGIN, _NARROWEST), _WIDEST)
        columns.append(Column(header, width, "number" if mentions_price(name) else "plain"))
    return columns


def list_cells(names: Sequence[str], cells: Mapping[str, str]) -> list[object]:
    return [_typed(name, cells.get(name)) for name in names]


def _typed(header: str, text: str | None) -> object:
    typed = typed_price(text) if text and mentions_price(header) else None
    if typed and (amount := typed.beside(None)):
        return Money(amount, typed.sign)
    return text or None
