"""Reading for the product browser. It matches in Python, so that all three databases find the same."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from crawler.store.backend import Fields
from crawler.store.store import Store
from crawler.store.tables import COMMENT_FIELDS, COMMENTS, JOB_PRODUCTS, PRICE_HISTORY, PRODUCTS

_LISTED = ("url", "name", "sku", "brand", "price", "currency", "availability", "rating", "review_count")
_SEARCHED = ("name", "sku", "brand", "seller", "url")
_PORTION = 500
_MOST_READ = 20_000  # products in one call, which then says where to go on


@dataclass(frozen=True)
class Found:
    products: list[Fields]
    after: str | None  # pass it back for more; None at the end


@dataclass(frozen=True)
class Details:
    product: Fields
    prices: list[Fields]  # the oldest first
    reviews_stored: int
    reviews: list[Fields]  # the newest first


def search(store: Store, job: str, words: str, *, after: str = "", most: int = 50) -> Found:
    """The job's products that have all the words, in any case, in the order of their URLs."""
    wanted = words.casefold().split()
    held = (row["product_url"] for row in store.part(JOB_PRODUCTS, job=[job]))
    urls = _past(held, after)
    products: list[Fields] = []
    for _ in range(_MOST_READ // _PORTION):
        if not (portion := list(islice(urls, _PORTION))):
            return Found(products, None)
        for row in store.part(PRODUCTS, url=portion):
            text = " ".join(row[name] or "" for name in _SEARCHED).casefold()
            if all(word in text for word in wanted):
                if len(products) == most:
                    return Found(products, products[-1]["url"])
                products.append({name: row[name] for name in _LISTED})
        after = portion[-1]
    return Found(products, after)


def details(store: Store, url: str, *, skip: int = 0, most: int = 20) -> Details | None:
    rows = list(store.part(PRODUCTS, url=[url]))
    if not rows:
        return None
    stored = 0

    def newness(review: Fields) -> str:
        nonlocal stored
        stored += 1
        return str(review["published"] or "")

    reviews = heapq.nlargest(skip + most, store.part(COMMENTS, product_url=[url]), key=newness)
    return Details(
        {name: rows[0][name] for name in (*_LISTED, "seller", "description", "fetched_at")},
        list(store.part(PRICE_HISTORY, product_url=[url])),
        stored,
        [{name: review[name] for name in COMMENT_FIELDS} for review in reviews[skip:]],
    )


def _past(urls: Iterator[str], last: str) -> Iterator[str]:
    """By position, since a database's order need not be Python's."""
    if last:
        for url in urls:
            if url == last:
                break
    return urls
