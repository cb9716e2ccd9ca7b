"""What a demo shop sells, how it looks and how it behaves."""

from dataclasses import dataclass
from decimal import Decimal
from math import inf

from crawler.errors import WrongUsage

STYLES = ("schema", "plain", "german", "app")
CODES = ("gtin", "mpn", "none")
# Each currency's sign, and what a euro is worth in it.
CURRENCIES = {"EUR": ("€", Decimal(1)), "GBP": ("£", Decimal("0.85")), "USD": ("US$", Decimal("1.10"))}

_CHOICES = {"style": STYLES, "codes": CODES, "currency": tuple(CURRENCIES)}
_RANGES = {
    "products": (0, inf),
    "page_size": (1, 10_000),
    "reviews_per_page": (1, 10_000),
    "review_cap": (0, inf),
    "variants": (0, 1_000),
    "price_level": (1, 1_000),
    "padding": (0, 10_000_000),
    "latency": (0, inf),
    "rate_limit": (0.001, 1_000_000),
    "retry_after": (0, inf),
    "fault_rate": (0, 1),
}
_MOST_REVIEWS = 1_000_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    seed: int = 1
    style: str = "schema"
    products: int = 40
    page_size: int = 20
    reviews: tuple[int, int] = (5, 45)  # the fewest and the most that a product has
    reviews_per_page: int = 10
    review_cap: int | None = None  # only this many of a product's reviews are shown; all are declared
    variants: int = 0
    codes: str = "gtin"  # what names a product across shops: its GTIN and MPN, its MPN alone, or nothing
    currency: str = "EUR"
    price_level: int = 100  # percent. Shops with one seed sell the same products, and differ by this
    padding: int = 0  # bytes of extra navigation on each page
    latency: float = 0.0
    rate_limit: float | None = None  # requests a second
    retry_after: int | None = None  # seconds, sent with each 429
    fault_rate: float = 0.0  # the share of pages that answer 5xx before they pass
    robots: str = "User-agent: *\nDisallow: /cart\nDisallow: /account\n"

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise WrongUsage(f"the demo shop has no {name} {value!r}; choose from {', '.join(choices)}")
        for name, (low, high) in _RANGES.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                allowed = f"{low} or more" if high == inf else f"from {low} to {high:,}"
                raise WrongUsage(f"the demo shop's {name} must be {allowed}, not {value}")
        fewest, most = self.reviews
        if not 0 <= fewest <= most <= _MOST_REVIEWS:
            raise WrongUsage(
                f"the demo shop's reviews must be a minimum and a maximum from 0 to {_MOST_REVIEWS:,},"
                f" not {fewest} and {most}"
            )
