"""How many workers a job can really use.

Each host with pages waiting can be read at some rate: the least of what its delay allows, what its
concurrency allows, and what would empty its queue in half a minute. That rate takes up a share of one
worker's processor or of its download slots, whichever is more. The shares add up to the answer.
"""

import asyncio
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from scrapy.settings import BaseSettings

from crawler.errors import WrongUsage
from crawler.frontier import keys
from crawler.frontier.job import Job
from crawler.frontier.snapshot import Snapshot
from crawler.monitor.hosts import HostPace

_WORTH_SECONDS = 30  # a worker with less to do would hardly have started before it was done
_UNKNOWN_RESPONSE_SECONDS = 1.0
_LEVELS, _LANES = 20, 200  # the most that are read for one stage, however many there are


class _Lane(NamedTuple):
    """One host's queue, for a stage and a priority."""

    host: str
    pages: int
    stands_for: float  # this many lanes, where it is one of a sample


@dataclass(frozen=True, slots=True)
class Demand:
    pages_per_second: float  # of one worker
    downloads: int  # of one worker
    # For a host that has not been asked yet.
    delay: float
    at_once: int

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        name = "CRAWLER_WORKER_PAGES_PER_SECOND"
        try:
            pages_per_second = settings.getfloat(name)
        except ValueError:
            pages_per_second = 0
        if not pages_per_second > 0:
            raise WrongUsage(f"{name} is a number above 0, not {settings[name]!r}")
        start = settings.getfloat("AUTOTHROTTLE_START_DELAY") * settings.getbool("AUTOTHROTTLE_ENABLED")
        return cls(
            pages_per_second,
            settings.getint("CONCURRENT_REQUESTS") or 1000,
            max(settings.getfloat("DOWNLOAD_DELAY"), start),
            settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
        )

    async def workers(self, job: Job, snapshot: Snapshot, stages: Sequence[str]) -> int:
        """How many workers of these stages the job can use. At least 1 while there is a page to fetch."""
        open_pages = sum(snapshot.counts(stage).open for stage in stages)
        if snapshot.state != "running" or snapshot.paused or not open_pages:
            return 0
        if snapshot.store_trouble:  # no page is leased until the database is back
            return 1
        pages: Counter[str] = Counter()
        stands_for: dict[str, float] = {}
        for stage in stages:
            for lane in await _sample(job, snapshot.run, stage):
                pages[lane.host] += lane.pages
                stands_for[lane.host] = min(lane.stands_for, stands_for.get(lane.host, math.inf))
        paces = await asyncio.gather(*(HostPace.read(job.redis, host, snapshot.now) for host in pages))
        paces = [pace for pace in paces if pace.host not in snapshot.hosts]  # one worker can probe them all
        shares = sum(self._share(pace, pages[pace.host]) * stands_for[pace.host] for pace in paces)
        # A sample that happens to hold a large host would take it for many.
        sampled = sum(count * stands_for[host] for host, count in pages.items())
        shares *= min(1, open_pages / (sampled or 1))
        parked = sum(snapshot.counts(stage).parked for stage in stages)
        return max(1, min(open_pages - parked, math.ceil(round(shares, 6))))

    def _share(self, pace: HostPace, pages: int) -> float:
        if pace.paused_for > _WORTH_SECONDS:
            return 0
        response = pace.response_seconds or _UNKNOWN_RESPONSE_SECONDS
        delay = pace.seconds_between if pace.at_once else self.delay
        rate = 1 / max(delay, response / (pace.at_once or self.at_once), _WORTH_SECONDS / max(1, pages))
        return max(rate / self.pages_per_second, rate * response / self.downloads)


async def _sample(job: Job, run: int, stage: str) -> list[_Lane]:
    place = {"job": job.name, "run": run, "stage": stage}
    levels = await job.redis.command("ZRANGE", keys.LEVELS.format(**place), 0, _LEVELS - 1, "REV")

    async def level(priority: str) -> list[_Lane]:
        lanes = keys.LANES.format(**place, priority=priority)
        total, drawn = await asyncio.gather(
            job.redis.command("ZCARD", lanes), job.redis.command("ZRANDMEMBER", lanes, _LANES // len(levels))
        )
        hosts = [host.decode() for host in drawn]
        queues = (keys.QUEUE.format(**place, priority=priority, host=host) for host in hosts)
        lengths = await asyncio.gather(*(job.redis.command("LLEN", queue) for queue in queues))
        return [_Lane(host, pages, total / len(hosts)) for host, pages in zip(hosts, lengths, strict=True)]

    sampled = await asyncio.gather(*(level(priority.decode()) for priority in levels))
    return [lane for lanes in sampled for lane in lanes]
