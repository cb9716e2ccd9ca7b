"""What a shop's product pages have in common: where each field stands, and what is only the theme's."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from crawler.extract.layout import votes
from crawler.extract.layout.votes import Sighting, Standings
from crawler.extract.resolver import weights
from crawler.extract.resolver.candidates import Candidate, Slot
from crawler.extract.resolver.weights import Signal

T = TypeVar("T", bound=Hashable)

VOTED = ("name", "price", "availability", "rating")
# Products differ in these, so a value that they share is the theme's. A currency or a brand may be shared.
THEMED = ("description", "sku", "gtin", "mpn", "rating", "review_count", "availability")

_FEWEST_PAGES = 4
# Shares of the sample's product pages. It may hold a notice or an article, so nothing has to be on all.
_MOST = 0.75
_HALF = 0.5
_SOME = 0.25
_MOST_LANDMARKS = 24


class DataPrice(NamedTuple):
    """Where a script's product has its price, under keys that we did not know."""

    rows: str  # the key of the list of variants, or "" for the product itself
    path: tuple[str, ...]
    in_cents: bool


class Landmark(NamedTuple):
    """An element near the product's heading."""

    path: str
    sells: bool  # it goes with the price or the buy button, which a product may be without


class Part(NamedTuple):
    """A block beside the product, which is the theme's frame if the shop's other pages have it too."""

    text: int  # a digest
    markup: int  # a digest, or 0 for a menu


@dataclass(frozen=True)
class ProductObservation:
    """A page that is no product has only `parts`."""

    parts: frozenset[int] = frozenset()  # digests of its elements' paths
    sightings: dict[str, list[Sighting]] = field(default_factory=dict)  # by field
    landmarks: list[Landmark] = field(default_factory=list)
    heading: str | None = None  # a selector that matches only the heading
    data_prices: list[DataPrice] = field(default_factory=list)  # those that give the page's price
    price: str | None = None
    currency: str | None = None
    can_be_bought: bool = False
    is_sold_out: bool = False
    frame: list[Part] = field(default_factory=list)


@dataclass(frozen=True)
class ProductLayout:
    slots: dict[str, Standings]  # by field
    theme: dict[str, frozenset[str]]  # by field, the keys of the values that are the theme's
    landmarks: list[Landmark]  # what the shop's product pages have, and its other pages lack
    heading: str | None
    data_price: DataPrice | None
    currency: str | None
    has_buy_button: bool  # the products that are on sale have one that we can tell
    button_misleads: bool  # products that are sold out have a live one too
    frame: frozenset[int] = frozenset()  # the digests of the texts of its parts

    def signals(self, name: str, candidate: Candidate) -> list[Signal]:
        """What the shop's pages say for and against a candidate for this field."""
        if candidate.slot.source in ("rules", "catalogue"):
            return []
        if _theme_key(name, candidate.slot, candidate.key) in self.theme.get(name, ()):
            return [weights.THEME]
        return self.slots[name].signals(candidate.slot) if name in self.slots else []

    def usual_on_page(self, name: str) -> list[Slot]:
        return [slot for slot in self.slots[name].usual if slot.source == "page"]


def learn(observed: Sequence[ProductObservation]) -> ProductLayout | None:
    pages = [each for each in observed if each.sightings]
    if len(pages) < _FEWEST_PAGES:
        return None
    priced = [each for each in pages if each.price]
    sure = priced if len(priced) >= _FEWEST_PAGES else pages
    on_sale = [each for each in priced if not each.is_sold_out]
    theme = _themes(pages)
    columns = {
        name: [
            [s for s in page.sightings[name] if _theme_key(name, s.slot, s.key) not in theme.get(name, ())]
            for page in pages
        ]
        for name in VOTED
    }
    return ProductLayout(
        slots={name: votes.standings(name, column) for name, column in columns.items()},
        theme=theme,
        landmarks=_landmarks(sure, [each for each in observed if each.parts]),
        heading=next(iter(_common(([each.heading] for each in sure), _MOST * len(sure))), None),
        data_price=_data_price(priced),
        currency=next(iter(_common(([each.currency] for each in priced), _HALF * len(sure))), None),
        frame=frozenset(part.text for part in _common((each.frame for each in pages), _MOST * len(pages))),
        has_buy_button=sum(each.can_be_bought for each in on_sale)
        >= max(_MOST * len(on_sale), _FEWEST_PAGES),
        button_misleads=any(each.can_be_bought and each.is_sold_out for each in pages),
    )


def _common(pages: Iterable[Iterable[T | None]], fewest: float) -> list[T]:
    """What at least so many pages have, the most common first."""
    counts = Counter(each for page in pages for each in dict.fromkeys(page) if each is not None)
    return [each for each, count in counts.most_common() if count >= fewest]


def _themes(pages: Sequence[ProductObservation]) -> dict[str, frozenset[str]]:
    # Pages of one product's sizes share a description and a rating, so they count once.
    products = [*{frozenset(each.key for each in page.sightings["name"]): page for page in pages}.values()]
    theme = {name: _shared(name, products, only_plain=True) for name in THEMED}
    # Many products have five stars, and many one review. Only the shop's own rating has the same two numbers.
    if theme["review_count"] and (ratings := _shared("rating", products, only_plain=False)):
        theme["rating"] = ratings
    else:
        del theme["review_count"]
    return {name: keys for name, keys in theme.items() if keys}


def _shared(name: str, products: Sequence[ProductObservation], *, only_plain: bool) -> frozenset[str]:
    def keys(page: ProductObservation, label: str | None = None) -> set[str]:
        seen = (each for each in page.sightings[name] if label in (None, each.slot.label))
        return {_theme_key(name, each.slot, each.key) for each in seen if each.is_plain or not only_plain}

    shared = _common(map(keys, products), max(_MOST * len(products), _FEWEST_PAGES))
    if name == "description":
        # A range of products may share the text under "Description". Another that some share is a notice.
        unnamed = (keys(page) - keys(page, name) for page in products)
        shared += _common(unnamed, max(_SOME * len(products), _FEWEST_PAGES))
    return frozenset(shared)


def _theme_key(name: str, slot: Slot, key: str) -> str:
    """A shared code is wrong wherever it stands, but a spare label says nothing against the markup."""
    return key if name in ("sku", "gtin", "mpn") else f"{slot.source} {key}"


def _landmarks(pages: Sequence[ProductObservation], others: Sequence[ProductObservation]) -> list[Landmark]:
    elsewhere = frozenset[int]().union(*(each.parts for each in others))
    common = _common((each.landmarks for each in pages), _MOST * len(pages))
    return [each for each in common if votes.digest(each.path) not in elsewhere][:_MOST_LANDMARKS]


def _data_price(pages: Sequence[ProductObservation]) -> DataPrice | None:
    """The key that keeps giving the price. One that gave it for only one amount may be an id or a weight."""
    for key in _common((each.data_prices for each in pages), max(_HALF * len(pages), votes.FEWEST_SIGHTINGS)):
        if len({each.price for each in pages if key in each.data_prices}) > 1:
            return key
    return None
