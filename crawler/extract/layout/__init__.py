"""What a sample of a shop's pages says about all of them.

`observe` notes what one page shows, and `learn` lays the observations side by side. Only `observe` loads the
readers, so a process that just passes a layout on does not pay for them.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

import msgspec

from crawler.extract.layout import listings, products, reviews
from crawler.extract.layout.listings import ListingLayout, ListingObservation
from crawler.extract.layout.products import ProductLayout, ProductObservation
from crawler.extract.layout.reviews import ReviewLayout, ReviewObservation

if TYPE_CHECKING:
    from crawler.extract.document import Document

VERSION = 1  # raise it when a kept layout would be misread, as when slots are written another way
SAMPLE_PRODUCTS, SAMPLE_LISTINGS = 20, 4  # pages; a larger sample seldom teaches more


@dataclass(frozen=True)
class Observation:
    """What one page of the sample shows. A part is None where the page has nothing of its kind."""

    url: str
    product: ProductObservation | None = None
    listing: ListingObservation | None = None
    reviews: ReviewObservation | None = None
    facts: dict[str, str] = field(default_factory=dict)  # that it settles; see context.Facts

    def dumps(self) -> bytes:
        return msgspec.json.encode(self, order="deterministic")

    @classmethod
    def loads(cls, data: bytes) -> Self | None:
        """None if another version wrote it in another form."""
        try:
            return msgspec.json.decode(data, type=cls)
        except msgspec.DecodeError:
            return None


@dataclass(frozen=True)
class Layout:
    """A part is None where the sample had too few pages of its kind."""

    products: ProductLayout | None = None
    listings: ListingLayout | None = None
    reviews: ReviewLayout | None = None
    facts: dict[str, str] = field(default_factory=dict)  # on which the pages that settle them agree
    version: int = VERSION

    def dumps(self) -> bytes:
        """Equal layouts give equal bytes, which are JSON."""
        return msgspec.json.encode(self, order="deterministic")

    @classmethod
    def loads(cls, data: bytes) -> Self | None:
        """None if another version wrote it."""
        try:
            layout = msgspec.json.decode(data, type=cls)
        except msgspec.DecodeError:
            return None
        return layout if layout.version == VERSION else None


def observe(document: "Document") -> Observation:
    """What a page shows when it is read by itself. Its `expect`, `card` and `listed` count."""
    from crawler.extract import whole_page

    return whole_page.observe(document)


def learn(observations: Iterable[Observation]) -> Layout | None:
    """The same for any order of the observations, and however often one is given. None with too few."""
    ordered = sorted(observations, key=lambda each: (each.url, each.dumps()))
    pages = {each.url: each for each in ordered}.values()
    stated = {fact for each in pages for fact in each.facts.items()}
    times = Counter(name for name, _ in stated)
    layout = Layout(
        products.learn([each.product for each in pages if each.product]),
        listings.learn([each.listing for each in pages if each.listing]),
        reviews.learn([each.reviews for each in pages if each.reviews]),
        {name: value for name, value in sorted(stated) if times[name] == 1},
    )
    return None if layout == Layout() else layout
