"""Keeps the answers to slow questions, so that an open page does not keep a database busy."""

import asyncio
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")

_FRESH_SECONDS = 1.5  # less than the page's beat, so that a small job is read anew each time
_REST = 10  # a slow question is put again only after this many times as long as it took


@dataclass
class _Entry:
    answer: asyncio.Future[Any] | None = None  # the last that has come, which may be an error
    asking: asyncio.Future[Any] | None = None
    due: float = 0


class Cache:
    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: dict[Hashable, _Entry] = {}  # the least recently used first

    async def get(self, key: Hashable, ask: Callable[[], T], *, patience: float | None = None) -> T | None:
        """Runs `ask` in a thread if its answer is due, and raises what that raised.

        After `patience` seconds it gives the answer before, or None.
        """
        entry = self._entries[key] = self._entries.pop(key, _Entry())
        if len(self._entries) > self._size:
            del self._entries[next(iter(self._entries))]
        is_due = not entry.asking and time.monotonic() >= entry.due
        if is_due:
            self._renew(entry, ask)
        if entry.asking and (is_due or patience is None):
            await asyncio.wait([entry.asking], timeout=patience)
        return entry.answer.result() if entry.answer else None

    @staticmethod
    def _renew(entry: _Entry, ask: Callable[[], Any]) -> None:
        began = time.monotonic()

        def keep(answer: asyncio.Future[Any]) -> None:
            now, has_failed = time.monotonic(), answer.cancelled() or answer.exception()
            entry.answer, entry.asking = answer, None
            entry.due = now + max(_FRESH_SECONDS, 0 if has_failed else (now - began) * _REST)

        entry.asking = asyncio.get_running_loop().run_in_executor(None, ask)
        entry.asking.add_done_callback(keep)
