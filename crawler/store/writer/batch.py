"""The records of some pages, sorted by kind and written together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from crawler.items import (
    CardRead,
    Comment,
    Gone,
    Notice,
    Product,
    Record,
    RulesUsed,
    SeenOnCard,
    ShopLayout,
    WatchList,
    WebPage,
)
from crawler.store import values
from crawler.store.backends.backend import Backend, Fields
from crawler.store.layouts import layout_row, write_layouts
from crawler.store.links import Visit, visit, write_visits
from crawler.store.products.jobs import JobProducts
from crawler.store.products.sightings import Sighting, notice_row, product_sighting
from crawler.store.products.writing import ProductWriter
from crawler.store.reviews.row import CommentRow, sighting
from crawler.store.reviews.writing import Pages, write_comments
from crawler.store.runs.gone import hold_answers
from crawler.store.watch_lists import ListPart, list_part, write_list_part


@dataclass(frozen=True)
class Rejected:
    record: Record | Notice
    reason: str


class Batch:
    def __init__(self, pages: Sequence[Sequence[Record | Notice]]) -> None:
        self._products: list[Sighting] = []
        self._comments: Pages = defaultdict(list)
        self._cards: list[Fields] = []
        self._cards_read: dict[str, CardRead] = {}
        self._rules: dict[str, dict[str, str]] = {}
        self._gone: list[Fields] = []
        self._layouts: list[Fields] = []
        self._visits: list[Visit] = []
        self._lists: list[ListPart] = []
        self._rejected: list[Rejected] = []
        for page in pages:
            by_product: defaultdict[str, list[CommentRow]] = defaultdict(list)
            for record in page:
                try:
                    if isinstance(record, Comment):
                        seen = sighting(record)
                        by_product[seen.product_url].append(seen)
                    else:
                        self._add(record)
                except values.UNFIT as error:
                    self._rejected.append(Rejected(record, f"a value cannot be stored: {error}"))
            for url, sightings in by_product.items():
                self._comments[url].append(sightings)

    def write(self, backend: Backend, job: str, run: int, *, recount: bool) -> list[Rejected]:
        """Returns the records that were unfit to send. Raises Refused if the database objects to another."""
        if self._products or self._comments or self._cards:
            with backend.transaction():
                self._write_products(backend, job, run, recount=recount)
        if self._gone:
            with backend.transaction():
                hold_answers(backend, job, run, self._gone)
        if self._layouts:
            with backend.transaction():
                write_layouts(backend, run, self._layouts)
        if self._visits:
            with backend.transaction():
                write_visits(backend, job, run, self._visits)
        for part in self._lists:
            with backend.transaction():
                write_list_part(backend, job, part)
        return self._rejected

    def _add(self, record: Record | Notice) -> None:
        match record:
            case Product():
                self._products.append(product_sighting(record))
            case SeenOnCard():
                self._cards.append(notice_row(record))
            case CardRead():
                self._cards_read[values.address(record.url)] = record
            case Gone():
                self._gone.append(notice_row(record))
            case RulesUsed():
                self._rules[values.address(record.url)] = record.digests
            case ShopLayout():
                self._layouts.append(layout_row(record))
            case WebPage():
                self._visits.append(visit(record))
            case WatchList():
                self._lists.append(list_part(record))
            case _:
                raise TypeError(f"a {type(record).__name__} is not a product or a comment")

    def _write_products(self, backend: Backend, job: str, run: int, *, recount: bool) -> None:
        tracked = JobProducts(backend, job, run)
        writer = ProductWriter(backend, tracked)
        writer.write_pages(self._products, self._rules)
        writer.remember_cards(self._cards_read)
        writer.write_cards(self._cards)
        if self._comments:
            tracked.load(self._comments)
            revisited = {url for url, row in tracked.rows.items() if row["first_run"] < run}
            write_comments(backend, self._comments, run=run, revisited=revisited, recount=recount)
            for url, pages in self._comments.items():
                tracked.see(url, {seen.fetched_at for page in pages for seen in page})
                tracked.note_reviews(url)
        tracked.save()
        writer.save_start_pages()
