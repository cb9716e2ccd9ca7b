"""How much a run stored, and how that compares with what the shop declares."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from crawler.fields import COMMENT_FIELDS, PRODUCT_FIELDS
from crawler.store.backend import Backend
from crawler.store.comments import count_afresh
from crawler.store.tables import (
    COMMENT_COUNTS,
    JOB_PRODUCTS,
    PAGES,
    PRODUCTS,
    RUNS,
)

Count = tuple[str, int]  # a product's URL, and the number of reviews that it declares


@dataclass(frozen=True)
class Short:
    """A product with fewer reviews stored than its shop declares."""

    url: str
    stored: int
    declared: int


@dataclass
class Report:
    run: int | None = None  # None if the job has stored nothing
    products: int = 0
    comments: int = 0
    declared: int = 0  # reviews, over the products that declare a number
    stored_of_declared: int = 0  # no product counts for more than it declares
    short_products: int = 0
    short: list[Short] = field(default_factory=list)  # the first few, by URL
    product_fill: dict[str, float] = field(default_factory=dict)  # field -> share that has it, 0 to 1
    comment_fill: dict[str, float] = field(default_factory=dict)
    pages: int = 0  # of the link map
    links: int = 0
    broken_pages: int = 0

    @property
    def completeness(self) -> str | None:
        """Such as "8,912 of 8,950 declared; 3 products short". None if no review is declared."""
        if not self.declared:
            return None
        line = f"{self.stored_of_declared:,} of {self.declared:,} declared"
        if self.short_products:
            line += f"; {self.short_products:,} product{'s' * (self.short_products > 1)} short"
        return line


def job_urls(backend: Backend, job: str, run: int | None = None) -> Iterator[list[str]]:
    """In order and in portions, the URLs of the job's products, or of those that one run saw."""
    held = backend.scan(JOB_PRODUCTS, {"job": [job]})
    urls = (url for _, url, first, last in held if run is None or first <= run <= last)
    while portion := list(islice(urls, 500)):
        yield portion


def build_report(backend: Backend, job: str, run: int | None, short_limit: int) -> Report:
    report = Report()
    _count_map(backend, job, run, report)
    if run is None:
        run = max((row["run"] for row in backend.read(RUNS, job=[job])), default=None)
    report.run = run
    masks: Counter[int] = Counter()
    with_field = [0] * len(COMMENT_FIELDS)
    for urls in job_urls(backend, job, run):
        stored = {}
        for url, *counts in backend.find(COMMENT_COUNTS, "product_url", urls):
            stored[url], *filled = count_afresh(backend, url) if counts[0] is None else counts
            with_field = [total + more for total, more in zip(with_field, filled, strict=True)]
        report.comments += sum(stored.values())
        products = backend.find(PRODUCTS, "url", urls, ("url", "review_count", "filled"))
        for url, declared, mask in sorted(products):
            masks[mask] += 1
            _compare(report, Short(url, stored.get(url, 0), max(declared or 0, 0)), short_limit)
    report.products = masks.total()
    for place, name in enumerate(PRODUCT_FIELDS):
        having = sum(count for mask, count in masks.items() if mask >> place & 1)
        report.product_fill[name] = having / (report.products or 1)
    for name, having in zip(COMMENT_FIELDS, with_field, strict=True):
        report.comment_fill[name] = having / (report.comments or 1)
    return report


def full_counts(backend: Backend, job: str) -> Iterator[list[Count]]:
    """In portions, the job's products that have as many reviews stored as they last declared."""
    for urls in job_urls(backend, job):
        counted = backend.find(COMMENT_COUNTS, "product_url", urls, ("product_url", "comments"))
        stored = {url: count_afresh(backend, url)[0] if count is None else count for url, count in counted}
        declared = backend.find(PRODUCTS, "url", urls, ("url", "review_count"))
        yield [(url, count) for url, count in declared if count and stored.get(url, 0) >= count]


def _count_map(backend: Backend, job: str, run: int | None, report: Report) -> None:
    for page in backend.read(PAGES, job=[job]):
        if run in (None, page["run"]):
            report.pages += 1
            report.links += page["link_count"]
            report.broken_pages += bool(page["error"] or (page["status"] or 0) >= 400)


def _compare(report: Report, product: Short, short_limit: int) -> None:
    report.declared += product.declared
    report.stored_of_declared += min(product.stored, product.declared)
    if product.stored < product.declared:
        report.short_products += 1
        if len(report.short) < short_limit:
            report.short.append(product)
