"""Which stored review, if any, each comment of a page is another sighting of. Pure: no database.

A comment takes the review with its shop id, or else one with its text that no known field rules
out. No two comments of a page take the same review. The rest are new.
"""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b
from operator import attrgetter

from crawler.items import Comment
from crawler.store.review import AUTHOR_BITS, CommentRow, merged, sighting
from crawler.store.similarity import Wording, could_be_edit, same_wording, similarity
from crawler.store.values import UNFIT

_keys = attrgetter("review_id", "text_key", "earlier")


class Matcher:
    """The reviews of one product, or at least all those that the pages to come could match."""

    def __init__(self, stored: Iterable[CommentRow] = ()) -> None:
        self.reviews: dict[str, CommentRow] = {}
        self._by_shop_id: defaultdict[str, list[str]] = defaultdict(list)
        # The key of the opening letters -> the key of the author, 0 for none -> ids
        self._by_text: defaultdict[int, dict[int, list[str]]] = defaultdict(dict)
        self._edited: list[str] = []
        for review in stored:
            self._keep(review)

    def add_page(self, page: Sequence[CommentRow]) -> list[bool]:
        """Takes in the sightings of one page, and says of each whether it is a new review."""
        taken: dict[str, int] = {}  # a review's id -> the place in the page of its sighting
        choices: dict[int, list[str]] = {}
        for place, seen in enumerate(page):
            if seen.review_id in self._by_shop_id and (found := self._with_shop_id(seen, taken)):
                taken[found] = place
            elif alike := self._alike(seen):
                choices[place] = alike
        for place in sorted(choices, key=lambda place: -_known(page[place])):
            _assign(place, choices, taken)

        new = [True] * len(page)
        for found, place in taken.items():
            new[place] = False
            self._merge(found, page[place])
        for place, seen in enumerate(page):
            if not new[place]:
                continue
            if seen.review_id in self._by_shop_id and (found := self._shown_twice(seen)):
                new[place] = False
                self._merge(found, seen)
            else:
                seen.id = self._new_id(seen)
                self._keep(seen)
        return new

    def _with_shop_id(self, seen: CommentRow, taken: dict[str, int]) -> str | None:
        rivals = self._by_shop_id[seen.review_id or ""]
        # An id that several reviews carry is no evidence of an edit.
        fits = could_be_edit if len(rivals) == 1 else same_wording
        return self._first([rival for rival in rivals if rival not in taken], fits, seen)

    def _shown_twice(self, seen: CommentRow) -> str | None:
        return self._first(self._by_shop_id[seen.review_id or ""], same_wording, seen)

    def _first(
        self, ids: list[str], fits: Callable[[Wording, Wording], bool], seen: CommentRow
    ) -> str | None:
        for candidate in ids:
            review = self.reviews[candidate]
            if fits(review, seen) or any(fits(version, seen) for version in review.earlier_wordings()):
                return candidate
        return None

    def _alike(self, seen: CommentRow) -> list[str]:
        """The ids of the reviews that this could be, likeliest first."""
        candidates = list(self._edited)
        for key in seen.similar_keys():
            if by_author := self._by_text.get(key | AUTHOR_BITS):
                for author in (key & AUTHOR_BITS, 0) if key & AUTHOR_BITS else by_author:
                    candidates += by_author.get(author, ())
        if not candidates:
            return []
        scores = {}
        for candidate in candidates:
            review = self.reviews[candidate]
            for version in (*review.earlier_wordings(), review):
                if (score := similarity(version, seen)) is not None:
                    scores[candidate] = score
        return sorted(scores, key=lambda candidate: (-scores[candidate], candidate))

    def _new_id(self, seen: CommentRow) -> str:
        """The same in any process, so that two writers of one page cannot add a review twice."""
        seed = f"{seen.product_url} {seen.text_key} {seen.review_id} {seen.published} {seen.rating}"
        while (new_id := blake2b(seed.encode(), digest_size=8).hexdigest()) in self.reviews:
            seed = new_id
        return new_id

    def _merge(self, found: str, seen: CommentRow) -> None:
        stored = self.reviews[found]
        review = self.reviews[found] = merged(stored, seen)
        if _keys(review) == _keys(stored):
            return
        if stored.review_id:
            self._by_shop_id[stored.review_id].remove(found)
        if stored.earlier:
            self._edited.remove(found)
        else:
            self._by_text[stored.text_key | AUTHOR_BITS][stored.text_key & AUTHOR_BITS].remove(found)
        self._keep(review)

    def _keep(self, review: CommentRow) -> None:
        self.reviews[review.id] = review
        if review.review_id:
            self._by_shop_id[review.review_id].append(review.id)
        if review.earlier:
            self._edited.append(review.id)
        else:
            by_author = self._by_text[review.text_key | AUTHOR_BITS]
            by_author.setdefault(review.text_key & AUTHOR_BITS, []).append(review.id)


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


def _known(seen: CommentRow) -> int:
    return sum(getattr(seen, name) is not None for name in Wording.__slots__)


def _assign(place: int, choices: dict[int, list[str]], taken: dict[str, int]) -> None:
    """Gives a sighting a review, moving others to their next choices if that frees one (an augmenting path).

    First come, first served would let a vague sighting take the only review that fits another.
    """
    wanted_by: dict[str, tuple[int, str | None]] = {}  # id -> who would take it, and what they would give up
    queue: list[tuple[int, str | None]] = [(place, None)]
    for asker, held in queue:
        for choice in choices.get(asker, ()):
            if choice in wanted_by:
                continue
            wanted_by[choice] = (asker, held)
            if choice in taken:
                queue.append((taken[choice], choice))
                continue
            free: str | None = choice
            while free:
                taken[free], free = wanted_by[free]
            return
