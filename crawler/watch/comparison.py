"""One row for each product, with its price in every shop, and first those on which the user is dearest."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from crawler.store import Store
from crawler.watch.amounts import currencies_in, typed_price
from crawler.watch.compared import CHEAPER, DEARER, EQUAL, ComparedProduct
from crawler.watch.lists import WatchedRow, WatchLists
from crawler.watch.matching import Codes, Match, match_by_codes, usable_gtin
from crawler.watch.prices import GONE, ShopPrice, shop_prices
from crawler.watch.rows import RowMatcher
from crawler.watch.sellers import Sellers


@dataclass(frozen=True)
class Comparison:
    shops: list[str]
    sellers: Sellers
    lists: WatchLists
    products: list[ComparedProduct]  # by gap, the widest first; then listed, matched and other products

    @property
    def has_our_prices(self) -> bool:
        return self.sellers.source_of_our_price is not None

    @property
    def verdict(self) -> str | None:
        """Such as "We are dearer on 6 of 9, equal on 1 and cheaper on 2." """
        if not self.has_our_prices:
            return None
        counts = Counter(each.position for each in self.products if each.listed or each.position)
        left = counts.pop(None, 0)
        verdict = (
            f"We are dearer on {counts[DEARER]:,} of {counts.total():,}, equal on {counts[EQUAL]:,}"
            f" and cheaper on {counts[CHEAPER]:,}."
        )
        return verdict + (f" {left:,} more could not be compared." if left else "")


def compare(store: Store, job: str | None = None, our_price: str | None = None) -> Comparison:
    """Compares the shops of one job, or of all. `our_price` names the user's own column or shop."""
    lists = WatchLists(store, job, our_price)
    pages = shop_prices(store, [job] if job else store.jobs())
    prices = list(dict.fromkeys(each for its in pages.values() for each in its))
    listed = {each for row in lists.rows for url in row.urls for each in pages.get(url.product_url, ())}
    codes = Codes(prices, listed)
    matches = match_by_codes(prices, codes)
    matcher = RowMatcher(pages, codes, matches)
    of_rows = [(row, match) for row in lists.rows for match in matcher.of(row)]
    in_rows = [each for _, match in of_rows for each in match.prices]
    sellers = Sellers(lists, {each.shop for each in (*prices, *in_rows)})
    rows = _Rows(sellers, in_rows, prices)

    shown = {*in_rows, *(pages[each.product_url][0] for each in in_rows if _is_from_menu(each, pages))}
    rest = [
        rows.unlisted(match)
        for match in dict.fromkeys(matches.values())
        if not shown.issuperset(match.prices) and any(each.availability != GONE for each in match.prices)
    ]
    rest.sort(key=lambda each: (not each.matched_by, (each.stated("name") or "").casefold()))
    products = [rows.listed(row, match) for row, match in of_rows] + rest
    products.sort(key=lambda each: (each.gap is None, -(each.gap or 0) / (each.lowest or Decimal(1))))
    shops = {price.shop for each in products for price in each.prices}
    in_order = sorted(shops, key=lambda shop: (shop not in sellers.ours, shop))
    return Comparison(in_order, sellers, lists, products)


def _is_from_menu(price: ShopPrice, pages: dict[str, list[ShopPrice]]) -> bool:
    return any(each.menu for each in pages.get(price.product_url, ()))


class _Rows:
    """Gives each match its currency and the user's own price."""

    def __init__(self, sellers: Sellers, in_lists: Iterable[ShopPrice], prices: Sequence[ShopPrice]) -> None:
        self._ours = frozenset(sellers.ours)
        self._has_our_prices = sellers.source_of_our_price is not None
        self._overall = Counter(each.currency for each in prices if each.currency)
        self._in_lists = Counter(each.currency for each in in_lists if each.currency)
        self._in_our_shop = Counter(e.currency for e in prices if e.currency and e.shop in self._ours)

    def unlisted(self, match: Match) -> ComparedProduct:
        prices = sorted(match.prices, key=lambda each: (each.shop not in self._ours, each.shop))
        here = Counter(each.currency for each in prices if each.currency and each.price is not None)
        currency = max(here, key=lambda each: (here[each], self._overall[each], each), default=None)
        own = next(
            (e for e in prices if e.shop in self._ours and e.price and e.currency and not e.doubt), None
        )
        our_price, currency = (own.price, own.currency) if own else (None, currency)
        return ComparedProduct(prices, match.matched_by, currency, our_shops=self._ours, our_price=our_price)

    def listed(self, row: WatchedRow, match: Match) -> ComparedProduct:
        product = replace(self.unlisted(match), cells=row.cells, listed=row.product)
        cell = row.cells.get(row.columns.price or "")
        remarks = list(_why_not_found(row, match.prices))
        if typed := cell and typed_price(cell):
            currency = self._currency(typed.currencies or currencies_in(row.columns.price or ""))
            beside = (each.price for each in product.prices if each.price and each.currency == currency)
            product = replace(product, currency=currency, our_price=typed.beside(next(beside, None)))
        elif product.our_price is None and self._has_our_prices:
            remarks.append(f"our price {cell!r} is no amount" if cell else "we have no price")
        if product.prices and all(each.shop in self._ours for each in product.prices):
            remarks.append("no rival has it")
        return replace(product, remarks=remarks)

    def _currency(self, possible: Collection[str]) -> str | None:
        """A price with no sign is in the list's usual currency, even if its only rival uses another."""
        counts = (self._in_our_shop, self._in_lists, self._overall)
        return max(
            possible or sorted(self._overall), key=lambda c: [each[c] for each in counts], default=None
        )


def _why_not_found(row: WatchedRow, prices: Sequence[ShopPrice]) -> Iterator[str]:
    """Why a row's codes found nothing."""
    product = row.product
    if product.typed_gtin and not product.gtin and any(map(str.isdigit, product.typed_gtin)):
        is_rounded = "e+" in product.typed_gtin.lower()
        cause = (
            "was rounded by a spreadsheet; format its column as text" if is_rounded else "is no valid GTIN"
        )
        yield f"{product.typed_gtin} {cause}"
    elif prices:
        return
    elif product.gtin and not usable_gtin(product.gtin):
        yield "its barcode is an in-store one, which names nothing in other shops"
    elif product.gtin or (product.brand and product.mpn):
        yield "no crawled product has its code"
    else:
        yield "it has no address, GTIN, or brand and MPN; `match` can propose an address"
