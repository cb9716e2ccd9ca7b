"""A watch list's cells in a workbook, where a user's own price has to be a number again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from crawler.seeds.url_lists.headings import mentions_price
from crawler.watch.amounts import typed_price
from crawler.watch.lists import WatchLists, headers
from crawler.watch.workbook import Column, Money

_NARROWEST, _WIDEST = 12, 36  # characters
_MARGIN = 3


@dataclass(frozen=True)
class ListColumns:
    """Some of the lists' columns. A printed page has room for only a few."""

    lists: WatchLists
    names: list[str]

    @classmethod
    def parts(cls, lists: WatchLists) -> tuple[Self, Self, Self]:
        """The first, which is most often the user's code for the product; their price; and all others."""
        prices = [name for name in lists.columns if any(name == each.price for each in lists.of_each_list)]
        taken = {*prices, *(each.name for each in lists.of_each_list)}
        first = [name for name in lists.columns if name not in taken][:1]
        others = [name for name in lists.columns if name not in first and name not in prices]
        return cls(lists, first), cls(lists, prices), cls(lists, others)

    def beside(self, own: Sequence[Column]) -> list[Column]:
        """Under headings that a sheet's own columns do not have."""
        columns = []
        for name, header in headers(self.names, {column.header for column in own}).items():
            longest = max(len(row.cells.get(name, "")) for row in self.lists.rows)
            width = min(max(longest + _MARGIN, len(header) + _MARGIN, _NARROWEST), _WIDEST)
            columns.append(Column(header, width, "number" if mentions_price(name) else "plain"))
        return columns

    def values(self, cells: Mapping[str, str]) -> list[object]:
        return [_typed(name, cells.get(name)) for name in self.names]


def _typed(header: str, text: str | None) -> object:
    typed = typed_price(text) if text and mentions_price(header) else None
    if typed and (amount := typed.beside(None)):
        return Money(amount, typed.sign)
    return text or None
