"""One row for each product, with its price in every shop, the cheapest and the spread."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from crawler.items import shop_of
from crawler.store import Store
from crawler.watch.lists import WatchedRow, WatchedUrl, WatchLists
from crawler.watch.matching import BY_LIST, Match, full_gtin, match_by_codes
from crawler.watch.prices import GONE, NOT_READ, ShopPrice, shop_prices

_ABSENCES = {GONE: "gone", NOT_READ: "no product was read"}


@dataclass(frozen=True, slots=True)
class ComparedProduct:
    prices: Sequence[ShopPrice]  # at most one from each shop
    matched_by: str | None  # such as "GTIN" or "GTIN + watch list"; None if only one shop has it
    cells: Mapping[str, str]  # of its row in a watch list
    currency: str | None  # the one in which prices are compared

    def stated(self, name: str) -> str | None:
        """The name, brand, GTIN or MPN, from the first shop that states it."""
        return next(filter(None, (getattr(each, name) for each in self.prices)), None)

    @property
    def compared(self) -> list[Decimal]:
        """The prices at which it can be bought, in the row's currency, the lowest first."""
        return sorted(each.price or Decimal() for each in self.prices if self._counts(each))

    @property
    def lowest(self) -> Decimal | None:
        """None unless there is something to compare: a price in another currency is not."""
        prices = self.compared
        rivals = [each for each in self.prices if each.currency == self.currency or each.price is None]
        return prices[0] if prices and len(rivals) > 1 else None

    @property
    def cheapest(self) -> list[str]:
        """The shops that ask the lowest price."""
        lowest = self.lowest
        return sorted(each.shop for each in self.prices if self._counts(each) and each.price == lowest)

    @property
    def spread(self) -> Decimal | None:
        """The highest price less the lowest."""
        prices = self.compared
        return prices[-1] - prices[0] if len(prices) > 1 else None

    @property
    def spread_percent(self) -> Decimal | None:
        """Of the lowest price."""
        spread, lowest = self.spread, self.lowest
        return round(100 * spread / lowest, 1) if spread is not None and lowest else None

    @property
    def notes(self) -> list[str]:
        """Why a shop's price is missing, is not compared, or may be out of date."""
        notes = [f"{each.shop}: {note}" for each in self.prices for note in self.notes_on(each)]
        return notes + ["the GTINs differ"] * self.has_several_gtins

    @property
    def has_several_gtins(self) -> bool:
        """A list's row may hold equivalents on purpose, or a wrong address."""
        return len({full_gtin(each) for each in self.prices} - {None}) > 1

    def _counts(self, price: ShopPrice) -> bool:
        return price.is_on_sale and price.currency is not None and price.currency == self.currency

    def notes_on(self, price: ShopPrice) -> Iterator[str]:
        if price.price is None:
            yield _ABSENCES.get(price.availability or "", "no price shown")
        elif not price.is_on_sale:
            yield "sold out"
        elif len(self.prices) > 1 and not self._counts(price):
            yield f"in {price.currency or 'an unknown currency'}, so not compared"
        if price.is_stale and price.checked:
            yield f"not seen since {datetime.fromisoformat(price.checked):%Y-%m-%d %H:%M} UTC"


@dataclass(frozen=True)
class Comparison:
    shops: list[str]
    lists: WatchLists
    products: list[ComparedProduct]  # the lists' rows in their order, then other matches, then the rest

    @property
    def list_columns(self) -> list[str]:
        return self.lists.columns


def compare(store: Store, job: str | None = None) -> Comparison:
    """Across the shops of one job, or of all."""
    lists = WatchLists(store, job)
    by_url = shop_prices(store, [job] if job else store.jobs())
    listed = [[_listed_prices(each, by_url) for each in row.urls] for row in lists.rows]
    prices = list(dict.fromkeys(each for its in by_url.values() for each in its))
    matches = match_by_codes(prices, {each for row in listed for its in row for each in its})
    currencies = Counter(each.currency for each in prices)

    def product(match: Match, row: WatchedRow | None = None) -> ComparedProduct:
        in_order = sorted(match.prices, key=lambda each: each.shop)
        grounds = " + ".join(match.grounds) or None
        return ComparedProduct(in_order, grounds, row.cells if row else {}, _currency(in_order, currencies))

    products, shown = [], set()
    for row, its in zip(lists.rows, listed, strict=True):
        for match in _matches_of_row(its, matches):
            products.append(product(match, row))
            shown.update(match.prices)
    rest = [
        product(match)
        for match in dict.fromkeys(matches.values())
        if match.prices[0] not in shown and any(each.availability != GONE for each in match.prices)
    ]
    products += sorted(rest, key=lambda each: (not each.matched_by, (each.stated("name") or "").casefold()))
    shops = sorted({price.shop for each in products for price in each.prices})
    return Comparison(shops, lists, products)


def _listed_prices(watched: WatchedUrl, by_url: Mapping[str, list[ShopPrice]]) -> list[ShopPrice]:
    """A dead URL keeps its place in its row."""
    if prices := by_url.get(watched.product_url):
        return prices
    url, state = watched.url, GONE if watched.is_gone else NOT_READ
    return [ShopPrice(shop=shop_of(watched.product_url), url=url, product_url=url, availability=state)]


def _matches_of_row(listed: list[list[ShopPrice]], matches: Mapping[ShopPrice, Match]) -> list[Match]:
    """A list's row joins what codes have not. A shop that it has twice, or variants, make several."""
    of_urls = [[matches.get(each) or Match([each]) for each in prices] for prices in listed]
    uses = Counter(match for its in of_urls for match in its)
    # A page with variants stands for those that the row's other pages have, or else for the one it opens on.
    chosen = [match for its in of_urls for match in ([each for each in its if uses[each] > 1] or its[:1])]
    joined: list[Match] = []
    for match in dict.fromkeys(chosen):
        for place, earlier in enumerate(joined):
            if both := earlier.joined(match, BY_LIST):
                joined[place] = both
                break
        else:
            joined.append(match)
    return joined


def _currency(prices: Sequence[ShopPrice], overall: Counter[str | None]) -> str | None:
    """The one that most of the row's shops use, or failing that most of all products."""
    here = Counter(each.currency for each in prices if each.currency and each.price is not None)
    return max(here, key=lambda currency: (here[currency], overall[currency], currency), default=None)
