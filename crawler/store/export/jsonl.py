"""JSON Lines: an object for each row."""

from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

import orjson

from crawler.store.backends.backend import Fields
from crawler.store.tables import Table


def write(table: Table, rows: Iterable[Fields], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{as_json(row)}\n" for row in rows)


def as_json(value: object) -> str:
    """Writes a price as a JSON number with exactly its digits. Other formats use it for lists and dicts."""
    return orjson.dumps(value, default=_number).decode()


def _number(price: Decimal) -> orjson.Fragment:
    return orjson.Fragment(f"{price:f}")
