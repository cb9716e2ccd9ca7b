"""What some jobs found in a period, run by run, so that a cut which was later undone still shows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from crawler.store import Store
from crawler.store.changes import KINDS, Change, Changes, Run, Trouble
from crawler.store.runs.outcome import Outcome


@dataclass
class Period:
    since: datetime
    runs: dict[int, Run] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)  # the latest day first, and in it the deepest cut
    troubles: list[Trouble] = field(default_factory=list)
    first_crawled: int = 0  # products that a search's first run brought, which are no news

    @classmethod
    def read(
        cls, store: Store, jobs: Iterable[str], since: datetime, outcomes: Mapping[str, list[Outcome]]
    ) -> Self:
        """`outcomes` are, by job, those of runs whose end is still only in Redis."""
        period = cls(since)
        for job in jobs:
            period._add(Changes(store, job, since=since, outcomes=outcomes.get(job, ())))
        period.troubles.sort(key=lambda trouble: trouble.run.id)
        period.changes.sort(key=lambda each: (KINDS.index(each.kind), each.percent or 0))
        period.changes.sort(key=lambda each: period.runs[each.run].started.date(), reverse=True)
        return period

    def _add(self, changes: Changes) -> None:
        self.runs |= {run.id: run for run in changes.runs if changes.covers(run)}
        self.troubles += changes.troubles
        firsts = {next((run.id for run in search.runs if run.last_fetch), 0) for search in changes.searches}
        for change in changes.history():
            if change.kind == "new" and change.run in firsts:
                self.first_crawled += 1
            else:
                self.changes.append(change)
