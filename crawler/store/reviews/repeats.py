"""Tells repeated reviews from new ones in memory, for `-o`."""

from collections import OrderedDict, defaultdict
from collections.abc import Sequence

from crawler.items import Comment
from crawler.store.reviews.identity import Matcher
from crawler.store.reviews.row import CommentRow, sighting
from crawler.store.values import UNFIT


class SeenComments:
    """Tells repeats from new comments in memory. Past `limit` comments it forgets the stalest products."""

    def __init__(self, limit: int = 50_000) -> None:
        self._limit = limit
        self._size = 0
        self._products: OrderedDict[str, Matcher] = OrderedDict()

    def repeats(self, page: Sequence[Comment]) -> list[bool]:
        """For each comment of one page, whether it was seen before. Remembers them all."""
        by_product: defaultdict[str, dict[int, CommentRow]] = defaultdict(dict)
        for place, comment in enumerate(page):
            try:
                seen = sighting(comment)
            except UNFIT:
                continue  # the store reports it
            by_product[seen.product_url][place] = seen
        repeats = [False] * len(page)
        for url, sightings in by_product.items():
            matcher = self._products[url] = self._products.pop(url, Matcher())
            for place, new in zip(sightings, matcher.add_page(list(sightings.values())), strict=True):
                repeats[place] = not new
                self._size += new
        while self._size > self._limit and len(self._products) > 1:
            self._size -= len(self._products.popitem(last=False)[1].reviews)
        return repeats
