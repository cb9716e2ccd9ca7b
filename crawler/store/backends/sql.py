"""What SQLite and PostgreSQL do alike."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from crawler.store.backends.backend import Backend, Row
from crawler.store.tables import Table

_PORTION = 2000


class SqlBackend(Backend):
    mark: str  # stands for a parameter

    @abstractmethod
    def select(self, columns: Sequence[str], rest: str, parameters: Sequence[Any]) -> list[Row]:
        """The result of SELECT columns FROM rest."""

    @abstractmethod
    def execute(self, statement: str, parameters: Sequence[Any]) -> None: ...

    @abstractmethod
    def among(self, column: str, values: Collection[Any]) -> tuple[str, Any]:
        """The condition that a column has one of the values, and its one parameter."""

    def find(
        self, table: Table, column: str, values: Collection[Any], columns: Sequence[str] = ()
    ) -> list[Row]:
        condition, parameter = self.among(column, values)
        return self.select(columns or table.columns, f"{table.name} WHERE {condition}", [parameter])

    def scan(self, table: Table, only: Mapping[str, Sequence[Any]]) -> Iterator[Row]:
        """A query for each portion: an open cursor would let a slow reader hold up the database's upkeep."""
        filters = [self.among(column, values) for column, values in only.items()]
        key = ", ".join(table.key)
        past = f"({key}) > ({', '.join([self.mark] * len(table.key))})"
        last: Row = ()
        while True:
            where = " AND ".join([condition for condition, _ in filters] + [past if last else "TRUE"])
            rest = f"{table.name} WHERE {where} ORDER BY {key} LIMIT {_PORTION}"
            rows = self.select(table.columns, rest, [*(parameter for _, parameter in filters), *last])
            yield from rows
            if len(rows) < _PORTION:
                return
            last = rows[-1][: len(table.key)]
            # Values that are done with would be searched again for every portion.
            filters = [
                self.among(column, [v for v in values if column != table.key[0] or v >= last[0]])
                for column, values in only.items()
            ]

    def delete(self, table: Table, only: Mapping[str, Sequence[Any]]) -> None:
        conditions, parameters = zip(*(self.among(*pair) for pair in only.items()), strict=True)
        self.execute(f"DELETE FROM {table.name} WHERE {' AND '.join(conditions)}", parameters)

    def update_statement(self, table: Table, last_condition: str) -> str:
        """Its parameters are a row's, with the key moved to the end. The condition is on its last column."""
        changes = ", ".join(f"{column} = {self.mark}" for column in table.columns[len(table.key) :])
        where = " AND ".join([*(f"{column} = {self.mark}" for column in table.key[:-1]), last_condition])
        return f"UPDATE {table.name} SET {changes} WHERE {where}"
