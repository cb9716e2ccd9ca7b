"""What a crawl knows of a page before reading it, and what the page teaches about its shop in return."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Literal, NamedTuple

Expected = Literal["product", "listing"]

DATE_ORDER = "date order"  # opens the name of such a fact, whose value is "dmy" or "mdy"


class Card(NamedTuple):
    """What a listing showed of a product. It is evidence, not truth: it can be stale, or a "from" price."""

    name: str | None = None  # perhaps only its start
    price: Decimal | None = None
    in_stock: bool | None = None


class Facts:
    """One page's view of the facts about its shop. It records what the page settled and what it assumed.

    A fact has a name, such as `date order` or `currency $`, and one value.
    """

    def __init__(self, known: Mapping[str, str] | None = None) -> None:
        self._known = known or {}
        self.usual: Mapping[str, str] = {}  # by the shop's layout, which may be from an earlier run
        self.settled: dict[str, str] = {}
        self.assumed: dict[str, str] = {}  # "" where the page did without

    def settle(self, name: str, value: str) -> None:
        """The page itself proves this."""
        self.settled.setdefault(name, value)

    def get(self, name: str, guess: str | None) -> str | None:
        """The fact if this run knows it. Or else the layout's, or the guess, which may yet be refuted."""
        if value := self.settled.get(name) or self._known.get(name):
            return value
        guess = self.usual.get(name, guess)
        self.assumed[name] = guess or ""
        return guess
