"""The prices that belong to one row of a watch list: those at its addresses, and those with its codes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from crawler.items import shop_of
from crawler.watch.columns import ListedProduct
from crawler.watch.lists import WatchedRow, WatchedUrl
from crawler.watch.matching import BY_LIST, Codes, Match, usable_gtin
from crawler.watch.prices import GONE, NOT_READ, UNDECIDED, ShopPrice
from crawler.watch.variants import any_of, named_by, variants_of


@dataclass
class RowMatcher:
    pages: Mapping[str, list[ShopPrice]]  # by product URL
    codes: Codes
    matches: Mapping[ShopPrice, Match]

    def of(self, row: WatchedRow) -> Iterator[Match]:
        """The row's match, which may be empty. A second address in one shop gives a match of its own."""
        product = row.product
        found = dict(self.codes.find(product.gtin, product.brand, product.mpn))
        listed = self._chosen([self._page(each) for each in row.urls], product, found)
        barcode = usable_gtin(product.gtin)

        def fits(price: ShopPrice) -> bool:
            return not barcode or price.barcode in (None, barcode)

        # A page with another GTIN than the row's must not bring in that other product from further shops.
        alike = [other for each in filter(fits, (*listed, *found)) for other in self._match(each).prices]
        by_shop: dict[str, ShopPrice] = {}
        for price in (*listed, *found, *filter(fits, alike)):
            by_shop.setdefault(price.shop, price)
        prices = list(by_shop.values())
        yield Match(prices, self._grounds(prices, found))
        yield from (Match([each]) for each in listed if each not in prices)

    def _page(self, watched: WatchedUrl) -> list[ShopPrice]:
        """The prices at a listed address, or a placeholder if it is gone or was never read."""
        if prices := self.pages.get(watched.product_url):
            return prices
        url, state = watched.url, GONE if watched.is_gone else NOT_READ
        return [ShopPrice(shop=shop_of(watched.product_url), url=url, product_url=url, availability=state)]

    def _chosen(
        self, pages: list[list[ShopPrice]], product: ListedProduct, found: Mapping[ShopPrice, str]
    ) -> list[ShopPrice]:
        """Chooses each page's variant: by the row's codes, then its name, then its other pages."""
        choices = [
            [each for each in variants_of(page) if each in found] or variants_of(page) for page in pages
        ]
        choices = [named_by(product.name, its) for its in choices]
        for settled, *_ in [its for its in choices if len(its) == 1]:
            same = self._match(settled).prices
            choices = [named_by(settled.name or "", [e for e in its if e in same] or its) for its in choices]
        chosen = (any_of(its) or _undecided(page, its) for page, its in zip(pages, choices, strict=True))
        return list(dict.fromkeys(chosen))

    def _grounds(self, prices: Sequence[ShopPrice], found: Mapping[ShopPrice, str]) -> frozenset[str]:
        matches = list(dict.fromkeys(map(self._match, prices)))
        grounds = {found[each] for each in prices if each in found}
        for match in matches:
            if sum(each in prices for each in match.prices) > 1:
                grounds |= match.grounds
            if len(matches) > 1 and found.keys().isdisjoint(match.prices):
                grounds.add(BY_LIST)
        return frozenset(grounds)

    def _match(self, price: ShopPrice) -> Match:
        return self.matches.get(price) or Match([price])


def _undecided(page: list[ShopPrice], variants: Sequence[ShopPrice]) -> ShopPrice:
    """A placeholder for a page whose variant is not known. Another size's price would be a wrong one."""
    first = page[0]
    remark = "none of its variants is the row's"
    if prices := sorted(each.price for each in variants if each.price is not None):
        cost = f"{prices[0]:,.2f} to {prices[-1]:,.2f} {first.currency or ''}".rstrip()
        remark = f"its variants cost {cost}, and the row does not say which"
    name, url = first.page_name or first.name, first.product_url
    return ShopPrice(
        shop=first.shop, url=url, product_url=url, name=name, availability=UNDECIDED, remark=remark
    )
