"""What a shop's listings have in common."""

from collections.abc import Sequence
from dataclasses import dataclass

_FEWEST_PAGES = 4


@dataclass(frozen=True)
class ListingObservation:
    pass


@dataclass(frozen=True)
class ListingLayout:
    pages: int  # in the sample


def learn(pages: Sequence[ListingObservation]) -> ListingLayout | None:
    return ListingLayout(len(pages)) if len(pages) >= _FEWEST_PAGES else None
