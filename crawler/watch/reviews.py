"""The reviews that go into a report: all of them, or each product's newest if there are too many to read."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from heapq import nlargest
from itertools import groupby
from operator import itemgetter

from crawler.store import Store
from crawler.store.backends.backend import Fields, portions
from crawler.store.tables import COMMENT_COUNTS, COMMENTS

MOST_REVIEWS = 100_000  # about 10 MB, which can still be mailed

_SHOWN = COMMENTS.only("published", "rating", "title", "body", "author", "verified", "reply")


class Reviews:
    def __init__(self, store: Store, urls: Collection[str]) -> None:
        self._store = store
        self._urls = sorted(urls)
        rows = store.part(COMMENT_COUNTS.only("comments"))
        counts = Counter(row["comments"] or 0 for row in rows if row["product_url"] in urls)

        def total_with(most_each: int) -> int:
            return sum(min(most_each, reviews) * products for reviews, products in counts.items())

        self.total = 0  # of the products that have been gone through
        self.most_each = max(1, bisect_right(range(1, MOST_REVIEWS), MOST_REVIEWS, key=total_with))

    def __iter__(self) -> Iterator[Fields]:
        """By product, the newest first."""
        for urls in portions(self._urls):
            for _, reviews in groupby(self._store.part(_SHOWN, product_url=urls), itemgetter("product_url")):
                yield from nlargest(self.most_each, reviews, key=self._count_and_date)

    def _count_and_date(self, review: Fields) -> str:
        self.total += 1
        return review["published"] or ""
