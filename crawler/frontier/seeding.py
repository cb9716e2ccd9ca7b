"""Adds start pages to a job, in batches, while keeping its run from ending."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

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
    job: Job
    source: str  # names the list of pages, so that seeding it again makes up for a seeder that died
    options: Mapping[str, str] = field(default_factory=dict)
    persist: bool = False  # go on with a finished run's seen-set

    run: int = 0
    started: bool = False  # whether this began a new run
    offered: int = 0
    added: int = 0

    async def add(self, pages: Sequence[QueueEntry], *, last: bool, records: bytes = b"") -> None:
        """`records` go to the job's writer, as a committed page's do."""
        reply = await self.job.call(
            "seed",
            pages=list(pages),
            hosts=list({page.host for page in pages}),
            records=records or None,
            options={} if self.run else dict(self.options),
            entry=entries.url_of(pages[0].body) if pages else None,
            persist=self.persist,
            seeder=self.source,
            hold_ms=0 if last else HOLD_MS,
            run=self.run or None,
        )
        if not reply:
            raise RunEnded(f"job {self.job.name!r} ended or was cancelled while it was being seeded")
        self.run, started, replaced, added = reply
        self.started |= bool(started)
        self.offered += len(pages)
        self.added += added
        if replaced:
            await self.job.retire(replaced)
