"""CSV that a spreadsheet opens safely: with the BOM by which Excel knows UTF-8, and with no formulas."""

import csv
import re
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import TextIO

from crawler.store.backends.backend import Fields
from crawler.store.export.jsonl import as_json
from crawler.store.tables import Table

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_WRITTEN_AS_JSON = (bool, Decimal, list, dict)


def write(table: Table, rows: Iterable[Fields], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        write_to(file, table, rows)


def write_to(file: TextIO, table: Table, rows: Iterable[Fields]) -> None:
    writer = csv.writer(file)
    writer.writerow(map(cell, table.public))  # a header may be a user's text
    writer.writerows(map(cell, row.values()) for row in rows)


def cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return as_json(value) if isinstance(value, _WRITTEN_AS_JSON) else value
