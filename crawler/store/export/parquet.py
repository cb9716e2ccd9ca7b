"""Parquet, with the same column types whatever the rows hold, so that exports can be joined."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from crawler.errors import CannotRun
from crawler.fields import OFFER_FIELDS
from crawler.items import Type
from crawler.store.backends.backend import Fields, portions
from crawler.store.export.jsonl import as_json
from crawler.store.tables import Table

_ROWS_IN_A_GROUP = 10_000
_TYPES = {
    Type.MONEY: pa.decimal128(38, 18),
    Type.TIME: pa.timestamp("ms", "UTC"),
    Type.INTEGER: pa.int64(),
    Type.RATING: pa.float64(),
    Type.FRACTION: pa.float64(),
    Type.FLAG: pa.bool_(),
    Type.IMAGES: pa.list_(pa.string()),
    Type.PATH: pa.list_(pa.string()),
}
_AS_JSON_TEXT = (Type.PAIRS, Type.JSON)


def _arrow_type(type_: Type) -> pa.DataType:
    if type_ is Type.OFFERS:
        return pa.list_(pa.struct([(name, _arrow_type(each)) for name, each in OFFER_FIELDS.items()]))
    return _TYPES.get(type_, pa.string())


def write(table: Table, rows: Iterable[Fields], path: Path) -> None:
    schema = pa.schema([(name, _arrow_type(table.type_of(name))) for name in table.public])
    with ParquetWriter(path, schema, compression="zstd") as writer:
        for group in portions(rows, _ROWS_IN_A_GROUP):
            columns = [
                _column(name, table.type_of(name), [row[name] for row in group]) for name in table.public
            ]
            writer.write_batch(pa.record_batch(columns, schema=schema))


def _column(name: str, type_: Type, values: list[Any]) -> pa.Array:
    kind = _arrow_type(type_)
    try:
        if type_ is Type.TIME:
            return pa.array(values, pa.string()).cast(kind)
        return pa.array(map(as_json, values) if type_ in _AS_JSON_TEXT else values, kind)
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        raise CannotRun(f"Parquet cannot hold a value of {name} exactly ({error}); .jsonl can") from None
