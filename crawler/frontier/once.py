"""Values that one worker finds out for the whole fleet, once for each group of a run. See lua/once.lua."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, TypeVar

from cachetools import FIFOCache
from msgspec import msgpack
from scrapy.crawler import Crawler

from crawler.frontier import keys
from crawler.frontier.lease import Lease
from crawler.frontier.per_crawler import PerCrawler
from crawler.frontier.verdicts import Postpone
from crawler.frontier.worker import Worker

T = TypeVar("T")

_VALUES_IN_MEMORY = 10_000
_LOOK_SECONDS = 0.1


class Once(PerCrawler):
    """A value never changes once it is there, and it does not wait for its page's commit."""

    def __init__(self, crawler: Crawler) -> None:
        self._worker = Worker.of(crawler)
        self._known: FIFOCache[tuple[int, str], Any] = FIFOCache(_VALUES_IN_MEMORY)
        self._under_way: dict[tuple[int, str], asyncio.Future[None]] = {}

    async def find_out(self, lease: Lease, name: str, kind: type[T], work: Callable[[], Awaitable[T]]) -> T:
        """Does the work unless someone has. If that worker dies or its work raises, the next takes over."""
        key = lease.run, _field(lease, name)
        while key in self._under_way:
            lease.keep_alive()
            await asyncio.wait([self._under_way[key]], timeout=1)
        if key not in self._known:
            done = self._under_way[key] = asyncio.Future()
            try:
                self._known[key] = msgpack.decode(await self._from_the_fleet(lease, name, work), type=kind)
            finally:
                del self._under_way[key]
                done.set_result(None)
        value: T = self._known[key]
        return value

    async def get(self, lease: Lease, name: str, kind: type[T]) -> T | None:
        key = lease.run, _field(lease, name)
        if key not in self._known and (found := await self.get_many(lease, [name], kind)):
            self._known[key] = found[name]
        return self._known.get(key)

    async def get_many(self, lease: Lease, names: Iterable[str], kind: type[T]) -> dict[str, T]:
        """Those that are there. They are not kept in memory."""
        fields = {name: _field(lease, name) for name in names}
        values = await self._command(lease, "HMGET", *fields.values()) if fields else []
        return {name: msgpack.decode(it, type=kind) for name, it in zip(fields, values, strict=True) if it}

    async def put(self, lease: Lease, values: Mapping[str, object]) -> None:
        packed = {_field(lease, name): msgpack.encode(it, enc_hook=str) for name, it in values.items()}
        await self._worker.job.call("once", run=lease.run, values=packed)

    async def _from_the_fleet(self, lease: Lease, name: str, work: Callable[[], Awaitable[object]]) -> bytes:
        job, field = self._worker.job, _field(lease, name)
        while (reply := await job.call("once", run=lease.run, name=field, worker=self._worker.id))[
            0
        ] != b"value":
            if reply[0] == b"work":
                try:
                    await self.put(lease, {name: await work()})
                except BaseException:
                    # This is not awaited, or a stop would hang while Redis is away.
                    release = self._command(lease, "HDEL", f"worker {field}")
                    release.add_done_callback(lambda reply: reply.cancelled() or reply.exception())
                    raise
            elif self._worker.may_fetch:
                lease.keep_alive()
                await asyncio.sleep(_LOOK_SECONDS)
            else:
                raise Postpone
        return bytes(reply[1])

    def _command(self, lease: Lease, command: str, *arguments: str | bytes) -> asyncio.Future[Any]:
        job = self._worker.job
        return job.redis.command(command, job.key(keys.ONCE, lease.run), *arguments)


def _field(lease: Lease, name: str) -> str:
    return f"{lease.group} {name}"
