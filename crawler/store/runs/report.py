"""How much a run stored, and how that compares with what the shop declares."""

from collections import Counter
from dataclasses import dataclass, field

import orjson

from crawler.fields import COMMENT_FIELDS, PRODUCT_FIELDS
from crawler.store.backends.backend import Backend, Fields, portions
from crawler.store.products.jobs import missed_runs
from crawler.store.reviews.counts import comment_counts, fetched_since, still_shown
from crawler.store.tables import JOB_PRODUCTS, PAGES, PRODUCTS, RUNS
from crawler.wording import counted


@dataclass(frozen=True)
class Short:
    """A product with fewer reviews stored than its shop declares, or with more."""

    url: str
    stored: int
    declared: int


@dataclass(frozen=True)
class Misrated:
    """A product whose reviews are all stored, yet cannot give the average that its shop declares."""

    url: str
    stored: float
    declared: float


@dataclass
class Doubted:
    """A field that is in doubt for some products, with the first of them as an example."""

    field: str
    products: int
    url: str
    reason: str


@dataclass
class Report:
    """A run's totals. Each list names only the first few of its products, in order of URL."""

    run: int | None = None  # None if the job has stored nothing
    products: int = 0
    unlisted: int = 0  # of those, the ones that the results lacked, and whose pages were asked for
    on_cards: int = 0  # of those, the ones not fetched because their card was unchanged
    without_reviews: int = 0  # of those, the ones whose reviews it did not ask for
    doubts: list[Doubted] = field(default_factory=list)  # the commonest first
    comments: int = 0
    declared: int = 0  # reviews, over the products that declare a number
    stored_of_declared: int = 0  # no product counts for more than it declares
    short_products: int = 0
    short: list[Short] = field(default_factory=list)
    surplus_reviews: int = 0
    surplus_products: int = 0
    surplus: list[Short] = field(default_factory=list)
    misrated_products: int = 0
    misrated: list[Misrated] = field(default_factory=list)
    product_fill: dict[str, float] = field(default_factory=dict)  # field -> share that has it, 0 to 1
    comment_fill: dict[str, float] = field(default_factory=dict)
    pages: int = 0  # of the link map
    links: int = 0
    broken_pages: int = 0

    @property
    def completeness(self) -> str | None:
        """Such as "8,912 of 8,950 declared; 3 products short". None if there is nothing to compare."""
        if not (self.declared or self.surplus_reviews):
            return None
        # One product's surplus must not seem to make up for another's shortfall.
        stored = self.stored_of_declared + (0 if self.short_products else self.surplus_reviews)
        line = f"{stored:,} of {self.declared:,} declared"
        if self.short_products:
            line += f"; {counted(self.short_products, 'product')} short"
        if self.surplus_products:
            line += f"; {self.surplus_reviews:,} too many on {counted(self.surplus_products, 'product')}"
        return line


def build_report(backend: Backend, job: str, run: int | None, short_limit: int) -> Report:
    report = Report()
    _count_map(backend, job, run, report)
    runs = backend.keyed(RUNS, "run", job=[job])
    report.run = run = max(runs, default=None) if run is None else run
    began = runs[run]["first_fetch"] if run in runs else ""
    masks: Counter[int] = Counter()
    totals: Counter[str] = Counter()
    doubts: dict[str, Doubted] = {}
    seen = (
        row for row in backend.read(JOB_PRODUCTS, job=[job]) if row["first_run"] <= run <= row["last_run"]
    )
    for tracked in portions(seen if run is not None else ()):
        urls = [row["product_url"] for row in tracked]
        report.unlisted += sum(run in missed_runs(row) for row in tracked)
        latest = [row for row in tracked if row["last_run"] == run]
        report.on_cards += sum(
            row["confirmed_by"] in ("card", "sitemap") and row["limited_to"] != "card" for row in latest
        )
        limited = {row["product_url"] for row in latest if row["limited_to"]}
        report.without_reviews += len(limited)
        _count_doubts(doubts, latest)
        counts = comment_counts(backend, urls)
        for its in counts.values():
            totals.update({name: count for name, count in its.items() if isinstance(count, int)})
        products = backend.find(
            PRODUCTS, "url", urls, ("url", "review_count", "rating", "filled", "reviews_since")
        )
        for url, declared, rating, mask, since in sorted(products):
            masks[mask] += 1
            if declared is not None and url not in limited:
                rows = counts[url]["comments"] if url in counts else 0
                stored = still_shown(backend, url, since, rows)
                if stored > declared:  # reviews that have left the shop keep their rows
                    stored = max(declared, fetched_since(backend, url, began))
                elif rows == stored == declared > 0 and rating:
                    _compare_ratings(report, url, counts[url], rating, short_limit)
                _compare_counts(report, Short(url, max(stored, 0), max(declared, 0)), short_limit)
    report.doubts = sorted(doubts.values(), key=lambda each: (-each.products, each.field))
    report.products, report.comments = masks.total(), totals["comments"]
    for place, name in enumerate(PRODUCT_FIELDS):
        having = sum(count for mask, count in masks.items() if mask >> place & 1)
        report.product_fill[name] = having / (report.products or 1)
    report.comment_fill = {name: totals[f"with_{name}"] / (report.comments or 1) for name in COMMENT_FIELDS}
    return report


def _count_doubts(doubts: dict[str, Doubted], tracked: list[Fields]) -> None:
    for row in tracked:
        for name, reason in orjson.loads(row["doubts"]).items():
            doubts.setdefault(name, Doubted(name, 0, row["product_url"], reason)).products += 1


def _count_map(backend: Backend, job: str, run: int | None, report: Report) -> None:
    for page in backend.read(PAGES, job=[job]):
        if run in (None, page["run"]):
            report.pages += 1
            report.links += page["link_count"]
            report.broken_pages += bool(page["error"] or (page["status"] or 0) >= 400)


def _compare_counts(report: Report, product: Short, limit: int) -> None:
    report.declared += product.declared
    report.stored_of_declared += min(product.stored, product.declared)
    if product.stored < product.declared:
        report.short_products += 1
        report.short = [*report.short, product][:limit]
    elif product.stored > product.declared:
        report.surplus_products += 1
        report.surplus_reviews += product.stored - product.declared
        report.surplus = [*report.surplus, product][:limit]


def _compare_ratings(report: Report, url: str, counts: Fields, declared: float, limit: int) -> None:
    if counts["with_rating"] < counts["comments"] or counts["rating_total"] is None:
        return
    average = counts["rating_total"] / 100 / counts["comments"]
    # A shop may round its average either way: to whole stars, to halves or to tenths.
    step = next((step for step in (1, 0.5) if declared % step == 0), 0.1)
    if round(abs(average - declared), 6) >= step:
        report.misrated_products += 1
        report.misrated = [*report.misrated, Misrated(url, round(average, 2), declared)][:limit]
