"""What a user's lists say of the shops: which is the user's own, and what each is called."""

from collections import Counter, defaultdict
from collections.abc import Collection

from crawler.errors import WrongUsage
from crawler.items import shop_of
from crawler.seeds.url_lists.headings import Role, role_of, shop_name
from crawler.watch.columns import is_named
from crawler.watch.lists import WatchLists

_CHOICES_NAMED = 20
_MOST = 0.8  # of a column's addresses; one that was pasted under the wrong heading does not count


class Sellers:
    def __init__(self, lists: WatchLists, shops: Collection[str]) -> None:
        """`shops` are the hosts of the crawled shops."""
        self._lists = lists
        by_column: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for each in (each for row in lists.rows for each in row.urls):
            by_column[each.column or ""][shop_of(each.product_url)] += 1
        columns = {name: shop for name, counts in by_column.items() if name and (shop := usual_shop(counts))}
        self._names: dict[str, str] = {}
        for column, shop in columns.items():
            if (name := shop_name(column)) and name not in self._names.values() and name not in shops:
                self._names.setdefault(shop, name)
        self.ours = {shop for column, shop in columns.items() if role_of(column) is Role.OUR_SHOP}
        if typed := lists.our_price:
            host = typed.strip().lower().rpartition("://")[2].partition("/")[0].removeprefix("www.")
            named = {s for c, s in columns.items() if is_named(c, typed) or is_named(shop_name(c), typed)}
            named |= {host}.intersection(shops)
            if not (named or any(is_named(column, typed) for column in lists.columns)):
                choices = ", ".join(map(repr, [*lists.columns, *sorted(shops)][:_CHOICES_NAMED]))
                raise WrongUsage(
                    f"--our-price takes a watch list's column or a shop, not {typed!r}: {choices}"
                )
            self.ours = named or self.ours

    def name(self, shop: str) -> str:
        return self._names.get(shop, shop)

    @property
    def source_of_our_price(self) -> str | None:
        """Where our price comes from, in words, such as "the column 'Our price'"."""
        columns = dict.fromkeys(each.price for each in self._lists.of_each_list if each.price)
        return ", or ".join([*(f"the column {each!r}" for each in columns), *sorted(self.ours)]) or None

    @property
    def tied_prices(self) -> list[str]:
        """The columns of which any could be our price."""
        return list(dict.fromkeys(name for each in self._lists.of_each_list for name in each.tied_prices))

    @property
    def notices(self) -> list[str]:
        """Why a list's own prices are not compared."""
        if claims := self.tied_prices:
            return [f"Our price could be {_either(claims)}. Choose with --our-price."]
        prices = list(dict.fromkeys(name for each in self._lists.of_each_list for name in each.prices))
        if prices and not self.source_of_our_price:
            return [f"If {_either(prices)} is our price, say so with --our-price."]
        return []


def usual_shop(counts: Counter[str]) -> str | None:
    """The shop that a column is for, from how many of its addresses each shop has."""
    return next((shop for shop, count in counts.most_common(1) if count >= _MOST * counts.total()), None)


def _either(headings: list[str]) -> str:
    return " or ".join(map(repr, headings))
