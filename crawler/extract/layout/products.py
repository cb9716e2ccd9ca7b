"""What a shop's product pages have in common."""

from collections.abc import Sequence
from dataclasses import dataclass

_FEWEST_PAGES = 4


@dataclass(frozen=True)
class ProductObservation:
    pass


@dataclass(frozen=True)
class ProductLayout:
    pages: int  # in the sample


def learn(pages: Sequence[ProductObservation]) -> ProductLayout | None:
    return ProductLayout(len(pages)) if len(pages) >= _FEWEST_PAGES else None
