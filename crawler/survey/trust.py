"""A platform's list and a listing's cards are trusted only for the kinds of product whose pages agree.

Tax, currency, market and a logged-in price can all differ, and within one shop they can differ by kind.
"""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from functools import partial
from typing import NamedTuple, Self

from msgspec import Struct

from crawler.extract.addresses.url_parts import same_page
from crawler.extract.context import Card
from crawler.extract.values.text import are_alike, words
from crawler.items import Product, shop_of
from crawler.parsing.reading import Entry, Purpose, Quote
from crawler.survey.scout import Scout

_CARD_SAMPLE = 4  # pages that are checked for each kind of card; one or two will do for a list
_SPARE_PAGES = 2  # that are tried in place of pages which cannot be had
_NO_PAGES, _HAS_VARIANTS = "no pages", "variants"  # objections that the summary does not mention
_CENT = Decimal("0.01")


class _Kind(NamedTuple):
    shop: str
    is_card: bool
    name: str

    @classmethod
    def of(cls, quote: Quote) -> Self:
        return cls(shop_of(quote.product.url), quote.is_card, quote.kind.rpartition("\n")[2])


class Verdict(Struct, frozen=True):
    """What the sample of one kind showed."""

    objection: str | None = None  # why the kind is not trusted
    currency: str | None = None
    availability: str | None = None  # if all the pages had the same
    has_variants: bool = False


async def trusted(
    scout: Scout, entries: Sequence[Entry], layout: bytes | None, sample_size: int | None = None
) -> tuple[list[Entry], set[str]]:
    """The entries, less each quote that cannot be trusted, and what a user should be told of that."""
    kinds: defaultdict[_Kind, list[Quote]] = defaultdict(list)
    for quote in filter(None, (entry.quote for entry in entries)):
        kinds[_Kind.of(quote)].append(quote)
    verdicts = {}
    for place, kind in enumerate(sorted(kinds, key=lambda kind: -len(kinds[kind]))):
        # A second page of the commonest kind keeps one product that has no tax from vouching for the rest.
        size = sample_size or (_CARD_SAMPLE if kind.is_card else 1 if place else 2)
        name = f"trust {tuple(kind)} {scout.market} {'with' if layout else 'without'} a layout"
        judge = partial(_judge, scout, kinds[kind], layout, size)
        verdicts[kind] = await scout.once.find_out(scout.lease, name, Verdict, judge)
    believed = [kind for kind in kinds if kind.is_card and not verdicts[kind].objection]
    showing_stock = await _showing_stock(scout, [quote for kind in believed for quote in kinds[kind]])
    settled = [
        _settled(entry, verdicts[_Kind.of(entry.quote)], showing_stock) if entry.quote else entry
        for entry in entries
    ]
    return settled, {remark for kind in verdicts if (remark := await _remark(scout, kind, verdicts[kind]))}


def _template(quote: Quote) -> str:
    return f"shows stock {shop_of(quote.product.url)} {quote.kind.splitlines()[0]}"


async def _showing_stock(scout: Scout, cards: list[Quote]) -> set[str]:
    """The templates in which some card says "sold out". In others, a card's silence means nothing."""
    if sold_out := {_template(card): True for card in cards if card.product.availability == "OutOfStock"}:
        await scout.once.put(scout.lease, sold_out)
    return {name for name in set(map(_template, cards)) if await scout.once.get(scout.lease, name, bool)}


def _settled(entry: Entry, verdict: Verdict, showing_stock: set[str]) -> Entry:
    """The entry with no quote if its kind is not trusted, or else with the sample's currency and stock."""
    assert entry.quote
    if verdict.objection:
        is_in_doubt = verdict.objection == _NO_PAGES and not entry.quote.is_card
        return entry._replace(quote=None, is_promised=entry.is_promised and not is_in_doubt)
    product = entry.quote.product
    currency = product.currency or (verdict.currency if product.price else None)
    is_telling = entry.quote.is_card and _template(entry.quote) in showing_stock
    product = replace(
        product,
        currency=currency,
        availability=product.availability or (verdict.availability if is_telling else None),
        offers=[replace(offer, currency=offer.currency or currency) for offer in product.offers],
    )
    return entry._replace(quote=entry.quote._replace(product=product))


