"""The store as the rest of the program sees it."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Self, TypeVar

import orjson

from crawler.errors import WrongUsage
from crawler.fields import OFFER_AMOUNTS
from crawler.items import Comment, Product, Record, WebPage
from crawler.store import schema
from crawler.store.backend import Backend, Fields, Overtaken, Refused, StoreUnavailable
from crawler.store.comments import Pages, write_comments
from crawler.store.jobs import write_outcome, write_run
from crawler.store.links import Visit, visit, write_visits
from crawler.store.location import kind_of
from crawler.store.products import product_row, write_products
from crawler.store.report import Count, Report, build_report, full_counts, job_urls
from crawler.store.review import Review, sighting
from crawler.store.tables import JSON_COLUMNS, READABLE, Table
from crawler.store.values import UNFIT, with_amounts

T = TypeVar("T")

_ATTEMPTS = 8
_DRIVERS = {"postgresql": "psycopg", "mongodb": "pymongo"}


@dataclass(frozen=True)
class Rejected:
    record: Record
    reason: str


class Store:
    """One connection, for one thread at a time. Every method may raise StoreUnavailable."""

    def __init__(self, backend: Backend, *, create: bool) -> None:
        self._backend = backend
        with self._reading():
            self.id = self._until_alone(lambda _: (schema.prepare if create else schema.check)(backend))

    def write(self, job: str, run: int, pages: Sequence[Sequence[Record]]) -> list[Rejected]:
        """Durably stores the records of each fetched page, less those returned. A replay changes nothing."""
        try:
            return self._write(job, run, pages)
        except Refused as refusal:
            if len(pages) == 1:
                return self._sift(job, run, [], pages[0], refusal)
        half = len(pages) // 2
        return self.write(job, run, pages[:half]) + self.write(job, run, pages[half:])

    def end_run(self, job: str, run: int, outcome: str, scope: str) -> None:
        with self._reading():
            self._until_alone(lambda _: write_outcome(self._backend, job, run, outcome, scope))

    def full_counts(self, job: str) -> Iterator[list[Count]]:
        with self._reading():
            yield from full_counts(self._backend, job)

    def report(self, job: str, run: int | None = None, *, short_limit: int = 10) -> Report:
        """On the products of a run: by default the latest that stored anything."""
        with self._reading():
            return build_report(self._backend, job, run, short_limit)

    def rows(self, table: str, job: str | None = None) -> Iterator[Fields]:
        """Streams a table in key order, or the part of it that any run of the job saw."""
        if table not in READABLE:
            raise WrongUsage(f"There is no table {table!r}; choose from {', '.join(READABLE)}")
        return self._rows(READABLE[table], job)

    def part(self, table: Table, **only: Sequence[Any]) -> Iterator[Fields]:
        """Streams, in key order and as stored, the rows whose key columns have one of the given values."""
        with self._reading():
            yield from self._backend.read(table, **only)

    def close(self) -> None:
        self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _write(self, job: str, run: int, pages: Sequence[Sequence[Record]]) -> list[Rejected]:
        def attempt(overtaken: bool) -> list[Rejected]:
            products, comments, visits, rejected = _sort_out(pages)
            times = {seen.fetched_at for its in comments.values() for page in its for seen in page}
            times.update(row["fetched_at"] for row in products)
            if times:
                with self._backend.transaction():
                    write_products(self._backend, products)
                    if comments:
                        write_comments(self._backend, comments, recount=overtaken)
                    write_run(self._backend, job, run, {*comments, *(row["url"] for row in products)}, times)
            if visits:
                with self._backend.transaction():
                    write_visits(self._backend, job, run, visits)
            return rejected

        return self._until_alone(attempt)

    def _sift(
        self, job: str, run: int, accepted: list[Record], suspects: Sequence[Record], refusal: Refused
    ) -> list[Rejected]:
        """Halves a refused page. What was accepted goes along, or a twin would pass for its repeat."""
        if len(suspects) == 1:
            return [Rejected(suspects[0], str(refusal))]
        rejected = []
        half = len(suspects) // 2
        for part in (suspects[:half], suspects[half:]):
            try:
                unfit = self._write(job, run, [[*accepted, *part]])
            except Refused as again:
                rejected += self._sift(job, run, accepted, part, again)
            else:
                rejected += unfit
                accepted += [record for record in part if all(record is not bad.record for bad in unfit)]
        return rejected

    def _until_alone(self, attempt: Callable[[bool], T]) -> T:
        for number in range(_ATTEMPTS):
            try:
                with self._backend.errors():
                    return attempt(number > 0)
            except Overtaken:
                continue
        raise self._backend.unavailable("another writer keeps changing the same rows")

    def _rows(self, table: Table, job: str | None) -> Iterator[Fields]:
        with self._reading():
            if job is None:
                filters: Iterator[dict[str, list[str]]] = iter([{}])
            elif table.key[0] == "job":
                filters = iter([{"job": [job]}])
            else:
                filters = ({table.key[0]: urls} for urls in job_urls(self._backend, job))
            public = table.public
            nested = JSON_COLUMNS.intersection(public)
            for only in filters:
                for values in self._backend.scan(table, only):
                    row = dict(zip(public, values, strict=False))
                    row.update({name: orjson.loads(row[name]) for name in nested})
                    if "offers" in row:
                        row["offers"] = [with_amounts(offer, OFFER_AMOUNTS) for offer in row["offers"]]
                    yield row

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with self._backend.errors():
                yield
        except Refused as refusal:  # with no record to blame
            raise self._backend.unavailable(refusal) from None


def open_store(url: str, *, create: bool = True) -> Store:
    """Connects, migrates and proves that it can write; with create=False, only connects, for reading."""
    kind = kind_of(url)
    # With pyOpenSSL installed, as Scrapy has it, importing pymongo prints a warning that is not for users.
    warnings.filterwarnings("ignore", module=r"pymongo\.ocsp_support")
    try:
        module = import_module(f"crawler.store.{kind}")
    except ImportError:
        if kind not in _DRIVERS:
            raise
        raise StoreUnavailable(
            f"A {kind}:// store needs {_DRIVERS[kind]}: pip install 'fleet-crawler[{kind}]'"
        ) from None
    backend: Backend = module.Database(url, create=create)
    try:
        return Store(backend, create=create)
    except BaseException:
        backend.close()
        raise


def _sort_out(pages: Sequence[Sequence[Record]]) -> tuple[list[Fields], Pages, list[Visit], list[Rejected]]:
    products: list[Fields] = []
    comments: Pages = defaultdict(list)
    visits: list[Visit] = []
    rejected: list[Rejected] = []
    for page in pages:
        by_product: defaultdict[str, list[Review]] = defaultdict(list)
        for record in page:
            try:
                if isinstance(record, Comment):
                    seen = sighting(record)
                    by_product[seen.product_url].append(seen)
                elif isinstance(record, Product):
                    products.append(product_row(record))
                elif isinstance(record, WebPage):
                    visits.append(visit(record))
                else:
                    raise TypeError(f"a {type(record).__name__} is not a product or a comment")
            except UNFIT as error:
                rejected.append(Rejected(record, f"a value cannot be stored: {error}"))
        for url, sightings in by_product.items():
            comments[url].append(sightings)
    return products, comments, visits, rejected
