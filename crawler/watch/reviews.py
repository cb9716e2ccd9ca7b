"""The reviews that go into a report: all of them, or each product's newest if there are too many to read."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from heapq import nlargest
from itertools import groupby, islice
from operator import itemgetter

from crawler.store import Store
from crawler.store.backends.backend import Fields
from crawler.store.tables import COMMENT_COUNTS

MOST_REVIEWS = 100_000  # about 10 MB, which can still be mailed

_PORTION = 500  # products


class Reviews:
    def __init__(self, store: Store, urls: Collection[str]) -> None:
        self._store = store
        self._urls = sorted(urls)
        counts = [row["comments"] or 0 for row in store.part(COMMENT_COUNTS) if row["product_url"] in urls]
        self.total = 0  # of the products that have been gone through
        # The most that each product can have with the sum in the limit, and at least one.
        quota = bisect_right(
            range(1, MOST_REVIEWS), MOST_REVIEWS, key=lambda n: sum(min(n, c) for c in counts)
        )
        self.most_each = max(quota, 1)

    def __iter__(self) -> Iterator[Fields]:
        """By product, the newest first."""
        remaining = iter(self._urls)
        while urls := list(islice(remaining, _PORTION)):
            for _, reviews in groupby(self._store.rows("comments", urls=urls), itemgetter("product_url")):
                yield from nlargest(self.most_each, self._counted(reviews), key=_date)

    def _counted(self, reviews: Iterator[Fields]) -> Iterator[Fields]:
        for review in reviews:
            self.total += 1
            yield review


def _date(review: Fields) -> str:
    return str(review["published"] or "")
