"""JSON Lines: an object for each row."""

from collections.abc import Iterable
from pathlib import Path

from crawler.store.backends.backend import Fields
from crawler.store.export.columns import as_json
from crawler.store.tables import Table


def write(table: Table, rows: Iterable[Fields], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{as_json(row)}\n" for row in rows)
