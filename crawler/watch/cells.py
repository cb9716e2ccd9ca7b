"""A watch list's own columns in a workbook, where the user's price has to be a number again."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from crawler.seeds.url_lists.headings import mentions_price
from crawler.watch.amounts import typed_price
from crawler.watch.columns import Cells
from crawler.watch.lists import WatchLists, headers
from crawler.watch.workbook import Column, Money

T = TypeVar("T")

_NARROWEST, _WIDEST = 12, 36  # characters
_MARGIN = 3


def list_columns(
    lists: WatchLists, beside: Sequence[Column[T]], cells_of: Callable[[T], Cells]
) -> tuple[list[Column[T]], list[Column[T]], list[Column[T]]]:
    """The lists' columns in three groups, since a printed page has room for only a few.

    The groups are the first column, which is most often the user's code for the product; the user's price;
    and all others. No heading repeats one of the columns `beside`.
    """
    header_of = headers(lists.columns, {column.header for column in beside})

    def column(name: str) -> Column[T]:
        longest = max(len(header_of[name]), *(len(row.cells.get(name, "")) for row in lists.rows))
        width = min(max(longest + _MARGIN, _NARROWEST), _WIDEST)
        if mentions_price(name):
            return Column(header_of[name], lambda row: _amount(cells_of(row).get(name)), width, "number")
        return Column(header_of[name], lambda row: cells_of(row).get(name) or None, width)

    prices = [name for name in lists.columns if any(name == each.price for each in lists.of_each_list)]
    taken = {*prices, *(each.name for each in lists.of_each_list)}
    first = [name for name in lists.columns if name not in taken][:1]
    others = [name for name in lists.columns if name not in first and name not in prices]
    return [*map(column, first)], [*map(column, prices)], [*map(column, others)]


def _amount(text: str | None) -> Money | str | None:
    typed = typed_price(text) if text else None
    if typed and (amount := typed.beside(None)):
        return Money(amount, typed.sign)
    return text or None
