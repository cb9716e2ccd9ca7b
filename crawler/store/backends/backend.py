"""The little that a database has to do. What to write is decided above it, once for all three."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import islice, repeat
from operator import itemgetter
from typing import Any, TypeVar

from crawler.errors import CannotRun
from crawler.store.backends.location import describe, hide_secrets
from crawler.store.tables import Table

Row = tuple[Any, ...]  # in the order of Table.columns; JSON is text, a time is ISO 8601, a price a Decimal
Fields = dict[str, Any]  # a row by column name
Edit = tuple[Fields | None, Fields]  # a row as it is stored, if it is, and as it should be

T = TypeVar("T")

CONNECT_SECONDS = 4
ANSWER_SECONDS = 30


class StoreUnavailable(CannotRun):
    """The database cannot be used now, whatever the records. Reopen it and try again."""


class Refused(Exception):
    """The database objects to one of the rows that it was given."""


class Overtaken(Exception):
    """Another writer changed a row after this one read it."""


class Backend(ABC):
    dialect: str  # how the names of its migrations end
    atomic = True  # whether a transaction that fails leaves nothing behind

    def __init__(self, url: str) -> None:
        self.url = url

    @abstractmethod
    def errors(self) -> AbstractContextManager[None]:
        """Turns the driver's errors into StoreUnavailable, Refused or Overtaken."""

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """A block whose writes are durable at its end, and which no other writer can interleave with."""

    @abstractmethod
    def has_table(self, table: Table) -> bool: ...

    @abstractmethod
    def migrate(self, script: str) -> None:
        """Runs one of the files in migrations/."""

    @abstractmethod
    def find(
        self, table: Table, column: str, values: Collection[Any], columns: Sequence[str] = ()
    ) -> list[Row]:
        """The rows that have one of the values, whole or as the given columns."""

    @abstractmethod
    def find_between(self, table: Table, column: str, ranges: Collection[tuple[int, int]]) -> list[Row]:
        """The rows within any of the inclusive ranges."""

    @abstractmethod
    def scan(self, table: Table, only: Mapping[str, Sequence[Any]]) -> Iterator[Row]:
        """Streams, in key order, the rows whose key columns have one of the values given for them."""

    @abstractmethod
    def insert(self, table: Table, rows: Sequence[Row]) -> None: ...

    @abstractmethod
    def update(self, table: Table, rows: Sequence[Row]) -> None:
        """Rewrites rows that this transaction has read or written."""

    @abstractmethod
    def delete(self, table: Table, only: Mapping[str, Sequence[Any]]) -> None:
        """Removes the rows that `scan` would give."""

    @abstractmethod
    def close(self) -> None: ...

    def compact(self) -> None:  # noqa: B027 (a server does this by itself)
        """Frees the space of deleted rows, so that their content is gone from the files."""

    def read(self, table: Table, **only: Sequence[Any]) -> Iterator[Fields]:
        """As `scan`, with each row as a dict."""
        return map(dict, map(zip, repeat(table.columns), self.scan(table, only)))

    def save(self, table: Table, changes: Sequence[Edit]) -> None:
        """Writes the rows that are new or have changed."""
        values = itemgetter(*table.columns)
        if added := [values(new) for old, new in changes if old is None]:
            self.insert(table, added)
        if changed := [values(new) for old, new in changes if old and values(old) != values(new)]:
            self.update(table, changed)

    def first(self, table: Table, **only: Sequence[Any]) -> Fields | None:
        return next(self.read(table, **only), None)

    def keyed(self, table: Table, column: str, **only: Sequence[Any]) -> dict[Any, Fields]:
        """The rows by one column's value. If several rows share a value, the last in key order wins."""
        return {row[column]: row for row in self.read(table, **only)}

    def unavailable(self, cause: object) -> StoreUnavailable:
        line = hide_secrets(str(cause), self.url).strip().partition("\n")[0]
        return StoreUnavailable(f"Cannot use the database {describe(self.url)}: {' '.join(line.split())}")


def portions(values: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """The values in lists, which by default are short enough for one query."""
    remaining = iter(values)
    while portion := list(islice(remaining, size)):
        yield portion
