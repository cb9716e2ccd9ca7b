"""Everything that is known about a job: the one model behind `status` and the summary of a crawl."""

from collections.abc import AsyncIterator
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from crawler.frontier import keys, presence
from crawler.frontier.job import Job, SetAside
from crawler.frontier.link import Link
from crawler.frontier.snapshot import Snapshot
from crawler.monitor.wording import in_stage_order
from crawler.store import Report

_FAILURES_READ = 1000
_HOSTS_SHOWN = 50


@dataclass(slots=True)
class HostPace:
    host: str
    seconds_between: float
    paused_for: float
    why: str

    @classmethod
    async def read(cls, link: Link, host: str, now: int) -> Self:
        stored = await link.command("HGETALL", keys.PACE.format(host=host))
        pace = {name.decode(): float(value) for name, value in stored.items()}
        gap, paused_for = pace.get("gap", 0), max(0, pace.get("paused_until", 0) - now) / 1000
        if paused_for:
            why = "it answered 429 or sent Retry-After"
        elif not gap:
            why = "no delay"
        elif pace.get("crawl_delay") == gap:
            why = f"its robots.txt has Crawl-delay: {gap / 1000:g}"
        elif pace.get("brake") == gap:
            why = "slowed down after HTTP 429"
        else:
            why = "AutoThrottle follows its response time" if pace.get("floor") != gap else "DOWNLOAD_DELAY"
        return cls(host, gap / 1000, paused_for, why)


@dataclass(slots=True)
class Status:
    job: str
    snapshot: Snapshot
    tally: dict[str, int]
    skip_counts: dict[str, int]
    skipped: list[SetAside]  # the first few for each reason
    failed: list[SetAside]  # the first thousand
    workers: dict[str, dict[str, Any]]
    hosts: list[HostPace]
    report: Report | None = field(default=None)  # from the database, where that can be asked

    @classmethod
    async def read(cls, job: Job, snapshot: Snapshot) -> Self:
        run = snapshot.run
        everyone = await presence.workers(job.link)
        workers = {worker: facts for worker, facts in everyone.items() if facts["job"] == job.name}
        hosts = sorted({host for facts in workers.values() for host in facts.get("hosts", ()) if host})
        return cls(
            job.name,
            snapshot,
            await job.totals(keys.TALLY, run),
            await job.totals(keys.SKIP_COUNTS, run),
            await _first(job.skipped(run)),
            await _first(job.failed(run)),
            workers,
            [await HostPace.read(job.link, host, snapshot.now) for host in hosts[:_HOSTS_SHOWN]],
        )

    @property
    def state(self) -> str:
        snapshot = self.snapshot
        if snapshot.state != "running":
            return snapshot.state
        if snapshot.paused:
            return "paused"
        return "running" if self.workers else "waiting for workers"

    @property
    def seconds(self) -> float:
        return ((self.snapshot.ended or self.snapshot.now) - self.snapshot.run) / 1000

    def total(self, outcome: str) -> int:
        return sum(getattr(counts, outcome) for counts in self.snapshot.stages.values())

    def as_json(self) -> dict[str, Any]:
        snapshot = self.snapshot
        stages = {stage: snapshot.stages[stage] for stage in in_stage_order(snapshot.stages)}
        return {
            "job": self.job,
            "run": snapshot.number,
            "state": self.state,
            "seconds": self.seconds,
            **{outcome: self.total(outcome) for outcome in ("found", "done", "failed", "skipped")},
            "waiting": self.total("open"),
            "stages": {stage: asdict(counts) | {"waiting": counts.open} for stage, counts in stages.items()},
            "skip_reasons": {
                reason: {"pages": pages, "urls": [page.url for page in self.skipped if page.reason == reason]}
                for reason, pages in self.skip_counts.items()
            },
            "seeding_interrupted": bool(snapshot.dead_seeders),
            "cache": {name: self.tally.get(f"cache_{name}", 0) for name in ("hit", "miss", "revalidate")},
            "workers": [
                {
                    "id": worker,
                    **{name: value for name, value in facts.items() if name not in ("job", "machine")},
                }
                for worker, facts in sorted(self.workers.items())
            ],
            "hosts": [asdict(host) for host in self.hosts],
            "store": {
                "place": snapshot.store_place,
                "writer": snapshot.writer,
                "backlog": snapshot.backlog,
                "rejected": snapshot.rejected,
                "trouble": snapshot.store_trouble,
            },
            "stored": self.report and asdict(self.report),
        }


async def _first(pages: AsyncIterator[SetAside]) -> list[SetAside]:
    first = []
    async for page in pages:
        first.append(page)
        if len(first) == _FAILURES_READ:
            break
    return first
