"""A table as a pandas DataFrame, whose column types do not depend on what the rows hold."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from crawler.errors import CannotRun
from crawler.items import Type
from crawler.store.backends.backend import Fields, portions
from crawler.store.tables import Table

if TYPE_CHECKING:
    from pandas import DataFrame

_ROWS_AT_ONCE = 10_000
_DTYPES = {
    Type.MONEY: "float64",
    Type.RATING: "float64",
    Type.FRACTION: "float64",
    Type.INTEGER: "Int64",
    Type.FLAG: "boolean",
    **dict.fromkeys((Type.IMAGES, Type.PATH, Type.PAIRS, Type.OFFERS, Type.JSON), "object"),
}


def frame(table: Table, rows: Iterable[Fields]) -> "DataFrame":
    try:
        import pandas
    except ImportError:
        raise CannotRun("A DataFrame needs pandas: pip install '.[pandas]'") from None

    def typed(values: list[Any], type_: Type) -> Any:
        if type_ in (Type.TIME, Type.DATE):
            texts = pandas.Series(values, dtype="object")
            return pandas.to_datetime(texts, utc=True, format="ISO8601", errors="coerce").dt.as_unit("ms")
        return pandas.Series(values, dtype=_DTYPES.get(type_, "string"))

    def part(rows: list[Fields]) -> "DataFrame":
        columns = {name: typed([row[name] for row in rows], table.type_of(name)) for name in table.public}
        return pandas.DataFrame(columns)

    # Typed columns take far less memory than the rows that they are made of.
    return pandas.concat([*map(part, portions(rows, _ROWS_AT_ONCE))] or [part([])], ignore_index=True)
