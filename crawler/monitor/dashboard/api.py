"""What the page and Prometheus ask about jobs, and the actions on them."""

import logging
from dataclasses import asdict, replace
from typing import Any

from aiohttp import web
from scrapy.settings import BaseSettings

from crawler.errors import CannotRun
from crawler.frontier.job import Job
from crawler.frontier.snapshot import Snapshot
from crawler.monitor import metrics
from crawler.monitor.dashboard import advice
from crawler.monitor.dashboard.conditions import Condition, Conditions
from crawler.monitor.dashboard.database import Databases
from crawler.monitor.dashboard.plans import Plans
from crawler.monitor.dashboard.replies import as_json
from crawler.monitor.dashboard.watcher import Watcher
from crawler.monitor.demand import Demand
from crawler.monitor.lines import products_found, queued_again, typed
from crawler.monitor.logs import stream
from crawler.monitor.progress import expected_total, seconds_left
from crawler.monitor.status import Status
from crawler.urls import without_secrets

_LOG_LINES = 200
_ONLY_STORED = Condition("stored")


class Api:
    def __init__(self, watcher: Watcher, databases: Databases, settings: BaseSettings) -> None:
        self._watcher = watcher
        self._redis = watcher.redis
        self._databases = databases
        self._settings = settings
        self._conditions = Conditions(watcher.redis)
        self._plans = Plans(settings)
        self._demand = Demand.from_settings(settings)
        self._expected_job = settings["CRAWLER_JOB"] or "default"

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/metrics", self._metrics),
            web.get("/api/status", self._status),
            web.get("/api/stored-jobs", self._stored_jobs),
            web.get("/api/logs", self._logs),
            web.post("/api/{action:pause|resume|cancel|retry}", self._act),
        ]

    async def _metrics(self, request: web.Request) -> web.Response:
        try:
            async with self._watcher.promptly():
                # The autoscaler of a new fleet asks about its job before that has been seeded.
                jobs = {self._expected_job: Snapshot()} | await self._watcher.look()
                measured = await metrics.measure(self._redis, jobs, self._demand)
        except CannotRun:
            measured = metrics.cut_off()
        kind = "text/plain; version=0.0.4; charset=utf-8"
        return web.Response(body=measured.text(), headers={"Content-Type": kind})

    async def _status(self, request: web.Request) -> web.Response:
        """`status` is an entry of `status --json`. There is none for a job that Redis does not know."""
        wanted = request.query.get("job")
        async with self._watcher.promptly():
            jobs = await self._watcher.look(wanted)
            conditions = await self._conditions.of(jobs)
        for snapshot in jobs.values():
            self._databases.note(snapshot)
        answer = await self._job_list(conditions, wanted)
        if answer["job"] in jobs:
            answer |= await self._details(Job(self._redis, answer["job"]), jobs[answer["job"]])
        if answer["job"]:
            answer["plan"] = self._plan(answer["job"], jobs.get(answer["job"], Snapshot()))
        return as_json(answer)

    def _plan(self, job: str, snapshot: Snapshot) -> dict[str, str] | None:
        """The crawl that started this job, or None if it was not started from the page."""
        if not (plan := self._plans.of(job)):
            return None
        shown = replace(plan, url=without_secrets(plan.url))
        command = advice.beside_store(self._plans.words(job, shown), snapshot, self._settings)
        return asdict(shown) | command._asdict()

    async def _stored_jobs(self, request: web.Request) -> web.Response:
        """The list of jobs from the databases alone, for when Redis is away."""
        return as_json(await self._job_list({}, request.query.get("job")))

    async def _job_list(self, conditions: dict[str, Condition], wanted: str | None) -> dict[str, Any]:
        """`job` is the wanted one, or the first if none was named."""
        stored = await self._databases.stored_jobs()
        jobs = conditions | {name: _ONLY_STORED for name in sorted(stored) if name not in conditions}
        name = wanted or next(iter(jobs), None)
        return {
            "redis": self._redis.server.name,
            "program": typed("").strip(),
            "jobs": [
                {"job": job, "condition": condition.name, "cause": condition.cause, "share": condition.share}
                for job, condition in jobs.items()
            ],
            "job": name if name in jobs else None,
        }

    async def _details(self, job: Job, snapshot: Snapshot) -> dict[str, Any]:
        async with self._watcher.promptly():
            status = await Status.read(job, snapshot)
            pace = await self._pace(job, status)
            start_hosts = await job.start_hosts(snapshot.run)
        trouble = None
        try:
            status.report = await self._databases.report(job.name, snapshot)
        except CannotRun as error:
            trouble = str(error)
        to_crawl = advice.to_crawl(job.name, snapshot, start_hosts, self._settings)
        to_write = advice.beside_store(["write", "--job", job.name], snapshot, self._settings)
        return {
            "status": status.as_json(),
            "pace": pace,
            "products": _products(status),
            "database_trouble": trouble,
            "unwell_hosts": [str(health) for health in snapshot.hosts.values()],
            "to_crawl": to_crawl and to_crawl._asdict(),
            "to_write": to_write._asdict(),
        }

    async def _pace(self, job: Job, status: Status) -> dict[str, Any]:
        """Rates and times left, which need the watcher's earlier looks at the job."""
        snapshot = status.snapshot
        trend = self._watcher.trend(job.name, snapshot, status.tally)
        rows, history, expected = trend.stages, trend.history(), expected_total(snapshot, status.tally)
        stages = {
            row.stage: {
                "rate": row.rate,
                "seconds_left": row.seconds_left,
                "workers_wanted": await self._demand.workers(job, snapshot, [row.stage]),
            }
            for row in rows
        }
        return {"stages": stages, "seconds_left": seconds_left(rows, expected or 0), "history": history}

    async def _act(self, request: web.Request) -> web.Response:
        action: Any = request.match_info["action"]
        name = request.query.get("job", "default")
        async with self._watcher.promptly():
            snapshot = (await self._watcher.look(name)).get(name)
        if not snapshot:
            raise web.HTTPNotFound(text=f"there is no job {name!r}")
        job = Job(self._redis, name)
        if action == "retry":
            pages, records = await job.retry_failed(snapshot.run)
            if pages + records:
                return as_json({"message": queued_again(pages, records)})
        elif await job.control(action):
            done = {"pause": "Paused", "resume": "Resumed", "cancel": "Cancelled"}[action]
            return as_json({"message": f"{done} job {name}"})
        raise web.HTTPConflict(text=f"job {name!r} is {snapshot.state}, and there is nothing to {action}")

    async def _logs(self, request: web.Request) -> web.Response:
        query = request.query
        level = logging.ERROR if query.get("level") == "error" else logging.WARNING
        wanted = stream.Filter(job=query.get("job") or None, level=level, text=query.get("q", ""))
        async with self._watcher.promptly():
            lines, _ = await stream.latest(self._redis, wanted, _LOG_LINES)
        return as_json({"lines": lines[::-1], "more": len(lines) == _LOG_LINES})


def _products(status: Status) -> dict[str, Any]:
    """How many of the declared products are stored. One that was listed may not have been fetched."""
    found, declared = products_found(status)
    stored = status.report.products - status.report.unlisted if status.report else 0
    is_rough = bool(status.tally.get("products_declared_roughly"))
    return {"stored": min(found, stored), "declared": declared, "is_rough": is_rough}
