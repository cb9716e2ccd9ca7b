"""Reads and writes the cache in batches. A cache in trouble is an empty one: it never costs a page."""

import asyncio
import logging
import time
from contextlib import suppress
from contextvars import Context
from itertools import islice
from typing import Protocol

logger = logging.getLogger(__name__)

_BATCH = 64
_WRITE_DELAY = 0.05
_REST_SECONDS = 10  # after a failure


class ShelfUnavailable(Exception):
    pass


class Shelf(Protocol):
    async def get(self, keys: list[str], /) -> list[bytes | None]: ...

    async def put(self, entries: dict[str, bytes | None], /) -> None:
        """None deletes."""

    async def close(self) -> None: ...


class BatchedShelf:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._wanted: list[tuple[str, asyncio.Future[bytes | None]]] = []
        self._unwritten: dict[str, bytes | None] = {}
        self._reader: asyncio.Task[None] | None = None
        self._writer: asyncio.Task[None] | None = None
        self._resting_until = 0.0

    async def get(self, key: str) -> bytes | None:
        if key in self._unwritten or time.monotonic() < self._resting_until:
            return self._unwritten.get(key)
        found: asyncio.Future[bytes | None] = asyncio.get_running_loop().create_future()
        self._wanted.append((key, found))
        if self._reader is None or self._reader.done():
            self._reader = asyncio.create_task(self._read(), context=Context())
        return await found

    def put(self, key: str, packed: bytes | None) -> None:
        if time.monotonic() >= self._resting_until:
            self._unwritten[key] = packed
            if self._writer is None or self._writer.done():
                self._writer = asyncio.create_task(self._write(), context=Context())

    async def close(self) -> None:
        with suppress(ShelfUnavailable, TimeoutError):
            async with asyncio.timeout(1):
                if self._writer:
                    await self._writer
                await self._shelf.close()

    async def _read(self) -> None:
        while wanted := self._wanted:
            self._wanted = []
            try:
                values = await self._shelf.get([key for key, _ in wanted])
            except ShelfUnavailable as error:
                self._rest(error)
                values = [None] * len(wanted)
            for (_, found), packed in zip(wanted, values, strict=True):
                if not found.done():
                    found.set_result(packed)

    async def _write(self) -> None:
        await asyncio.sleep(_WRITE_DELAY)
        while batch := dict(islice(self._unwritten.items(), _BATCH)):
            try:
                await self._shelf.put(batch)
            except ShelfUnavailable as error:
                self._rest(error)
                self._unwritten.clear()
            for key, packed in batch.items():
                if key in self._unwritten and self._unwritten[key] is packed:
                    del self._unwritten[key]

    def _rest(self, error: ShelfUnavailable) -> None:
        if not self._resting_until:
            logger.warning("Going on without the cache while it is unavailable: %s", error)
        self._resting_until = time.monotonic() + _REST_SECONDS
