"""PostgreSQL. Writers take turns by an advisory lock, and new rows go in by COPY."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.string import TextLoader

from crawler.items import Type
from crawler.store import values
from crawler.store.backends.backend import ANSWER_SECONDS, CONNECT_SECONDS, Refused, Row
from crawler.store.backends.sql import SqlBackend
from crawler.store.tables import COLUMN_TYPES, Table

_LOCK = 0x666C6374  # any number that other programs are unlikely to use
_HOLD_SECONDS = 30
_DEFAULTS = {
    "application_name": "fleet-crawler",
    "connect_timeout": CONNECT_SECONDS,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
}
# Classes of SQLSTATE that blame the connection, the role, the schema or the server. A trigger may raise
# any other. One of its own that is listed here stalls the writer, which loses nothing.
_NOT_THE_ROW = ("08", "0A", "25", "26", "28", "3D", "3F", "40", "42", "53", "55", "57", "58", "F0", "XX")

# The server's timeouts spare a client that froze halfway through a message, so the next writer ends it.
_END_FROZEN_WRITER = """
    SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND classid = 0 AND objid = %s AND granted
      AND datname = current_database() AND usename = session_user
      AND wait_event_type = 'Client' AND xact_start < now() - make_interval(secs => %s)
"""


class _Connection(psycopg.Connection[Row]):
    """Gives up on a frozen server, whose kernel goes on answering keepalives."""

    patience: float | None = None

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        try:
            return super().wait(gen, interval, timeout or self.patience)
        except psycopg.errors._WaitTimeout:
            self.close()
            raise psycopg.OperationalError(f"no answer in {self.patience} s") from None


class _MomentLoader(Loader):
    def load(self, data: Buffer) -> str:
        return values.moment(bytes(data).decode())


class Database(SqlBackend):
    dialect = "postgresql.sql"
    mark = "%s"

    def __init__(self, url: str, *, create: bool) -> None:
        super().__init__(url)
        try:
            options: dict[str, Any] = {**_DEFAULTS, **conninfo_to_dict(url), "client_encoding": "utf8"}
            # Nothing is prepared: behind a pooler, each transaction may reach another server process.
            self._connection = _Connection.connect(autocommit=True, prepare_threshold=None, **options)
            self._connection.patience = ANSWER_SECONDS
            self._connection.execute("SET DateStyle = ISO")
        except (psycopg.Error, UnicodeError) as error:
            raise self.unavailable(str(error).rpartition("failed: ")[2]) from None
        self._connection.adapters.register_loader("jsonb", TextLoader)
        self._connection.adapters.register_loader("timestamptz", _MomentLoader)

    @contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            cause = error.diag.message_primary or str(error)
            if isinstance(error, psycopg.DataError) or not (error.sqlstate or "08").startswith(_NOT_THE_ROW):
                raise Refused(cause) from None
            raise self.unavailable(cause) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            with self._connection.transaction():
                # Statistics lag behind a table that grows this fast, and would choose to read all of it.
                self._connection.execute(
                    "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
                    "SET LOCAL enable_seqscan = off; SET LOCAL jit = off; SET LOCAL synchronous_commit = on;"
                    f"SET LOCAL lock_timeout = '{CONNECT_SECONDS}s';"
                    f"SET LOCAL idle_in_transaction_session_timeout = '{_HOLD_SECONDS}s';"
                    f"SELECT pg_advisory_xact_lock({_LOCK})",
                )
                yield
        except psycopg.errors.LockNotAvailable:
            self._connection.execute(_END_FROZEN_WRITER, [_LOCK, _HOLD_SECONDS])
            raise

    def has_table(self, table: Table) -> bool:
        # Not to_regclass(), whose cache may predate the migration that another writer has just committed.
        rest = "pg_tables WHERE tablename = %s AND schemaname = ANY(current_schemas(false))"
        return bool(self.select(["tablename"], rest, [table.name]))

    def migrate(self, script: str) -> None:
        self._connection.patience = None  # rewriting a large table takes as long as it takes
        self._connection.execute(script)
        self._connection.patience = ANSWER_SECONDS

    def select(self, columns: Sequence[str], rest: str, parameters: Sequence[Any]) -> list[Row]:
        query = f"SELECT {', '.join(columns)} FROM {rest}"
        return self._connection.execute(query, parameters).fetchall()

    def execute(self, statement: str, parameters: Sequence[Any]) -> None:
        self._connection.execute(statement, parameters)

    def among(self, column: str, values: Collection[Any]) -> tuple[str, Any]:
        if len(values) == 1:
            return f"{column} = %s", next(iter(values))
        if column.endswith("_key"):  # thousands of numbers, which psycopg would adapt one by one
            return f"{column} = ANY(%s::bigint[])", f"{{{','.join(map(str, values))}}}"
        cast = "::timestamptz[]" if COLUMN_TYPES.get(column) is Type.TIME else ""
        return f"{column} = ANY(%s{cast})", list(values)

    def find_between(self, table: Table, column: str, ranges: Collection[tuple[int, int]]) -> list[Row]:
        bounds = "unnest(%s::bigint[], %s::bigint[]) AS bounds (low, high)"
        rest = f"{bounds} JOIN {table.name} ON {column} BETWEEN low AND high"
        return self.select(table.columns, rest, [list(ends) for ends in zip(*ranges, strict=True)])

    def insert(self, table: Table, rows: Sequence[Row]) -> None:
        statement = f"COPY {table.name} ({', '.join(table.columns)}) FROM STDIN"
        with self._connection.cursor() as cursor, cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row(row)

    def update(self, table: Table, rows: Sequence[Row]) -> None:
        """PostgreSQL plans each statement anew, so rows that get the same values share one statement."""
        size = len(table.key)
        alike: defaultdict[Row, list[Any]] = defaultdict(list)
        for row in rows:
            alike[row[size:] + row[: size - 1]].append(row[size - 1])
        with self._connection.pipeline():
            for shared, lasts in alike.items():
                condition, parameter = self.among(table.key[-1], lasts)
                self.execute(self.update_statement(table, condition), (*shared, parameter))

    def close(self) -> None:
        self._connection.close()
