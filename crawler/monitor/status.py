"""Everything that is known about a job: the one model behind `status`, the dashboard and the summary."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from dataclasses import asdict, dataclass
from typing import Any, Self

from crawler.frontier import keys, presence
from crawler.frontier.job import Job, SetAside
from crawler.frontier.snapshot import Snapshot
from crawler.monitor.hosts import HostPace, hosts_of, slowest
from crawler.monitor.progress import expected_pages, expected_total
from crawler.store import Report
from crawler.urls import without_secrets
from crawler.wording import in_stage_order

_FAILURES_READ = 1000
_URLS_OF_A_CAUSE = 5
_SILENT_MS = 8000  # a worker reports every two seconds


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
    report: Report | None = None  # from the database, where that can be asked

    @classmethod
    async def read(cls, job: Job, snapshot: Snapshot) -> Self:
        run = snapshot.run
        everyone = await presence.workers(job.redis)
        workers = {worker: facts for worker, facts in everyone.items() if facts["job"] == job.name}
        return cls(
            job.name,
            snapshot,
            await job.totals(keys.TALLY, run),
            await job.totals(keys.SKIP_COUNTS, run),
            await _first(job.skipped(run)),
            await _first(job.failed(run)),
            workers,
            await slowest(job.redis, hosts_of(workers.values()), snapshot.now, snapshot.hosts),
        )

    @property
    def state(self) -> str:
        return state_of(self.snapshot, self.workers.values())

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
            "expected": expected_total(snapshot, self.tally),
            "stages": {
                stage: asdict(counts)
                | {"waiting": counts.open, "expected": expected_pages(snapshot, stage, self.tally)}
                for stage, counts in stages.items()
            },
            "skip_reasons": {
                without_secrets(reason): {
                    "pages": pages,
                    "urls": [without_secrets(page.url) for page in self.skipped if page.reason == reason],
                }
                for reason, pages in self.skip_counts.items()
            },
            "failure_causes": self._failure_causes(),
            "seeding_interrupted": bool(snapshot.dead_seeders),
            "cache": {name: self.tally.get(f"cache_{name}", 0) for name in ("hit", "miss", "revalidate")},
            "workers": [self._worker(worker) for worker in sorted(self.workers)],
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

    def _worker(self, worker: str) -> dict[str, Any]:
        facts, now = self.workers[worker], self.snapshot.now
        return {
            "id": worker,
            **{name: value for name, value in facts.items() if name not in ("job", "machine", "seen")},
            "hosts": list(facts.get("hosts", ())),  # Lua writes an empty list as {}
            "silent_for": max(0, now - facts.get("seen", now)) / 1000,
            "silent": _is_silent(facts, now),
        }

    def _failure_causes(self) -> dict[str, dict[str, Any]]:
        """The commonest first."""
        urls: defaultdict[str, list[str]] = defaultdict(list)
        for page in self.failed:
            urls[page.reason].append(page.url)
        return {
            without_secrets(reason): {
                "pages": len(its),
                "urls": [without_secrets(url) for url in its[:_URLS_OF_A_CAUSE]],
            }
            for reason, its in sorted(urls.items(), key=lambda cause: -len(cause[1]))
        }


def state_of(snapshot: Snapshot, workers: Iterable[dict[str, Any]]) -> str:
    """The job's state. A killed worker is listed until its lease ends, so silent ones do not count."""
    if snapshot.state != "running":
        return snapshot.state
    if snapshot.paused:
        return "paused"
    heard = [facts for facts in workers if not _is_silent(facts, snapshot.now)]
    is_served = any(facts["spider"] != "write" or snapshot.is_done() for facts in heard)
    return "running" if is_served else "waiting for workers"


def _is_silent(facts: dict[str, Any], now: int) -> bool:
    return bool(now - facts.get("seen", now) > _SILENT_MS)


async def _first(pages: AsyncIterator[SetAside]) -> list[SetAside]:
    first = []
    async for page in pages:
        first.append(page)
        if len(first) == _FAILURES_READ:
            break
    return first
