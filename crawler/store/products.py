"""Writes a batch's products and the history of their prices."""

from collections.abc import Sequence
from operator import itemgetter

from crawler.fields import PRODUCT_FIELDS, is_stated
from crawler.items import Product, shop_of
from crawler.store import values
from crawler.store.backend import Backend, Fields
from crawler.store.tables import PRICE_HISTORY, PRODUCTS, SEARCH_POSITION

_COPIED = (*PRODUCT_FIELDS, *SEARCH_POSITION, "sources", "extra")
_terms = itemgetter(*PRICE_HISTORY.values)


def product_row(product: Product) -> Fields:
    """The product as a row of its own. Raises one of values.UNFIT."""
    fetched_at = values.moment(product.fetched_at) if product.fetched_at else values.now()
    return {
        "url": values.address(product.url),
        **{name: values.stored(getattr(product, name), PRODUCTS.type_of(name)) for name in _COPIED},
        "shop": values.text(shop_of(product.url)),
        "fetched_at": fetched_at,
        "first_seen": fetched_at,
        # A bit for each field, so that a report need not read the descriptions.
        "filled": sum(is_stated(getattr(product, name)) << bit for bit, name in enumerate(PRODUCT_FIELDS)),
    }


def write_products(backend: Backend, rows: Sequence[Fields]) -> None:
    """A product that is here twice is written twice, so that each of its prices reaches the history."""
    waiting = sorted(rows, key=itemgetter("fetched_at"))
    while waiting:
        distinct: dict[str, Fields] = {}
        waiting = [row for row in waiting if distinct.setdefault(row["url"], row) is not row]
        _write_distinct(backend, distinct)


def _write_distinct(backend: Backend, rows: dict[str, Fields]) -> None:
    stored = {row["url"]: row for row in backend.read(PRODUCTS, url=list(rows))}
    current = {url: _merged(stored.get(url), row) for url, row in rows.items()}
    backend.save(PRODUCTS, [(stored.get(url), row) for url, row in current.items()])

    # Compared with the history, not with the product, so that a replay completes a half-written batch.
    latest = {row["product_url"]: row for row in backend.read(PRICE_HISTORY, product_url=list(rows))}
    changes: list[tuple[Fields | None, Fields]] = []
    for url, product in current.items():
        last = latest.get(url)
        if last is None or (_terms(last) != _terms(product) and last["seen_at"] <= product["fetched_at"]):
            # The same fetch with another price is a cached page read by better rules: a correction.
            corrected = last if last and last["seen_at"] == product["fetched_at"] else None
            changes.append((corrected, {**product, "product_url": url, "seen_at": product["fetched_at"]}))
    backend.save(PRICE_HISTORY, changes)


def _merged(stored: Fields | None, seen: Fields) -> Fields:
    if stored is None:
        return seen
    older, newer = (seen, stored) if seen["fetched_at"] < stored["fetched_at"] else (stored, seen)
    position = {name: older[name] for name in SEARCH_POSITION if newer[name] is None}
    return {**newer, **position, "first_seen": stored["first_seen"]}
