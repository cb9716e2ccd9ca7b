"""Tables as users see them: with lists and dicts for JSON, and with one job's own prices."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

import orjson

from crawler.fields import OFFER_AMOUNTS, OFFER_FIELDS
from crawler.store.backends.backend import Backend, Fields, portions
from crawler.store.products.jobs import job_urls
from crawler.store.tables import JOB_PRODUCTS, JOBS_OWN, JSON_COLUMNS, OFFERS, PRODUCTS, Table
from crawler.store.values import with_amounts
from crawler.urls import without_secrets


def public_rows(
    backend: Backend, table: Table, job: str | None, urls: Sequence[str] | None
) -> Iterator[Fields]:
    table = table.only(*table.values)
    nested = JSON_COLUMNS.intersection(table.public) - {"offers"}
    is_products = table.name == PRODUCTS.name
    for only in _filters(backend, table, job, urls):
        rows = backend.read(table, **only)
        for row in _products(backend, job, only.get("url", []), rows) if is_products else rows:
            for name in nested:
                row[name] = orjson.loads(row[name])
            yield row


def product_extras(backend: Backend, job: str | None) -> Iterator[Fields]:
    for only in _filters(backend, PRODUCTS, job, None):
        yield from (orjson.loads(extra) for _, extra in backend.scan(PRODUCTS.only("extra"), only))


def offers_by_product(backend: Backend, job: str, urls: Sequence[str]) -> defaultdict[str, list[Fields]]:
    """The job's rows of `offers` for each product, in the order of its page."""
    offers = defaultdict(list)
    for offer in sorted(backend.read(OFFERS, product_url=urls, job=[job]), key=itemgetter("position")):
        offers[offer["product_url"]].append(offer)
    return offers


def _filters(
    backend: Backend, table: Table, job: str | None, urls: Sequence[str] | None
) -> Iterator[dict[str, list[Any]]]:
    of_job = {"job": [job]} if job is not None and "job" in table.key else {}
    column = "url" if table.name == PRODUCTS.name else "product_url"
    if column not in table.key or (urls is None and (job is None or table.name == JOB_PRODUCTS.name)):
        yield of_job
    else:
        for portion in job_urls(backend, job or "") if urls is None else portions(sorted(set(urls))):
            yield of_job | {column: portion}


def _products(backend: Backend, job: str | None, urls: list[str], rows: Iterator[Fields]) -> Iterator[Fields]:
    """With a job, only its products, and at the prices that it saw."""
    own_terms = JOB_PRODUCTS.only(*JOBS_OWN)
    tracked = backend.keyed(own_terms, "product_url", job=[job], product_url=urls) if job else {}
    offers = offers_by_product(backend, job, urls) if job else {}
    hide_keys = cache(without_secrets)
    for row in rows:
        own = tracked.get(row["url"])
        if job and not own:
            continue
        if own and own["fetched_at"]:  # or else the job has seen only its reviews
            row |= {name: own[name] for name in JOBS_OWN}
            its_offers = offers[row["url"]]
        else:
            its_offers = [with_amounts(offer, OFFER_AMOUNTS) for offer in orjson.loads(row["offers"])]
        # An earlier release stored fewer fields of a variant, and a search's URL with its keys.
        row["offers"] = [{name: offer.get(name) for name in OFFER_FIELDS} for offer in its_offers]
        if row.get("search_url"):
            row["search_url"] = hide_keys(row["search_url"])
        yield row
