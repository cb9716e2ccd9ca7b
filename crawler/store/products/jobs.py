"""Which job and run saw which products, when, and on what terms."""

from collections.abc import Collection, Iterator

import orjson

from crawler.items import Only
from crawler.store.backends.backend import Backend, Fields, portions
from crawler.store.tables import EMPTY_RUNS, JOB_PRODUCTS, RUNS

COMPLETE = "complete"
# Results shift while they are read, so one run may pass over a product that they list. Two do not.
MISSES_TO_BE_UNLISTED = 2


class JobProducts:
    """The rows of job_products that a batch touches. `load` a URL before anything else is asked of it."""

    def __init__(self, backend: Backend, job: str, run: int) -> None:
        self.job = job
        self.run = run
        self.rows: dict[str, Fields] = {}
        self._backend = backend
        self._stored: dict[str, Fields | None] = {}
        self._times: set[str] = set()

    def load(self, urls: Collection[str]) -> None:
        if wanted := [url for url in urls if url not in self._stored]:
            stored = self._backend.keyed(JOB_PRODUCTS, "product_url", job=[self.job], product_url=wanted)
            self._stored |= {url: stored.get(url) for url in wanted}
            self.rows |= {url: dict(row) for url, row in stored.items()}

    def check(self, url: str, times: Collection[str]) -> Fields:
        """Notes that the run had an answer about the product, and returns its row to be edited."""
        self._times.update(times)
        if url not in self.rows:
            runs = dict.fromkeys(("first_run", "last_run"), self.run)
            known = {"job": self.job, "product_url": url, "missed_runs": "[]", "doubts": "{}", **runs}
            self.rows[url] = dict.fromkeys(JOB_PRODUCTS.columns) | known
        row = self.rows[url]
        row["checked_run"] = max(row["checked_run"] or 0, self.run)
        return row

    def see(self, url: str, times: Collection[str]) -> Fields:
        """As `check`, and notes that the run found the product."""
        row = self.check(url, times)
        row["first_run"], row["last_run"] = min(row["first_run"], self.run), max(row["last_run"], self.run)
        return row

    def see_listed(self, url: str, time: str) -> Fields:
        """As `see`, and notes that the run's start pages led to the product's page or card."""
        row = self.see(url, [time])
        if self.run > max([row["listed_run"] or 0, *missed_runs(row)]):
            row |= {"listed_run": self.run, "missed_runs": "[]"}
        return row

    def note_extent(self, url: str, only: Only | None) -> None:
        """Notes how much of a product the run asked for."""
        row = self.rows[url]
        if self.run == row["last_run"]:
            row["limited_to"] = only
        if only is None:
            self.note_reviews(url)

    def note_reviews(self, url: str) -> None:
        row = self.rows[url]
        row["reviewed_run"] = min(row["reviewed_run"] or self.run, self.run)

    def save(self) -> None:
        if not self._times:
            return
        self._backend.save(JOB_PRODUCTS, [(self._stored[url], row) for url, row in self.rows.items()])
        stored = self._backend.first(RUNS, job=[self.job], run=[self.run])
        times = [*self._times, stored["first_fetch"], stored["last_fetch"]] if stored else self._times
        known = stored or dict.fromkeys(RUNS.columns) | {"job": self.job, "run": self.run}
        self._backend.save(RUNS, [(stored, known | {"first_fetch": min(times), "last_fetch": max(times)})])


def missed_runs(row: Fields) -> list[int]:
    return list(orjson.loads(row["missed_runs"]))


def job_urls(backend: Backend, job: str, run: int | None = None) -> Iterator[list[str]]:
    """In order and in portions, the URLs of the job's products, or of those that one run saw."""
    rows = backend.scan(JOB_PRODUCTS, {"job": [job]})
    return portions(url for _, url, first, last, *_ in rows if run is None or first <= run <= last)


def write_outcome(backend: Backend, job: str, run: int, ending: Fields) -> None:
    """Records how a run ended. One that stored nothing goes to empty_runs, and is never compared with."""
    ending = dict.fromkeys(("start_url", "failure", "searches")) | ending | {"job": job, "run": run}
    if stored := backend.first(RUNS, job=[job], run=[run]):
        backend.save(RUNS, [(stored, stored | ending)])
        backend.delete(EMPTY_RUNS, {"job": [job], "run": [run]})  # as it was before `failed --retry`
    else:
        backend.save(EMPTY_RUNS, [(backend.first(EMPTY_RUNS, job=[job], run=[run]), ending)])
