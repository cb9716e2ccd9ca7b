"""Each stage's rate and time left, from a series of looks at a job."""

from collections import deque
from typing import NamedTuple

from crawler.frontier.snapshot import Snapshot, StageCounts
from crawler.monitor.wording import STAGE_ORDER, duration, in_stage_order

_WINDOW_MS = 30_000


class StageProgress(NamedTuple):
    stage: str
    counts: StageCounts
    rate: float  # pages a second, of the whole fleet
    seconds_left: float | None
    is_open_ended: bool  # nobody knows yet how many pages are still to be found

    @property
    def time_left(self) -> str:
        if not self.seconds_left:
            return ""
        return ("over " if self.is_open_ended else "") + duration(self.seconds_left)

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

    def update(self, snapshot: Snapshot) -> list[StageProgress]:
        if self._looks and self._looks[0].run != snapshot.run:
            self._looks.clear()
        self._looks.append(snapshot)
        while len(self._looks) > 2 and self._looks[0].now < snapshot.now - _WINDOW_MS:
            self._looks.popleft()
        oldest, rows = self._looks[0], []
        for stage in in_stage_order({*self._stages, *snapshot.stages}):
            counts = snapshot.counts(stage)
            rate = (
                max(0, counts.ended - oldest.counts(stage).ended) * 1000 / max(1, snapshot.now - oldest.now)
            )
            to_come = _pages_to_come(snapshot, stage)
            seconds_left = to_come / rate if rate and to_come else None
            is_open_ended = stage == "links" or snapshot.counts("search").open > 0
            rows.append(StageProgress(stage, counts, rate, seconds_left, is_open_ended))
        return rows


def _pages_to_come(snapshot: Snapshot, stage: str) -> float:
    """Products still waiting will bring as many review pages as those before them did."""
    counts, products = snapshot.counts(stage), snapshot.counts(STAGE_ORDER[1])
    if stage == "comments" and products.ended:
        return counts.open + products.open * counts.found / products.ended
    return counts.open
