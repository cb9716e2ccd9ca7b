"""Which shops' prices are for one product. Names are never evidence, and a doubt means no match."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from crawler.watch.prices import ShopPrice

BY_GTIN, BY_MPN, BY_LIST = "GTIN", "brand and MPN", "watch list"

_GTIN_DIGITS = 14  # the shorter forms are this one less its leading zeros
# Spelling that varies between shops. A point or a plus may tell two models apart.
_IGNORED = re.compile(r"[\s_/\-‐‑–®™\u0300-\u036f]+")
_NO_MPN = re.compile(r"n\.?a\.?|none|null|unknown|doesnotapply|notapplicable|nichtzutreffend|0+|")


@dataclass(slots=True, eq=False)
class Match:
    """At most one price from each shop."""

    prices: list[ShopPrice]
    grounds: tuple[str, ...] = ()

    def joined(self, other: "Match", ground: str) -> "Match | None":
        """None if a shop is in both."""
        if {each.shop for each in self.prices} & {each.shop for each in other.prices}:
            return None
        grounds = {*self.grounds, *other.grounds, ground}
        in_order = tuple(each for each in (BY_GTIN, BY_MPN, BY_LIST) if each in grounds)
        return Match(self.prices + other.prices, in_order)


def match_by_codes(prices: Sequence[ShopPrice], listed: set[ShopPrice]) -> dict[ShopPrice, Match]:
    """Each price's match. Where a shop has one GTIN twice, the one in a list, or else the cheaper, counts."""
    matches = {each: Match([each]) for each in prices}

    def join(group: Iterable[ShopPrice], ground: str) -> None:
        first, *rest = dict.fromkeys(matches[each] for each in group)
        for other in rest:
            first = first.joined(other, ground) or first
        matches.update(dict.fromkeys(first.prices, first))

    for group in _groups((full_gtin(each), each) for each in prices):
        # A GTIN that is on several variants of a product names none of them.
        variants = Counter(each.product_url for each in group if each.variant)
        if named := [each for each in group if variants[each.product_url] < 2]:
            named.sort(key=lambda each: (each not in listed, not each.is_on_sale, each.price or Decimal()))
            join(named, BY_GTIN)
    for group in _groups((_brand_and_mpn(each), each) for each in prices):
        gtins = {full_gtin(other) for each in group for other in matches[each].prices} - {None}
        if len(gtins) < 2 and len({each.shop for each in group}) == len(group):
            join(group, BY_MPN)
    return matches


def _groups(pairs: Iterable[tuple[Hashable | None, ShopPrice]]) -> list[list[ShopPrice]]:
    groups = defaultdict(list)
    for key, each in pairs:
        if key:
            groups[key].append(each)
    return [group for group in groups.values() if len(group) > 1]


def full_gtin(price: ShopPrice) -> str | None:
    return price.gtin.zfill(_GTIN_DIGITS) if price.gtin else None


def _brand_and_mpn(price: ShopPrice) -> tuple[str, str] | None:
    brand, mpn = _folded(price.brand), _folded(price.mpn)
    return (brand, mpn) if brand and not _NO_MPN.fullmatch(mpn) else None


def _folded(text: str | None) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFD", text or "").casefold())
