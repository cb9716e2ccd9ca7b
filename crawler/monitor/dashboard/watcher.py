"""Looks at every job once a second, whether or not a page is open, to keep a history of its rates."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import pairwise

from crawler.errors import CannotRun
from crawler.frontier.job import Job, job_names
from crawler.frontier.presence import evict_dead_local_workers
from crawler.frontier.redis.client import RedisClient
from crawler.frontier.snapshot import Snapshot
from crawler.monitor.progress import Progress, StageProgress

_BEAT_SECONDS = 1
_PATIENCE_SECONDS = 5
_JOBS = 100  # bounds the page and the `job` label
_POINTS = 240


@dataclass
class Trend:
    """One run's rates. As it grows long its points are thinned out, so that it covers all of the run."""

    latest: Snapshot
    stages: list[StageProgress] = field(default_factory=list)
    _progress: Progress = field(default_factory=Progress)
    _looks: list[Snapshot] = field(default_factory=list)
    _step_ms: int = 2000

    def add(self, snapshot: Snapshot, tally: Mapping[str, int]) -> None:
        self.latest, self.stages = snapshot, self._progress.update(snapshot, tally)
        if snapshot.state != "running" and (not self._looks or self._looks[-1].state != "running"):
            return
        if not self._looks or snapshot.now - self._looks[-1].now >= self._step_ms:
            self._looks.append(snapshot)
        if len(self._looks) > _POINTS:
            self._looks = self._looks[::2]
            self._step_ms *= 2

    def history(self) -> list[tuple[int, dict[str, float]]]:
        """Times, each with the pages a second of every stage since the time before."""
        return [(after.now, _rates(before, after)) for before, after in pairwise(self._looks)]


def _rates(before: Snapshot, after: Snapshot) -> dict[str, float]:
    seconds = (after.now - before.now) / 1000
    return {
        stage: round(max(0, counts.ended - before.counts(stage).ended) / seconds, 2)
        for stage, counts in after.stages.items()
    }


class Watcher:
    def __init__(self, redis: RedisClient) -> None:
        self.redis = redis
        self.trends: dict[str, Trend] = {}

    @asynccontextmanager
    async def promptly(self) -> AsyncIterator[None]:
        """Raises CannotRun if Redis takes too long, so that a frozen one counts as one that is away."""
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                yield
        except TimeoutError:
            raise CannotRun(f"{self.redis.server.name} does not answer") from None

    async def look(self, wanted: str | None = None) -> dict[str, Snapshot]:
        """Running jobs come first, and then the latest. The `wanted` one is never cut off."""
        names = await job_names(self.redis)
        looks = await asyncio.gather(*(Job(self.redis, name).look() for name in names))
        jobs = sorted(
            zip(names, looks, strict=True), key=lambda job: (job[1].state != "running", -job[1].run)
        )
        return {name: look for place, (name, look) in enumerate(jobs) if place < _JOBS or name == wanted}

    def trend(self, name: str, snapshot: Snapshot, tally: Mapping[str, int]) -> Trend:
        if name not in self.trends or self.trends[name].latest.run != snapshot.run:
            self.trends[name] = Trend(snapshot)
        self.trends[name].add(snapshot, tally)
        return self.trends[name]

    async def watch(self) -> None:
        while True:
            try:
                async with self.promptly():
                    await evict_dead_local_workers(self.redis)
                    jobs = await self.look()
                self.trends = {name: self.trend(name, snapshot, {}) for name, snapshot in jobs.items()}
            except CannotRun:  # each request reports it
                with suppress(CannotRun):
                    await self.redis.server.revive()
            await asyncio.sleep(_BEAT_SECONDS)
