"""An Excel workbook. Each cell is written as its type, so text is never a formula or a link."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from crawler.items import Type
from crawler.store.backends.backend import Fields
from crawler.store.export.jsonl import as_json
from crawler.store.tables import Table

T = TypeVar("T")

ROWS_ON_A_SHEET = 2**20 - 1  # below the header

_LONGEST_TEXT = 32_767  # in UTF-16 units
_EXACT_DIGITS = 15
_WIDTHS = {Type.URL: 50, Type.LONG_TEXT: 50, Type.TIME: 20}  # in characters
_WIDE_TEXTS = dict.fromkeys(("name", "title", "text", "reply"), 32)
_USUAL_WIDTH = 15


def write(table: Table, rows: Iterable[Fields], path: Path) -> str | None:
    times = {name for name in table.public if table.type_of(name) is Type.TIME}
    cut = 0
    with streamed_workbook(path) as book:
        time, whole = (book.add_format({"num_format": each}) for each in ("yyyy-mm-dd hh:mm:ss", "0"))
        for title, its_rows in on_sheets(table.name, rows):
            sheet = _add_sheet(book, title, table)
            for number, row in enumerate(its_rows, 1):
                for column, (name, value) in enumerate(row.items()):
                    if value is None:
                        continue
                    if name in times:
                        sheet.write_datetime(number, column, datetime.fromisoformat(value), time)
                    elif isinstance(value, bool):
                        sheet.write_boolean(number, column, value)
                    elif isinstance(value, int | float) or _is_exact_in_a_cell(value):
                        sheet.write_number(number, column, value, whole if isinstance(value, int) else None)
                    else:
                        text = value if isinstance(value, str) else as_json(value)
                        sheet.write_string(number, column, fit := fitted(text))
                        cut += fit is not text
    return f"Texts cut to the {_LONGEST_TEXT:,} characters that a cell holds: {cut:,}" if cut else None


def _add_sheet(book: Workbook, title: str, table: Table) -> Any:
    sheet, bold = book.add_worksheet(title), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(table.public):
        width = _WIDE_TEXTS.get(name) or _WIDTHS.get(table.type_of(name), _USUAL_WIDTH)
        sheet.set_column(column, column, width)
        sheet.write_string(0, column, name, bold)
    return sheet


def _is_exact_in_a_cell(value: object) -> bool:
    return isinstance(value, Decimal) and Decimal(f"{value:.{_EXACT_DIGITS}g}") == value


@contextmanager
def streamed_workbook(path: Path) -> Iterator[Workbook]:
    """Its rows go straight to disk, so each sheet must be written from the top down."""
    options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True, "remove_timezone": True}
    book = Workbook(path, options)
    yield book
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError that it wraps


def on_sheets(title: str, rows: Iterable[T]) -> Iterator[tuple[str, Iterator[T]]]:
    """Each sheet's title and rows. Rows that the first cannot hold go on in "TITLE 2", and so on."""
    remaining = iter(rows)
    yield title, islice(remaining, ROWS_ON_A_SHEET)
    for number, first in enumerate(remaining, 2):
        yield f"{title} {number}", chain([first], islice(remaining, ROWS_ON_A_SHEET - 1))


def fitted(text: str) -> str:
    """The text, cut to what a cell holds."""
    if len(text) <= _LONGEST_TEXT // 2 or len(units := text.encode("utf-16-le")) <= 2 * _LONGEST_TEXT:
        return text
    return units[: 2 * (_LONGEST_TEXT - 1)].decode("utf-16-le", "ignore") + "…"
