"""One worker's requests to one host, waiting for their turn in the fleet's pace. See lua/pace.lua."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass
from typing import Any, NamedTuple

from crawler.errors import CannotRun
from crawler.frontier.lease import Lease
from crawler.frontier.verdicts import Fail, Postpone
from crawler.frontier.worker import Worker

_LONGEST_HELD_PAUSE = 2  # seconds; for a longer one, pages go back to the queue and make room for others
_LONGEST_SLEEP = 1


class Turn(NamedTuple):
    wait: float  # seconds
    epoch: int  # how often the host had slowed the fleet down when this was granted


@dataclass(slots=True)
class _Waiter:
    turn: asyncio.Future[Turn]
    lease: Lease | None
    can_postpone: bool


class Turns:
    def __init__(
        self, worker: Worker, host: str, limits: dict[str, Any], when_idle: Callable[[], object]
    ) -> None:
        self.crawl_delay = 0.0
        self.paused_until = 0.0  # by this worker's own latest Retry-After
        self._worker = worker
        self._host = host
        self._limits = limits
        self._when_idle = when_idle
        self._waiters: deque[_Waiter] = deque()
        self._answers: list[dict[str, Any]] = []
        self._in_flight = 0
        self._changed = asyncio.Event()
        self.task = asyncio.create_task(self._negotiate(), context=Context())

    async def take(self, lease: Lease | None, *, can_postpone: bool) -> Turn:
        """Waits until a request may be sent. Each turn must be given back through `report`."""
        while True:
            waiter = _Waiter(asyncio.get_running_loop().create_future(), lease, can_postpone)
            self._waiters.append(waiter)
            if len(self._waiters) == 1:
                self._changed.set()
            try:
                turn = await waiter.turn
                if turn.wait:
                    await asyncio.sleep(turn.wait)
            except asyncio.CancelledError:
                if not waiter.turn.cancelled() and not waiter.turn.exception():
                    self.report(None)
                raise
            if time.monotonic() >= self.paused_until:
                return turn
            self.report(None)

    def report(self, answer: dict[str, Any] | None) -> None:
        """Gives back a turn, with what came of it if the request was sent."""
        self._in_flight -= 1
        if answer:
            self._answers.append(answer)
        self._changed.set()

    async def _negotiate(self) -> None:
        said_in_flight = 0
        while self._waiters or self._in_flight or self._answers or said_in_flight:
            self._changed.clear()
            self._drop_needless_waiters()
            answers, self._answers = self._answers, []
            said_in_flight = self._in_flight
            try:
                verdict, again_ms, epoch, *waits = await self._worker.job.call(
                    "pace",
                    host=self._host,
                    worker=self._worker.id,
                    in_flight=said_in_flight,
                    wanted=len(self._waiters),
                    answers=answers,
                    crawl_delay=round(self.crawl_delay * 1000),
                    **self._limits,
                )
            except CannotRun as error:
                self._worker.error = error
                self._turn_away(Postpone())
                break
            said_in_flight += len(waits)
            self._drop_needless_waiters()
            for wait in waits[: len(self._waiters)]:
                self._in_flight += 1
                self._waiters.popleft().turn.set_result(Turn(wait / 1000, epoch))
            if verdict == b"refusing":
                self._turn_away(Fail(f"{self._host} refuses every request (HTTP 429 Too Many Requests)"))
            elif verdict == b"paused" and again_ms > _LONGEST_HELD_PAUSE * 1000:
                self._postpone(again_ms / 1000)
            if said_in_flight == self._in_flight and (self._waiters or self._in_flight):
                await self._sleep(min(again_ms / 1000, _LONGEST_SLEEP) if self._waiters else None)
        self._when_idle()

    async def _sleep(self, seconds: float | None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._changed.wait()

    def _drop_needless_waiters(self) -> None:
        if not self._worker.may_fetch:
            self._postpone()
        for waiter in self._waiters:
            if waiter.lease:
                waiter.lease.keep_alive()
                if waiter.lease.lost and waiter.can_postpone and not waiter.turn.done():
                    waiter.turn.set_exception(Postpone())
        self._waiters = deque(waiter for waiter in self._waiters if not waiter.turn.done())

    def _postpone(self, seconds: float = 0) -> None:
        """Claims pass over a paused host, but not over another whose pages redirect to it."""
        for waiter in self._waiters:
            if waiter.can_postpone and not waiter.turn.done():
                waiter.turn.set_exception(Postpone(seconds=seconds))
        self._waiters = deque(waiter for waiter in self._waiters if not waiter.turn.done())

    def _turn_away(self, verdict: Exception) -> None:
        while self._waiters:
            if not (turn := self._waiters.popleft().turn).done():
                turn.set_exception(type(verdict)(*verdict.args))
