"""What a job found changed: for each search that it watches, between its latest run and an earlier one."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime
from decimal import Decimal
from functools import cache
from itertools import accumulate

from crawler.items import shop_of
from crawler.store.backends.backend import Fields, portions
from crawler.store.changes.product import KINDS, LABELS, Change, ProductHistory
from crawler.store.changes.runs import (
    FROM_CACHE,
    Run,
    Search,
    Trouble,
    read_runs,
    searches_of,
    still_watched,
    troubles_of,
)
from crawler.store.products.jobs import COMPLETE, missed_runs
from crawler.store.runs.outcome import Outcome
from crawler.store.store import Store
from crawler.store.tables import (
    COMMENTS,
    JOB_PRODUCTS,
    OFFER_HISTORY,
    OFFERS,
    PRICE_HISTORY,
    PRODUCTS,
    START_PAGES,
)

__all__ = ["KINDS", "LABELS", "Change", "Changes", "Run", "Search", "Trouble"]

_REVIEW = ("product_url", "id", "author", "rating", "title", "body", "published")
_REVIEW_TIMES = COMMENTS.only("first_seen")
_NAMES = PRODUCTS.only("name", "search_url")
_RUNS_OF_PRODUCTS = JOB_PRODUCTS.only("first_run", "last_run", "checked_run", "missed_runs", "reviewed_run")


class Changes:
    """If there is no earlier run, all is new. `outcomes` are of runs whose end is only in Redis."""

    def __init__(
        self,
        store: Store,
        job: str,
        *,
        back: int = 1,
        since: datetime | None = None,
        min_drop: Decimal | None = None,
        outcomes: Iterable[Outcome] = (),
    ) -> None:
        self.store = store
        self.job = job
        self.runs = read_runs(store, job, outcomes)
        self.since = since
        self._min_drop = min_drop
        searches = searches_of(self.runs, back)
        self.searches = _since(searches, since) if since else still_watched(searches)
        # For each run of those searches, the run after which the period begins.
        self._baselines = {
            run.id: _milliseconds(since) - 1 if since else search.earlier.id if search.earlier else 0
            for search in self.searches
            for run in search.runs
        }
        self.all_troubles = sorted((t for s in searches for t in troubles_of(s)), key=lambda t: t.run.id)
        latest = {search.latest for search in self.searches}
        self.troubles = [t for t in self.all_troubles if (self.covers(t.run) if since else t.run in latest)]

    @property
    def has_evidence(self) -> bool:
        """Whether any run of the period fetched and stored something."""
        cached = {trouble.run for trouble in self.troubles if trouble.cause == FROM_CACHE}
        return any(run.last_fetch and run not in cached for run in self.runs if self.covers(run))

    def covers(self, run: Run) -> bool:
        """Whether the run is in the period."""
        return run.id > self._baselines.get(run.id, run.id)

    def of_products(self) -> list[Change]:
        """The net changes over the period, in the order of KINDS and then of URLs."""
        changes = (
            change
            for tracked, history in self._histories(self._is_in_period)
            for change in history.between(self._baselines[tracked["checked_run"]], self.runs[-1].id)
        )
        return sorted(filter(self._is_wanted, changes), key=lambda change: KINDS.index(change.kind))

    def history(self, runs: Collection[int] | None = None) -> Iterator[Change]:
        """What each of these runs changed, product by product. By default, the runs of the period."""
        wanted = {run.id for run in self.runs if self.covers(run)} if runs is None else set(runs)
        first = min(wanted, default=math.inf)
        for _, history in self._histories(lambda tracked: (tracked["checked_run"] or 0) >= first):
            for run in sorted(history.eventful_runs & wanted):
                yield from filter(self._is_wanted, history.between(run - 1, run))

    def new_review_counts(self, runs: Collection[int]) -> Iterator[Change]:
        """How many reviews each run added to each product, not counting the product's first batch."""
        ends = list(accumulate((run.last_fetch or "" for run in self.runs), max))
        first = min(runs, default=math.inf)
        for rows in self._tracked(lambda row: (row["reviewed_run"] or math.inf) < row["last_run"] >= first):
            first_runs = {row["product_url"]: row["reviewed_run"] for row in rows}
            names = {row["url"]: row["name"] for row in self.store.part(_NAMES, url=list(first_runs))}
            reviews = self.store.part(_REVIEW_TIMES, product_url=list(first_runs))
            counts = Counter((row["product_url"], bisect_left(ends, row["first_seen"])) for row in reviews)
            for (url, place), count in counts.items():
                run = self.runs[place].id if place < len(ends) else 0
                if run in runs and run > first_runs[url]:
                    yield Change(
                        kind="new_reviews",
                        url=url,
                        shop=shop_of(url),
                        name=names.get(url),
                        reviews=count,
                        run=run,
                    )

    def new_reviews(self) -> Iterator[Fields]:
        """The reviews first seen in the period. They are streamed, since a first run has millions."""
        until = self._last_fetch(self.runs[-1].id) if self.runs else ""
        last_fetch = cache(self._last_fetch)
        for rows in self._tracked(lambda row: row["reviewed_run"] and self._is_in_period(row)):
            since = {row["product_url"]: last_fetch(self._reviews_baseline(row)) for row in rows}
            times = self.store.part(_REVIEW_TIMES, product_url=list(since))
            urls = {row["product_url"] for row in times if since[row["product_url"]] < row["first_seen"]}
            for review in self.store.part(COMMENTS, product_url=list(urls)):
                if since[review["product_url"]] < review["first_seen"] <= until:
                    yield {name: review[name] for name in _REVIEW}

    def why_vanished_unknown(self) -> str | None:
        """Why more products may have vanished than are listed, if they may."""
        latest = {search.latest for search in self.searches}
        whose = "the latest run" if len(latest) == 1 else "a search's latest run"
        for trouble in self.troubles:
            if trouble.run in latest and trouble.cause != FROM_CACHE:
                state = f"is incomplete: {trouble.cause}" if trouble.run.outcome else "has not ended"
                return f"{whose} {state}"
        if latest and all(len(search.runs) == 1 for search in self.searches):
            return "no earlier run had the same start pages and query"
        return None

    def _is_wanted(self, change: Change) -> bool:
        if self._min_drop is None or change.kind != "repriced":
            return True
        old, new = change.old_price or 0, change.price or 0
        return change.percent is not None and new < old and 100 * (old - new) >= self._min_drop * old

    def _histories(self, wanted: Callable[[Fields], bool]) -> Iterator[tuple[Fields, ProductHistory]]:
        """Each wanted row of job_products, with all that the job knows of that product's past."""
        complete = {run.id for run in self.runs if run.outcome == COMPLETE}
        chosen = defaultdict(set)
        for page in self.store.part(START_PAGES, job=[self.job]):
            chosen[page["product_url"]].add(page["variant"])
        for rows in self._tracked(wanted):
            tracked = {row["product_url"]: row for row in rows}
            histories = {}
            for product in self.store.part(_NAMES, url=list(tracked)):
                url, row = product["url"], tracked[product["url"]]
                histories[url] = ProductHistory(
                    url,
                    product["name"],
                    first_run=row["first_run"],
                    last_run=row["last_run"],
                    misses=[run for run in missed_runs(row) if run in complete],
                    watched=() if product["search_url"] or None in chosen[url] else chosen[url],
                )
            self._read_rows(histories)
            yield from ((tracked[url], history) for url, history in histories.items())

    def _read_rows(self, histories: dict[str, ProductHistory]) -> None:
        only = {"product_url": list(histories), "job": [self.job]}
        for row in self.store.part(PRICE_HISTORY, **only):
            histories[row["product_url"]].rows.append(row)
        for row in self.store.part(OFFER_HISTORY, **only):
            histories[row["product_url"]].variant_rows.setdefault(row["variant"], []).append(row)
        for row in self.store.part(OFFERS.only("name"), **only):
            histories[row["product_url"]].variant_names[row["variant"]] = row["name"]

    def _is_in_period(self, tracked: Fields) -> bool:
        """Whether the last run that asked for this product is in the period of its search."""
        run = tracked["checked_run"]
        return run in self._baselines and bool(run > self._baselines[run])

    def _reviews_baseline(self, tracked: Fields) -> int:
        """The run after which a review is new. None is new in the first run that asked for reviews."""
        baseline: int = self._baselines[tracked["checked_run"]]
        return max(baseline, tracked["reviewed_run"]) if tracked["first_run"] <= baseline else baseline

    def _tracked(self, wanted: Callable[[Fields], bool]) -> Iterator[list[Fields]]:
        return portions(filter(wanted, self.store.part(_RUNS_OF_PRODUCTS, job=[self.job])))

    def _last_fetch(self, until: int) -> str:
        """The latest fetch by any run up to this one. A run from the cache has older times."""
        return max((run.last_fetch or "" for run in self.runs if run.id <= until), default="")


def _milliseconds(time: datetime) -> int:
    return round(time.timestamp() * 1000)


def _since(searches: list[Search], since: datetime) -> list[Search]:
    start = _milliseconds(since)
    return [
        Search(s.runs, next((run for run in reversed(s.runs) if run.id < start and run.last_fetch), None))
        for s in searches
        if s.latest.id >= start
    ]
