"""A worker's loop: it commits, sends a heartbeat, claims and takes a snapshot, in one round trip a turn."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

import orjson
from scrapy import signals
from scrapy.crawler import Crawler

from crawler.errors import CannotRun
from crawler.frontier import host_health, presence
from crawler.frontier.endings import Ending
from crawler.frontier.entries import QueueEntry
from crawler.frontier.group_options import GroupOptions
from crawler.frontier.held_leases import HeldLeases
from crawler.frontier.job import Job
from crawler.frontier.lease import Lease
from crawler.frontier.per_crawler import PerCrawler
from crawler.frontier.redis.client import RedisClient, RedisFull
from crawler.frontier.redis.server import Server
from crawler.frontier.role import role_of
from crawler.frontier.snapshot import Snapshot
from crawler.frontier.spider_arguments import SpiderArguments
from crawler.frontier.start_requests import StartRequests

logger = logging.getLogger(__name__)

_SHORTEST_POLL, _LONGEST_POLL = 0.02, 0.2
# With many pages in hand, a short wait for Redis idles nothing, and lets one round trip serve several.
_SPACING_PER_PAGE, _LONGEST_SPACING = 0.0002, 0.008
_LEAVE_SECONDS = 1


class Worker(PerCrawler):
    # Set once it has joined.
    job: Job
    start_requests: StartRequests

    def __init__(self, crawler: Crawler) -> None:
        spider = crawler.spider
        assert spider
        self.id = presence.new_worker_id()
        self.role = role_of(spider)
        self.arguments: SpiderArguments | None = None  # for another project's spider
        self.held = HeldLeases(crawler.settings)
        self.snapshot = Snapshot()
        self.options: dict[str, str] = {}  # those that hold for the whole run
        self.unseeded: list[QueueEntry] = []  # requests that no leased page found
        self.joined = asyncio.Event()
        self.stopping = False
        self.finished = False  # whether it is leaving because its work is done
        self.store: str | None = None  # names the database that it would write to
        self.writes_for_others = False  # it is the only one that reaches the database
        self.may_write: Callable[[], bool] = lambda: False  # whether it could be the job's writer
        self.error: CannotRun | None = None
        self.lease_ms = round(crawler.settings.getfloat("CRAWLER_LEASE_SECONDS") * 1000)
        # Components add themselves: to start before the first claim, to end after the last commit,
        # and to drop what they are waiting for when a stop can wait no longer.
        self.on_join: list[Callable[[], Awaitable[None]]] = []
        self.on_leave: list[Callable[[], Awaitable[None]]] = []
        self.on_abandon: list[Callable[[], None]] = []
        self.on_claim: list[Callable[[], None]] = []
        self.before_commit: list[Callable[[], None]] = []
        # Sees how each page would end, and may take it upon itself to end it, by returning True.
        self.review_ending: Callable[[Ending], bool] = lambda _: False
        self._spider = spider
        self._settings = crawler.settings
        self._server: Server | None = None
        self._woken = asyncio.Event()
        self._poll = _SHORTEST_POLL
        self._next_heartbeat = 0.0
        self._options_read = 0  # the run
        self._group_options = GroupOptions(self.id, self.role.options)
        self._redis_full = False
        self._hosts_logged: dict[str, host_health.HostHealth] = {}
        self._waiting_for: str | None = None
        crawler.signals.connect(self._disconnect, signals.engine_stopped)

    @property
    def may_fetch(self) -> bool:
        return not (self.stopping or self.snapshot.paused or self.snapshot.state == "cancelled")

    @property
    def waiting_for(self) -> str | None:
        """Why no pages are being claimed, if it is not for want of any."""
        return self.job.redis.trouble or self._waiting_for if self.joined.is_set() else None

    def wake(self) -> None:
        self._woken.set()

    def end(self, ending: Ending) -> None:
        self.held.end(ending)
        self.wake()

    async def join(self) -> None:
        self._server = Server(self._settings)
        self.job = Job(RedisClient(self._server), self.role.job)
        await self.job.redis.connect()
        self._server.warn_of_risks()
        await presence.evict_dead_local_workers(self.job.redis)
        if self.arguments:
            await self._keep_apart_from_other_crawls(self.arguments)
        self.start_requests = StartRequests(self._spider, self.job, self.role.start_stage, self.id)
        if self._settings.getbool("SCHEDULER_FLUSH_ON_START"):
            await self.job.control("flush")
        self.snapshot = await self.job.look()
        await self._heartbeat()
        for start in self.on_join:
            await start()
        self.job.redis.patient = True
        self.joined.set()

    async def turn(self, *, starting: bool) -> list[Lease]:
        """Returns the leases that it claimed. `starting` says that more start requests may come."""
        self._woken.clear()
        self.job.redis.spacing = min(len(self.held.leases) * _SPACING_PER_PAGE, _LONGEST_SPACING)
        try:
            await self.start_requests.seed(self.unseeded, more_to_come=starting)
            if not self.stopping:
                await self.start_requests.take_feed(self.held.wanted, self.snapshot)
        except RedisFull:
            self._redis_full = True
        _, _, leases, snapshot = await asyncio.gather(
            self._commit(), self._heartbeat(), self._claim(), self.job.look()
        )
        await self._apply_snapshot(snapshot)
        await self._group_options.give_to(leases, self.job)
        self._poll = _SHORTEST_POLL if leases else min(self._poll * 1.5, _LONGEST_POLL)
        return leases

    async def rest(self) -> None:
        if not self.held.has_endings and not (self.unseeded and not self._redis_full):
            with suppress(TimeoutError):
                async with asyncio.timeout(self._poll):
                    await self._woken.wait()

    async def leave(self, *, finished: bool) -> None:
        """Gives back what it holds. If Redis is away, the leases expire instead."""
        self.finished = finished
        if not self.joined.is_set():
            await asyncio.gather(*(end() for end in self.on_leave))
            return
        for lease in list(self.held.leases.values()):
            self.held.end(Ending(lease, "again"))
        with suppress(TimeoutError, CannotRun):
            async with asyncio.timeout(_LEAVE_SECONDS):
                await self.start_requests.seed(self.unseeded, more_to_come=not finished)
                while self.held.has_endings:
                    await self._commit()
        await asyncio.gather(*(end() for end in self.on_leave))
        with suppress(TimeoutError, CannotRun):
            async with asyncio.timeout(None if finished else _LEAVE_SECONDS):
                await self.job.call("evict", worker=self.id)
                last = await self.job.look()
                if last.run == self.snapshot.run or not finished:  # or else the next run has begun
                    self.snapshot = last
                if finished:
                    await self._finish_run()

    async def _keep_apart_from_other_crawls(self, arguments: SpiderArguments) -> None:
        name = await arguments.choose_job(self.job, self.id, self.lease_ms)
        if name != self.job.name:
            logger.warning("These arguments have a job of their own, %r, apart from %r", name, self.job.name)
            self.job.name, self.role = name, replace(self.role, job=name)

    async def _commit(self) -> None:
        if endings := self.held.take_endings():
            for flush in self.before_commit:
                flush()
            pages = [ending.for_commit() for ending in endings]
            await self.job.call("commit", run=endings[0].lease.run, pages=pages)

    async def _claim(self) -> list[Lease]:
        wanted = self.held.wanted
        if self.stopping or not wanted:
            return []
        try:
            run, *pages = await self.job.call(
                "claim",
                prefix=f"{self.id}:{secrets.token_hex(4)}",
                stages=self.role.stages,
                upstream=self.role.upstream,
                start_stage=self.role.start_stage,
                wanted=wanted,
                lease_ms=self.lease_ms,
                idle=not self.held.leases,
                waiting=dict(self.held.unfetched),
                host_cap=self.held.host_cap,
                max_backlog=self._settings.getint("CRAWLER_MAX_BACKLOG"),
            )
        except RedisFull:
            self._redis_full = True
            return []
        self._redis_full = False
        leases = [
            Lease(run, token, stage.decode(), priority, host.decode(), body, bool(alone), group)
            for token, stage, priority, host, body, alone, group in pages
        ]
        for lease in leases:
            self.held.add(lease)
        for tell in self.on_claim if leases else ():
            tell()
        return leases

    async def _heartbeat(self) -> None:
        if time.monotonic() < self._next_heartbeat:
            return
        self._next_heartbeat = time.monotonic() + min(2, self.lease_ms / 4000)
        for lease in self.held.overdue():
            self.held.forget(lease)
        held = dict(self.held.leases)
        about = presence.about(
            job=self.job.name,
            spider=self._spider.name,
            stages=self.role.stages,
            store=self.store,
            held=len(held),
            pages=self.held.ended_count,
            hosts=list(self.held.recent_hosts),
        )
        lost = await self.job.call(
            "heartbeat",
            run=self.snapshot.run,
            worker=self.id,
            about=about,
            options=orjson.dumps(dict(self.role.options)) if self.role.options else None,
            tokens=list(held),
            lease_ms=self.lease_ms,
        )
        for token in lost:
            self.held.forget(held[token])
        if not held:
            await presence.evict_dead_local_workers(self.job.redis)

    async def _apply_snapshot(self, snapshot: Snapshot) -> None:
        if snapshot.state == "new" and self.snapshot.state == "running":
            raise CannotRun(
                f"{self.job.redis.server.name} has lost the job; turn on its persistence (appendonly)"
            )
        if snapshot.state == "running" and self._options_read != snapshot.run:
            self.options = await self.job.configure({})
            self._options_read = snapshot.run
        if snapshot.state == "running":
            host_health.log_changes(self._hosts_logged, snapshot.hosts)
            self._hosts_logged = snapshot.hosts
        self.snapshot = snapshot
        self._report_waiting_for()
        if self.role.joins:
            await self._finish_run()

    async def _finish_run(self) -> None:
        snapshot = self.snapshot
        if snapshot.state == "running" and snapshot.is_done() and not snapshot.backlog:
            await self.job.finish(snapshot.run, keep_seen=self._settings.getbool("SCHEDULER_PERSIST"))

    def _report_waiting_for(self) -> None:
        waiting_for = None
        if self.snapshot.paused:
            waiting_for = "the job is paused"
        elif self._redis_full:
            waiting_for = f"{self.job.redis.server.name} is full (maxmemory)"
        elif self.snapshot.store_trouble and self.snapshot.backlog:
            waiting_for = self.snapshot.store_trouble
        elif self.snapshot.backlog and not self.snapshot.writer and self._is_backlog_full():
            waiting_for = "no writer is storing this job's records; start `scrapy write` beside its database"
        if waiting_for != self._waiting_for:
            logger.warning(f"Waiting: {waiting_for}" if waiting_for else "Going on")
        self._waiting_for = waiting_for

    def _is_backlog_full(self) -> bool:
        return self.snapshot.backlog >= self._settings.getint("CRAWLER_MAX_BACKLOG")

    async def _disconnect(self) -> None:
        if hasattr(self, "job"):
            await self.job.redis.close()
        if self._server:
            self._server.release()
