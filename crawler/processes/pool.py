"""Runs CPU-heavy functions in child processes. A child that hangs or crashes costs only its own call."""

import asyncio
import math
import os
import socket
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, ParamSpec, Self, TypeVar

import psutil
from scrapy.crawler import Crawler

from crawler.frontier.per_crawler import PerCrawler
from crawler.frontier.verdicts import Postpone, TryAgain
from crawler.frontier.worker import Worker
from crawler.processes import pool_child
from crawler.processes.children import start_module
from crawler.processes.load import Stopwatch

P = ParamSpec("P")
T = TypeVar("T")

# A child has calls queued behind the one that it is on, so that it never waits for the event loop.
_CALLS_PER_CHILD, _QUICK_CALLS_PER_CHILD = 4, 24
_QUICK_SECONDS = 0.04  # for all the calls that a child has
_WATCH_SECONDS = 0.25  # for which calls wait and a core is idle, before another child is worth its start
_LEAST_IDLE = 0.25  # of a core; with less, a new child only takes time from the rest
_TICK_SECONDS = 0.25
_START_SECONDS = 20


class _Call(NamedTuple):
    message: bytes
    result: asyncio.Future[Any]


class _Child(asyncio.Protocol):
    """Answers its calls in order, so the first unanswered one is the one that it is on."""

    def __init__(
        self, module: str, timeout: float, on_room: Callable[[], None], on_death: Callable[["_Child"], None]
    ) -> None:
        self.calls: deque[_Call] = deque()
        self._seconds_per_call = _QUICK_SECONDS  # a moving average
        self._busy_since = 0.0
        self._timeout = timeout
        self._is_starting = True
        self._on_room = on_room
        self._on_death = on_death
        self._received = bytearray()
        self._transport: asyncio.Transport | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._cause = "crashed"
        ours, theirs = socket.socketpair()
        with theirs:
            arguments = (str(theirs.fileno()), str(os.getpid()))
            self._process = start_module(
                pool_child.__name__, *arguments, pass_fds=[theirs.fileno()], is_helper=True
            )
        loop = asyncio.get_running_loop()
        self._connecting = loop.create_task(loop.create_unix_connection(lambda: self, sock=ours))
        # A call of its own, so that the time it takes to start is not charged to the first page.
        self.send(_unanswered(pool_child.load, module))

    @property
    def keeps_up(self) -> bool:
        return len(self.calls) < min(_QUICK_CALLS_PER_CHILD, _QUICK_SECONDS / self._seconds_per_call)

    def send(self, call: _Call) -> None:
        self.calls.append(call)
        if len(self.calls) == 1:
            self._restart_timer()
        if self._transport and not self._transport.is_closing():
            self._transport.write(call.message)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def connection_made(self, transport: Any) -> None:
        self._transport = transport
        transport.writelines([call.message for call in self.calls])

    def data_received(self, data: bytes) -> None:
        self._received += data
        waiting = len(self.calls)
        while self.calls and (payload := pool_child.take_message(self._received)) is not None:
            result = self.calls.popleft().result
            if not result.done():
                result.set_result(payload)
        if answered := waiting - len(self.calls):
            self._is_starting = False
            seconds = (time.monotonic() - self._busy_since) / answered
            self._seconds_per_call += (seconds - self._seconds_per_call) / 4
            self._restart_timer()
        self._on_room()

    def connection_lost(self, exc: Exception | None) -> None:
        self.kill()
        if self._timer:
            self._timer.cancel()
        if self._is_starting:  # the next call fails too, or a child that cannot start is replaced for ever
            self.calls.popleft()
        if self.calls and not (result := self.calls.popleft().result).done():
            result.set_exception(TryAgain(f"the process that was reading this page {self._cause}"))
        self._on_death(self)

    def _restart_timer(self) -> None:
        self._busy_since = time.monotonic()
        if self._timer:
            self._timer.cancel()
        if self.calls:
            self._timer = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick, None)

    def _tick(self, stopwatch: Stopwatch | None) -> None:
        """Most calls end before the first tick, so the stopwatch only starts then."""
        limit = max(self._timeout, _START_SECONDS) if self._is_starting else self._timeout
        with suppress(psutil.NoSuchProcess):  # connection_lost follows
            stopwatch = stopwatch or Stopwatch(self._process.pid)
            stopwatch.tick(_TICK_SECONDS)
            if stopwatch.seconds > limit:
                self._cause = f"took more than {limit:g} s"
                self.kill()
            else:
                self._timer = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick, stopwatch)


