"""A job's database, read in a thread so that a slow one holds up nothing else."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from scrapy.settings import BaseSettings

from crawler.errors import CannotRun
from crawler.frontier.snapshot import Snapshot
from crawler.monitor.lines import store_place
from crawler.store import Report, Store, open_store
from crawler.store.writer import store_url_of

T = TypeVar("T")

_FRESH_SECONDS = 3
_REST = 10  # after a report, this many times as long as it took
_WAIT_SECONDS = 0.5  # a small job has its report by then


@dataclass
class Kept:
    """A run's latest report, or why there is none."""

    run: int
    report: Report | None = None
    trouble: str | None = None
    due: float = 0
    task: asyncio.Task[None] | None = None


class Database:
    def __init__(self, settings: BaseSettings) -> None:
        self._settings = settings
        self._kept: dict[str, Kept] = {}

    async def read(self, snapshot: Snapshot, query: Callable[[Store], T]) -> T:
        if not snapshot.store_id:
            raise CannotRun("this job has stored nothing yet")

        def ask() -> T:
            with open_store(store_url_of(snapshot, self._settings), create=False) as store:
                if store.id != snapshot.store_id:
                    raise CannotRun(f"this job is stored in {store_place(snapshot)}; set STORE_URL to that")
                return query(store)

        return await asyncio.to_thread(ask)

    async def report(self, job: str, snapshot: Snapshot) -> Kept:
        """Answers from memory, and renews that behind the scenes: a large job's report takes seconds."""
        if job not in self._kept or self._kept[job].run != snapshot.run:
            self._kept[job] = Kept(snapshot.run)
        kept = self._kept[job]
        if snapshot.store_id and time.monotonic() >= kept.due and (not kept.task or kept.task.done()):
            kept.task = asyncio.create_task(self._renew(kept, job, snapshot))
            await asyncio.wait([kept.task], timeout=_WAIT_SECONDS)
        return kept

    async def _renew(self, kept: Kept, job: str, snapshot: Snapshot) -> None:
        began = time.monotonic()
        try:
            kept.report = await self.read(snapshot, lambda store: store.report(job, snapshot.run))
            kept.trouble = None
        except CannotRun as error:
            kept.trouble = str(error)
        kept.due = time.monotonic() + max(_FRESH_SECONDS, (time.monotonic() - began) * _REST)
