"""What the page and Prometheus ask for."""

from aiohttp import web
from scrapy.settings import BaseSettings

from crawler.errors import CannotRun
from crawler.frontier.snapshot import Snapshot
from crawler.monitor import metrics
from crawler.monitor.dashboard.watcher import Watcher
from crawler.monitor.demand import Demand


class Api:
    def __init__(self, watcher: Watcher, settings: BaseSettings) -> None:
        self._watcher = watcher
        self._link = watcher.link
        self._demand = Demand.from_settings(settings)
        self._expected_job = settings["CRAWLER_JOB"] or "default"

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/metrics", self._metrics)]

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
