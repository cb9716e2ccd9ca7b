"""What SQLite and PostgreSQL do alike."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import dropwhile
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
        """One query for each portion, since an open cursor would keep the database from tidying up."""
        order = f"ORDER BY {', '.join(table.key)} LIMIT {_PORTION}"
        last: Row = ()
        while True:
            filters = [self.among(column, values) for column, values in only.items()]
            conditions, parameters = [each[0] for each in filters], [each[1] for each in filters]
            if last:
                # Given `job = ? AND (job, url) > (?, ?)`, SQLite would search from the job's first row.
                fixed = {column for column, values in only.items() if len(values) == 1}
                free = list(dropwhile(fixed.__contains__, table.key))
                conditions.append(f"({', '.join(free)}) > ({', '.join([self.mark] * len(free))})")
                parameters += last[-len(free) :]
            where = " AND ".join(conditions) or "TRUE"
            rows = self.select(table.columns, f"{table.name} WHERE {where} {order}", parameters)
            yield from rows
            if len(rows) < _PORTION:
                return
            last, first = rows[-1][: len(table.key)], table.key[0]
            if first in only:  # values that are done with would be searched again for every portion
                only = {**only, first: [value for value in only[first] if value >= last[0]]}

    def delete(self, table: Table, only: Mapping[str, Sequence[Any]]) -> None:
        conditions, parameters = zip(*(self.among(*pair) for pair in only.items()), strict=True)
        self.execute(f"DELETE FROM {table.name} WHERE {' AND '.join(conditions)}", parameters)

    def update_statement(self, table: Table, last_condition: str) -> str:
        """An UPDATE whose parameters are a row's values and then its key, or the given last condition."""
        changes = ", ".join(f"{column} = {self.mark}" for column in table.columns[len(table.key) :])
        where = " AND ".join([*(f"{column} = {self.mark}" for column in table.key[:-1]), last_condition])
        return f"UPDATE {table.name} SET {changes} WHERE {where}"
