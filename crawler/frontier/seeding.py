"""Adds start pages to a job, in batches, while keeping its run from ending."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from msgspec import msgpack

from crawler.errors import CannotRun
from crawler.frontier import entries
from crawler.frontier.entries import QueueEntry
from crawler.frontier.job import Job

run_entered = object()  # a signal, with `seeding` (None for a worker that brought no pages) and `snapshot`

BATCH = 1000
HOLD_MS = 30_000


class RunEnded(CannotRun):
    """The run that the first batch went to is over."""


@dataclass
class Seeding:
    """One command's start pages, which become a group of the run. See lua/seed.lua."""

    job: Job
    seeder: str  # the same for the same command, so that seeding again makes up for a seeder that died
    options: Mapping[str, str] = field(default_factory=dict)
    _: KW_ONLY
    source: str = ""  # names the start pages, whatever their options
    persist: bool = False  # go on with a finished run's seen-set
    unclaimed: bool = False  # a worker that was started with options and no pages may add its own
    refresh_after: float | None = None  # seconds; after a longer stop, the pages are crawled again
    lasting_stages: Sequence[str] = ()  # but not those of these stages

    run: int = 0
    group: int | None = None
    started: bool = False  # whether this began a new run
    repeats: str = ""  # why pages that the run has had are crawled again: "stale" or "other options"
    offered: int = 0
    added: int = 0
    hosts: set[str] = field(default_factory=set)  # of the first batch

    async def add(
        self,
        pages: Sequence[QueueEntry],
        *,
        last: bool,
        records: bytes = b"",
        known: Mapping[str, object] = {},
    ) -> None:
        """`records` go to the job's writer, as a committed page's do. `known` goes to the group's `Once`."""
        reply = await self.job.call(
            "seed",
            pages=list(pages),
            hosts=list({page.host for page in pages}),
            records=records or None,
            known={name: msgpack.encode(value) for name, value in known.items()},
            persist=self.persist,
            seeder=self.seeder,
            hold_ms=0 if last else HOLD_MS,
            **({"run": self.run, "group": self.group} if self.run else self._description(pages)),
        )
        if not reply:
            raise RunEnded(f"job {self.job.name!r} ended or was cancelled while it was being seeded")
        self.run, started, replaced, added, self.group, repeats = reply
        self.started |= bool(started)
        self.repeats = self.repeats or repeats.decode()
        self.hosts = self.hosts or {page.host for page in pages}
        self.offered += len(pages)
        self.added += added
        if replaced:
            await self.job.retire(replaced)

    def _description(self, pages: Sequence[QueueEntry]) -> dict[str, Any]:
        return {
            "options": dict(self.options),
            "entry": entries.url_of(pages[0].body) if pages else None,
            "source": self.source,
            "unclaimed": self.unclaimed,
            "longest_stop": round(self.refresh_after * 1000) if self.refresh_after else None,
            "lasting_stages": list(self.lasting_stages),
        }
