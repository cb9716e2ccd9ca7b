"""What each shop asks for each product or variant, with no more of the product than a comparison needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from sys import intern

from crawler.items import Offer, shop_of, variant_keys
from crawler.store import Store
from crawler.store.backends.backend import Fields
from crawler.store.products.doubts import price_doubt
from crawler.store.tables import EMPTY_RUNS, JOB_PRODUCTS, RUNS, START_PAGES

GONE = "Gone"  # as an availability: the page is no more
NOT_READ = "NotRead"  # as an availability: a listed URL has given no product
UNDECIDED = "Undecided"  # as an availability: a listed page has variants, and the row names none of them

_OFF_SALE = frozenset({"OutOfStock", "SoldOut", "Discontinued", GONE, NOT_READ})
_FRESH = timedelta(hours=36)  # a daily watch, and some slack


@dataclass(slots=True, kw_only=True, eq=False)
class ShopPrice:
    shop: str
    url: str  # opens the variant, if the shop has an address for it
    product_url: str
    variant: str | None = None
    name: str | None = None
    page_name: str | None = None  # the product's, where `name` is a variant's
    label: str | None = None  # the variant's name in the page's menu
    menu: Sequence["ShopPrice"] = ()  # a product's variants, if they have no codes of their own
    brand: str | None = None
    gtin: str | None = None
    barcode: str | None = None  # the GTIN in its long form, if `Codes` has found that it names this product
    mpn: str | None = None
    price: Decimal | None = None
    currency: str | None = None
    availability: str | None = None
    checked: str | None = None  # ISO 8601
    is_stale: bool = False  # later runs have not confirmed it
    doubt: str | None = None  # why the price may be misread
    remark: str | None = None  # why it is UNDECIDED

    @property
    def is_on_sale(self) -> bool:
        return self.price is not None and self.availability not in _OFF_SALE


def shop_prices(store: Store, jobs: list[str]) -> dict[str, list[ShopPrice]]:
    """The prices by product URL. Each list starts with the variant that the page opens on."""
    found: dict[str, list[ShopPrice]] = {}
    for job in jobs:
        missed = set(_missed(store, job))
        chosen = {page["product_url"]: page["variant"] for page in store.part(START_PAGES, job=[job])}
        for row in store.products(job, "shop", "name", "brand", "gtin", "mpn"):
            url = row["url"]
            prices = _prices_of(row, chosen.get(url), is_stale=url in missed)
            known = found.get(url)
            if known and _differ(known[0].currency, row["currency"]):  # one shop, as seen from two countries
                found[f"{url} {job}"] = [_at(each, f"{each.shop} ({job})") for each in prices]
            elif not known or (known[0].checked or "") < (prices[0].checked or ""):
                found[url] = prices
    _merge_variant_pages(found)
    _mark_old([each for prices in found.values() for each in prices])
    return found


def _prices_of(row: Fields, chosen: str | None, *, is_stale: bool) -> list[ShopPrice]:
    """The chosen variant's price, or one for each variant with its own code, or else the product's."""
    offers = [Offer(**offer) for offer in row["offers"]]
    only = offers[0] if len(offers) == 1 else Offer()
    product = ShopPrice(
        shop=intern(row["shop"] or shop_of(row["url"])),
        url=row["url"],
        product_url=row["url"],
        name=row["name"],
        brand=_shared(row["brand"]),
        gtin=row["gtin"] or only.gtin,
        mpn=row["mpn"] or only.mpn,
        price=row["price"],
        currency=_shared(row["currency"]),
        availability=_shared(row["availability"]),
        checked=row["confirmed_at"] or row["fetched_at"],
        is_stale=is_stale,
        doubt=price_doubt(row["doubts"]),
    )
    if row["gone_at"]:
        product = replace(product, price=None, availability=GONE, checked=row["gone_at"], is_stale=False)
    has_own_codes = any(len({getattr(o, code) for o in offers}) > 1 for code in ("gtin", "mpn"))
    if len(offers) < 2:
        return [product]
    doubt = price_doubt(row["doubts"], of_variant=True)
    variants = [_variant(product, *pair, doubt) for pair in zip(variant_keys(offers), offers, strict=True)]
    if own := [each for each in variants if each.variant == chosen]:
        return [
            replace(own[0], url=product.url, gtin=own[0].gtin or product.gtin, mpn=own[0].mpn or product.mpn)
        ]
    if chosen:  # the page no longer offers it
        return [replace(product, variant=chosen, gtin=None, mpn=None, price=None, availability=GONE)]
    if not has_own_codes:
        return [replace(product, menu=variants if any(each.price for each in variants) else ())]
    return sorted(variants, key=lambda each: (each.gtin != product.gtin, each.price != product.price))


def _variant(product: ShopPrice, key: str, offer: Offer, doubt: str | None) -> ShopPrice:
    name = offer.name or key
    is_gone = product.availability == GONE
    return replace(
        product,
        url=offer.url or product.url,
        variant=key,
        name=name if (product.name or "") in name else f"{product.name} ({name})",
        page_name=product.name,
        label=name,
        doubt=doubt or (product.doubt if offer.price == product.price else None),
        gtin=offer.gtin,
        mpn=offer.mpn,
        price=None if is_gone else offer.price,
        currency=_shared(offer.currency) or product.currency,
        availability=GONE if is_gone else _shared(offer.availability) or product.availability,
    )


def _at(price: ShopPrice, shop: str) -> ShopPrice:
    return replace(price, shop=shop, menu=[_at(each, shop) for each in price.menu])


def _merge_variant_pages(found: dict[str, list[ShopPrice]]) -> None:
    """If a variant was read both on its product's page and at its own address, keeps the later price."""

    def identity(price: ShopPrice) -> tuple[str | None, ...]:
        return price.shop, price.product_url.partition("?")[0], price.name, price.variant

    variants = (each for prices in found.values() for each in prices if each.variant)
    latest = {identity(each): each for each in sorted(variants, key=lambda each: each.checked or "")}
    for prices in found.values():
        prices[:] = [latest[identity(each)] if each.variant else each for each in prices]


def _missed(store: Store, job: str) -> Iterator[str]:
    """The products that a later, ended run of the same search did not see."""
    runs = [run for table in (RUNS, EMPTY_RUNS) for run in store.part(table, job=[job]) if run["scope"]]
    latest = {run["scope"]: run["run"] for run in sorted(runs, key=lambda run: run["run"])}
    superseded = {run["run"] for run in runs} - set(latest.values())
    for seen in store.part(JOB_PRODUCTS.only("last_run"), job=[job]):
        if seen["last_run"] in superseded:
            yield seen["product_url"]


def _mark_old(prices: list[ShopPrice]) -> None:
    """Marks prices that are much older than the newest as stale, as when a shop is no longer crawled."""
    if newest := max((each.checked for each in prices if each.checked), default=None):
        limit = (datetime.fromisoformat(newest) - _FRESH).isoformat()
        for each in prices:
            for price in (each, *each.menu):
                price.is_stale |= price.price is not None and (price.checked or "") < limit


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and one != other)


def _shared(text: str | None) -> str | None:
    """Interns a text that thousands of products have, to save memory."""
    return text and intern(text)
