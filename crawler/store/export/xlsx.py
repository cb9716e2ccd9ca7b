"""An Excel workbook. Each cell is written as its type, so text is never a formula or a link."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from crawler.items import Type
from crawler.store.backends.backend import Fields
from crawler.store.export.columns import as_json
from crawler.store.tables import Table

ROWS_ON_A_SHEET = 2**20 - 1  # below the header

_LONGEST_TEXT = 32_767  # in UTF-16 units
_EXACT_DIGITS = 15
_WIDTHS = {Type.URL: 50, Type.LONG_TEXT: 50, Type.TIME: 20}  # in characters
_WIDE_TEXTS = dict.fromkeys(("name", "title", "text", "reply"), 32)
_USUAL_WIDTH = 15


def write(table: Table, rows: Iterable[Fields], path: Path) -> str | None:
    book = _Book(table, path)
    for row in rows:
        book.add(row)
    book.close()
    if not book.cut:
        return None
    return f"Texts cut to the {_LONGEST_TEXT:,} characters that a cell holds: {book.cut:,}"


class _Book:
    def __init__(self, table: Table, path: Path) -> None:
        self.cut = 0
        self._table = table
        self._times = {name for name in table.public if table.type_of(name) is Type.TIME}
        options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True, "remove_timezone": True}
        self._book = Workbook(path, options)
        self._bold = self._book.add_format({"bold": True})
        self._time = self._book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self._whole = self._book.add_format({"num_format": "0"})
        self._start_sheet()

    def add(self, row: Fields) -> None:
        if self._row == ROWS_ON_A_SHEET:
            self._start_sheet()
        self._row += 1
        for column, (name, value) in enumerate(row.items()):
            if value is not None:
                self._write(column, datetime.fromisoformat(value) if name in self._times else value)

    def close(self) -> None:
        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None

    def _start_sheet(self) -> None:
        number = len(self._book.worksheets()) + 1
        self._sheet = self._book.add_worksheet(self._table.name + (f" {number}" if number > 1 else ""))
        self._sheet.freeze_panes(1, 0)
        self._row = 0
        for column, name in enumerate(self._table.public):
            width = _WIDE_TEXTS.get(name) or _WIDTHS.get(self._table.type_of(name), _USUAL_WIDTH)
            self._sheet.set_column(column, column, width)
            self._sheet.write_string(0, column, name, self._bold)

    def _write(self, column: int, value: object) -> None:
        sheet, row = self._sheet, self._row
        match value:
            case str():
                sheet.write_string(row, column, self._fitted(value))
            case bool():
                sheet.write_boolean(row, column, value)
            case datetime():
                sheet.write_datetime(row, column, value, self._time)
            case int():
                sheet.write_number(row, column, value, self._whole)
            case float():
                sheet.write_number(row, column, value)
            case Decimal() if Decimal(f"{value:.{_EXACT_DIGITS}g}") == value:
                sheet.write_number(row, column, float(value))
            case _:
                sheet.write_string(row, column, self._fitted(as_json(value)))

    def _fitted(self, text: str) -> str:
        fit = fitted(text)
        self.cut += fit is not text
        return fit


def fitted(text: str) -> str:
    """The text, cut to what a cell holds."""
    if len(text) <= _LONGEST_TEXT // 2 or len(units := text.encode("utf-16-le")) <= 2 * _LONGEST_TEXT:
        return text
    return units[: 2 * (_LONGEST_TEXT - 1)].decode("utf-16-le", "ignore") + "…"
