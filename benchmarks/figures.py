"""What a benchmark is given, what it yields, and the table that is made of that."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import median

HEADING = "| Benchmark | Measure | Median | Range | Target | Met |\n|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Plan:
    scale: float
    only: list[str]  # the parts of `peers` to run
    crawlee_python: str

    def scaled(self, size: int, least: int = 1) -> int:
        return max(least, round(size * self.scale))


@dataclass(frozen=True)
class Figure:
    measure: str
    value: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None

    def amount(self, value: float) -> str:
        digits = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
        return f"{digits} {self.unit}".strip()

    def judge(self, value: float) -> tuple[str, str]:
        """The target, and whether the value meets it."""
        if self.at_least is not None:
            return f"at least {self.amount(self.at_least)}", "yes" if value >= self.at_least else "NO"
        if self.at_most is not None:
            return f"at most {self.amount(self.at_most)}", "yes" if value <= self.at_most else "NO"
        return "", ""


def rows(benchmark: str, figures: Iterable[Figure]) -> Iterator[str]:
    """One for each measure. A ratio is taken within each repeat, so its median is a median of ratios."""
    repeats = defaultdict(list)
    for figure in figures:
        repeats[figure.measure].append(figure)
    for measure, same in repeats.items():
        first, values = same[0], [figure.value for figure in same]
        middle = median(values)
        spread = f"{first.amount(min(values))} to {first.amount(max(values))}" if len(same) > 1 else ""
        yield f"| {' | '.join([benchmark, measure, first.amount(middle), spread, *first.judge(middle)])} |"


def note(text: str) -> None:
    """Progress goes to standard error, so that standard output is the table alone."""
    print(text, file=sys.stderr, flush=True)
