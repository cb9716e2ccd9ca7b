"""A list's rows by their numbers in the sheet, with or without addresses."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BufferedReader, BytesIO
from pathlib import Path

from crawler.errors import WrongUsage
from crawler.seeds.url_lists import opened, tables, text, workbook
from crawler.seeds.url_lists.addresses import is_address
from crawler.seeds.url_lists.table import Table
from crawler.watch.columns import Columns, ListedProduct

logger = logging.getLogger(__name__)

MOST_MB = 50  # the list is held in memory


@dataclass(slots=True)
class Line:
    table: Table
    number: int  # as a spreadsheet counts rows
    urls: list[tuple[str | None, str]]  # each with its column's name
    cells: dict[str, str]
    product: ListedProduct = field(default_factory=ListedProduct)


class UserList:
    def __init__(self, path: Path) -> None:
        self.path = path
        with opened(path) as file:
            self.content = file.read(MOST_MB * 10**6 + 1)
        if len(self.content) > MOST_MB * 10**6:
            raise WrongUsage(f"{path} is larger than {MOST_MB} MB; match it in parts")
        self.tables = list(tables(path, self.file()))
        self.is_workbook = any(each.sheet is not None for each in self.tables)
        # A cell of a CSV file may span lines.
        rows = [] if self.is_workbook or not self.tables else self._all_rows(self.tables[0])
        self._rows_by_line = {line: number for number, (line, _) in enumerate(rows, 1)}
        self.lines = [line for table in self.tables for line in self._lines(table)]
        if not any(line.urls or line.product != ListedProduct() for line in self.lines):
            raise WrongUsage(
                f"{path} has no column of products' names or codes; head one Product, EAN or MPN"
            )

    def file(self) -> BufferedReader:
        return BufferedReader(BytesIO(self.content), max(len(self.content), 1))

    def header_row(self, table: Table) -> int:
        """The number of the table's row of headings, or 0 if it has none."""
        return self._rows_by_line.get(table.header_number, table.header_number)

    def grid(self) -> list[list[str]]:
        """Every cell of its only table, as text."""
        if len(self.tables) > 1:
            raise WrongUsage(f"{self.path} has several sheets of products, so its copy must be an .xlsx file")
        return [list(cells) for _, cells in self._all_rows(self.tables[0])]

    def _all_rows(self, table: Table) -> Iterator[tuple[int, list[str]]]:
        if table.sheet is None:
            return text.all_rows(self.file(), table.separator)
        return workbook.all_rows(self.path, self.file(), table.sheet)

    def _lines(self, table: Table) -> list[Line]:
        lines = []
        for number, cells in table.rows():
            try:
                addresses, others = table.read(cells)
            except WrongUsage as error:
                logger.warning("%s, %s: %s", self.path, table.place(number), error)
                continue
            urls = [(column, address) for column, address in addresses if is_address(address)]
            lines.append(Line(table, self._rows_by_line.get(number, number), urls, dict(others)))
        columns = Columns([each.cells for each in lines])
        for line in lines:
            line.product = columns.product(line.cells)
        return lines