async def _remark(scout: Scout, kind: _Kind, verdict: Verdict) -> str | None:
    if not verdict.objection and kind.is_card and verdict.has_variants:
        return f"{kind.shop}: its cards do not show variants; only=products reads them"
    if verdict.objection in (None, _NO_PAGES, _HAS_VARIANTS):
        return None
    # A shop gets one line, with the first objection for an example.
    name, source = f"objection {kind.shop}", "its cards" if kind.is_card else "its list"
    await scout.once.put(scout.lease, {name: f"{source} {verdict.objection}"})
    first = await scout.once.get(scout.lease, name, str)
    return f"{kind.shop}: products were read from their pages where {first}"


async def _judge(scout: Scout, quotes: list[Quote], layout: bytes | None, size: int) -> Verdict:
    pairs = await _with_pages(scout, quotes, layout, size)
    if not pairs:
        return Verdict(_NO_PAGES)
    for quote, page in pairs:
        objection = _card_objection(quote.product, page) if quote.is_card else _list_objection(quote, page)
        if objection := objection or _rule_objection(quote.product, page):
            return Verdict(objection)
    quote, pages = pairs[0][0], [page for _, page in pairs]
    if quote.is_card and all(len({offer.price for offer in page.offers}) > 1 for page in pages):
        return Verdict(_HAS_VARIANTS)
    stock = {page.availability for page in pages}
    return Verdict(
        currency=pages[0].currency,
        availability=stock.pop() if len(stock) == 1 else None,
        has_variants=any(page.offers for page in pages),
    )


async def _with_pages(
    scout: Scout, quotes: list[Quote], layout: bytes | None, size: int
) -> list[tuple[Quote, Product]]:
    """Some of the quotes, from all along them, each with the product that its page shows."""
    step = max(1, len(quotes) // size)
    spread = sorted(range(len(quotes)), key=lambda place: place % step)

    async def read(quote: Quote) -> tuple[Quote, Product] | None:
        # The page is told the name, but not the price that it is to confirm.
        card = Card(quote.product.name)
        purpose = Purpose("product", card=card, is_promised=True, layout=layout, wants_reviews=False)
        reading = await scout.visit(quote.product.url, purpose)
        page = reading and reading.page.product
        return (quote, page) if page and (page.price or not quote.product.price) else None

    pairs = list(filter(None, await asyncio.gather(*(read(quotes[place]) for place in spread[:size]))))
    for place in spread[size : size + _SPARE_PAGES]:
        if not pairs and (pair := await read(quotes[place])):
            pairs.append(pair)
    return pairs


def _list_objection(quote: Quote, page: Product) -> str | None:
    """A page may show any of the variants, and need not have them all."""
    listed = quote.product
    prices = {_rounded(price, quote) for price in (listed.price, *(offer.price for offer in listed.offers))}
    shown = [page.price, *(offer.price for offer in page.offers if offer.price and listed.offers)]
    if other := [price for price in shown if _rounded(price, quote) not in prices]:
        return f"gives {listed.price or 'no price'} and a page shows {other[0]}"
    if listed.currency and page.currency and listed.currency != page.currency:
        return f"is in {listed.currency} and a page is in {page.currency}"
    if listed.name and page.name and not are_alike(page.name, listed.name):
        return "names a product otherwise than its page, as in another language"
    return None


def _card_objection(card: Product, page: Product) -> str | None:
    if card.price != page.price or card.list_price not in (None, page.list_price):
        return "show other prices"
    if words(card.name or "") != words(page.name or ""):
        return "show other names"
    if card.availability and page.availability not in (None, card.availability):
        return "show another stock"
    return None if same_page(card.url) == same_page(page.url) else "link to them by other addresses"


def _rule_objection(quoted: Product, page: Product) -> str | None:
    """A user's rule may correct only a few products, which a sample would miss."""
    ruled = [name for name in ("price", "list_price", "availability") if page.sources.get(name) == "rules"]
    if page.sources.get("currency") == "rules" and quoted.currency not in (None, page.currency):
        ruled.append("currency")
    return f"cannot follow your rule for {ruled[0]}" if ruled else None


def _rounded(price: Decimal | None, quote: Quote) -> Decimal | None:
    """A page's data may hold more decimals than it prints."""
    return price and price.quantize(Decimal(1) if quote.is_rounded else _CENT, ROUND_HALF_UP)
