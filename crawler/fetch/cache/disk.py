"""The cache in a folder, shared by the processes of one machine."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from diskcache import Cache, Timeout
from diskcache.core import DBNAME

from crawler.fetch.cache.storage import CacheUnavailable


class DiskBackend:
    def __init__(self, folder: Path, max_bytes: int) -> None:
        self._thread = ThreadPoolExecutor(1, "cache")
        self._folder = folder
        self._max_bytes = max_bytes
        self._cache: Cache | None = None

    async def get(self, keys: list[str]) -> list[bytes | None]:
        found: list[bytes | None] = await self._run(lambda cache: [cache.get(key) for key in keys])
        return found

    async def put(self, entries: dict[str, bytes | None]) -> None:
        def write(cache: Cache) -> None:
            with cache.transact():
                for key, packed in entries.items():
                    if packed is None:
                        cache.delete(key)
                    else:
                        cache.set(key, packed)
            cache.cull()  # once for the batch, in place of three queries for each entry

        await self._run(write)

    async def keys(self) -> list[str]:
        found: list[str] = await self._run(list)
        return found

    async def close(self) -> None:
        await self._run(Cache.close)
        self._thread.shutdown()

    async def _run(self, work: Callable[[Cache], Any]) -> Any:
        def with_cache() -> Any:
            try:
                if self._cache is None:
                    # Values stay in the database: a file beside it would outlive a kill, and escape the cap.
                    self._cache = Cache(
                        self._folder,
                        timeout=2,
                        cull_limit=0,
                        size_limit=self._max_bytes,
                        disk_min_file_size=2**30,
                    )
                return work(self._cache)
            except (OSError, sqlite3.Error, Timeout) as error:
                if type(error) is sqlite3.DatabaseError:  # its subclasses are for troubles that pass
                    self._discard()
                raise CacheUnavailable(f"{self._folder}: {error!r}") from None

        return await asyncio.get_running_loop().run_in_executor(self._thread, with_cache)

    def _discard(self) -> None:
        """A damaged file would stay so for every later run. The next call starts an empty one."""
        with suppress(OSError, sqlite3.Error):
            if self._cache is not None:
                self._cache.close()
            self._cache = None
            for file in self._folder.glob(f"{DBNAME}*"):
                file.unlink()
