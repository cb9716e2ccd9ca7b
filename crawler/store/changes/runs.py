"""A job's runs, and which earlier run each of its searches is compared with."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from crawler.items import shop_of
from crawler.store.products.jobs import COMPLETE
from crawler.store.runs.outcome import Outcome
from crawler.store.store import Store
from crawler.store.tables import EMPTY_RUNS, RUNS

FROM_CACHE = "it came wholly from the cache, so it can show no change"
OVERDUE = "no run of its search has started since"

_LEAST_SILENCE = timedelta(hours=36)  # a daily crawl that is late, but has not been left out
_RECENT_RUNS = 8  # enough to span a weekend on which a daily crawl rests


@dataclass(frozen=True)
class Run:
    id: int  # when it started, in milliseconds since 1970
    outcome: str | None  # None until it ends
    scope: str | None  # the same for runs with the same start pages and query
    last_fetch: str | None  # None if it stored nothing
    start_url: str | None = None
    failure: str | None = None  # whose pages failed, and why the first did

    @property
    def started(self) -> datetime:
        return datetime.fromtimestamp(self.id // 1000, UTC)


@dataclass(frozen=True)
class Search:
    """The runs that had the same start pages and query, be those a search or a list of URLs."""

    runs: list[Run]
    earlier: Run | None  # what the latest is compared with

    @property
    def latest(self) -> Run:
        return self.runs[-1]


@dataclass(frozen=True)
class Trouble:
    """A run that may have missed changes."""

    run: Run
    cause: str

    @property
    def reason(self) -> str:
        """The cause, with what is known of which shop it concerns."""
        if self.run.failure and self.cause.endswith("failed"):
            return self.run.failure
        return (
            f"{self.cause} (it began at {shop_of(self.run.start_url)})" if self.run.start_url else self.cause
        )


def read_runs(store: Store, job: str, outcomes: Iterable[Outcome]) -> list[Run]:
    """The job's runs, the oldest first. `outcomes` are of runs whose end is still only in Redis."""
    rows = {row["run"]: row for table in (EMPTY_RUNS, RUNS) for row in store.part(table, job=[job])}
    for each in outcomes:
        if each.store_id == store.id and each.seeks_products:
            rows[each.run] = (
                rows.get(each.run, {}) | each.details | {"outcome": each.verdict, "scope": each.scope}
            )
    return [
        Run(run, row["outcome"], row["scope"], row.get("last_fetch"), row["start_url"], row["failure"])
        for run, row in sorted(rows.items())
    ]


def searches_of(runs: list[Run], back: int) -> list[Search]:
    """Groups the runs into searches, in the order in which they last ran."""
    by_scope: defaultdict[str | int, list[Run]] = defaultdict(list)
    scopes = {run.scope for run in runs if run.scope}
    only = scopes.pop() if len(scopes) == 1 else None  # for a run that has not ended, and so has no scope yet
    for run in runs:
        by_scope[run.scope or only or run.id].append(run)
    searches = []
    for its in by_scope.values():
        # An edited list is a new search. It is compared with the job's earlier runs, so no change is lost.
        before = [run for run in runs if run.id < its[0].id] + its[:-1]
        stored = [run for run in before if run.last_fetch]
        searches.append(Search(its, stored[-back] if len(stored) >= back else None))
    return sorted(searches, key=lambda search: search.latest.id)


def still_watched(searches: list[Search]) -> list[Search]:
    """Leaves out the searches that the user has stopped running.

    A search has stopped if another has run twice since, and it has been silent for twice as long as the time
    between its own last two runs.
    """

    def is_dropped(search: Search) -> bool:
        last = search.latest.id
        interval = last - search.runs[-2].id if len(search.runs) > 1 else 0
        is_overdue = searches[-1].latest.id - last > 2 * interval
        return is_overdue and any(len(other.runs) > 1 and other.runs[-2].id > last for other in searches)

    return [search for search in searches if not is_dropped(search)]


def troubles_of(search: Search) -> list[Trouble]:
    troubles = []
    newest = ""
    for run in search.runs:
        if run.outcome != COMPLETE:
            troubles.append(Trouble(run, run.outcome or "it has not ended"))
        elif not run.last_fetch:
            troubles.append(Trouble(run, "it found no product"))
        elif run.last_fetch <= newest:
            troubles.append(Trouble(run, FROM_CACHE))
        newest = max(newest, run.last_fetch or "")
    return troubles


def overdue(searches: list[Search], now: datetime) -> list[Trouble]:
    """The searches that should have run again by now. A crawl that cannot start leaves no run at all."""
    troubles = []
    for search in searches:
        gaps = [later.started - run.started for run, later in pairwise(search.runs[-_RECENT_RUNS:])]
        if gaps and now - search.latest.started > max(_LEAST_SILENCE, 1.5 * max(gaps)):
            troubles.append(Trouble(search.latest, OVERDUE))
    return troubles
