"""Finds rows in a platform's lists: a product's variants, and the products that a listing shows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from hashlib import blake2b

from msgspec import structs

from crawler.extract.addresses.url_parts import product_part
from crawler.extract.context import Card
from crawler.extract.discovery.matching import matches
from crawler.items import Offer
from crawler.parsing.reading import Entry, Purpose, Quote, Reading
from crawler.platforms.catalogue import Catalogue, CataloguePage, Row, listed_product
from crawler.survey.scout import Scout

_RETRIES = 2  # one page of a list can save hundreds of requests
_MOST_PAGES = 10_000
# A page of the list is worth its request for so many of a listing's products: where it spares their pages,
# and where it only settles their values.
PRODUCTS_SPARED, _PRODUCTS_SETTLED = 8, 25


async def first_page(scout: Scout, catalogue: Catalogue) -> CataloguePage | None:
    for url in catalogue.urls:
        if page := await _page_at(scout, catalogue, url):
            return page
    return None


async def entries_of(
    scout: Scout,
    catalogue: Catalogue,
    rows: Sequence[Row],
    variant_lists: Sequence[str],
    words: str | None = None,
) -> list[Entry]:
    """The rows as a listing's entries. One whose variants cannot be had has no quote."""
    wanted = [variant for row in rows for variant in row.variants]
    variants: dict[str, Row] = {}
    for url in variant_lists if wanted else ():
        variants = await _look_up(scout, structs.replace(catalogue, urls=(url,)), wanted, lambda row: row.id)
        if variants:
            break
    return [_entry(_with_variants(row, variants), words) for row in rows]


async def listed_results(scout: Scout, listing: Reading) -> dict[str, Entry]:
    """The list's entries for a listing's own, by their addresses, as far as the list is worth reading."""
    results, options = listing.results, scout.lease.options
    if not (results.catalogue and results.entries):
        return {}
    total = (
        listing.page.total.count if listing.page.total else len(results.entries) * max(1, results.last_page)
    )
    spares_pages = scout.wants_only_prices or options.get("incremental") == "cards"
    most_pages = math.ceil(total / (PRODUCTS_SPARED if spares_pages else _PRODUCTS_SETTLED))
    urls = [entry.url for entry in results.entries.values()]
    return await listed_entries(scout, results.catalogue, urls, most_pages)


async def give_up_on(scout: Scout, catalogue: Catalogue) -> None:
    """Keeps listings from asking for a list that has failed."""
    await scout.once.put(scout.lease, {_name(scout, catalogue): 0})


async def listed_entries(
    scout: Scout, catalogue: Catalogue, urls: Sequence[str], most_pages: int
) -> dict[str, Entry]:
    """The whole shop's list, for those of these addresses that it has within so many pages."""
    keys = {product_part(url): url for url in urls}
    rows = await _look_up(scout, catalogue, list(keys), lambda row: product_part(row.product.url), most_pages)
    variant_lists = await scout.once.get(scout.lease, f"variants of {_name(scout, catalogue)}", list[str])
    entries = await entries_of(scout, catalogue, list(rows.values()), variant_lists or ())
    return {keys[key]: entry for key, entry in zip(rows, entries, strict=True)}


async def _look_up(
    scout: Scout,
    catalogue: Catalogue,
    keys: Sequence[str],
    key_of: Callable[[Row], str],
    most_pages: int = _MOST_PAGES,
) -> dict[str, Row]:
    name = _name(scout, catalogue)
    await scout.once.find_out(scout.lease, name, int, partial(_index, scout, catalogue, key_of, most_pages))
    found = await scout.once.get_many(scout.lease, (f"{name} {key}" for key in keys), Row)
    return {field.removeprefix(f"{name} "): row for field, row in found.items()}


async def _index(scout: Scout, catalogue: Catalogue, key_of: Callable[[Row], str], most_pages: int) -> int:
    """Leaves a list's rows where every worker can look them up, and says how many there were."""
    name, seen = _name(scout, catalogue), set[str]()
    page = await first_page(scout, catalogue)
    if page and (page.total or 0) > most_pages * len(page.rows):
        return 0
    for pages_left in reversed(range(most_pages)):
        if not page or seen.issuperset(row.id for row in page.rows):
            break
        seen.update(row.id for row in page.rows)
        rows = {f"{name} {key_of(row)}": structs.replace(row, words="") for row in page.rows}
        await scout.once.put(scout.lease, rows | {f"variants of {name}": page.variant_lists})
        page = await _page_at(scout, catalogue, page.next_url) if page.next_url and pages_left else None
    return len(seen)


async def _page_at(scout: Scout, catalogue: Catalogue, url: str) -> CataloguePage | None:
    reading = await scout.visit(url, Purpose("catalogue", catalogue=catalogue), retries=_RETRIES)
    return reading.catalogue_page if reading else None


def _with_variants(row: Row, found: dict[str, Row]) -> Row:
    if not (row.variants and row.variants.keys() <= found.keys()):
        return row
    product, variants = row.product, [(name, found[key].product) for key, name in row.variants.items()]
    offers = [
        Offer(
            name=name,
            sku=variant.sku,
            price=variant.price,
            list_price=variant.list_price,
            currency=variant.currency,
            availability=variant.availability,
            url=variant.url,
        )
        for name, variant in variants
    ]
    whole = replace(
        listed_product(product.url, product.name, product.sku, offers), fetched_at=product.fetched_at
    )
    return structs.replace(row, product=whole, variants={})


def _entry(row: Row, words: str | None) -> Entry:
    product = row.product
    kind = f"{row.kind} products{'' if product.price else ' with no price'}"
    return Entry(
        product.url,
        key=row.id,
        card=Card(product.name),
        state=row.state,
        is_promised=True,
        is_match=row.is_public and (not words or matches(words, row.words)),
        quote=None if row.variants else Quote(product, kind, row.review_count),
    )


def _name(scout: Scout, catalogue: Catalogue) -> str:
    return f"list {blake2b(repr((scout.market, catalogue.urls[-1:])).encode(), digest_size=8).hexdigest()}"
