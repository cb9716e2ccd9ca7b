"""Sheets for people to read. Each cell is written as its type, so text is never a formula or a link."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from math import ceil
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from xlsxwriter import Workbook

from crawler.store.export import replacing
from crawler.store.export.xlsx import fitted, on_sheets, streamed_workbook

T = TypeVar("T")

_HEADER = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3A5F", "text_wrap": True}
_STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "title": {"bold": True, "font_size": 16},
    "heading": {"bold": True, "font_size": 12},
    "header": _HEADER,
    "header of numbers": _HEADER | {"align": "right", "indent": 0},
    "wrapped": {"text_wrap": True},
    "number": {"align": "right", "indent": 0},  # for a column of numbers, and any word among them
    "best": {"bold": True},
    "bad": {"font_color": "#A3261E", "bg_color": "#FBE3E1"},
    "good": {"font_color": "#14622B", "bg_color": "#DFF2E1"},
    "warning": {"font_color": "#A3261E", "bold": True},
    "muted": {"font_color": "#808080", "italic": True},
}
LINE_HEIGHT = 15  # points

_MOST_LINES = 12  # in a row; the rest of a longer text shows when its cell is chosen
_A4 = 9
_MARGIN = 0.4  # inches
_PAGE_WIDTH = 195  # characters, at which A4's long side still prints at more than 7 points
_BAR_HEIGHT, _CHART_FRAME, _CHART_WIDTH = 22, 100, 900  # pixels
_UNIT = re.compile(r"[\w$€£¥₹₽₺₩.]{1,4}")


class Money(NamedTuple):
    amount: Decimal
    unit: str | None = None  # shown after it


class Percent(NamedTuple):
    value: Decimal
    is_signed: bool = False


class Styled(NamedTuple):
    value: object
    style: str


class Column(NamedTuple, Generic[T]):
    header: str
    value: Callable[[T], object]  # gives its cell in a row
    width: int  # in characters
    style: str = "plain"


class Book:
    """Rows go straight to disk, so each sheet must be written from the top down."""

    def __init__(self, book: Workbook) -> None:
        self.cut_texts = 0
        self._book = book
        self._format = cache(self._new_format)

    def add_sheet(self, name: str) -> Any:
        sheet = self._book.add_worksheet(name)
        sheet.set_landscape()
        sheet.set_paper(_A4)
        sheet.set_margins(_MARGIN, _MARGIN, top=_MARGIN)
        sheet.set_footer("&L&A&R&P / &N")  # the sheet's name, and the page's number
        sheet.fit_to_pages(1, 0)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})  # codes are text on purpose
        return sheet

    def add_table(
        self, name: str, columns: Sequence[Column[T]], rows: Iterable[T], *, frozen: int = 0, printed: int
    ) -> int:
        """Returns the number of rows.

        The first `printed` columns are printed, on as many pages across as keep them legible.
        """
        total = 0
        for title, its_rows in on_sheets(name, rows):
            sheet = self.add_sheet(title)
            last = self._fill(sheet, columns, its_rows)
            sheet.freeze_panes(1, frozen)
            sheet.repeat_rows(0)
            sheet.print_area(0, 0, last, printed - 1)
            if (pages := ceil(sum(each.width for each in columns[:printed]) / _PAGE_WIDTH)) > 1:
                sheet.fit_to_pages(pages, 0)
                sheet.repeat_columns(0)
            sheet.autofilter(0, 0, last, len(columns) - 1)
            total += last
        return total

    def _fill(self, sheet: Any, columns: Sequence[Column[T]], rows: Iterable[T]) -> int:
        sheet.set_row(0, 2 * LINE_HEIGHT)  # so that the filter's buttons hide no word
        for place, (header, _, width, style) in enumerate(columns):
            sheet.set_column(place, place, width)
            self.write(sheet, 0, place, header, "header of numbers" if style == "number" else "header")
        number = 0
        for number, row in enumerate(rows, 1):
            lines = 1
            for place, (_, value_of, width, style) in enumerate(columns):
                if (value := value_of(row)) is not None:
                    self.write(sheet, number, place, value, style)
                    if style == "wrapped" and isinstance(value, str):
                        lines = max(lines, sum(len(line) // (width - 1) + 1 for line in value.splitlines()))
            if lines > 1:  # LibreOffice does not fit a row to its wrapped text by itself
                sheet.set_row(number, min(lines, _MOST_LINES) * LINE_HEIGHT)
        return number

    def add_bars(self, sheet: Any, title: str, rows: range, column: int, *, at: int) -> None:
        """A bar for the percentage in each of these rows, named by the row's first cell."""
        chart = self._book.add_chart({"type": "bar"})
        chart.add_series(
            {
                "categories": [sheet.name, rows[0], 0, rows[-1], 0],
                "values": [sheet.name, rows[0], column, rows[-1], column],
                "data_labels": {"value": True, "num_format": "+0.0%;-0.0%;0.0%"},
                "fill": {"color": "#C8473D"},
                "gap": 40,
            }
        )
        chart.set_title({"name": title, "name_font": {"size": 12}})
        chart.set_legend({"none": True})
        chart.set_y_axis({"reverse": True})
        chart.set_x_axis({"visible": False, "major_gridlines": {"visible": False}, "min": 0})
        chart.set_size({"width": _CHART_WIDTH, "height": _CHART_FRAME + _BAR_HEIGHT * len(rows)})
        sheet.insert_chart(at, 0, chart, {"description": title})

    def write(self, sheet: Any, row: int, column: int, value: object, style: str = "plain") -> None:
        if isinstance(value, Styled):
            value, style = value
        if isinstance(value, str):
            text = fitted(value)
            self.cut_texts += text is not value
            sheet.write_string(row, column, text, self._format(style, None))
        elif isinstance(value, date):
            pattern = "yyyy-mm-dd hh:mm" if isinstance(value, datetime) else "yyyy-mm-dd"
            sheet.write_datetime(row, column, value, self._format(style, pattern))
        elif value is not None:
            number, pattern = _number(value)
            sheet.write_number(row, column, number, self._format(style, pattern))

    def _new_format(self, style: str, pattern: str | None) -> Any:
        # The indent keeps a text apart from the number on its left.
        layout = {"num_format": pattern} if pattern else {"align": "left", "indent": 1}
        return self._book.add_format({"valign": "top", **layout, **_STYLES[style]})


@contextmanager
def new_book(path: Path) -> Iterator[Book]:
    """The file appears whole or not at all."""
    with replacing(path) as unfinished, streamed_workbook(unfinished) as book:
        yield Book(book)


def rows_under_bars(bars: int) -> int:
    """How many of a sheet's rows a chart with this many bars covers."""
    return ceil((_CHART_FRAME + _BAR_HEIGHT * bars) * 0.75 / LINE_HEIGHT)  # a pixel is 0.75 points


def _number(value: Any) -> tuple[float, str]:
    """The value as a number, and the format that shows it."""
    match value:
        case Money(amount, unit):
            digits = "#,##0.00" if round(amount, 2) == amount else "#,##0.00##"
            return float(amount), f'{digits} "{unit}"' if unit and _UNIT.fullmatch(unit) else digits
        case Percent(points, is_signed):
            return float(points / 100), "+0.0%;-0.0%;0.0%" if is_signed else "0.0%"
        case int():
            return value, "#,##0"
    return float(value), "0.0"


def money(amount: Decimal | None, unit: str | None = None) -> Money | None:
    return None if amount is None else Money(amount, unit)


def percent(value: Decimal | None, *, is_signed: bool = False) -> Percent | None:
    return None if value is None else Percent(value, is_signed)
