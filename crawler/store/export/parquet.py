"""Parquet, with the same column types whatever the rows hold, so that exports can be joined."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from crawler.errors import CannotRun
from crawler.store.backend import Fields
from crawler.store.export.columns import FLAGS, FRACTIONS, TIMES, WHOLE_NUMBERS, as_json
from crawler.store.tables import Table

_ROWS_IN_A_GROUP = 10_000
_PRICE = pa.decimal128(38, 18)
_OFFER = pa.struct(
    [
        (name, _PRICE if name == "price" else pa.string())
        for name in ("name", "sku", "price", "currency", "availability")
    ]
)
_TYPES = {
    "price": _PRICE,
    "images": pa.list_(pa.string()),
    "offers": pa.list_(_OFFER),
    **dict.fromkeys(TIMES, pa.timestamp("ms", "UTC")),
    **dict.fromkeys(WHOLE_NUMBERS, pa.int64()),
    **dict.fromkeys(FRACTIONS, pa.float64()),
    **dict.fromkeys(FLAGS, pa.bool_()),
}
_FREE_FORM = ("sources", "extra")


def write(table: Table, rows: Iterable[Fields], path: Path) -> None:
    schema = pa.schema([(name, _TYPES.get(name, pa.string())) for name in table.public])
    remaining = iter(rows)
    with ParquetWriter(path, schema, compression="zstd") as writer:
        while group := list(islice(remaining, _ROWS_IN_A_GROUP)):
            columns = [
                _column(field.name, field.type, [row[field.name] for row in group]) for field in schema
            ]
            writer.write_batch(pa.record_batch(columns, schema=schema))


def _column(name: str, kind: pa.DataType, values: list[Any]) -> pa.Array:
    try:
        if name in TIMES:
            return pa.array(values, pa.string()).cast(kind)
        return pa.array(map(as_json, values) if name in _FREE_FORM else values, kind)
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        raise CannotRun(f"Parquet cannot hold a value of {name} exactly ({error}); .jsonl can") from None
