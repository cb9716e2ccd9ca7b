"""One round of autoscaling: count, compare, and start or stop workers."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence

from crawler.errors import CannotRun
from crawler.frontier import presence
from crawler.frontier.job import Job
from crawler.monitor.autoscale.scrapyd import Scrapyd
from crawler.monitor.autoscale.target import Target
from crawler.monitor.demand import Demand
from crawler.wording import counted

_JOIN_SECONDS = 60


class Scaler:
    def __init__(
        self,
        job: Job,
        spider: str,
        stages: Sequence[str],
        servers: Sequence[Scrapyd],
        demand: Demand,
        target: Target,
        say: Callable[[str], None],
    ) -> None:
        self._job, self._spider, self._stages = job, spider, stages
        self._servers, self._demand, self._target, self._say = servers, demand, target, say
        self._usable: list[Scrapyd] = []  # in this round
        self._troubles: list[str] = []
        self._said: list[str] = []
        self._all_joined = time.monotonic()

    async def begin(self) -> None:
        """Takes over the workers of an earlier autoscaler. They get the full cooldown before any stops."""
        await self._look()
        if not self._usable:
            raise CannotRun(self._troubles[0])
        self._target.update(self._running, time.monotonic())

    async def adjust(self) -> None:
        await self._look()
        try:
            wanted, joined = await self._wanted(), await self._joined()
        except CannotRun as error:
            self._troubles.append(f"changing nothing: {error}")
        else:
            await self._move_to(self._target.update(wanted, time.monotonic()), wanted, joined)
        for trouble in self._troubles:
            if trouble not in self._said:
                self._say(f"warning: {trouble}")
        self._said = self._troubles

    @property
    def _running(self) -> int:
        return sum(len(server.workers) for server in self._usable)

    async def _look(self) -> None:
        self._usable, self._troubles = list(self._servers), []
        await asyncio.gather(*(self._try(server, server.look()) for server in self._servers))

    async def _wanted(self) -> int:
        snapshot = await self._job.look()
        # With no page left, a worker is still needed to store the last records and end the run.
        has_chores = snapshot.state == "running" and snapshot.is_done()
        return max(int(has_chores), await self._demand.workers(self._job, snapshot, self._stages))

    async def _joined(self) -> int:
        """How many workers are in Redis, with those started by hand or on a server that is silent."""
        workers = (await presence.workers(self._job.redis)).values()
        return sum((facts["job"], facts["spider"]) == (self._job.name, self._spider) for facts in workers)

    async def _move_to(self, target: int, wanted: int, joined: int) -> None:
        self._check_joining(joined)
        before = now = max(self._running, joined)
        while now < target and self._usable:
            server = min(self._usable, key=lambda server: len(server.workers))
            now += await self._try(server, server.start_one())
        while self._running > target:
            server = max(self._usable, key=lambda server: len(server.workers))
            now -= await self._try(server, server.stop_one())
        if now != before:
            change = "Up" if now > before else "Down"
            self._say(f"{change} to {counted(now, 'worker')} from {before}; the job can use {wanted}")

    def _check_joining(self, joined: int) -> None:
        if joined >= self._running:
            self._all_joined = time.monotonic()
        elif time.monotonic() - self._all_joined > _JOIN_SECONDS:
            self._troubles.append(
                f"some workers have not joined {self._job.redis.server.name};"
                " check scrapyd's REDIS_URL, its max_proc and the workers' logs"
            )

    async def _try(self, server: Scrapyd, step: Awaitable[None]) -> bool:
        try:
            await step
        except CannotRun as error:
            self._usable.remove(server)
            self._troubles.append(str(error))
            return False
        return True
