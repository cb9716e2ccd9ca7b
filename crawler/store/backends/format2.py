"""Fills what format 2 adds to a database of format 1, in which all jobs shared one price and one history.

MongoDB has no transactions, so this is safe to run again from any point.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import orjson

from crawler.items import Offer, shop_of
from crawler.store.backends.backend import Backend, Edit, Fields, portions
from crawler.store.products.jobs import COMPLETE
from crawler.store.products.sightings import offer_rows
from crawler.store.tables import Table
from crawler.store.values import as_json, with_amounts

# The columns that this step uses, as format 2 has them. Later formats have not been applied yet.
_PRICED = ("price", "list_price", "currency", "availability")
TERMS = ("price", "currency", "availability", "gone")
JOBS_OWN = (*_PRICED, "fetched_at", "confirmed_by", "confirmed_at", "gone_at")
PRODUCTS = Table("products", ("url",), (*JOBS_OWN, "shop", "offers"))
JOB_PRODUCTS = Table(
    "job_products",
    ("job", "product_url"),
    ("first_run", "last_run", *JOBS_OWN, "checked_run", "listed_run", "missed_runs"),
)
OFFERS = Table(
    "offers",
    ("product_url", "job", "variant"),
    ("position", "name", "sku", *_PRICED, "gtin", "mpn", "url", "fetched_at"),
)
PRICE_HISTORY = Table("price_history", ("product_url", "job", "seen_at"), (*TERMS, "run"))
OFFER_HISTORY = Table("offer_history", ("product_url", "job", "variant", "seen_at"), (*TERMS, "run"))
RUNS = Table("runs", ("job", "run"), ("first_fetch", "last_fetch", "outcome", "scope"))

_NO_JOB = ""  # which the migration's script has given to each row of the history
_terms = itemgetter(*TERMS)


def fill(backend: Backend) -> None:
    runs: defaultdict[str, list[Fields]] = defaultdict(list)
    for run in backend.read(RUNS):
        runs[run["job"]].append(run)
    for urls in portions([row[0] for row in backend.scan(PRODUCTS.only(), {})]):
        _fill_products(backend, runs, urls)


def _fill_products(backend: Backend, runs: dict[str, list[Fields]], urls: list[str]) -> None:
    stored = backend.keyed(PRODUCTS, "url", url=urls)
    products = {
        url: row | {"shop": shop_of(url), "confirmed_by": "page", "confirmed_at": row["fetched_at"]}
        for url, row in stored.items()
    }
    backend.save(PRODUCTS, [(stored[url], row) for url, row in products.items()])

    tracked = defaultdict(list)
    for row in backend.read(JOB_PRODUCTS, job=list(runs), product_url=urls):
        tracked[row["product_url"]].append(row)
    changes: list[Edit] = []
    history: list[Fields] = []
    offers: list[Fields] = []
    shared = list(backend.read(PRICE_HISTORY, product_url=urls, job=[_NO_JOB]))
    for url, rows in groupby(shared, itemgetter("product_url")):
        histories = _split(list(rows), tracked[url], runs)
        for own in tracked[url]:
            its = histories[own["job"]]
            history += its
            changes.append((own, own | _last_seen(products[url], its) | _absence(own, runs[own["job"]])))
            if its and _agree(its[-1], products[url]):
                offers += _offers(products[url], own)
    backend.save(JOB_PRODUCTS, changes)
    for table, added in ((OFFERS, offers), (OFFER_HISTORY, offers), (PRICE_HISTORY, history)):
        key = itemgetter(*table.key)
        known = set(map(key, backend.read(table, product_url=urls)))
        backend.save(table, [(None, row) for row in added if key(row) not in known])
    if moved := [url for url in urls if tracked[url]]:
        backend.delete(PRICE_HISTORY, {"product_url": moved, "job": [_NO_JOB]})


def _split(
    rows: list[Fields], tracked: list[Fields], runs: dict[str, list[Fields]]
) -> dict[str, list[Fields]]:
    """Each job's history of a product. A row that no run of any job accounts for goes to them all."""
    seen = {own["job"]: _runs_that_saw(rows, own, runs[own["job"]]) for own in tracked}
    histories = {}
    for own in tracked:
        job, run, its = own["job"], own["first_run"], []
        for place, row in enumerate(rows):
            run = seen[job].get(place, run)
            if place in seen[job] or not any(place in places for places in seen.values()):
                its.append(row | {"job": job, "run": run})
        histories[job] = [next(alike) for _, alike in groupby(its, _terms)] if len(tracked) > 1 else its
    return histories


def _runs_that_saw(rows: list[Fields], own: Fields, runs: Sequence[Fields]) -> dict[int, int]:
    """By a row's place, the job's first run that wrote it or that found it still true."""
    times = [row["seen_at"] for row in rows]
    first: dict[int, int] = {}
    for run in runs:
        if own["first_run"] <= run["run"] <= own["last_run"]:
            start = bisect_left(times, run["first_fetch"])
            end = bisect_right(times, run["last_fetch"])
            for place in range(max(0, min(start, end - 1)), end):
                first.setdefault(place, run["run"])
    return first


def _agree(row: Fields, product: Fields) -> bool:
    return bool(_terms(row) == _terms(product | {"gone": False}))


def _last_seen(product: Fields, history: list[Fields]) -> Fields:
    if not history:
        return {}
    last = history[-1]
    if not _agree(last, product):
        product = product | last | dict.fromkeys(("fetched_at", "confirmed_at"), last["seen_at"])
    return {name: product[name] for name in JOBS_OWN}


def _absence(own: Fields, runs: Sequence[Fields]) -> Fields:
    """Format 1 called a product vanished as soon as a complete run of the same search lacked it."""
    last = own["last_run"]
    scope = next((run["scope"] for run in runs if run["run"] == last), None)
    later = [
        run["run"]
        for run in runs
        if run["run"] > last and (run["scope"], run["outcome"]) == (scope, COMPLETE)
    ]
    return {"checked_run": max([last, *later[:1]]), "listed_run": last, "missed_runs": as_json(later[:1])}


def _offers(product: Fields, own: Fields) -> Iterator[Fields]:
    """Rows that serve for both `offers` and `offer_history`."""
    offers = [Offer(**with_amounts(offer, ["price"])) for offer in orjson.loads(product["offers"])]
    for row in offer_rows(product["url"], product["fetched_at"], offers):
        yield row | {"job": own["job"], "seen_at": row["fetched_at"], "gone": False, "run": own["last_run"]}
