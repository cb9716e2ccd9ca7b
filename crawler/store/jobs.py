"""Notes which job and run saw which products, and when."""

from collections.abc import Collection

from crawler.store.backend import Backend, Fields
from crawler.store.tables import JOB_PRODUCTS, RUNS


def write_run(backend: Backend, job: str, run: int, urls: Collection[str], times: Collection[str]) -> None:
    held = {row["product_url"]: row for row in backend.read(JOB_PRODUCTS, job=[job], product_url=list(urls))}
    backend.save(
        JOB_PRODUCTS,
        [
            (held.get(url), {"job": job, "product_url": url, **_span(held.get(url), "run", [run])})
            for url in urls
        ],
    )
    stored = next(backend.read(RUNS, job=[job], run=[run]), None)
    known = stored or {"job": job, "run": run, "outcome": None, "scope": None}
    backend.save(RUNS, [(stored, known | _span(stored, "fetch", times))])


def write_outcome(backend: Backend, job: str, run: int, outcome: str, scope: str) -> None:
    """A run that stored nothing has no row, and so is evidence of nothing."""
    with backend.transaction():
        if stored := next(backend.read(RUNS, job=[job], run=[run]), None):
            backend.save(RUNS, [(stored, stored | {"outcome": outcome, "scope": scope})])


def _span(stored: Fields | None, name: str, seen: Collection[int] | Collection[str]) -> Fields:
    first, last = f"first_{name}", f"last_{name}"
    known = [*seen, stored[first], stored[last]] if stored else [*seen]
    return {first: min(known), last: max(known)}
