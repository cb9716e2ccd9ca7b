"""One call that answers everybody who asked before it began."""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import Context
from typing import Generic, TypeVar

T = TypeVar("T")


class SharedCall(Generic[T]):
    """Calls run one at a time. Whoever asks while one is under way shares the next, whose answer is newer."""

    def __init__(self, function: Callable[[], Awaitable[T]]) -> None:
        self._function = function
        self._lock = asyncio.Lock()
        self._next: asyncio.Task[T] | None = None

    def next(self) -> asyncio.Task[T]:
        """Await it through `asyncio.shield`, since others wait for it too."""
        if self._next is None:
            self._next = asyncio.create_task(self._call(), context=Context())
            # Its error is of no interest once all who asked have been cancelled.
            self._next.add_done_callback(lambda task: task.cancelled() or task.exception())
        return self._next

    async def _call(self) -> T:
        async with self._lock:
            self._next = None
            return await self._function()
