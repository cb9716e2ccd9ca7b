"""Keeps the answers to slow questions, so that an open page does not keep a database busy."""

import asyncio
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from cachetools import LRUCache

T = TypeVar("T")

_FRESH_SECONDS = 1.5  # less than the page's beat, so that a small job is read anew each time
_PATIENCE_SECONDS = 0.5  # a small job's answer has come by then
_OVERDUE_SECONDS = 10  # no open page would have let it wait so long
_REST = 10  # a slow question is put again only after this many times as long as it took


@dataclass
class _Entry:
    answer: asyncio.Future[Any] | None = None  # the last that has come, which may be an error
    asking: asyncio.Future[Any] | None = None
    due: float = 0


class Cache:
    def __init__(self, size: int) -> None:
        self._entries: LRUCache[Hashable, _Entry] = LRUCache(size)

    async def get(self, key: Hashable, ask: Callable[[], T], *, patient: bool = True) -> T | None:
        """Runs `ask` in a thread if its answer is due, and raises what that raised.

        While a slow answer is renewed, the one before is given, unless that is long overdue. A caller who is
        not `patient` never waits for long, and gets None until the first answer has come.
        """
        entry = self._entries.setdefault(key, _Entry())
        now = time.monotonic()
        if is_due := not entry.asking and now >= entry.due:
            if patient and now > entry.due + _OVERDUE_SECONDS:
                entry.answer = None
            self._renew(entry, ask)
        must_wait = patient and not entry.answer
        if entry.asking and (is_due or must_wait):
            await asyncio.wait([entry.asking], timeout=None if must_wait else _PATIENCE_SECONDS)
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
