"""Calls Lua scripts. Calls made together share a round trip, and outages are waited out."""

import asyncio
import logging
import time
from contextlib import suppress
from contextvars import Context
from typing import Any, NamedTuple

import msgpack
from redis import exceptions

from crawler.errors import CannotRun
from crawler.frontier.redis.private_server import FolderGone
from crawler.frontier.redis.scripts import script
from crawler.frontier.redis.server import Server

logger = logging.getLogger(__name__)

_CUT_OFF = (exceptions.ConnectionError, exceptions.TimeoutError, exceptions.InvalidResponse, OSError)
_PASSING = (exceptions.ReadOnlyError, exceptions.MasterDownError)
_PASSING_CODES = ("BUSY", "MISCONF", "NOREPLICAS")
_RETRY_SECONDS = 0.25


class RedisFull(CannotRun):
    """Redis is at `maxmemory`, and has refused a script that would add to it."""


class _Call(NamedTuple):
    verb: str | None  # None for one of Redis's own commands
    arguments: tuple[Any, ...]
    reply: asyncio.Future[Any]


def _fail(calls: list[_Call], error: CannotRun) -> None:
    for call in calls:
        if not call.reply.done():
            call.reply.set_exception(error)


class RedisClient:
    """Every script is safe to replay, so after an outage the unanswered calls are simply sent again."""

    def __init__(self, server: Server, *, announce: bool = True) -> None:
        self.server = server
        self.client = server.client()
        self.patient = False  # whether an outage is waited out, or ends each call in CannotRun
        self.trouble: str | None = None
        self.spacing = 0.0  # seconds between round trips, for calls to gather in
        self._last_sent = 0.0
        self._announce = announce
        self._calls: list[_Call] = []
        self._loaded: set[str] = set()
        self._pump: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        await self.server.revive()
        while True:
            try:
                await self.client.ping()
                return await self.server.check(self.client)
            except exceptions.BusyLoadingError:
                await asyncio.sleep(0.05)
            except (*_CUT_OFF, exceptions.ResponseError) as error:
                raise self.server.unreachable(error) from None

    def call(self, verb: str, /, **arguments: Any) -> asyncio.Future[Any]:
        """Runs lua/VERB.lua with these as its `input`. Calls run in the order in which they were made."""
        # Redis's cmsgpack predates the binary type.
        packed = msgpack.packb(arguments, use_bin_type=False, unicode_errors="backslashreplace")
        return self._queue(verb, (0, packed))

    def command(self, *words: Any) -> asyncio.Future[Any]:
        """Runs one of Redis's own commands, which must be as safe to replay as the scripts are."""
        return self._queue(None, words)

    async def rewrite_log(self) -> None:
        """Redis's append-only file keeps deleted values, such as tokens and names, until it is rewritten."""
        state = await self._between_rewrites()
        if state["aof_enabled"]:
            with suppress(CannotRun):  # another command may have begun one just now
                await self.command("BGREWRITEAOF")
            after = await self._between_rewrites()
            if after["aof_rewrites"] == state["aof_rewrites"] or after["aof_last_bgrewrite_status"] != "ok":
                raise CannotRun(f"{self.server.name} did not rewrite its append-only file")

    async def _between_rewrites(self) -> dict[str, Any]:
        while True:
            state: dict[str, Any] = await self.command("INFO", "persistence")
            if not (state["aof_rewrite_in_progress"] or state.get("aof_rewrite_scheduled")):
                return state
            await asyncio.sleep(0.01)

    async def close(self) -> None:
        if self._pump:
            self._pump.cancel()
            await asyncio.wait([self._pump])
        await self.client.aclose()

    def _queue(self, verb: str | None, arguments: tuple[Any, ...]) -> asyncio.Future[Any]:
        reply = asyncio.get_running_loop().create_future()
        self._calls.append(_Call(verb, arguments, reply))
        if self._pump is None or self._pump.done():
            self._pump = asyncio.create_task(self._send_all(), context=Context())
        return reply

    async def _send_all(self) -> None:
        while self._calls:
            await asyncio.sleep(self._last_sent + self.spacing - time.monotonic())
            calls = [call for call in self._calls if not call.reply.done()]
            self._calls, self._last_sent = [], time.monotonic()
            try:
                await self._send(calls)
            except (*_CUT_OFF, exceptions.ResponseError) as error:
                await self._wait_out(error, calls)
            else:
                if self.trouble and self._announce:
                    logger.warning("Reached %s again; going on", self.server.name)
                self.trouble = None
            self._calls[:0] = [call for call in calls if not call.reply.done()]

    async def _send(self, calls: list[_Call]) -> None:
        pipeline = self.client.pipeline(transaction=False)
        for call in calls:
            if call.verb is None:
                pipeline.execute_command(*call.arguments)
            elif call.verb in self._loaded:
                pipeline.execute_command("EVALSHA", script(call.verb).sha, *call.arguments)
            else:
                pipeline.execute_command("EVAL", script(call.verb).source, *call.arguments)
                self._loaded.add(call.verb)
        outage = None
        for call, reply in zip(calls, await pipeline.execute(raise_on_error=False), strict=True):
            if isinstance(reply, exceptions.NoScriptError):
                self._loaded.clear()
            elif isinstance(reply, _PASSING) or (
                isinstance(reply, Exception) and str(reply).startswith(_PASSING_CODES)
            ):
                outage = reply
            elif call.reply.done():
                continue
            elif isinstance(reply, Exception):
                call.reply.set_exception(self._refusal(reply))
            else:
                call.reply.set_result(reply)
        if outage:
            raise outage

    def _refusal(self, error: Exception) -> CannotRun:
        if isinstance(error, exceptions.OutOfMemoryError):
            return RedisFull(f"{self.server.name} is full (maxmemory)")
        if "NEWERFORMAT" in str(error):
            return CannotRun("the job was queued by a newer version of fleet-crawler; upgrade this one")
        return CannotRun(f"{self.server.name} refused a command: {error}")

    async def _wait_out(self, error: Exception, calls: list[_Call]) -> None:
        trouble = f"cannot reach {self.server.name}: {error}"
        self._loaded.clear()
        await self.client.connection_pool.disconnect(inuse_connections=False)
        if not self.patient:
            _fail(calls, CannotRun(trouble))
            return
        if not self.trouble and self._announce:
            logger.warning("Waiting: %s", trouble)
        self.trouble = trouble
        await asyncio.sleep(_RETRY_SECONDS)
        try:
            await self.server.revive()
        except FolderGone as failure:
            _fail(calls, failure)
        except CannotRun as failure:
            self.trouble = str(failure)
