"""SQLite: one file in WAL mode, so that readers never hold up the writer."""

import fcntl
import os
import sqlite3
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import lru_cache
from typing import Any

import orjson

from crawler.store.backends.backend import CONNECT_SECONDS, Refused, Row
from crawler.store.backends.location import sqlite_path
from crawler.store.backends.sql import SqlBackend
from crawler.store.tables import FLAG_COLUMNS, MONEY_COLUMNS, Table

_FOR_WRITING = [
    "journal_mode = WAL",
    "synchronous = FULL",  # the caller drops its copy of a batch once it is committed
    "cache_size = -32768",  # KiB
    "wal_autocheckpoint = 8192",  # pages; an index page that many batches touch is copied once
]
_LOCK_POLL_SECONDS = 0.01
_INDEXES_AND_TRIGGERS = "sqlite_master WHERE type IN ('index', 'trigger') AND sql IS NOT NULL"
_READERS = dict.fromkeys(MONEY_COLUMNS, "crawler_money") | dict.fromkeys(FLAG_COLUMNS, "crawler_flag")

sqlite3.register_converter("crawler_money", lru_cache(4096)(lambda text: _exact(float(text))))
sqlite3.register_converter("crawler_flag", b"0".__ne__)


class Database(SqlBackend):
    dialect = "sqlite.sql"
    mark = "?"

    def __init__(self, url: str, *, create: bool) -> None:
        super().__init__(url)
        self._path = sqlite_path(url)
        with self.errors():
            if create:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            elif not self._path.exists():
                raise self.unavailable("there is no such file")
            self._connection = sqlite3.connect(
                f"{self._path.as_uri()}?mode={'rwc' if create else 'rw'}",
                uri=True,
                timeout=CONNECT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                detect_types=sqlite3.PARSE_COLNAMES,
            )
            try:
                self._inode = self._path.stat().st_ino
                for pragma in _FOR_WRITING if create else ["query_only = ON"]:
                    self._connection.execute(f"PRAGMA {pragma}")
            except BaseException:
                self.close()
                raise

    @contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.DataError, OverflowError) as error:
            raise Refused(error) from None
        except (sqlite3.Error, OSError) as error:
            raise self.unavailable(error) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._turn_to_write():
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield
        # SQLite goes on writing to a deleted file, and the caller would drop its only copy of the records.
        if self._path.stat().st_ino != self._inode:
            raise self.unavailable("the file was replaced")

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        """Before 3.51.3, a commit during another connection's checkpoint can corrupt the file.

        That is the "WAL-reset bug" of sqlite.org/wal.html. The checkpoint that follows a commit runs
        outside SQLite's own write lock, so our writers also take turns by one that covers both.
        """
        # For reading, which is enough to lock it, so that it may be another user's.
        with os.fdopen(os.open(f"{self._path}-lock", os.O_RDONLY | os.O_CREAT, 0o644)) as lock:
            deadline = time.monotonic() + CONNECT_SECONDS
            while True:
                with suppress(BlockingIOError):
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                if time.monotonic() > deadline:
                    raise self.unavailable("database is locked")
                time.sleep(_LOCK_POLL_SECONDS)
            yield

    def has_table(self, table: Table) -> bool:
        return bool(self.select(["name"], "sqlite_master WHERE name = ?", [table.name]))

    def migrate(self, script: str) -> None:
        attached = self.select(["name", "sql"], _INDEXES_AND_TRIGGERS, [])
        statement = ""
        for line in script.splitlines(keepends=True):  # executescript would commit
            statement += line
            if sqlite3.complete_statement(statement):
                self._connection.execute(statement)
                statement = ""
        # A table that was rebuilt has lost those that the user gave it.
        kept = {name for (name,) in self.select(["name"], _INDEXES_AND_TRIGGERS, [])}
        for name, definition in attached:
            if name not in kept:
                self._connection.execute(definition)

    def select(self, columns: Sequence[str], rest: str, parameters: Sequence[Any]) -> list[Row]:
        typed = (f'{name} AS "{name} [{_READERS[name]}]"' if name in _READERS else name for name in columns)
        return self._connection.execute(f"SELECT {', '.join(typed)} FROM {rest}", parameters).fetchall()

    def execute(self, statement: str, parameters: Sequence[Any]) -> None:
        self._connection.execute(statement, parameters)

    def among(self, column: str, values: Collection[Any]) -> tuple[str, Any]:
        if len(values) == 1:
            return f"{column} = ?", next(iter(values))
        return f"{column} IN (SELECT value FROM json_each(?))", orjson.dumps(sorted(values)).decode()

    def find_between(self, table: Table, column: str, ranges: Collection[tuple[int, int]]) -> list[Row]:
        rest = f"{table.name} WHERE {column} BETWEEN ? AND ?"
        return [row for bounds in ranges for row in self.select(table.columns, rest, bounds)]

    def insert(self, table: Table, rows: Sequence[Row]) -> None:
        marks = ", ".join("?" * len(table.columns))
        self._connection.executemany(
            f"INSERT INTO {table.name} ({', '.join(table.columns)}) VALUES ({marks})",
            _with_real_prices(table, rows),
        )

    def update(self, table: Table, rows: Sequence[Row]) -> None:
        size = len(table.key)
        rows = _with_real_prices(table, rows)
        statement = self.update_statement(table, f"{table.key[-1]} = ?")
        self._connection.executemany(statement, [row[size:] + row[:size] for row in rows])

    def compact(self) -> None:
        with self._turn_to_write():
            self._connection.execute("VACUUM")
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._connection.close()


def _with_real_prices(table: Table, rows: Sequence[Row]) -> Sequence[Row]:
    for at in map(table.columns.index, MONEY_COLUMNS.intersection(table.columns)):
        rows = [row if row[at] is None else (*row[:at], _real(row[at]), *row[at + 1 :]) for row in rows]
    return rows


def _exact(stored: float) -> Decimal:
    return Decimal(f"{stored:.15g}")


def _real(price: Decimal) -> float:
    if _exact(float(price)) != price:
        raise Refused(f"SQLite cannot hold the price {price} exactly: it keeps 15 digits")
    return float(price)
