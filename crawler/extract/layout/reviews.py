"""What a shop's reviews have in common."""

from collections.abc import Sequence
from dataclasses import dataclass

_FEWEST_PAGES = 4


@dataclass(frozen=True)
class ReviewObservation:
    pass


@dataclass(frozen=True)
class ReviewLayout:
    pages: int  # in the sample


def learn(pages: Sequence[ReviewObservation]) -> ReviewLayout | None:
    return ReviewLayout(len(pages)) if len(pages) >= _FEWEST_PAGES else None
