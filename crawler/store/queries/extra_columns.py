"""A column of its own for each key of the products' `extra`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from crawler.items import Type
from crawler.store import values
from crawler.store.backends.backend import Fields
from crawler.store.tables import Table

_MOST_COLUMNS = 200  # a step may make up a key for each product; the rarest keys stay in `extra` only
_LARGEST_EXACT = 10**15  # in a spreadsheet


class ExtraColumns:
    """A column holds numbers or flags if all of its values are such, and otherwise text."""

    def __init__(self, extras: Iterable[Mapping[str, Any]]) -> None:
        counts: Counter[str] = Counter()
        seen: defaultdict[str, set[Type]] = defaultdict(set)
        for extra in extras:
            for key, value in extra.items():
                counts[key] += 1
                if value is not None:
                    seen[key].add(_type_of(value))
        kept = sorted(counts, key=lambda key: (-counts[key], key))[:_MOST_COLUMNS]
        # By name, since PostgreSQL does not keep the order of an object's keys.
        self.types = {key: _common_type(seen[key]) for key in sorted(kept, key=str.casefold)}

    def headers(self, taken: Iterable[str]) -> list[str]:
        """A header for each key. One that is taken, in any case, gets "(extra)" added."""
        used = {"", *map(str.casefold, taken)}
        headers = []
        for key in self.types:
            header = key
            while header.casefold() in used:
                header = f"{header} (extra)".lstrip()
            used.add(header.casefold())
            headers.append(header)
        return headers

    def cells(self, extra: Mapping[str, Any]) -> list[Any]:
        return [_cell(extra.get(key), type_) for key, type_ in self.types.items()]

    def added_to(self, table: Table, rows: Iterable[Fields]) -> tuple[Table, Iterable[Fields]]:
        if not (headers := self.headers(table.public)):
            return table, rows
        widened = table.widened(dict(zip(headers, self.types.values(), strict=True)))
        return widened, (row | dict(zip(headers, self.cells(row["extra"]), strict=True)) for row in rows)


def _type_of(value: object) -> Type:
    match value:
        case bool():
            return Type.FLAG
        case int() if abs(value) < _LARGEST_EXACT:
            return Type.INTEGER
        case float():
            return Type.FRACTION
    return Type.TEXT


def _common_type(types: set[Type]) -> Type:
    if types == {Type.INTEGER, Type.FRACTION}:
        return Type.FRACTION
    return next(iter(types)) if len(types) == 1 else Type.TEXT


def _cell(value: object, type_: Type) -> object:
    if value is None:
        return None
    if type_ is Type.TEXT:
        return value if isinstance(value, str) else values.as_json(value)
    # A crawl that is under way may have stored another type since the columns were chosen.
    return value if _common_type({type_, _type_of(value)}) is type_ else None
