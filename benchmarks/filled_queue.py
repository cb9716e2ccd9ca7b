"""A job in a Redis of its own, which the real scripts fill with made-up pages. Nothing fetches them."""

import random
from itertools import cycle, islice
from statistics import median
from typing import Any

from scrapy.settings import Settings

from benchmarks.figures import note
from benchmarks.sandbox import Sandbox
from crawler.frontier import keys
from crawler.frontier.endings import Ending
from crawler.frontier.entries import QueueEntry
from crawler.frontier.job import Job
from crawler.frontier.lease import Lease
from crawler.frontier.redis.client import RedisClient
from crawler.frontier.redis.server import Server
from crawler.frontier.seeding import BATCH
from tests.support.waiting import wait_for

_PAGES_PER_TURN, _TURNS = 80, 100
_NOTE_EVERY = 2_000_000
# The log of slow calls and the latency histograms would count as the queue's memory.
_OPTIONS = ("--appendonly", "no", "--slowlog-log-slower-than", "-1", "--latency-tracking", "no")


async def claim(job: Job, stage: str, wanted: int) -> list[Lease]:
    limits = {"lease_ms": 60_000, "host_cap": wanted, "max_backlog": 1}
    run, *pages = await job.call(
        "claim", prefix="benchmark", stages=[stage], wanted=wanted, waiting={}, **limits
    )
    return [
        Lease(run, token, stage, priority, host.decode(), body, alone=False)
        for token, _, priority, host, body, *_ in pages
    ]


def job_at(redis_url: str) -> Job:
    return Job(RedisClient(Server(Settings({"REDIS_URL": redis_url}))), "default")


class FilledQueue:
    """Its pages are the samples over and over, each time with a new fingerprint and the next host."""

    def __init__(self, box: Sandbox, samples: list[QueueEntry], hosts: int) -> None:
        self._redis = box.start_redis(*_OPTIONS)
        self._job = job_at(self._redis.url)
        self._samples, self._stage, self._hosts = cycle(samples), samples[0].stage, hosts
        self._chance = random.Random(1)
        self._made = self._queued = self._run = 0
        self._empty = self._redis.client.info("memory")["used_memory"]

    async def fill(self, size: int) -> None:
        while self._queued < size:
            is_first_round = self._made < self._hosts
            pages = self._new_pages(min(BATCH, size - self._queued))
            hosts = [page[2] for page in pages] if is_first_round else []
            self._run, _, _, added, *_ = await self._job.call(
                "seed", pages=pages, hosts=hosts, options={}, seeder="benchmark", hold_ms=0
            )
            assert added == len(pages), f"only {added} of {len(pages)} pages were queued"
            self._queued += added
            if self._queued % _NOTE_EVERY < added:
                note(f"  {self._queued:,} queued")

    async def bytes_per_page(self) -> float:
        """All that Redis has grown by, over every page that it has seen."""
        await self._job.redis.client.connection_pool.disconnect()  # frees the connection's buffers
        info = self._redis.client.info
        wait_for(lambda: info()["connected_clients"] == 1, "Redis to drop the connection")
        wait_for(lambda: not info()["lazyfree_pending_objects"], "Redis to free what was deleted")
        return (info()["used_memory"] - self._empty) / self._made

    async def cost_per_page(self) -> float:
        """Redis's own microseconds to claim a page and commit it with one new page, so the size holds."""
        costs = []
        for _ in range(_TURNS):
            before = self._script_microseconds()
            pages = await self._turn(finding=1)
            costs.append((self._script_microseconds() - before) / pages)
        return median(costs)

    async def drain(self) -> None:
        while self._queued:
            await self._turn(finding=0)

    def drop_waiting_pages(self) -> None:
        """Leaves what `drain` would, in a small part of the time."""
        lanes = keys.QUEUE.format(job=self._job.name, run=self._run, stage="*", priority="*", host="*")
        self._redis.client.unlink(*self._redis.client.keys(lanes))

    async def close(self) -> None:
        await self._job.redis.close()

    async def _turn(self, finding: int) -> int:
        leases = await claim(self._job, self._stage, _PAGES_PER_TURN)
        for lease in leases:
            lease.found = self._new_pages(finding)
        endings = [Ending(lease, "done").for_commit() for lease in leases]
        held = await self._job.call("commit", run=self._run, pages=endings)
        assert held == len(leases) > 0, f"{held} of {len(leases)} leases were committed"
        self._queued += held * (finding - 1)
        return held

    def _new_pages(self, count: int) -> list[Any]:
        """Bare tuples with random fingerprints: ten million real requests would take ten minutes."""
        pages = []
        for number, sample in enumerate(islice(self._samples, count), self._made):
            host = f"shop-{number % self._hosts:06}.example"
            fingerprint = str(self._chance.getrandbits(64) - 2**63)
            pages.append((sample.stage, sample.priority, host, sample.body, fingerprint))
        self._made += count
        return pages

    def _script_microseconds(self) -> int:
        calls = self._redis.client.info("commandstats")
        return sum(calls.get(f"cmdstat_{name}", {}).get("usec", 0) for name in ("eval", "evalsha"))
