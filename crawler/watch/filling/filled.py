"""Writes a list back with the sure addresses in it, and the other candidates where no crawl reads them."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

from xlsxwriter import Workbook

from crawler.errors import WrongUsage
from crawler.items import Type
from crawler.seeds.url_lists.headings import role_of, shop_name
from crawler.seeds.url_lists.table import Table
from crawler.seeds.url_lists.workbook import SHEET_TO_CHECK
from crawler.store import tables
from crawler.store.export import export, replacing
from crawler.urls import without_secrets
from crawler.watch.filling.matched import MatchedLine
from crawler.watch.filling.user_list import UserList
from crawler.watch.filling.xlsx_copy import XlsxCopy, XlsxSheet
from crawler.watch.matching import folded_code
from crawler.watch.proposals import Candidate
from crawler.watch.sellers import usual_shop

ToCheck = list[str | float | None]

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
_TO_CHECK = {  # headings and widths
    "Row": 8,
    "Our product": 50,
    "Shop": 22,
    "Their product": 50,
    "Their price": 12,
    "Currency": 10,
    "Why it is not sure": 34,
    "Address": 70,
}
_ADDRESS_WIDTH = 45


class _TextSheet:
    """A CSV file's cells, with the methods of an XlsxSheet."""

    def __init__(self, grid: list[list[str]]) -> None:
        self.width = max(map(len, grid))
        self.rows = grid

    def is_free(self, row: int, column: int) -> bool:
        return not "".join(self.rows[row - 1][column - 1 : column]).strip()

    def put(self, row: int, column: int, value: str) -> None:
        cells = self.rows[row - 1]
        cells += [""] * (column - len(cells))
        cells[column - 1] = value

    def add_column(self, column: int, heading: str, header_row: int, width: int) -> None:
        self.width = column
        if header_row:
            self.put(header_row, column, heading)


def check_name(path: Path, source: Path) -> None:
    if path.suffix.lower() not in (".xlsx", *_SEPARATORS) and (path.suffix, source.suffix) != (".xlsm",) * 2:
        raise WrongUsage(f"cannot tell the format of {path}; end its name in .xlsx, {', '.join(_SEPARATORS)}")


def write_filled(source: UserList, lines: Sequence[MatchedLine], path: Path) -> str:
    """Returns, in words, where the candidates to check are."""
    if path.suffix.lower() in _SEPARATORS:
        return _write_text(source, lines, path)
    book = XlsxCopy(source.content if source.is_workbook else _as_workbook(source.grid()))
    rest = [row for table in source.tables for row in _fill(book.sheet(table.sheet), source, table, lines)]
    book.write_sheet(SHEET_TO_CHECK, _TO_CHECK, rest)
    with replacing(path) as unfinished:
        book.save(unfinished)
    return f"its sheet {SHEET_TO_CHECK!r}"


def _write_text(source: UserList, lines: Sequence[MatchedLine], path: Path) -> str:
    sheet, (table,) = _TextSheet(source.grid()), source.tables
    keeps_separator = sheet.width > 1 and path.suffix.lower() == source.path.suffix.lower()
    separator = (keeps_separator and table.separator) or _SEPARATORS[path.suffix.lower()]
    rest = list(_fill(sheet, source, table, lines))
    # Excel needs the BOM to know UTF-8.
    encoding = "utf-8" if source.content.isascii() else "utf-8-sig"
    with replacing(path) as unfinished, unfinished.open("w", encoding=encoding, newline="") as file:
        rows = (cells and cells + [""] * (sheet.width - len(cells)) for cells in sheet.rows)
        csv.writer(file, delimiter=separator).writerows(rows)
    beside = path.with_name(f"{path.stem}-to-check.csv")
    columns = tables.Table("matches", (), tuple(_TO_CHECK), types={"Their price": Type.FRACTION})
    export(columns, (dict(zip(_TO_CHECK, row, strict=True)) for row in rest), beside)
    return str(beside)


def _as_workbook(grid: list[list[str]]) -> bytes:
    with Workbook(content := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(grid):
            for column, cell in enumerate(row):
                if cell:
                    sheet.write_string(number, column, cell)
        sheet.autofit()
    return content.getvalue()


def _fill(
    sheet: XlsxSheet | _TextSheet, source: UserList, table: Table, lines: Sequence[MatchedLine]
) -> Iterator[ToCheck]:
    """Puts the sure addresses in empty cells, adding a column for a new shop. Yields the rows to check."""
    lines = [each for each in lines if each.line.table is table]
    columns, last = _shops_columns(table, lines), sheet.width
    for each in lines:
        row = each.line.number
        place = str(row) if len(source.tables) == 1 else f"{table.sheet} {row}"
        if not (each.candidates or each.listed):
            yield [place, each.name, None, None, None, None, "no shop has anything like it", None]
        for shop, candidates in each.candidates.items():
            first = candidates[0]
            if first.is_sure and shop not in columns:
                columns[shop] = last = last + 1
                sheet.add_column(last, shop, source.header_row(table), _ADDRESS_WIDTH)
            if first.is_sure and sheet.is_free(row, columns[shop]):
                sheet.put(row, columns[shop], without_secrets(first.price.url))
            else:
                shown = [first] if first.is_sure else candidates
                yield from ([place, each.name, *_to_check(candidate)] for candidate in shown)


def _to_check(candidate: Candidate) -> ToCheck:
    price = candidate.price
    reason = candidate.doubt or "it is sure, but the list's cell is not empty"
    if price.doubt:
        reason += f"; its price is doubtful ({price.doubt})"
    amount = None if price.price is None else float(price.price)
    return [price.shop, price.name, amount, price.currency, reason, without_secrets(price.url)]


def _shops_columns(table: Table, lines: Sequence[MatchedLine]) -> dict[str, int]:
    """Each shop's column: the one with its addresses, or an empty one that is headed with its name."""
    counts: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    for column, shop in (pair for each in lines for pair in each.listed):
        counts[column][shop] += 1
    shops = sorted({shop for each in lines for shop in each.candidates})
    columns: dict[str, int] = {}
    for number, heading in enumerate(table.names, 1):
        if its := usual_shop(counts[heading]) if counts[heading] else _shop_called(heading, shops):
            columns.setdefault(its, number)
    return columns


def _shop_called(heading: str, shops: Sequence[str]) -> str | None:
    """Such as kettle-king.example for "Kettle King"."""
    name = "" if role_of(heading) else folded_code(shop_name(heading))
    called = [shop for shop in shops if name in (folded_code(shop), *map(folded_code, shop.split(".")[:-1]))]
    return called[0] if len(called) == 1 else None
