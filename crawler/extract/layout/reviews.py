"""The reviews that belong to a shop's theme: its samples, or its notice that there are none yet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from crawler.extract.values.text import are_alike

_FEWEST_PRODUCTS = 3


@dataclass(frozen=True)
class ReviewObservation:
    product: str  # its name
    reviews: frozenset[str]  # digests, since a layout is kept and a review may name a person


@dataclass(frozen=True)
class ReviewLayout:
    theme: frozenset[str]


def learn(pages: Sequence[ReviewObservation]) -> ReviewLayout | None:
    """A review is the theme's if half of the pages have it. The colours of one shirt may share real ones."""
    products: dict[str, list[str]] = defaultdict(list)
    for page in pages:
        for review in page.reviews:
            products[review].append(page.product)
    theme = frozenset(
        review
        for review, names in products.items()
        if 2 * len(names) >= len(pages) and _count_unlike(names) >= _FEWEST_PRODUCTS
    )
    return ReviewLayout(theme) if theme else None


def _count_unlike(names: list[str]) -> int:
    return sum(not any(are_alike(name, other) for other in names[:place]) for place, name in enumerate(names))
