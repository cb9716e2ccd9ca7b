"""Adds cells and a sheet to a workbook by editing its XML.

Saving it through openpyxl would drop its charts, and the values of its formulas, which a crawl reads.
"""

import posixpath
from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils import get_column_letter
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.xml.constants import ARC_CONTENT_TYPES, ARC_ROOT_RELS, REL_NS, SHEET_MAIN_NS, WORKSHEET_TYPE

from crawler.store.export import NOT_IN_XML
from crawler.store.export.xlsx import fitted

Element = Any

_MAIN = f"{{{SHEET_MAIN_NS}}}"
_ID = f"{{{REL_NS}}}id"
_NEW_SHEET = (
    f'<worksheet xmlns="{SHEET_MAIN_NS}"><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView></sheetViews><sheetData/></worksheet>'
)


class XlsxSheet:
    """Rows and columns are counted from 1."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._data = root.find(f"{_MAIN}sheetData")
        self._rows: dict[int, Element] = {}
        self._cells: dict[int, dict[int, Element]] = {}
        number = 0
        for row in self._data:  # a row or a cell with no number follows the one before
            number, column = int(row.get("r", number + 1)), 0
            self._rows[number], self._cells[number] = row, {}
            for cell in row.iterfind(f"{_MAIN}c"):
                column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
                self._cells[number][column] = cell
        for stated_size in root.findall(f"{_MAIN}dimension"):  # it is optional, and would be out of date
            root.remove(stated_size)

    @property
    def width(self) -> int:
        return max((n for row in self._cells.values() for n, cell in row.items() if len(cell)), default=0)

    def is_free(self, row: int, column: int) -> bool:
        cell = self._cells.get(row, {}).get(column)
        return cell is None or (cell.find(f"{_MAIN}f") is None and not "".join(cell.itertext()).strip())

    def put(self, row: int, column: int, value: str | float) -> None:
        """Sets a cell in an existing row, or in a new last one. Text is never taken for a formula."""
        if row not in self._rows:
            self._rows[row], self._cells[row] = etree.SubElement(self._data, f"{_MAIN}row", r=str(row)), {}
        cells, parent = self._cells[row], self._rows[row]
        parent.attrib.pop("spans", None)
        if column not in cells:
            place = sum(each < column for each in cells)
            cells[column] = etree.SubElement(parent, f"{_MAIN}c", r=f"{get_column_letter(column)}{row}")
            parent.insert(place, cells[column])
        cell = cells[column]
        cell[:] = []
        cell.set("t", "inlineStr" if isinstance(value, str) else "n")
        if isinstance(value, str):
            text = etree.SubElement(etree.SubElement(cell, f"{_MAIN}is"), f"{_MAIN}t")
            text.text = fitted(NOT_IN_XML.sub(" ", value))
        else:
            etree.SubElement(cell, f"{_MAIN}v").text = str(value)

    def add_column(self, column: int, heading: str, header_row: int, width: int) -> None:
        """Adds a column, whose heading takes the style of the one on its left."""
        if header_row:
            self.put(header_row, column, heading)
            left = self._cells[header_row].get(column - 1)
            if left is not None and left.get("s"):
                self._cells[header_row][column].set("s", left.get("s"))
        widths = self._root.find(f"{_MAIN}cols")
        if widths is None:
            self._data.addprevious(widths := etree.Element(f"{_MAIN}cols"))
        if all(int(each.get("max")) < column for each in widths):
            span = {"min": str(column), "max": str(column)}
            etree.SubElement(widths, f"{_MAIN}col", span, width=str(width), customWidth="1")


class XlsxCopy:
    def __init__(self, content: bytes) -> None:
        self._archive = ZipFile(BytesIO(content))
        self._edited: dict[str, Element] = {}  # by the part's name
        self._book = next(
            get_dependents(self._archive, ARC_ROOT_RELS).find(f"{REL_NS}/officeDocument")
        ).target
        parts = {each.Id: each.target for each in get_dependents(self._archive, get_rels_path(self._book))}
        self._listed = self._part(self._book).find(f"{_MAIN}sheets")
        self._parts = {each.get("name"): parts.get(each.get(_ID), "") for each in self._listed}

    def sheet(self, title: str | None) -> XlsxSheet:
        """The sheet with this title, or the first if none is given."""
        return XlsxSheet(self._part(self._parts[title or next(iter(self._parts))]))

    def write_sheet(
        self, title: str, columns: dict[str, int], rows: Iterable[Sequence[str | float | None]]
    ) -> None:
        """`columns` are the headings with their widths. It replaces any sheet of that title."""
        root = self._edited[self._parts.get(title) or self._add_part(title)] = etree.fromstring(_NEW_SHEET)
        sheet = XlsxSheet(root)
        for column, (heading, width) in enumerate(columns.items(), 1):
            sheet.add_column(column, heading, 1, width)
        for number, row in enumerate(rows, 2):
            for column, value in enumerate(row, 1):
                if value is not None:
                    sheet.put(number, column, value)

    def save(self, path: Path) -> None:
        with ZipFile(path, "w", ZIP_DEFLATED) as copy:
            for name in dict.fromkeys([*self._archive.namelist(), *self._edited]):
                if name in self._edited:
                    copy.writestr(name, etree.tostring(self._edited[name], encoding="UTF-8", standalone=True))
                else:
                    copy.writestr(name, self._archive.read(name))

    def _part(self, name: str) -> Element:
        if name not in self._edited:
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
            self._edited[name] = etree.fromstring(self._archive.read(name), parser)
        return self._edited[name]

    def _add_part(self, title: str) -> str:
        """Names a new sheet in the three places that list them."""
        folder, taken = posixpath.dirname(self._book), self._archive.namelist()
        names = (f"worksheets/sheet{number}.xml" for number in count(1))
        name = next(each for each in names if posixpath.join(folder, each) not in taken)
        part = posixpath.join(folder, name)
        number = 1 + max(int(each.get("sheetId")) for each in self._listed)
        key = f"added{number}"
        _append(self._listed, "sheet", {"name": title, "sheetId": str(number), _ID: key})
        relation = {"Id": key, "Type": f"{REL_NS}/worksheet", "Target": name}
        _append(self._part(get_rels_path(self._book)), "Relationship", relation)
        _append(
            self._part(ARC_CONTENT_TYPES), "Override", {"PartName": f"/{part}", "ContentType": WORKSHEET_TYPE}
        )
        return part


def _append(parent: Element, tag: str, attributes: dict[str, str]) -> None:
    etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), attributes)
