"""`Store.write` against each driver's own bulk upsert of the same reviews into the same table."""

import random
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from itertools import count

import pytest

from benchmarks.figures import Figure, Plan, note
from crawler.items import Comment, Product, Record
from crawler.store import open_store
from crawler.store.backends.location import sqlite_path
from crawler.store.reviews.row import sighting
from crawler.store.reviews.writing import _as_row
from crawler.store.tables import COMMENTS
from tests.servers.databases import KINDS, running

Upsert = Callable[[list[tuple]], None]

_GROUPS, _PAGES_PER_PRODUCT, _REVIEWS_PER_PAGE = 3, 14, 20
_UPSERT = (
    f"INSERT INTO comments ({', '.join(COMMENTS.columns)}) VALUES ({', '.join('?' * len(COMMENTS.columns))})"
    f" ON CONFLICT ({', '.join(COMMENTS.key)}) DO UPDATE SET "
    + ", ".join(f"{name} = excluded.{name}" for name in COMMENTS.values + COMMENTS.internal)
)


def measure(plan: Plan) -> Iterator[Figure]:
    for kind in KINDS:
        try:
            yield from _compare(kind, products_at_once=plan.scaled(50))
        except pytest.skip.Exception as missing:
            note(f"  {kind} is left out: {missing}")


def _compare(kind: str, products_at_once: int) -> Iterator[Figure]:
    with running(kind) as server, ExitStack() as stack:
        store = stack.enter_context(open_store(server.fresh_url()))
        url = server.fresh_url()
        open_store(url).close()  # makes the table and its indexes
        upsert = _DRIVERS[kind](url, stack)
        for run, case in ((1, "new reviews"), (2, "reviews seen again")):
            reviews = ours = drivers = 0
            # Turn about, so that noise falls on both alike.
            for pages in _batches(run, products_at_once):
                rows = [_row(record) for page in pages for record in page if isinstance(record, Comment)]
                began = time.perf_counter()
                rejected = store.write("benchmark", run, pages)
                between = time.perf_counter()
                upsert(rows)
                drivers += time.perf_counter() - between
                ours += between - began
                reviews += len(rows)
                assert not rejected, rejected[0]
            stored = sum(1 for _ in store.rows("comments"))
            assert stored == reviews, f"{kind} holds {stored:,} of {reviews:,} reviews"
            yield Figure(f"{kind}, {case}: Store.write", reviews / ours, "a second")
            yield Figure(f"{kind}, {case}: the driver", reviews / drivers, "a second")
            yield Figure(f"{kind}, {case}: our share of the driver's rate", drivers / ours, at_least=0.5)


def _batches(run: int, products_at_once: int) -> Iterator[list[list[Record]]]:
    """As a crawl brings them: each batch has the next page of many products."""
    chance, ids = random.Random(1), count(1)
    words = ["".join(chance.choices("abcdefghijklmnop", k=chance.randint(2, 9))) for _ in range(500)]

    def review(url: str, fetched_at: str) -> Comment:
        return Comment(
            product_url=url,
            author=f"{chance.choice(words)} K.",
            rating=float(chance.randint(1, 5)),
            title=chance.choice(words),
            body=" ".join(chance.choices(words, k=chance.randint(10, 70))),
            published=f"2025-01-{chance.randint(1, 28):02}",
            verified=True,
            review_id=str(next(ids)),
            fetched_at=fetched_at,
        )

    for _ in range(_GROUPS):
        urls = [f"https://shop.example/products/{chance.getrandbits(48)}" for _ in range(products_at_once)]
        for number in range(_PAGES_PER_PRODUCT):
            times = {
                url: f"2025-03-{run:02}T10:{number:02}:00.{place % 1000:03}+00:00"
                for place, url in enumerate(urls)
            }
            pages = [[review(url, times[url]) for _ in range(_REVIEWS_PER_PAGE)] for url in urls]
            if number == 0:
                for url, page in zip(urls, pages, strict=True):
                    page.append(Product(url=url, name="Phone", fetched_at=times[url]))
            yield pages


def _row(comment: Comment) -> tuple:
    review = sighting(comment)
    review.id = f"{hash(comment.review_id) % 2**64:016x}"
    return _as_row(review)


def _sqlite(url: str, stack: ExitStack) -> Upsert:
    connection = stack.enter_context(closing(sqlite3.connect(sqlite_path(url))))
    # The store's own durability and cache.
    connection.executescript(
        "PRAGMA synchronous=FULL; PRAGMA cache_size=-32768; PRAGMA wal_autocheckpoint=8192"
    )

    def upsert(rows: list[tuple]) -> None:
        with connection:
            connection.executemany(_UPSERT, rows)

    return upsert


def _postgresql(url: str, stack: ExitStack) -> Upsert:
    import psycopg

    connection = stack.enter_context(psycopg.connect(url))

    def upsert(rows: list[tuple]) -> None:
        connection.cursor().executemany(_UPSERT.replace("?", "%s"), rows)
        connection.commit()

    return upsert


def _mongodb(url: str, stack: ExitStack) -> Upsert:
    from pymongo import MongoClient, UpdateOne

    comments = stack.enter_context(MongoClient(url, journal=True)).get_default_database().comments

    def upsert(rows: list[tuple]) -> None:
        documents = (dict(zip(COMMENTS.columns, row, strict=True)) for row in rows)
        changes = [
            UpdateOne({"_id": d["product_url"] + d["id"]}, {"$set": d}, upsert=True) for d in documents
        ]
        comments.bulk_write(changes, ordered=False)

    return upsert


_DRIVERS = {"sqlite": _sqlite, "postgresql": _postgresql, "mongodb": _mongodb}
