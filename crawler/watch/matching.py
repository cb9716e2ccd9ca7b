"""Which shops' prices are for one product. Names are never evidence, and a doubt means no match."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from crawler.extract.values.text import words
from crawler.watch.prices import ShopPrice

BY_GTIN, BY_MPN, BY_LIST = "GTIN", "brand and MPN", "watch list"

_GTIN_DIGITS = 14  # the shorter forms are this one less its leading zeros
# GS1 leaves these to shops: 13 digits that begin with 02, 04 or 2, and 8 digits that begin with 0 or 2.
_IN_STORE = re.compile(r"\d(?:0[24]|2\d)\d{11}|0{6}[02]\d{7}")
_MOST_NAMES = 3  # under which a shop may offer one product
# Spelling that varies between shops. A point or a plus may tell two models apart.
_IGNORED = re.compile(r"[\s_/\-‐‑–®™\u0300-\u036f]+")
_NO_MPN = re.compile(r"n\.?a\.?|none|null|unknown|doesnotapply|notapplicable|nichtzutreffend|0+|")


@dataclass(slots=True, eq=False)
class Match:
    """The prices of one product, with at most one from each shop."""

    prices: list[ShopPrice]
    grounds: frozenset[str] = frozenset()

    def joined(self, other: "Match", ground: str) -> "Match | None":
        """Both as one match, or None if a shop is in both."""
        if {each.shop for each in self.prices} & {each.shop for each in other.prices}:
            return None
        return Match(self.prices + other.prices, self.grounds | other.grounds | {ground})

    @property
    def matched_by(self) -> str | None:
        return " + ".join(each for each in (BY_GTIN, BY_MPN, BY_LIST) if each in self.grounds) or None


class Codes:
    """The crawled prices by their GTIN, and by their brand and MPN. It sets each price's `barcode`."""

    def __init__(self, prices: Sequence[ShopPrice], listed: Collection[ShopPrice] = ()) -> None:
        """Where a shop has one GTIN twice, the one that is `listed`, or else the cheaper, comes first."""
        self.by_gtin = _groups((usable_gtin(each.gtin), each) for each in prices)
        for gtin, group in self.by_gtin.items():
            shops = _groups((each.shop, each) for each in group).values()
            group[:] = [each for its in shops if _is_one_product(its) for each in its]
            group.sort(key=lambda each: (each not in listed, not each.is_on_sale, each.price or Decimal()))
            for each in group:
                each.barcode = gtin
        self.by_mpn = _groups((_brand_and_mpn(each.brand, each.mpn), each) for each in prices)

    def find(self, gtin: str | None, brand: str, mpn: str) -> list[tuple[ShopPrice, str]]:
        """Each shop's price for a list's row, and what it was found by."""
        barcode, found = usable_gtin(gtin), dict[str, tuple[ShopPrice, str]]()
        for each in self.by_gtin.get(barcode or "", ()):
            found.setdefault(each.shop, (each, BY_GTIN))
        group = self.by_mpn.get(_brand_and_mpn(brand, mpn) or "", ())
        for shop, (each, *others) in _groups((each.shop, each) for each in group).items():
            if not others and not (barcode and each.barcode):
                found.setdefault(shop, (each, BY_MPN))
        return list(found.values())


def match_by_codes(prices: Sequence[ShopPrice], codes: Codes) -> dict[ShopPrice, Match]:
    """Groups the prices by GTIN, and then by brand and MPN. Returns each price's group."""
    matches = {each: Match([each]) for each in prices}

    def join(group: Iterable[ShopPrice], ground: str) -> None:
        first, *rest = dict.fromkeys(matches[each] for each in group)
        for other in rest:
            first = first.joined(other, ground) or first
        matches.update(dict.fromkeys(first.prices, first))

    for group in filter(None, codes.by_gtin.values()):
        join(group, BY_GTIN)
    for group in codes.by_mpn.values():
        barcodes = {other.barcode for each in group for other in matches[each].prices} - {None}
        if len(barcodes) < 2 and len({each.shop for each in group}) == len(group):
            join(group, BY_MPN)
    return matches


def usable_gtin(gtin: str | None) -> str | None:
    """The GTIN in 14 digits. None for an in-store number, which means something else in another shop."""
    long_form = (gtin or "").zfill(_GTIN_DIGITS)
    return None if not gtin or _IN_STORE.fullmatch(long_form) else long_form


def folded_code(text: str | None) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFD", text or "").casefold())


def _is_one_product(prices: Sequence[ShopPrice]) -> bool:
    """Whether a shop's prices with one GTIN are for one product. A theme may print it on every page."""
    if len(prices) == 1:
        return True
    variants = Counter(each.product_url for each in prices if each.variant)
    names = {each.name or "" for each in prices}
    if max(variants.values(), default=0) > 1 or len(names) > _MOST_NAMES:
        return False
    # A second offer only adds to the name, as "Kettle (damaged box)" does.
    return all(one <= other for one, other in pairwise(sorted((set(words(name)) for name in names), key=len)))


def _groups(pairs: Iterable[tuple[str | None, ShopPrice]]) -> dict[str, list[ShopPrice]]:
    groups: dict[str, list[ShopPrice]] = {}
    for key, each in pairs:
        if key:
            groups.setdefault(key, []).append(each)
    return groups


def _brand_and_mpn(brand: str | None, mpn: str | None) -> str | None:
    if not (brand and mpn) or _NO_MPN.fullmatch(code := folded_code(mpn)):
        return None
    return f"{folded_code(brand)} {code}"
