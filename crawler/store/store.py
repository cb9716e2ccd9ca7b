"""The store as the rest of the program sees it."""

import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self, TypeVar

from crawler.errors import WrongUsage
from crawler.items import Notice, Record
from crawler.shops.totals import unproved_loss
from crawler.store.backends import schema
from crawler.store.backends.backend import Backend, Fields, Overtaken, Refused, StoreUnavailable
from crawler.store.backends.location import describe, kind_of
from crawler.store.layouts import stored_layouts
from crawler.store.products.jobs import COMPLETE, write_outcome
from crawler.store.queries.extra_columns import ExtraColumns
from crawler.store.queries.frame import frame
from crawler.store.queries.rows import product_extras, public_rows
from crawler.store.runs.incremental import StoredCard, StoredReviews, stored_cards, stored_reviews
from crawler.store.runs.losses import mark_missing, settle_losses
from crawler.store.runs.report import Report, build_report
from crawler.store.tables import EMPTY_RUNS, GONE_ANSWERS, JOBS_OWN, PAGES, PRODUCTS, READABLE, RUNS, Table
from crawler.store.writer.batch import Batch, Rejected

if TYPE_CHECKING:
    from pandas import DataFrame

T = TypeVar("T")

_ATTEMPTS = 8
_DRIVERS = {"postgresql": "psycopg", "mongodb": "pymongo"}


class Store:
    """One connection, for one thread at a time. Every method may raise StoreUnavailable."""

    def __init__(self, backend: Backend, *, create: bool) -> None:
        self._backend = backend
        self.place = describe(backend.url)  # for messages
        with self._as_unavailable():
            self.id = self._retried(lambda _: (schema.prepare if create else schema.check)(backend))

    def write(self, job: str, run: int, pages: Sequence[Sequence[Record | Notice]]) -> list[Rejected]:
        """Stores each fetched page's records durably, and returns those refused. A replay is harmless."""
        try:
            return self._write(job, run, pages)
        except Refused as refusal:
            if len(pages) == 1:
                return self._sift(job, run, [], pages[0], refusal)
        half = len(pages) // 2
        return self.write(job, run, pages[:half]) + self.write(job, run, pages[half:])

    def end_run(self, job: str, run: int, outcome: str, scope: str, details: Fields | None = None) -> None:
        """Records the run's outcome, and judges any answers of "gone" that are still waiting."""
        has_answers = any(self.part(GONE_ANSWERS, job=[job]))
        if has_answers and (doubted := self.settle_losses(job, run)) and outcome == COMPLETE:
            outcome = unproved_loss(*min(doubted.items()))
        ending = {"outcome": outcome, "scope": scope, **(details or {})}
        self.edit(lambda backend: write_outcome(backend, job, run, ending))

    def mark_missing(self, job: str, run: int, searches: Sequence[str]) -> list[str]:
        """Marks the products that these searches once listed and this run lacks, and returns their URLs."""
        return self.edit(lambda backend: mark_missing(backend, job, run, searches))

    def settle_losses(self, job: str, run: int, failed: Collection[str] | None = None) -> dict[str, int]:
        """Marks as gone the products whose loss is proved. Returns, by shop, how many stay in doubt."""
        return self.edit(lambda backend: settle_losses(backend, job, run, failed))

    def edit(self, work: Callable[[Backend], T]) -> T:
        """Does the work in a transaction, and again if another writer came between."""

        def attempt(_: bool) -> T:
            with self._backend.transaction():
                return work(self._backend)

        with self._as_unavailable():
            return self._retried(attempt)

    def jobs(self) -> list[str]:
        """The names of the jobs that have stored a product or a review."""
        return sorted({run["job"] for run in self.part(RUNS)})

    def stored_reviews(self, job: str) -> Iterator[dict[str, StoredReviews]]:
        return self._streamed(stored_reviews(self._backend, job))

    def stored_cards(self, job: str) -> Iterator[dict[str, StoredCard]]:
        return self._streamed(stored_cards(self._backend, job))

    def stored_layouts(self) -> Iterator[dict[str, str]]:
        return self._streamed(stored_layouts(self._backend))

    def report(self, job: str, run: int | None = None, *, short_limit: int = 10) -> Report:
        """The totals of a run: by default, of the latest that stored anything."""
        with self._as_unavailable():
            return build_report(self._backend, job, run, short_limit)

    def rows(
        self, table: str, job: str | None = None, *, urls: Sequence[str] | None = None
    ) -> Iterator[Fields]:
        """Streams a table in key order, or what any run of the job saw, at the prices that it saw.

        `urls` keeps the rows of those products only.
        """
        if table not in READABLE:
            raise WrongUsage(f"There is no table {table!r}; choose from {', '.join(READABLE)}")
        return self._streamed(public_rows(self._backend, READABLE[table], job, urls))

    def products(self, job: str, *columns: str) -> Iterator[Fields]:
        """As `rows`, with only the URL, prices, stock, variants and these columns. It is much quicker."""
        table = PRODUCTS.only(*JOBS_OWN, "offers", *columns)
        return self._streamed(public_rows(self._backend, table, job, None))

    def extra_columns(self, table: str, job: str | None = None) -> ExtraColumns:
        """The columns for the keys of the products' `extra`. Other tables get none."""
        with self._as_unavailable():
            return ExtraColumns(product_extras(self._backend, job) if table == "products" else ())

    def frame(self, table: str, job: str | None = None) -> "DataFrame":
        """The rows as a pandas DataFrame, with numbers and dates as such."""
        rows = self.rows(table, job)
        found = frame(*self.extra_columns(table, job).added_to(READABLE[table], rows))
        if job is not None and found.empty and not self._knows(job):
            raise WrongUsage(f"There is no job {job!r}; choose from {', '.join(self.jobs()[:10])}")
        return found

    def _knows(self, job: str) -> bool:
        return any(any(self.part(table, job=[job])) for table in (RUNS, EMPTY_RUNS, PAGES))

    def part(self, table: Table, **only: Sequence[Any]) -> Iterator[Fields]:
        """Streams, in key order and as stored, the rows whose key columns have one of the given values."""
        return self._streamed(self._backend.read(table, **only))

    def compact(self) -> None:
        with self._as_unavailable():
            self._backend.compact()

    def close(self) -> None:
        self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _write(self, job: str, run: int, pages: Sequence[Sequence[Record | Notice]]) -> list[Rejected]:
        return self._retried(lambda again: Batch(pages).write(self._backend, job, run, recount=again))

    def _sift(
        self,
        job: str,
        run: int,
        accepted: list[Record | Notice],
        suspects: Sequence[Record | Notice],
        refusal: Refused,
    ) -> list[Rejected]:
        """Finds the refused records of a page by halving it.

        Each attempt includes the records accepted so far. Otherwise the second of two identical reviews would
        be taken for a repeat of the first.
        """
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

    def _retried(self, attempt: Callable[[bool], T]) -> T:
        for number in range(_ATTEMPTS):
            try:
                with self._backend.errors():
                    return attempt(number > 0)
            except Overtaken:
                continue
        raise self._backend.unavailable("another writer keeps changing the same rows")

    def _streamed(self, rows: Iterator[T]) -> Iterator[T]:
        with self._as_unavailable():
            yield from rows

    @contextmanager
    def _as_unavailable(self) -> Iterator[None]:
        """Turns any of the driver's errors into StoreUnavailable, for work that has no record to blame."""
        try:
            with self._backend.errors():
                yield
        except Refused as refusal:
            raise self._backend.unavailable(refusal) from None


