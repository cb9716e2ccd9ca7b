"""Removes a job, a shop, or what is older than a time. It is safe to run again after an interruption."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

from crawler.fields import OFFER_FIELDS
from crawler.items import shop_of
from crawler.store.backends.backend import Backend, Edit, Fields, portions
from crawler.store.queries.rows import offers_by_product
from crawler.store.reviews.counts import comment_counts
from crawler.store.store import Store
from crawler.store.tables import (
    ANNOUNCEMENTS,
    COMMENT_COUNTS,
    COMMENTS,
    EMPTY_RUNS,
    GONE_ANSWERS,
    JOB_PRODUCTS,
    JOBS_OWN,
    LAYOUTS,
    LINKS,
    OFFER_HISTORY,
    OFFERS,
    PAGES,
    PRICE_HISTORY,
    PRODUCTS,
    RUNS,
    START_PAGES,
    WATCH_LISTS,
    Table,
)
from crawler.store.values import as_json, run_start

_HISTORIES = (PRICE_HISTORY, OFFER_HISTORY)


@dataclass(frozen=True, kw_only=True)
class Selection:
    """What to forget: everything that meets all the conditions that are given."""

    job: str | None = None
    shop: str | None = None
    before: str | None = None  # a time as it is stored

    def has(self, job: str, url: str | None, time: str = "") -> bool:
        is_of_shop = not self.shop or (url is not None and shop_of(url) == self.shop)
        return self.job in (None, job) and is_of_shop and (not self.before or time < self.before)


@dataclass
class Forgotten:
    rows: Counter[str] = field(default_factory=Counter)  # by table
    urls: set[str] = field(default_factory=set)  # of the products and pages that no job keeps
    shops: set[str] = field(default_factory=set)  # of which nothing stays
    jobs: set[str] = field(default_factory=set)  # that lose anything
    kept_jobs: set[str] = field(default_factory=set)  # that keep anything


def forget(store: Store, selection: Selection, *, dry_run: bool) -> Forgotten:
    return _Sweep(store, selection, dry_run=dry_run).run()


class _Sweep:
    def __init__(self, store: Store, selection: Selection, *, dry_run: bool) -> None:
        self._store = store
        self._selection = selection
        self._dry_run = dry_run
        self._result = Forgotten()
        self._kept_shops: set[str] = set()
        self._runs_in_use: set[tuple[str, int]] = set()  # that last asked for a product which stays

    def run(self) -> Forgotten:
        jobs = self._store.jobs()
        urls = {row["product_url"] for row in self._store.part(JOB_PRODUCTS.only())}
        for portion in portions(sorted(urls)):
            self._store.edit(partial(self._products, jobs=jobs, urls=portion))
        for step in (self._lists, self._link_maps, self._layouts, self._runs):
            self._store.edit(step)
        self._result.shops = set(map(shop_of, self._result.urls)) - self._kept_shops
        return self._result

    def _products(self, backend: Backend, *, jobs: list[str], urls: list[str]) -> None:
        """Rows of job_products are deleted last, since a second attempt uses them to find the rest."""
        going: defaultdict[str, list[str]] = defaultdict(list)  # by job
        staying: defaultdict[str, list[Fields]] = defaultdict(list)  # by product
        for row in backend.read(JOB_PRODUCTS, job=jobs, product_url=urls):
            job, url = row["job"], row["product_url"]
            if self._selection.has(job, url, max(row["confirmed_at"] or "", run_start(row["last_run"]))):
                going[job].append(url)
            else:
                staying[url].append(row)
                self._keep(job, url)
                self._runs_in_use.add((job, row["checked_run"]))
        lost = {url for its in going.values() for url in its}
        if orphans := sorted(lost - staying.keys()):
            self._result.urls.update(orphans)
            self._result.rows[COMMENTS.name] += sum(
                c["comments"] for c in comment_counts(backend, orphans).values()
            )
            self._result.rows[PRODUCTS.name] += len(backend.find(PRODUCTS, "url", orphans, ["url"]))
            for table in (COMMENTS, COMMENT_COUNTS, PRODUCTS):
                self._delete(backend, table, {table.key[0]: orphans})
        if not self._dry_run:
            _hand_over(backend, {url: staying[url] for url in lost & staying.keys()})
        if self._selection.before and staying:
            self._old_history(backend, {(row["job"], url) for url, its in staying.items() for row in its})
        for job, its in going.items():
            self._result.jobs.add(job)
            for table in (*_HISTORIES, OFFERS, JOB_PRODUCTS):
                only = {"job": [job], "product_url": its}
                self._result.rows[table.name] += sum(1 for _ in backend.scan(table, only))
                self._delete(backend, table, only)

    def _old_history(self, backend: Backend, staying: set[tuple[str, str]]) -> None:
        """Deletes old prices but for the last, which was still in force when the kept period began."""
        for table in _HISTORIES:
            series = table.key[:-1]
            rows = backend.read(table, product_url=sorted({url for _, url in staying}))
            for key, its in groupby(list(rows), itemgetter(*series)):
                url, job = key[:2]
                old = [row["seen_at"] for row in its if self._selection.has(job, url, row["seen_at"])][:-1]
                if old and (job, url) in staying:
                    self._result.rows[table.name] += len(old)
                    only = {name: [value] for name, value in zip(series, key, strict=True)}
                    self._delete(backend, table, only | {"seen_at": old})

    def _lists(self, backend: Backend) -> None:
        has, gone = self._selection.has, self._result.urls
        pages = backend.read(START_PAGES)
        self._remove(
            backend,
            START_PAGES,
            [p for p in pages if p["product_url"] in gone or self._selects_start_page(p)],
        )
        answers = backend.read(GONE_ANSWERS)
        self._remove(backend, GONE_ANSWERS, [a for a in answers if has(a["job"], a["url"], a["fetched_at"])])
        entries = backend.read(WATCH_LISTS)
        self._remove(
            backend, WATCH_LISTS, [row for row in entries if has(row["job"], row["url"], row["read_at"])]
        )

    def _selects_start_page(self, page: Fields) -> bool:
        return not self._selection.before and self._selection.has(page["job"], page["product_url"])

    def _link_maps(self, backend: Backend) -> None:
        going = []
        for page in backend.read(PAGES):
            if self._selection.has(page["job"], page["url"], page["fetched_at"]):
                going.append({name: page[name] for name in (*PAGES.key, "link_count")})
            else:
                self._keep(page["job"], page["url"])
        for job, pages in groupby(going, itemgetter("job")):
            for portion in portions(pages):
                urls = [page["url"] for page in portion]
                self._result.urls.update(urls)
                self._result.rows[LINKS.name] += sum(page["link_count"] for page in portion)
                self._delete(backend, LINKS, {"job": [job], "source": urls})
        self._remove(backend, PAGES, going)

    def _layouts(self, backend: Backend) -> None:
        """All jobs share a shop's layout, so it goes with the last of the shop's products."""
        shops = [shop for (shop,) in backend.scan(LAYOUTS.only(), {})]
        unused = [shop for shop in shops if shop not in self._kept_shops]
        for portion in portions(shop for shop in unused if self._selection.shop in (None, shop)):
            self._result.rows[LAYOUTS.name] += len(portion)
            self._delete(backend, LAYOUTS, {"shop": portion})

    def _runs(self, backend: Backend) -> None:
        """If a search keeps some runs, the run just before them stays too, so that they can be compared."""
        going: list[Fields] = []
        runs = sorted([*backend.read(RUNS), *backend.read(EMPTY_RUNS)], key=itemgetter("job", "run"))
        wanting: set[tuple[str, str]] = set()  # searches with a later run that stays
        for run in reversed(runs):
            job, search = run["job"], (run["job"], run["scope"])
            is_needed = (job, run["run"]) in self._runs_in_use
            if is_needed or not self._selection.has(job, run["start_url"], run_start(run["run"])):
                wanting.add(search)
                self._result.kept_jobs.add(job)
            elif search in wanting and "last_fetch" in run:
                wanting.remove(search)
            else:
                going.append(run)
        keys = {(run["job"], run["run"]) for run in going}
        emptied = {job for job, _ in keys} - self._result.kept_jobs
        marks = [
            row
            for row in backend.read(ANNOUNCEMENTS)
            if row["job"] in emptied or (row["job"], row["run"]) in keys
        ]
        self._remove(backend, ANNOUNCEMENTS, marks)
        self._remove(backend, EMPTY_RUNS, [run for run in going if "last_fetch" not in run])
        self._remove(backend, RUNS, [run for run in going if "last_fetch" in run])

    def _keep(self, job: str, url: str) -> None:
        self._result.kept_jobs.add(job)
        self._kept_shops.add(shop_of(url))

    def _remove(self, backend: Backend, table: Table, rows: Sequence[Fields]) -> None:
        """Deletes rows that are given in key order. Those that share all but the last column go together."""
        *shared, last = table.key
        self._result.rows[table.name] += len(rows)
        self._result.jobs.update(row["job"] for row in rows)
        for key, alike in groupby(rows, lambda row: {name: [row[name]] for name in shared}):
            for portion in portions(row[last] for row in alike):
                self._delete(backend, table, key | {last: portion})

    def _delete(self, backend: Backend, table: Table, only: dict[str, list[Any]]) -> None:
        if not self._dry_run:
            backend.delete(table, only)


def _hand_over(backend: Backend, heirs: dict[str, list[Fields]]) -> None:
    """A product that another job keeps must not go on showing the forgotten job's price."""
    changes: list[Edit] = []
    for product in list(backend.read(PRODUCTS, url=list(heirs))) if heirs else ():
        heir = max(heirs[product["url"]], key=lambda row: row["fetched_at"] or "")
        if heir["fetched_at"]:
            rows = offers_by_product(backend, heir["job"], [product["url"]])[product["url"]]
            offers = as_json([{name: row[name] for name in OFFER_FIELDS} for row in rows])
            changes.append((product, product | {name: heir[name] for name in JOBS_OWN} | {"offers": offers}))
    backend.save(PRODUCTS, changes)
