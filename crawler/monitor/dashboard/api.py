"""What the page and Prometheus ask for."""

import logging
from typing import Any

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler
from scrapy.settings import BaseSettings

from crawler.errors import CannotRun, WrongUsage
from crawler.frontier.job import Job
from crawler.frontier.snapshot import Snapshot
from crawler.monitor import metrics
from crawler.monitor.dashboard.database import Database
from crawler.monitor.dashboard.watcher import Watcher
from crawler.monitor.demand import Demand
from crawler.monitor.lines import typed
from crawler.monitor.logs import stream
from crawler.monitor.status import Status
from crawler.monitor.wording import counted
from crawler.store import browse

_LOG_LINES = 200


@web.middleware
async def one_line_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except CannotRun as error:
        return web.Response(text=str(error), status=400 if isinstance(error, WrongUsage) else 503)


class Api:
    def __init__(self, watcher: Watcher, settings: BaseSettings) -> None:
        self._watcher = watcher
        self._link = watcher.redis
        self._database = Database(settings)
        self._demand = Demand.from_settings(settings)
        self._expected_job = settings["CRAWLER_JOB"] or "default"

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/metrics", self._metrics),
            web.get("/api/status", self._status),
            web.get("/api/logs", self._logs),
            web.get("/api/products", self._products),
            web.get("/api/product", self._product),
            web.post("/api/{action:pause|resume|cancel|retry}", self._act),
        ]

    async def _metrics(self, request: web.Request) -> web.Response:
        try:
            async with self._watcher.promptly():
                # The autoscaler of a new fleet asks about its job before that has been seeded.
                jobs = {self._expected_job: Snapshot()} | await self._watcher.look()
                measured = await metrics.measure(self._link, jobs, self._demand)
        except CannotRun:
            measured = metrics.cut_off()
        kind = "text/plain; version=0.0.4; charset=utf-8"
        return web.Response(body=measured.text(), headers={"Content-Type": kind})

    async def _status(self, request: web.Request) -> web.Response:
        """`status` is an entry of `status --json`. `pace` is what only a watcher over time can add."""
        async with self._watcher.promptly():
            jobs = await self._watcher.look()
            answer: dict[str, Any] = {
                "redis": self._link.server.name,
                "jobs": [_in_brief(name, snapshot) for name, snapshot in jobs.items()],
                "program": typed("", "default").strip(),
            }
            if not jobs:
                return _json(answer)
            name = request.query["job"] if request.query.get("job") in jobs else next(iter(jobs))
            job, snapshot = Job(self._link, name), jobs[name]
            status = await Status.read(job, snapshot)
            answer["pace"] = await self._pace(job, snapshot)
        kept = await self._database.report(name, snapshot)
        status.report = kept.report
        return _json(answer | {"status": status.as_json(), "database_trouble": kept.trouble})

    async def _pace(self, job: Job, snapshot: Snapshot) -> dict[str, Any]:
        trend = self._watcher.trend(job.name, snapshot)
        stages = {
            row.stage: {
                "rate": row.rate,
                "seconds_left": row.seconds_left,
                "workers_wanted": await self._demand.workers(job, snapshot, [row.stage]),
            }
            for row in trend.stages
        }
        return {
            "stages": stages,
            "seconds_left": trend.seconds_left,
            "open_ended": any(row.is_open_ended for row in trend.stages),
            "history": trend.history(),
        }

    async def _act(self, request: web.Request) -> web.Response:
        action: Any = request.match_info["action"]
        async with self._watcher.promptly():
            name, snapshot = await self._job(request)
        job = Job(self._link, name)
        if action == "retry":
            pages, records = await job.retry_failed(snapshot.run)
            if pages + records:
                also = f" and {counted(records, 'record')}" if records else ""
                return _json({"message": f"Queued {counted(pages, 'page')}{also} again"})
        elif await job.control(action):
            done = {"pause": "Paused", "resume": "Resumed", "cancel": "Cancelled"}[action]
            return _json({"message": f"{done} job {name}"})
        raise web.HTTPConflict(text=f"job {name!r} is {snapshot.state}, and there is nothing to {action}")

    async def _logs(self, request: web.Request) -> web.Response:
        query = request.query
        level = logging.ERROR if query.get("level") == "error" else logging.WARNING
        wanted = stream.Filter(job=query.get("job") or None, level=level, text=query.get("q", ""))
        async with self._watcher.promptly():
            lines, _ = await stream.latest(self._link, wanted, _LOG_LINES)
        return _json({"lines": lines[::-1], "more": len(lines) == _LOG_LINES})

    async def _products(self, request: web.Request) -> web.Response:
        name, snapshot = await self._last_seen(request)
        words, after = request.query.get("q", ""), request.query.get("after", "")
        if not snapshot.store_id:
            return _json(browse.Found([], None))
        return _json(
            await self._database.read(snapshot, lambda store: browse.search(store, name, words, after=after))
        )

    async def _product(self, request: web.Request) -> web.Response:
        _, snapshot = await self._last_seen(request)
        url, skip = request.query.get("url", ""), request.query.get("skip", "0")
        if not (skip.isdecimal() and len(skip) < 10):
            raise WrongUsage("skip is a number of reviews")
        details = await self._database.read(
            snapshot, lambda store: browse.details(store, url, skip=int(skip))
        )
        if not details:
            raise web.HTTPNotFound(text="there is no such product in this job's database")
        return _json(details)

    async def _job(self, request: web.Request) -> tuple[str, Snapshot]:
        name, jobs = request.query.get("job", "default"), await self._watcher.look()
        if name not in jobs:
            raise web.HTTPNotFound(text=f"there is no job {name!r}")
        return name, jobs[name]

    async def _last_seen(self, request: web.Request) -> tuple[str, Snapshot]:
        """A job's database can be read while Redis is away."""
        name = request.query.get("job", "default")
        if (trend := self._watcher.trends.get(name)) and trend.latest.store_id:
            return name, trend.latest
        async with self._watcher.promptly():
            return await self._job(request)


def _in_brief(name: str, snapshot: Snapshot) -> dict[str, Any]:
    stages = snapshot.stages.values()
    return {
        "job": name,
        "state": "paused" if snapshot.paused and snapshot.state == "running" else snapshot.state,
        "found": sum(counts.found for counts in stages),
        "waiting": sum(counts.open for counts in stages),
    }


def _json(value: object) -> web.Response:
    """A price becomes text, to stay exact."""
    return web.Response(body=orjson.dumps(value, default=str), content_type="application/json")
