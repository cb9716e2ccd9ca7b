"""Proposes, for each row of a list, the product that it means in each crawled shop."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import inf

from crawler.watch.columns import ListedProduct
from crawler.watch.matching import Codes, folded_code, usable_gtin
from crawler.watch.names.index import Index, Rarity, terms
from crawler.watch.names.judgement import judge
from crawler.watch.names.traits import traits
from crawler.watch.prices import GONE, ShopPrice
from crawler.watch.variants import any_of, named_by, variants_of

MOST_CANDIDATES = 3

_MARGIN = 0.05  # by which a sure match's score leads the row's next product, and the product's next row
_REMEMBERED = 20_000  # names


@dataclass(slots=True)
class Candidate:
    price: ShopPrice
    score: float
    doubt: str | None  # why it is not sure
    is_contradicted: bool = False

    @property
    def is_sure(self) -> bool:
        return self.doubt is None


@dataclass(frozen=True, slots=True)
class Wanted:
    product: ListedProduct
    known: Sequence[ShopPrice] = ()  # what the row's addresses have led to
    shops: frozenset[str] = frozenset()  # for which it has an address


Proposals = list[dict[str, list[Candidate]]]  # for each row, by shop, the best first


def propose(rows: Sequence[Wanted], pages: Mapping[str, list[ShopPrice]]) -> Proposals:
    """`pages` are the crawled products by URL, each with its variants."""
    shops = _Shops([page for page in pages.values() if page[0].availability != GONE])
    products = list(map(_completed, rows))
    for product in products:
        shops.rarity.add(terms(_full_name(product)))
    proposals = [shops.candidates(product, row.shops) for row, product in zip(rows, products, strict=True)]
    _give_each_product_to_one_row(rows, products, proposals)
    return proposals


class _Shops:
    def __init__(self, pages: Sequence[list[ShopPrice]]) -> None:
        self.rarity = Rarity()
        self._codes = Codes(list(dict.fromkeys(each for page in pages for each in page)))
        self._pages: defaultdict[str, list[list[ShopPrice]]] = defaultdict(list)
        self._indexes: defaultdict[str, Index] = defaultdict(lambda: Index(self.rarity))
        self._traits = lru_cache(_REMEMBERED)(traits)
        for page in pages:
            self._pages[page[0].shop].append(page)
            labels = (
                terms(f"{each.label or ''} {each.mpn or ''}") for each in variants_of(page) if each.variant
            )
            self._indexes[page[0].shop].add(terms(_full_name(page[0])).union(*labels))

    def candidates(self, product: ListedProduct, skipped: frozenset[str]) -> dict[str, list[Candidate]]:
        by_code = {each.shop: each for each, _ in self._codes.find(product.gtin, product.brand, product.mpn)}
        its_terms = terms(_full_name(product))
        found = {}
        for shop in sorted(self._pages.keys() - skipped):
            if shop in by_code:
                found[shop] = [Candidate(by_code[shop], inf, None)]
                continue
            pages = (self._pages[shop][place] for place in self._indexes[shop].shortlist(its_terms))
            # A variant may have been read on its product's page and at its own address.
            judged = filter(None, (self._candidate(product, page) for page in pages))
            if candidates := {each.price.url: each for each in judged}:
                found[shop] = _ranked(list(candidates.values()))
        return found

    def _candidate(self, product: ListedProduct, page: list[ShopPrice]) -> Candidate | None:
        variants = named_by(_full_name(product), variants_of(page))
        price = any_of(variants) or (variants or page)[0]
        if len(variants) > 1:  # the page is the match, and `compare` says if the row has to name a variant
            names_none = len(variants) == len(variants_of(page))
            price = replace(price, name=price.page_name if names_none else price.name, url=price.product_url)
        ours, theirs = self._traits(_name_beside(product, price)), self._traits(_name_beside(price, product))
        if not (judged := judge(ours, theirs, self.rarity)):
            return None
        if reason := _other_codes(product, price) or (None if variants else "no such variant"):
            return Candidate(price, judged.score, reason, is_contradicted=True)
        return Candidate(price, *judged)


def _ranked(candidates: list[Candidate]) -> list[Candidate]:
    """The best few candidates. Only the first may be sure, and only if no other comes close."""
    candidates.sort(key=lambda each: each.score - 2 * _MARGIN * each.is_contradicted, reverse=True)
    for other in candidates[1:]:
        if not other.is_contradicted and candidates[0].score - other.score < _MARGIN:
            candidates[0].doubt = candidates[0].doubt or "another product fits as well"
        other.doubt = other.doubt or "another product fits better"
    return candidates[:MOST_CANDIDATES]


def _other_codes(product: ListedProduct, price: ShopPrice) -> str | None:
    if (gtin := usable_gtin(product.gtin)) and price.barcode and gtin != price.barcode:
        return "another GTIN"
    ours, theirs = folded_code(product.brand), folded_code(price.brand)
    if (
        ours
        and theirs
        and ours not in folded_code(_full_name(price))
        and theirs not in folded_code(_full_name(product))
    ):
        return "another brand"
    return None


def _give_each_product_to_one_row(
    rows: Sequence[Wanted], products: Sequence[ListedProduct], proposals: Proposals
) -> None:
    """Doubts a match that fits another row as well. Identical rows count as one."""
    claims: defaultdict[tuple[str, str | None], dict[ListedProduct, float]] = defaultdict(dict)
    for row, product, by_shop in zip(rows, products, proposals, strict=True):
        for price in row.known:
            claims[price.product_url, price.variant][product] = inf
        for first, *_ in by_shop.values():
            if not first.is_contradicted:
                claims[first.price.product_url, first.price.variant][product] = first.score
    for product, by_shop in zip(products, proposals, strict=True):
        for first, *_ in by_shop.values():
            others = claims[first.price.product_url, first.price.variant].items()
            if first.is_sure and any(p != product and first.score < score + _MARGIN for p, score in others):
                first.doubt = "it fits another row as well"


def _completed(row: Wanted) -> ListedProduct:
    """The row's product, with its gaps filled from the pages that the row lists."""
    product = row.product
    for price in row.known:
        product = ListedProduct(
            product.name or price.name or "",
            product.brand or price.brand or "",
            product.mpn or price.mpn or "",
            product.typed_gtin or price.barcode or "",
        )
    return product


def _full_name(product: ListedProduct | ShopPrice) -> str:
    return " - ".join(filter(None, (product.brand, product.name, product.mpn)))


def _name_beside(product: ListedProduct | ShopPrice, other: ListedProduct | ShopPrice) -> str:
    """The name to compare, with its brand and MPN if the other side has anything to hold them against."""
    name, others = folded_code(product.name), folded_code(other.name)
    has_brand = other.brand or folded_code(product.brand) in others
    has_mpn = other.mpn or (name != others and any(map(str.isdigit, others)))
    return " - ".join(
        filter(None, (product.brand if has_brand else "", product.name, product.mpn if has_mpn else ""))
    )
