"""Each stage's size, rate and time left, from a series of looks at a job."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from crawler.frontier.snapshot import Snapshot, StageCounts
from crawler.wording import duration, in_stage_order

_WINDOW_MS = 30_000  # over which rates are taken
_DOUBT = 0.25  # a total that may be off by more than this share is not given
_SHOP_STAGES = {"search", "product", "comments"}


class StageProgress(NamedTuple):
    stage: str
    counts: StageCounts
    rate: float  # pages a second, of the whole fleet
    expected: int | None  # pages by the end of the run; None while nobody can tell

    @property
    def seconds_left(self) -> float | None:
        if self.expected is None or not self.rate:
            return None
        return (self.expected - self.counts.ended) / self.rate or None

    @property
    def time_left(self) -> str:
        return duration(self.seconds_left) if self.seconds_left else ""

    def __str__(self) -> str:
        counts = self.counts
        left = f", {self.time_left} left" if self.seconds_left else ""
        return (
            f"{self.stage}: {counts.done:,} done, {counts.open:,} waiting, {counts.failed:,} failed,"
            f" {self.rate:.1f}/s{left}"
        )


class Progress:
    def __init__(self, stages: tuple[str, ...] = ()) -> None:
        self._stages = stages
        self._looks: deque[Snapshot] = deque()

    def update(self, snapshot: Snapshot, tally: Mapping[str, int] | None = None) -> list[StageProgress]:
        """With the run's tally, the number of review pages is judged from the reviews that are declared."""
        if self._looks and self._looks[0].run != snapshot.run:
            self._looks.clear()
        self._looks.append(snapshot)
        while len(self._looks) > 2 and self._looks[0].now < snapshot.now - _WINDOW_MS:
            self._looks.popleft()
        oldest, rows = self._looks[0], []
        seconds = max(1, snapshot.now - oldest.now) / 1000
        for stage in in_stage_order({*self._stages, *snapshot.stages}):
            counts = snapshot.counts(stage)
            rate = max(0, counts.ended - oldest.counts(stage).ended) / seconds
            rows.append(StageProgress(stage, counts, rate, expected_pages(snapshot, stage, tally or {})))
        return rows


def expected_pages(snapshot: Snapshot, stage: str, tally: Mapping[str, int]) -> int | None:
    """How many pages a stage will have had by the end of the run, if that can be told yet.

    A shop's size is known from its declared total, or else once its result pages are read, which go first.
    A link map's is known only at its end.
    """
    if snapshot.is_done():
        return snapshot.counts(stage).found
    if stage not in _SHOP_STAGES or (growth := _growth(snapshot, tally)) is None:
        return None
    counts = snapshot.counts(stage)
    if stage == "search":  # its waiting page has listed nothing yet
        return max(counts.found, math.ceil(counts.done * growth))
    pages = _review_pages(snapshot, tally) if stage == "comments" else counts.found
    return pages and round(pages * growth)


def _growth(snapshot: Snapshot, tally: Mapping[str, int]) -> float | None:
    """How many times as many products the run will have as it has found."""
    if snapshot.is_done(["search"]):
        return 1
    listed, declared = tally.get("products_listed", 0), tally.get("products_declared", 0)
    return declared / listed if 0 < listed < declared else None


def seconds_left(rows: Sequence[StageProgress], expected: int) -> float | None:
    """The time for all pages at today's rates, and no less than the slowest stage needs."""
    rate = sum(row.rate for row in rows)
    pages = expected - sum(row.counts.ended for row in rows)
    return max(pages / rate, *(row.seconds_left or 0 for row in rows)) if rate and pages > 0 else None


def run_time_left(rows: Sequence[StageProgress]) -> str | None:
    known = sum(row.expected or row.counts.ended for row in rows)
    if not (seconds := seconds_left(rows, known)):
        return None
    bound = "about" if all(row.expected is not None for row in rows) else "at least"
    return f"{bound} {duration(seconds)} left in all"


def expected_total(snapshot: Snapshot, tally: Mapping[str, int]) -> int | None:
    stages = [expected_pages(snapshot, stage, tally) for stage in {*snapshot.stages, "comments"}]
    return None if None in stages else sum(filter(None, stages))


def _review_pages(snapshot: Snapshot, tally: Mapping[str, int]) -> int | None:
    """Estimates the pages of reviews, taking products that wait to be like those that were read."""
    products, pages = snapshot.counts("product"), snapshot.counts("comments")
    if not products.done:
        return None if products.open else pages.found
    to_read = float(pages.open)
    # A page of reviews names only the next one, so the declared counts tell how many more there are.
    if (reviews := tally.get("comments", 0)) and (declared := tally.get("reviews_declared", 0)):
        per_page = reviews / (pages.done + products.done)
        missing = (declared - reviews) / per_page
        # Some shops declare more than they show, so a begun product counts for an average one at most.
        to_read = max(pages.open, min(missing, pages.open * declared / products.done / per_page))
        # At the end, what is still missing may be one huge product's, or may never come.
        if pages.open and not products.open and missing - to_read > _DOUBT * (products.done + pages.found):
            return None
    return round((pages.ended + to_read) * (products.done + products.open) / products.done)
