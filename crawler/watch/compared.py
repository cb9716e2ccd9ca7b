"""One product's prices in every shop: the cheapest rival, the spread, and where our price stands."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from functools import cached_property

from crawler.watch.columns import ListedProduct
from crawler.watch.matching import usable_gtin
from crawler.watch.prices import GONE, NOT_READ, ShopPrice

CHEAPER, EQUAL, DEARER = "cheaper", "equal", "dearer"
IDENTITY = ("name", "brand", "gtin", "mpn")

_ABSENCES = {GONE: "gone", NOT_READ: "no product was read"}


@dataclass(frozen=True)
class ComparedProduct:
    prices: Sequence[ShopPrice]  # at most one from each shop
    matched_by: str | None  # such as "GTIN" or "GTIN + watch list"; None if only one shop has it
    currency: str | None  # the one in which prices are compared
    cells: Mapping[str, str] = field(default_factory=dict)  # of its row in a watch list
    listed: ListedProduct | None = None  # what that row says of it
    our_shops: frozenset[str] = frozenset()
    our_price: Decimal | None = None
    remarks: Sequence[str] = ()  # on the row as a whole

    def stated(self, name: str) -> str | None:
        """The name, brand, GTIN or MPN, from the first shop that states it, or else from the list."""
        return next(filter(None, (getattr(each, name, None) for each in (*self.prices, self.listed))), None)

    def price_at(self, shop: str) -> ShopPrice | None:
        return next((each for each in self.prices if each.shop == shop), None)

    @property
    def is_of_interest(self) -> bool:
        """Whether it is on a watch list, or sold by more than one shop."""
        return bool(self.matched_by or self.listed)

    @cached_property
    def rivals(self) -> list[ShopPrice]:
        """The rivals' prices that count, the lowest first: on sale, in this currency and not doubted."""
        counted = [each for each in self.prices if each.shop not in self.our_shops and self._counts(each)]
        return sorted(counted, key=lambda each: each.price or Decimal())

    @cached_property
    def lowest(self) -> Decimal | None:
        """The lowest rival's price. A product that is on no list has one only if two shops sell it."""
        shops = sum(each.currency == self.currency or each.price is None for each in self.prices)
        return self.rivals[0].price if self.rivals and (self.listed or shops > 1) else None

    @property
    def cheapest(self) -> list[str]:
        """The rivals that ask the lowest price."""
        return sorted(each.shop for each in self.rivals if each.price == self.lowest)

    @property
    def spread(self) -> Decimal | None:
        """The highest rival's price minus the lowest."""
        prices = [each.price or Decimal() for each in self.rivals]
        return prices[-1] - prices[0] if len(prices) > 1 else None

    @property
    def spread_percent(self) -> Decimal | None:
        return self._percent_of_lowest(self.spread)

    @property
    def gap(self) -> Decimal | None:
        """Our price minus the lowest rival's."""
        return None if self.our_price is None or self.lowest is None else self.our_price - self.lowest

    @property
    def gap_percent(self) -> Decimal | None:
        return self._percent_of_lowest(self.gap)

    @property
    def position(self) -> str | None:
        return None if (gap := self.gap) is None else DEARER if gap > 0 else CHEAPER if gap else EQUAL

    def undercuts(self, price: ShopPrice) -> bool:
        return price in self.rivals and self.our_price is not None and (price.price or 0) < self.our_price

    def notes(self, shop_name: Callable[[str], str] = str) -> list[str]:
        """Why a price is missing, is not compared, or may be out of date."""
        on_shops = [f"{shop_name(each.shop)}: {note}" for each in self.prices for note in self.notes_on(each)]
        return on_shops + self.row_notes

    @property
    def row_notes(self) -> list[str]:
        # A list's row may hold equivalents on purpose, or a wrong address.
        differ = len({each.barcode for each in self.prices} - {None}) > 1 and not self._listed_barcode
        return [*self.remarks, "the GTINs differ"] if differ else list(self.remarks)

    def notes_on(self, price: ShopPrice) -> Iterator[str]:
        if price.price is None:
            yield price.remark or _ABSENCES.get(price.availability or "", "no price shown")
        elif price.doubt:
            yield f"doubtful, so not compared ({price.doubt})"
        elif not price.is_on_sale:
            yield "sold out"
        elif (len(self.prices) > 1 or self.listed) and not self._counts(price):
            yield f"in {price.currency or 'an unknown currency'}, so not compared"
        if price.barcode and self._listed_barcode not in (None, price.barcode):
            yield f"its page has another GTIN, {price.gtin}"
        if price.is_stale and price.checked:
            yield f"not seen since {datetime.fromisoformat(price.checked):%Y-%m-%d %H:%M} UTC"

    @cached_property
    def _listed_barcode(self) -> str | None:
        return usable_gtin(self.listed.gtin) if self.listed else None

    def _counts(self, price: ShopPrice) -> bool:
        return (
            price.is_on_sale
            and not price.doubt
            and price.currency is not None
            and price.currency == self.currency
        )

    def _percent_of_lowest(self, amount: Decimal | None) -> Decimal | None:
        return round(100 * amount / self.lowest, 1) if amount is not None and self.lowest else None
