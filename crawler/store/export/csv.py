"""CSV that a spreadsheet opens safely: with the BOM by which Excel knows UTF-8, and with no formulas."""

import csv
import re
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import TextIO

from crawler.store.backends.backend import Fields
from crawler.store.export.columns import as_json
from crawler.store.tables import Table

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def write(table: Table, rows: Iterable[Fields], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        write_to(file, table, rows)


def write_to(file: TextIO, table: Table, rows: Iterable[Fields]) -> None:
    writer = csv.writer(file)
    writer.writerow(map(_cell, table.public))  # a header may be a user's text
    writer.writerows(map(_cell, row.values()) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return as_json(value) if isinstance(value, bool | Decimal | list | dict) else value
