"""A store in a child process, so that matching and writing records takes nothing from the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from crawler.frontier.verdicts import TryAgain
from crawler.processes.load import under_load
from crawler.processes.pool import Pool
from crawler.store import Store, StoreUnavailable
from crawler.store.writer import child

P = ParamSpec("P")
T = TypeVar("T")

_HUNG_SECONDS = 300
_CLOSE_SECONDS = 1


class StoreProcess:
    """After StoreUnavailable, close it and open another."""

    id: str

    def __init__(self) -> None:
        self._child = Pool(1, _HUNG_SECONDS)

    @classmethod
    async def open(cls, url: str) -> Self:
        process = cls()
        try:
            try:
                process.id = await process._child.run(child.connect, url)
            except TryAgain:  # the child was killed as it started, which says nothing of the database
                process.id = await process._run(child.connect, url)
        except BaseException:
            await process._child.close()
            raise
        return process

    async def call(self, function: Callable[Concatenate[Store, P], T], *args: P.args, **_: P.kwargs) -> T:
        result: T = await self._run(child.call, function, *args)
        return result

    async def portions(
        self, function: Callable[Concatenate[Store, P], Iterator[T]], *args: P.args, **_: P.kwargs
    ) -> AsyncIterator[T]:
        await self._run(child.begin_portions, function, *args)
        while (portion := await self._run(child.next_portion)) is not None:
            yield portion

    async def close(self) -> None:
        """Cleanly if it can, which folds SQLite's log into its file."""
        try:
            with suppress(StoreUnavailable, TimeoutError):
                async with asyncio.timeout(under_load(_CLOSE_SECONDS)):
                    await self.call(Store.close)
        finally:
            await self._child.close()

    async def _run(self, function: Callable[..., Any], *args: Any) -> Any:
        try:
            return await self._child.run(function, *args)
        except TryAgain:
            raise StoreUnavailable(child.DIED) from None