def open_store(url: str, *, create: bool = True) -> Store:
    """Connects, migrates and proves that it can write; with create=False, connects for reading.

    A reader changes nothing, except that it has an older database upgraded.
    """
    try:
        return _connect(url, create=create)
    except schema.Outdated:
        pass
    try:
        _connect(url, create=True).close()
    except StoreUnavailable as error:
        raise StoreUnavailable(f"{error}; it is from an older version, and needs one upgrade") from None
    return _connect(url, create=False)


def layouts_in(url: str) -> dict[str, str]:
    """The stored layouts by shop. An older database has none, and is not upgraded for this."""
    try:
        with _connect(url, create=False) as store:
            return {shop: layout for part in store.stored_layouts() for shop, layout in part.items()}
    except schema.Outdated:
        return {}


def _connect(url: str, *, create: bool) -> Store:
    kind = kind_of(url)
    # With pyOpenSSL installed, as Scrapy has it, importing pymongo prints a warning that is not for users.
    warnings.filterwarnings("ignore", module=r"pymongo\.ocsp_support")
    try:
        module = import_module(f"crawler.store.backends.{kind}")
    except ImportError:
        if kind not in _DRIVERS:
            raise
        raise StoreUnavailable(f"A {kind}:// store needs {_DRIVERS[kind]}: pip install '.[{kind}]'") from None
    backend: Backend = module.Database(url, create=create)
    try:
        return Store(backend, create=create)
    except BaseException:
        backend.close()
        raise
