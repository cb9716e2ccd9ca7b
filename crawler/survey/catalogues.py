"""Finds rows in a platform's lists: a product's variants, and the products that a listing shows."""

import math
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace
from functools import partial

from msgspec import structs

from crawler.digests import digest_of
from crawler.extract.addresses.url_parts import product_part
from crawler.extract.context import Card
from crawler.extract.discovery.matching import matches
from crawler.items import Offer
from crawler.parsing.reading import Entry, Purpose, Quote, Reading
from crawler.platforms.catalogue import Catalogue, CataloguePage, Row, listed_product
from crawler.survey.scout import Scout

_MOST_PAGES = 10_000
# One page of the list is read for every so many products of a listing:
PRODUCTS_SPARED = 8  # when it saves fetching their pages
_PRODUCTS_SETTLED = 25  # when their pages are fetched anyway, and it only makes their values exact


async def pages_of(
    scout: Scout, catalogue: Catalogue, most: int = _MOST_PAGES
) -> AsyncIterator[CataloguePage]:
    """Until the list ends, fails or repeats itself."""
    urls, seen = catalogue.urls, set[str]()
    for _ in range(most):
        page = await _first_to_answer(scout, catalogue, urls)
        if not page or seen.issuperset(row.id for row in page.rows):
            return
        seen.update(row.id for row in page.rows)
        yield page
        urls = (page.next_url,) if page.next_url else ()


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
    spares_pages = scout.wants_only_prices or options.get("incremental") == "cards"
    most_pages = math.ceil(size_of(listing) / (PRODUCTS_SPARED if spares_pages else _PRODUCTS_SETTLED))
    urls = [entry.url for entry in results.entries.values()]
    return await listed_entries(scout, results.catalogue, urls, most_pages)


def size_of(listing: Reading) -> int:
    """About how many products a listing has on all its pages."""
    total, results = listing.page.total, listing.results
    return total.count if total else len(results.entries) * max(1, results.last_page)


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
    name, count = _name(scout, catalogue), 0
    async for page in pages_of(scout, catalogue, most_pages):
        if not count and (page.total or 0) > most_pages * len(page.rows):
            break
        count += len(page.rows)
        rows = {f"{name} {key_of(row)}": structs.replace(row, words="") for row in page.rows}
        await scout.once.put(scout.lease, rows | {f"variants of {name}": page.variant_lists})
    return count


async def _first_to_answer(scout: Scout, catalogue: Catalogue, urls: Sequence[str]) -> CataloguePage | None:
    for url in urls:
        reading = await scout.visit(url, Purpose("catalogue", catalogue=catalogue))
        if reading and reading.catalogue_page:
            return reading.catalogue_page
    return None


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
        quote=None if row.variants else Quote(product, kind, row.review_count, row.is_rounded),
    )


def _name(scout: Scout, catalogue: Catalogue) -> str:
    return f"list {digest_of(scout.market, catalogue.urls[-1:])}"
