"""The sheets of an XLSX file as tables. A cell with a hyperlink counts as the address that it leads to."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal, localcontext
from io import BufferedReader
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.xml.constants import MAX_ROW, REL_NS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from crawler.errors import WrongUsage
from crawler.extract.values.money import SIGNS
from crawler.seeds.url_lists.addresses import is_address, is_attempt
from crawler.seeds.url_lists.headings import Role, role_of
from crawler.seeds.url_lists.table import Hyperlink, Row, Table

# Its texts and hyperlinks are held in memory.
MOST_UNPACKED_MB = 50
SHEET_TO_CHECK = "Matches to check"  # what `match` was not sure of, which is no part of the list

_OF_PRODUCTS = {Role.NAME, Role.GTIN, Role.MPN}
_EXACT_DIGITS = 15  # of a number in a spreadsheet
# In a number's format, such as `[$£-809]#,##0.00`, `0.00 "zł"` or `0.00 €`.
_CURRENCY = re.compile(r'\[\$([^\]-]+)|"\s*([^"]+?)\s*"|(?<!\[)([$€£¥])')
_FORMULA = re.compile(r'(?i)\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]')
_CELL, _ROW, _HYPERLINK, _FORMULA_TAG = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("c", "row", "hyperlink", "f")
)


def sheets(path: Path, file: BufferedReader) -> list[Table]:
    """The visible ones that hold addresses, and those headed like them. Failing that, any of products."""
    warnings.filterwarnings("ignore", module="openpyxl")  # on styles and extensions, which are not read
    try:
        archive = ZipFile(file)
        parts = (part for part in archive.infolist() if "/media/" not in part.filename)
        if sum(part.file_size for part in parts) > MOST_UNPACKED_MB * 10**6:
            raise WrongUsage(
                f"{path} unpacks to more than {MOST_UNPACKED_MB} MB; save it as CSV, which has no limit"
            )
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    except WrongUsage:
        raise
    except Exception:  # openpyxl lets through whatever its parsers raise
        raise _unreadable(path) from None
    tables = [
        Table(_rows(path, archive, sheet), sheet=sheet.title)
        for sheet in book.worksheets
        if sheet.sheet_state == "visible" and sheet.title != SHEET_TO_CHECK
    ]
    if headings := [set(each.names) for each in tables if each.has_addresses]:
        return [
            each
            for each in tables
            if each.has_addresses or (each.names and any(its.issuperset(each.names) for its in headings))
        ]
    return [each for each in tables if _OF_PRODUCTS.intersection(map(role_of, each.names))] or tables[:1]


def all_rows(path: Path, file: BufferedReader, title: str) -> Iterator[Row]:
    book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    return _rows(path, ZipFile(file), book[title])


def _rows(path: Path, archive: ZipFile, sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state them wrongly
    try:
        links = _links(archive, sheet._worksheet_path)
        for number, row in enumerate(islice(sheet.rows, MAX_ROW), 1):
            cells = list(map(_shown, row))
            for column, target in links.get(number, {}).items():
                cells += [""] * (column - len(cells))
                # A cell that was copied and then retyped keeps the old link.
                if not is_attempt(shown := cells[column - 1]) or "…" in shown or "..." in shown:
                    cells[column - 1] = link = Hyperlink(target)
                    link.shown = "" if is_attempt(shown) else shown
            yield number, cells
    except Exception:
        raise _unreadable(path) from None


def _shown(cell: Any) -> str:
    """Near enough to what the sheet shows, and so to the same sheet saved as CSV."""
    value, pattern = cell.value, cell.number_format or ""
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    if set(pattern) == {"0"} and value == int(value):  # a code that begins with zeros
        return f"{int(value):0{len(pattern)}}"
    exact = Decimal(f"{value:.{_EXACT_DIGITS}g}")
    if "%" in pattern:
        return f"{(exact * 100).normalize():f}%"
    if decimals := re.search(r"0\.(00+)", pattern):
        with localcontext(rounding=ROUND_HALF_UP):  # as spreadsheets round
            shown = f"{exact:.{len(decimals[1])}f}"
    else:
        shown = f"{exact:f}"
    signs = ("".join(groups) for groups in _CURRENCY.findall(pattern))
    return f"{shown} {next((sign for sign in signs if sign in SIGNS), '')}".rstrip()


def _links(archive: ZipFile, part: str) -> dict[int, dict[int, str]]:
    """By row and column. openpyxl gives them only when it loads every cell at once."""
    relations = get_rels_path(part)
    targets = (
        {r.Id: r.Target for r in get_dependents(archive, relations)}
        if relations in archive.namelist()
        else {}
    )
    links: dict[int, dict[int, str]] = {}
    with archive.open(part) as xml:
        for _, element in iterparse(xml):
            place = target = None
            if element.tag == _HYPERLINK:
                place, target = element.get("ref"), targets.get(element.get(f"{{{REL_NS}}}id"))
            elif element.tag == _CELL and (call := _FORMULA.match(element.findtext(_FORMULA_TAG, ""))):
                place, target = element.get("r"), call[1]
            if place and target and is_address(target):
                row, column = coordinate_to_tuple(place.partition(":")[0])
                links.setdefault(row, {})[column] = target
            if element.tag in (_ROW, _HYPERLINK):
                element.clear()
    return links


def _unreadable(path: Path) -> WrongUsage:
    return WrongUsage(f"{path} is damaged or is not an XLSX workbook; save it as .xlsx or .csv")
