"""Reads and writes the cache in batches. A cache in trouble is an empty one: it never costs a page."""

import asyncio
import logging
import time
from contextlib import suppress
from contextvars import Context
from itertools import islice
from typing import Protocol

from crawler.fetch.cache.entry import Entry

logger = logging.getLogger(__name__)

_BATCH = 64
_WRITE_DELAY = 0.05
_REST_SECONDS = 10  # after a failure
_CLOSE_SECONDS = 1


class CacheUnavailable(Exception):
    pass


class Backend(Protocol):
    """Holds packed entries. Any method may raise CacheUnavailable."""

    async def get(self, keys: list[str], /) -> list[bytes | None]: ...

    async def put(self, entries: dict[str, bytes | None], /) -> None:
        """None deletes."""

    async def keys(self) -> list[str]: ...

    async def close(self) -> None: ...


class BatchedStorage:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._wanted: list[tuple[list[str], asyncio.Future[dict[str, bytes | None]]]] = []
        self._unwritten: dict[str, bytes | None] = {}
        self._reader: asyncio.Task[None] | None = None
        self._writer: asyncio.Task[None] | None = None
        self._resting_until = 0.0

    async def get(self, names: list[str]) -> list[Entry | None]:
        found = {name: self._unwritten[name] for name in names if name in self._unwritten}
        if len(found) < len(names) and time.monotonic() >= self._resting_until:
            stored: asyncio.Future[dict[str, bytes | None]] = asyncio.get_running_loop().create_future()
            self._wanted.append((names, stored))
            if self._reader is None or self._reader.done():
                self._reader = asyncio.create_task(self._read(), context=Context())
            found = await stored | found
        return [Entry.unpack(packed) if (packed := found.get(name)) else None for name in names]

    def put(self, key: str, entry: Entry) -> None:
        self._write_soon(key, entry.pack())

    def delete(self, key: str) -> None:
        self._write_soon(key, None)

    async def close(self) -> None:
        with suppress(CacheUnavailable, TimeoutError):
            async with asyncio.timeout(_CLOSE_SECONDS):
                if self._writer:
                    await self._writer
                await self._backend.close()

    def _write_soon(self, key: str, packed: bytes | None) -> None:
        if time.monotonic() >= self._resting_until:
            self._unwritten[key] = packed
            if self._writer is None or self._writer.done():
                self._writer = asyncio.create_task(self._write(), context=Context())

    async def _read(self) -> None:
        while wanted := self._wanted:
            self._wanted = []
            names = [name for some, _ in wanted for name in some]
            try:
                values = dict(zip(names, await self._backend.get(names), strict=True))
            except CacheUnavailable as error:
                self._rest(error)
                values = {}
            for _, stored in wanted:
                if not stored.done():
                    stored.set_result(values)

    async def _write(self) -> None:
        await asyncio.sleep(_WRITE_DELAY)
        while batch := dict(islice(self._unwritten.items(), _BATCH)):
            try:
                await self._backend.put(batch)
            except CacheUnavailable as error:
                self._rest(error)
                self._unwritten.clear()
            for key, packed in batch.items():
                if key in self._unwritten and self._unwritten[key] is packed:
                    del self._unwritten[key]

    def _rest(self, error: CacheUnavailable) -> None:
        if not self._resting_until:
            logger.warning("Going on without the cache while it is unavailable: %s", error)
        self._resting_until = time.monotonic() + _REST_SECONDS
