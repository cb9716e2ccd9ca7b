"""Tables as users see them: with lists and dicts for JSON, and with one job's own prices."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

import orjson

from crawler.fields import OFFER_AMOUNTS, OFFER_FIELDS
from crawler.store.backends.backend import Backend, Fields, portions
from crawler.store.products.jobs import job_urls
from crawler.store.tables import JOB_PRODUCTS, JOBS_OWN, JSON_COLUMNS, OFFERS, PRODUCTS, Table
from crawler.store.values import with_amounts
from crawler.urls import without_secrets

_EXTRAS = Table(PRODUCTS.name, PRODUCTS.key, ("extra",))


def public_rows(
    backend: Backend, table: Table, job: str | None, urls: Sequence[str] | None
) -> Iterator[Fields]:
    for only in _filters(backend, table, job, urls):
        rows = _decoded(backend, table, only)
        yield from _as_seen_by(backend, job, only["url"], rows) if job and table is PRODUCTS else rows


def product_extras(backend: Backend, job: str | None) -> Iterator[Fields]:
    for only in _filters(backend, PRODUCTS, job, None):
        yield from (orjson.loads(extra) for _, extra in backend.scan(_EXTRAS, only))


def _filters(
    backend: Backend, table: Table, job: str | None, urls: Sequence[str] | None
) -> Iterator[dict[str, list[Any]]]:
    of_job = {"job": [job]} if job is not None and "job" in table.key else {}
    column = "url" if table is PRODUCTS else "product_url"
    if column not in table.key or (urls is None and (job is None or table is JOB_PRODUCTS)):
        yield of_job
    else:
        for portion in job_urls(backend, job or "") if urls is None else portions(sorted(set(urls))):
            yield of_job | {column: portion}


def _decoded(backend: Backend, table: Table, only: dict[str, list[Any]]) -> Iterator[Fields]:
    public = table.public
    nested = JSON_COLUMNS.intersection(public)
    for values in backend.scan(table, only):
        row = dict(zip(public, values, strict=False))
        row.update({name: orjson.loads(row[name]) for name in nested})
        if "offers" in row:
            # One that was stored by an earlier version lacks the newer fields.
            offers = (dict.fromkeys(OFFER_FIELDS) | offer for offer in row["offers"])
            row["offers"] = [with_amounts(offer, OFFER_AMOUNTS) for offer in offers]
        if row.get("search_url"):  # an earlier version stored it with any key
            row["search_url"] = without_secrets(row["search_url"])
        yield row


def _as_seen_by(backend: Backend, job: str, urls: list[str], products: Iterator[Fields]) -> Iterator[Fields]:
    tracked = backend.keyed(JOB_PRODUCTS, "product_url", job=[job], product_url=urls)
    offers = defaultdict(list)
    for offer in sorted(backend.read(OFFERS, product_url=urls, job=[job]), key=itemgetter("position")):
        offers[offer["product_url"]].append({name: offer[name] for name in OFFER_FIELDS})
    for product in products:
        if own := tracked.get(product["url"]):
            if own["fetched_at"]:  # or else the job has seen only its reviews
                product |= {name: own[name] for name in JOBS_OWN} | {"offers": offers[product["url"]]}
                product["doubts"] = orjson.loads(own["doubts"])
            yield product
