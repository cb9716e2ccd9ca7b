"""A worker's side of the fleet's rate limiter: its requests to one host, waiting for a turn.

See lua/pace.lua.
"""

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
from crawler.frontier.verdicts import WAY_IN, Fail, GivenUp, Postpone
from crawler.frontier.worker import Worker

_LONGEST_HELD_PAUSE = 2  # seconds; for a longer one, pages go back to the queue and make room for others
_LONGEST_SLEEP = 1


class ProbeDue(Exception):
    """The host is down, and whoever gets this instead of a turn is to probe it."""


class Turn(NamedTuple):
    wait: float  # seconds
    epoch: int  # how often the host had slowed the fleet down when this was granted


@dataclass(slots=True)
class _Waiter:
    turn: asyncio.Future[Turn]
    lease: Lease | None
    can_postpone: bool
    is_probe: bool


class Turns:
    def __init__(
        self,
        worker: Worker,
        host: str,
        limits: dict[str, Any],
        *,
        when_idle: Callable[[], object],
        is_being_probed: Callable[[str], bool],
    ) -> None:
        """While the host is being probed, only probes get a turn."""
        self.crawl_delay = 0.0
        self.paused_until = 0.0  # by this worker's own latest Retry-After
        self._worker = worker
        self._host = host
        self._limits = limits
        self._when_idle = when_idle
        self._is_being_probed = is_being_probed
        self._waiters: deque[_Waiter] = deque()
        self._answers: list[dict[str, Any]] = []
        self._in_flight = 0
        self._changed = asyncio.Event()
        self.task = asyncio.create_task(self._negotiate(), context=Context())

    async def take(self, lease: Lease | None, *, can_postpone: bool, is_probe: bool = False) -> Turn:
        """Waits until a request may be sent. Each turn must be given back through `report`."""
        while True:
            waiter = _Waiter(asyncio.get_running_loop().create_future(), lease, can_postpone, is_probe)
            (self._waiters.appendleft if is_probe else self._waiters.append)(waiter)
            if self._waiters[0] is waiter:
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
            probes = sum(waiter.is_probe for waiter in self._waiters)
            try:
                verdict, again_ms, epoch, *waits = await self._worker.job.call(
                    "pace",
                    host=self._host,
                    worker=self._worker.id,
                    in_flight=said_in_flight,
                    wanted=probes if self._is_being_probed(self._host) else len(self._waiters),
                    probes=probes,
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
            self._obey(verdict.decode(), again_ms / 1000)
            if said_in_flight == self._in_flight and (self._waiters or self._in_flight):
                await self._sleep(min(again_ms / 1000, _LONGEST_SLEEP) if self._waiters else None)
        self._when_idle()

    def _obey(self, verdict: str, seconds: float) -> None:
        verdict, _, cause = verdict.partition(" ")
        if verdict == "stopped":
            self._turn_away(GivenUp(cause))
        elif verdict == "refusing":
            self._turn_away(Fail(f"{self._host} refuses every request (HTTP 429): {WAY_IN}"))
        elif verdict == "probe" and self._waiters:
            self._waiters.popleft().turn.set_exception(ProbeDue())
        elif verdict == "down":
            if not self._is_being_probed(self._host):
                self._postpone(seconds)
        elif verdict == "paused" and seconds > _LONGEST_HELD_PAUSE:
            self._postpone(seconds)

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
                is_own = waiter.lease and waiter.lease.host == self._host
                waiter.turn.set_exception(Postpone(seconds=0 if is_own else seconds))
        self._waiters = deque(waiter for waiter in self._waiters if not waiter.turn.done())

    def _turn_away(self, verdict: Exception) -> None:
        while self._waiters:
            if not (turn := self._waiters.popleft().turn).done():
                turn.set_exception(type(verdict)(*verdict.args))
