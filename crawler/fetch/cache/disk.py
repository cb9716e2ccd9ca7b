"""The cache in an SQLite file, shared by the processes of one machine.

A batch takes few statements, since the thread must win Python's lock back from the event loop after each.
"""

import asyncio
import fcntl
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

import orjson

from crawler.fetch.cache.storage import CacheUnavailable

T = TypeVar("T")

_FILE = "cache.db"
_LOCK_SECONDS = 2
_SETUP = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    DROP TABLE IF EXISTS Cache;  -- of format 1, which would escape the cap and `forget`
    CREATE TABLE IF NOT EXISTS entries (key TEXT NOT NULL UNIQUE, packed BLOB NOT NULL);
"""
_AMONG_KEYS = "key IN (SELECT value FROM json_each(?))"
_SIZE = """
    SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
# An entry that is stored again gets a new rowid.
_EVICT = "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries ORDER BY rowid LIMIT 10)"


class DiskBackend:
    def __init__(self, folder: Path, max_bytes: int) -> None:
        self._thread = ThreadPoolExecutor(1, "cache")
        self._folder = folder
        self._max_bytes = max_bytes
        self._connection: sqlite3.Connection | None = None

    async def get(self, keys: list[str]) -> list[bytes | None]:
        query = f"SELECT key, packed FROM entries WHERE {_AMONG_KEYS}"
        found = await self._run(lambda connection: dict(connection.execute(query, [_json(keys)])))
        return [found.get(key) for key in keys]

    async def put(self, entries: dict[str, bytes | None]) -> None:
        kept = [value for entry in entries.items() if entry[1] is not None for value in entry]
        deleted = [key for key, packed in entries.items() if packed is None]

        def write(connection: sqlite3.Connection) -> None:
            if deleted:
                connection.execute(f"DELETE FROM entries WHERE {_AMONG_KEYS}", [_json(deleted)])
            if kept:
                connection.execute(
                    f"REPLACE INTO entries VALUES {', '.join(['(?, ?)'] * (len(kept) // 2))}", kept
                )
            while connection.execute(_SIZE).fetchone()[0] > self._max_bytes:
                if not connection.execute(_EVICT).rowcount:
                    break

        await self._run(write)

    async def keys(self) -> list[str]:
        return await self._run(
            lambda connection: [key for (key,) in connection.execute("SELECT key FROM entries")]
        )

    async def close(self) -> None:
        await self._run(sqlite3.Connection.close)
        self._thread.shutdown()

    async def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        def connected() -> T:
            try:
                if self._connection is None:
                    self._connection = self._connect()
                return work(self._connection)
            except (OSError, sqlite3.Error) as error:
                if type(error) is sqlite3.DatabaseError:  # its subclasses are for troubles that pass
                    self._discard()
                raise CacheUnavailable(f"{self._folder}: {error!r}") from None

        return await asyncio.get_running_loop().run_in_executor(self._thread, connected)

    def _connect(self) -> sqlite3.Connection:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        with ExitStack() as stack, (self._folder / "lock").open("w") as lock:
            # Workers take turns, since a change of journal does not wait for SQLite's own lock.
            fcntl.flock(lock, fcntl.LOCK_EX)
            connection = sqlite3.connect(self._folder / _FILE, _LOCK_SECONDS, isolation_level=None)
            stack.callback(connection.close)
            connection.executescript(_SETUP)
            stack.pop_all()
        return connection

    def _discard(self) -> None:
        """A damaged file would stay so for every later run. The next call starts an empty one."""
        with suppress(OSError, sqlite3.Error):
            if self._connection is not None:
                self._connection.close()
            self._connection = None
            for file in self._folder.glob(f"{_FILE}*"):
                file.unlink()


def _json(keys: list[str]) -> str:
    return orjson.dumps(keys).decode()
