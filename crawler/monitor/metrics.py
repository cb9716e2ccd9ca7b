"""The fleet in Prometheus's text format. No label holds a host, a worker, a URL or a reason."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from crawler.errors import CannotRun
from crawler.frontier import keys, presence
from crawler.frontier.job import Job
from crawler.frontier.redis.client import RedisClient
from crawler.frontier.snapshot import Snapshot
from crawler.monitor.demand import Demand
from crawler.monitor.hosts import hosts_of, slowest
from crawler.wording import STAGE_ORDER, in_stage_order

_HELP = {
    "redis_up": "1 if Redis answers. If not, there is no other metric.",
    "redis_memory_bytes": "Memory that Redis uses.",
    "redis_memory_limit_bytes": "Redis's maxmemory; 0 for none.",
    "job_running": "1 while the job has an unfinished run.",
    "job_paused": "1 while the job is paused.",
    "queue_depth": "Pages that are ready, delayed or leased.",
    "pages_leased": "Pages in the hands of workers.",
    "pages_failed": "Pages on the failed list. A retry takes them off it.",
    "pages_done_total": "Pages done in this run.",
    "pages_skipped_total": "Pages left out on purpose in this run.",
    "records_total": "Records extracted in this run.",
    "cache_requests_total": "Requests that the cache saw in this run.",
    "workers": "Living workers, not counting a separate writer.",
    "workers_wanted": "Workers that the stage can use, given its backlog and its hosts' pace.",
    "hosts_paused": "Hosts that asked the fleet to stay away, or are down; counted up to 50.",
    "writer_up": "1 if a process is the job's writer.",
    "writer_backlog_pages": "Pages whose records are not stored yet.",
    "writer_lag_seconds": "The age of the oldest record that is not stored yet.",
    "store_trouble": "1 while the writer cannot use the database.",
    "records_rejected": "Records that the database refused.",
}


class Metrics(Collector):
    """The samples of one scrape."""

    def __init__(self) -> None:
        self._families: dict[str, GaugeMetricFamily | CounterMetricFamily] = {}

    def add(self, name: str, value: float, **labels: str) -> None:
        if name not in self._families:
            family = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
            self._families[name] = family(f"crawler_{name}", _HELP[name], labels=list(labels))
        self._families[name].add_metric(list(labels.values()), value)

    def collect(self) -> list[Metric]:
        return list(self._families.values())

    def text(self) -> bytes:
        return generate_latest(self)


def cut_off() -> Metrics:
    """The metrics while Redis is away. The others are left out, as zeros would stop an autoscaled fleet."""
    metrics = Metrics()
    metrics.add("redis_up", 0)
    return metrics


async def measure(redis: RedisClient, jobs: Mapping[str, Snapshot], demand: Demand) -> Metrics:
    metrics = Metrics()
    metrics.add("redis_up", 1)
    with suppress(CannotRun):  # an ACL user may be denied INFO
        memory = await redis.command("INFO", "memory")
        metrics.add("redis_memory_bytes", memory["used_memory"])
        metrics.add("redis_memory_limit_bytes", memory.get("maxmemory", 0))
    everyone = (await presence.workers(redis)).values()
    for name, snapshot in jobs.items():
        workers = [facts for facts in everyone if facts["job"] == name and facts["spider"] != "write"]
        paces = await slowest(redis, hosts_of(workers), snapshot.now, snapshot.hosts)
        metrics.add("workers", len(workers), job=name)
        metrics.add("hosts_paused", sum(bool(pace.paused_for) for pace in paces), job=name)
    await asyncio.gather(*(_measure_job(metrics, Job(redis, name), jobs[name], demand) for name in jobs))
    return metrics


async def _measure_job(metrics: Metrics, job: Job, snapshot: Snapshot, demand: Demand) -> None:
    for name, value in {
        "job_running": snapshot.state == "running",
        "job_paused": snapshot.paused,
        "writer_up": bool(snapshot.writer),
        "writer_backlog_pages": snapshot.backlog,
        "writer_lag_seconds": (snapshot.now - snapshot.stored_until) / 1000,
        "store_trouble": bool(snapshot.store_trouble),
        "records_rejected": snapshot.rejected,
    }.items():
        metrics.add(name, value, job=job.name)
    tally = await job.totals(keys.TALLY, snapshot.run)
    for kind in ("products", "comments", "pages"):
        metrics.add("records_total", tally.get(kind, 0), job=job.name, kind=kind)
    for result in ("hit", "miss", "revalidate"):
        metrics.add("cache_requests_total", tally.get(f"cache_{result}", 0), job=job.name, result=result)
    # An autoscaler takes a missing series for a fault, so our stages are there before they have a page.
    for stage in in_stage_order({*STAGE_ORDER, *snapshot.stages}):
        counts = snapshot.counts(stage)
        for name, value in {
            "queue_depth": counts.open * (snapshot.state == "running"),
            "pages_leased": counts.leased * (snapshot.state == "running"),
            "pages_failed": counts.failed,
            "pages_done_total": counts.done,
            "pages_skipped_total": counts.skipped,
            "workers_wanted": await demand.workers(job, snapshot, [stage]),
        }.items():
            metrics.add(name, value, job=job.name, stage=stage)