class Pool(PerCrawler):
    """With a size of 0, functions run on the event loop, where a debugger can follow them."""

    def __init__(self, size: int, timeout: float, *, largest: int = 0) -> None:
        """It grows from `size` to `largest` only onto idle cores, since others may share the machine."""
        self._size, self._largest = size, largest
        self._watch: asyncio.TimerHandle | None = None
        self._timeout = timeout
        self._module = __package__  # what a child imports as it starts
        self._children: list[_Child] = []
        self._waiting: deque[_Call] = deque()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings, worker = crawler.settings, Worker.of(crawler)
        timeout = settings.getfloat("CRAWLER_POOL_TIMEOUT")
        if settings["CRAWLER_POOL_SIZE"] is None:
            pool = cls(1, timeout, largest=_cores())
        else:
            pool = cls(settings.getint("CRAWLER_POOL_SIZE"), timeout)
        worker.on_abandon.append(pool.abandon)
        worker.on_leave.append(pool.close)
        return pool

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        if not self._size:
            return function(*args, **kwargs)
        result = asyncio.get_running_loop().create_future()
        self._waiting.append(_Call(pool_child.message((function, args, kwargs)), result))
        self._dispatch()
        value: T = pool_child.outcome(await result)
        return value

    def warm_up(self, module: str) -> None:
        """Has the first child start, and import what it will need, while the first pages are fetched."""
        self._module = module
        if self._size and not self._children:
            self._add_child()

    def abandon(self) -> None:
        for call in (*self._waiting, *(call for child in self._children for call in child.calls)):
            if not call.result.done():
                call.result.set_exception(Postpone())

    async def close(self) -> None:
        self.abandon()
        for child in self._children:
            child.kill()

    def _dispatch(self) -> None:
        while self._waiting:
            if self._waiting[0].result.done():
                self._waiting.popleft()
                continue
            if (child := self._child_with_room()) is None:
                return
            child.send(self._waiting.popleft())

    def _child_with_room(self) -> _Child | None:
        """The first that keeps up, since one busy child has warmer caches than two half-idle ones."""
        if child := next((each for each in self._children if each.keeps_up), None):
            return child
        if len(self._children) < self._size:
            return self._add_child()
        if self._size >= self._largest:
            child = min(self._children, key=lambda child: len(child.calls))
            return child if len(child.calls) < _CALLS_PER_CHILD else None
        if not self._watch:
            psutil.cpu_percent()  # the next reading counts from this one
            self._watch = asyncio.get_running_loop().call_later(_WATCH_SECONDS, self._grow)
        return None

    def _grow(self) -> None:
        self._watch = None
        if self._waiting:
            idle_cores = (os.cpu_count() or 1) * (1 - psutil.cpu_percent() / 100)
            self._size = min(self._size + math.ceil(idle_cores - _LEAST_IDLE), self._largest)
            self._dispatch()

    def _add_child(self) -> _Child:
        self._children.append(_Child(self._module, self._timeout, self._dispatch, self._replace))
        return self._children[-1]

    def _replace(self, child: _Child) -> None:
        self._children.remove(child)
        self._waiting.extendleft(reversed(child.calls))
        self._dispatch()


def _unanswered(function: Callable[..., None], *args: Any) -> _Call:
    """A call whose result nobody waits for."""
    result = asyncio.get_running_loop().create_future()
    result.cancel()
    return _Call(pool_child.message((function, args, {})), result)


def _cores() -> int:
    """One event loop cannot keep more than a few children busy."""
    return min(4, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
