"""Products that a shop has given a new address. Their history and reviews go with them.

Where there are no transactions, the order of the writes lets a second attempt finish a broken move.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from crawler.items import shop_of
from crawler.store.backends.backend import Backend, Fields, portions
from crawler.store.products.jobs import missed_runs
from crawler.store.reviews import row as review_row
from crawler.store.reviews.counts import count_afresh, reviews_since
from crawler.store.reviews.identity import Matcher
from crawler.store.tables import (
    COMMENT_COUNTS,
    COMMENTS,
    JOB_PRODUCTS,
    OFFER_HISTORY,
    OFFERS,
    PRICE_HISTORY,
    PRODUCTS,
    RUNS,
    START_PAGES,
    TERMS,
    Table,
)
from crawler.store.values import run_start

_terms = itemgetter(*TERMS)
_BLANK = (None, "", "[]", "{}")


def follow_moves(
    backend: Backend, job: str, run: int, gone: Collection[str], failed: Collection[str] | None
) -> None:
    """`gone` are the products whose pages said so, and `failed` those that gave no answer, if known."""
    tracked = {row["product_url"]: row for row in backend.read(JOB_PRODUCTS, job=[job]) if not row["gone_at"]}
    lost = {
        url: row
        for url, row in tracked.items()
        if row["last_run"] < run
        and (url in gone or (run in missed_runs(row) and failed is not None and url not in failed))
    }
    if not lost:
        return
    for new in tracked.values():  # a move that was broken off while it dropped the old rows
        if (old := lost.get(new["former_url"])) and old["first_run"] == new["first_run"]:
            _drop(backend, old)
    for urls in _namesakes(backend, tracked):
        old, new = sorted((tracked[url] for url in urls), key=itemgetter("last_run"))
        # Two addresses that were ever on sale together are two products.
        if old["product_url"] in lost and old["last_run"] < new["first_run"] and new["last_run"] == run:
            _move(backend, old, new)


def _namesakes(backend: Backend, urls: Collection[str]) -> list[list[str]]:
    """The pairs that share a shop, a name and a code with each other, and with no third product."""
    alike = defaultdict(list)
    for portion in portions(urls):
        for row in backend.read(PRODUCTS.only("name", "sku", "gtin"), url=portion):
            if row["name"] and (code := row["sku"] or row["gtin"]):
                alike[shop_of(row["url"]), row["name"], code].append(row["url"])
    return [its for its in alike.values() if len(its) == 2]


def _is_same(was: Fields, now: Fields) -> bool:
    """Colours of one model may share a name and a SKU, so without a GTIN they must look alike too."""
    looks = () if was["gtin"] and now["gtin"] else ("description", "images", "specs")
    stated = (name for name in ("gtin", "mpn", "seller", *looks) if was[name] not in _BLANK)
    return all(now[name] in (was[name], *_BLANK) for name in stated)


def _move(backend: Backend, old: Fields, new: Fields) -> None:
    job, run, source, target = new["job"], new["last_run"], old["product_url"], new["product_url"]
    products = backend.keyed(PRODUCTS, "url", url=[source, target])
    was, now = products[source], products[target]
    # A price check's row cannot stand for a full one.
    if not _is_same(was, now) or (was["details_at"] and not now["details_at"]):
        return
    _copy_reviews(backend, source, target, run)
    for table in (PRICE_HISTORY, OFFER_HISTORY):
        _copy_history(backend, table, job, source, target)
    pages = [page for page in backend.read(START_PAGES, job=[job]) if page["product_url"] == source]
    backend.save(START_PAGES, [(page, page | {"product_url": target}) for page in pages])
    past = {"first_seen": min(was["first_seen"], now["first_seen"])}
    past["reviews_since"] = reviews_since(backend, was, now, run)
    backend.save(PRODUCTS, [(now, now | past)])
    runs = {"first_run": old["first_run"], "reviewed_run": old["reviewed_run"] or new["reviewed_run"]}
    backend.save(JOB_PRODUCTS, [(new, new | runs | {"former_url": source})])
    _drop(backend, old)


def _copy_reviews(backend: Backend, source: str, target: str, run: int) -> None:
    """The old reviews keep their ids, and the new address's are matched with them as a later page's are."""
    stored = backend.keyed(COMMENTS, "id", product_url=[target])
    later = {key: _review(row) for key, row in stored.items()}
    earlier = {}
    for row in backend.read(COMMENTS, product_url=[source]):
        review = _review(row | {"product_url": target})
        earlier[review.id] = review_row.merged(review, later.pop(review.id, review))
    if not earlier:
        return
    matcher = Matcher(earlier.values(), run_began=run_start(run))
    are_new = matcher.add_page([replace(review) for review in later.values()])
    rows = {key: {name: getattr(matcher.reviews[key], name) for name in COMMENTS.columns} for key in earlier}
    backend.save(COMMENTS, [(stored.get(key), row) for key, row in rows.items()])
    for keys in portions(key for key, is_new in zip(later, are_new, strict=True) if not is_new):
        backend.delete(COMMENTS, {"product_url": [target], "id": keys})
    counts = dict(zip(COMMENT_COUNTS.columns, (target, *count_afresh(backend, target)), strict=True))
    backend.save(COMMENT_COUNTS, [(backend.first(COMMENT_COUNTS, product_url=[target]), counts)])


def _review(row: Fields) -> review_row.CommentRow:
    review = review_row.CommentRow(**row)
    review.set_keys()
    return review


def _copy_history(backend: Backend, table: Table, job: str, source: str, target: str) -> None:
    def series(url: str) -> dict[str | None, dict[str, Fields]]:
        rows = groupby(backend.read(table, product_url=[url], job=[job]), lambda row: row.get("variant"))
        return {variant: {row["seen_at"]: row for row in its} for variant, its in rows}

    there = series(target)
    for variant, earlier in series(source).items():
        later, last = there.get(variant, {}), earlier[max(earlier)]
        backend.save(
            table, [(None, row | {"product_url": target}) for at, row in earlier.items() if at not in later]
        )
        first = next((row for at, row in later.items() if at > last["seen_at"]), None)
        if first and _terms(first) == _terms(last):  # a history has only changes
            backend.delete(table, {name: [first[name]] for name in table.key})


def _drop(backend: Backend, old: Fields) -> None:
    """Another job may have the old address too. Its reviews then stay until that job has followed."""
    job, url = old["job"], old["product_url"]
    others = sorted({row["job"] for row in backend.read(RUNS.only())} - {job})
    if not (others and backend.first(JOB_PRODUCTS, job=others, product_url=[url])):
        for table in (COMMENTS, COMMENT_COUNTS, PRODUCTS):
            backend.delete(table, {table.key[0]: [url]})
    for table in (PRICE_HISTORY, OFFER_HISTORY, OFFERS, JOB_PRODUCTS):
        backend.delete(table, {"product_url": [url], "job": [job]})
