"""Which stored review, if any, each comment of a page is another sighting of. Pure: no database.

A comment takes the review with its shop id, or else one with its text that no known field rules
out. No two comments of a page take the same review. The rest are new.

A review that an earlier run stored, and this one has yet to see, may also have been renumbered, if the
shop's ids are only positions, or edited where there is no id to tell by.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from hashlib import blake2b
from operator import attrgetter

from crawler.store.reviews.assignment import assign
from crawler.store.reviews.row import AUTHOR_BITS, CommentRow, merged
from crawler.store.reviews.similarity import (
    Wording,
    begin_alike,
    could_be_edit,
    is_named,
    letters,
    may_be_position,
    same_wording,
    similarity,
    whole_letters,
)

_keys = attrgetter("review_id", "text_key", "earlier")
_content = attrgetter("author", "rating", "title", "body", "published")
_FEW = 8  # candidates that are quicker to compare than to sift first


class Matcher:
    """The reviews of one product, or at least all those that the pages to come could match."""

    def __init__(self, stored: Iterable[CommentRow] = (), *, run_began: str = "") -> None:
        self._run_began = run_began
        self._letters: dict[str, bytes | None] = {}
        # Of the reviews from earlier runs.
        self._by_content: defaultdict[object, list[str]] = defaultdict(list)
        self._by_byline: defaultdict[object, list[str]] = defaultdict(list)
        self.reviews: dict[str, CommentRow] = {}
        self._by_shop_id: defaultdict[str, list[str]] = defaultdict(list)
        # The key of the opening letters -> the key of the author, 0 for none -> ids
        self._by_text: defaultdict[int, dict[int, list[str]]] = defaultdict(dict)
        self._edited: list[str] = []
        self._elsewhere: set[str] = set()  # see _on_other_pages
        for review in stored:
            self._keep(review)
            if review.fetched_at < run_began:
                self._by_content[_content(review)].append(review.id)
                self._by_byline[review.author, review.published].append(review.id)

    def add_page(self, page: Sequence[CommentRow]) -> list[bool]:
        """Takes in the sightings of one page, and says of each whether it is a new review."""
        self._elsewhere = self._on_other_pages(page) if self._by_shop_id else set()
        taken = self._match(page)
        new = [True] * len(page)
        for found, place in taken.items():
            new[place] = False
            self._merge(found, page[place])
        for place, seen in enumerate(page):
            if not new[place]:
                continue
            if seen.review_id in self._by_shop_id and (twin := self._shown_twice(seen)):
                new[place] = False
                self._merge(twin, seen)
            else:
                seen.id = self._new_id(seen)
                self._keep(seen)
        return new

    def _match(self, page: Sequence[CommentRow]) -> dict[str, int]:
        """By the id of each stored review that the page shows, the place of its sighting."""
        taken = self._renumber(page) if self._by_content else {}
        renumbered = set(taken.values())
        choices: dict[int, list[str]] = {}
        for place, seen in enumerate(page):
            if place in renumbered:
                continue
            if seen.review_id in self._by_shop_id and (
                found := self._with_shop_id(seen, taken, ids_are_positions=bool(renumbered))
            ):
                taken[found] = place
            elif alike := self._alike(seen):
                choices[place] = alike
        for place in sorted(choices, key=lambda place: -_known(page[place])):
            assign(place, choices, taken)
        if self._by_byline:
            self._find_edits(page, taken)
            self._find_trimmed(page, taken)
        return taken

    def _on_other_pages(self, page: Sequence[CommentRow]) -> set[str]:
        """Where ids number each page's reviews, the stored ones with this page's ids from another page.

        A page's reviews share the time of its fetch. It is another page if most of its places hold others.
        """
        ids: defaultdict[str, list[str]] = defaultdict(list)  # by fetch
        others: Counter[str] = Counter()
        alike: Counter[str] = Counter()
        for seen in {each.review_id: each for each in page}.values():
            if may_be_position(seen.review_id):
                rivals = [self.reviews[each] for each in self._by_shop_id.get(seen.review_id or "", ())]
                for rival in rivals:
                    ids[rival.fetched_at].append(rival.id)
                showing = {rival.fetched_at for rival in rivals if begin_alike(rival, seen)}
                alike.update(showing)
                others.update({rival.fetched_at for rival in rivals} - showing)
        # One other review in a place may be an edit.
        return {each for fetch, its in ids.items() if others[fetch] > max(1, alike[fetch]) for each in its}

    def _is_earlier(self, found: str, seen: CommentRow) -> bool:
        return self.reviews[found].fetched_at < self._run_began <= seen.fetched_at

    def _renumber(self, page: Sequence[CommentRow]) -> dict[str, int]:
        """Finds the reviews that the page shows unchanged but for their ids, and gives them the new ones."""
        shown = {(seen.review_id, _content(seen)) for seen in page}
        moved: dict[str, int] = {}
        for place, seen in enumerate(page):
            same = [self.reviews[each] for each in self._by_content.get(_content(seen), ())]
            if not same or not _is_number(seen.review_id):
                continue
            if any(_content(self.reviews[each]) == _content(seen) for each in self._with_its_id(seen)):
                continue
            for row in same:
                is_free = row.id not in moved and (row.review_id, _content(row)) not in shown
                if is_free and _is_number(row.review_id) and self._is_earlier(row.id, seen):
                    moved[row.id] = place
                    renumbered = replace(row, review_id=seen.review_id)
                    renumbered.set_keys()
                    self._replace(renumbered)
                    break
        return moved

    def _find_edits(self, page: Sequence[CommentRow], taken: dict[str, int]) -> None:
        """Where no id says otherwise, one named author has written one review on one day."""
        for place in sorted(set(range(len(page))) - set(taken.values())):
            seen = page[place]
            rows = self._by_byline.get((seen.author, seen.published), [])
            if len(rows) == 1 and seen.published and is_named(seen.author) and rows[0] not in taken:
                have_ids = seen.review_id and self.reviews[rows[0]].review_id
                if not have_ids and self._is_earlier(rows[0], seen):
                    taken[rows[0]] = place

    def _find_trimmed(self, page: Sequence[CommentRow], taken: dict[str, int]) -> None:
        """An earlier reading may have left the variant or the votes inside a review's text."""
        for place in sorted(set(range(len(page))) - set(taken.values())):
            seen = page[place]
            if seen.variant or seen.helpful is not None:
                for found in self._by_byline.get((seen.author, seen.published), ()):
                    if (
                        found not in taken
                        and self._is_earlier(found, seen)
                        and _holds(self.reviews[found], seen)
                    ):
                        taken[found] = place
                        break

    def _with_its_id(self, seen: CommentRow) -> list[str]:
        """Last come those that stood on another page in an earlier run, and may have moved to this one."""
        ids = sorted(self._by_shop_id.get(seen.review_id or "", ()), key=self._elsewhere.__contains__)
        return [each for each in ids if each not in self._elsewhere or self._is_earlier(each, seen)]

    def _with_shop_id(
        self, seen: CommentRow, taken: dict[str, int], *, ids_are_positions: bool
    ) -> str | None:
        rivals = self._by_shop_id[seen.review_id or ""]
        free = [rival for rival in self._with_its_id(seen) if rival not in taken]
        same = next((rival for rival in free if _content(self.reviews[rival]) == _content(seen)), None)
        if same or ids_are_positions:
            return same
        # An id that several reviews carry is no evidence of an edit.
        return self._first(free, could_be_edit if len(rivals) == 1 else same_wording, seen)

    def _shown_twice(self, seen: CommentRow) -> str | None:
        rivals = [each for each in self._with_its_id(seen) if not self._is_earlier(each, seen)]
        return self._first(rivals, same_wording, seen)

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
                    candidates += self._sifted(by_author.get(author, []), seen)
        if not candidates:
            return []
        scores = {}
        for candidate in set(candidates) - self._elsewhere:
            review = self.reviews[candidate]
            is_reread = review.fetched_at == seen.fetched_at or self._is_earlier(candidate, seen)
            for version in (*review.earlier_wordings(), review):
                if (score := similarity(version, seen, is_reread=is_reread)) is not None:
                    scores[candidate] = score
        return sorted(scores, key=lambda candidate: (-scores[candidate], candidate))

    def _sifted(self, ids: list[str], seen: CommentRow) -> list[str]:
        """Of many reviews that start alike, those that go on as this one does."""
        if len(ids) <= _FEW or (text := whole_letters(seen.body)) is None:
            return ids
        for each in ids:
            if each not in self._letters:
                self._letters[each] = whole_letters(self.reviews[each].body)
        return [each for each in ids if self._letters[each] in (text, None)]

    def _new_id(self, seen: CommentRow) -> str:
        """The same in any process, so that two writers of one page cannot add a review twice."""
        seed = f"{seen.product_url} {seen.text_key} {seen.review_id} {seen.published} {seen.rating}"
        while (new_id := blake2b(seed.encode(), digest_size=8).hexdigest()) in self.reviews:
            seed = new_id
        return new_id

    def _merge(self, found: str, seen: CommentRow) -> None:
        self._replace(merged(self.reviews[found], seen))

    def _replace(self, review: CommentRow) -> None:
        found = review.id
        stored, self.reviews[found] = self.reviews[found], review
        self._letters.pop(found, None)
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


def _holds(stored: CommentRow, seen: CommentRow) -> bool:
    """Whether the stored text is this one's, with its variant or a line about votes around it."""
    if stored.variant or stored.helpful is not None or (stored.review_id and seen.review_id):
        return False
    before, text, after = letters(stored.body or "").partition(letters(seen.body or "") or b" ")
    if seen.body and not text:
        return False
    rest = before + after
    has_variant = bool(seen.variant) and all(letters(word) in rest for word in (seen.variant or "").split())
    is_explained = has_variant or (seen.helpful is not None and any(map(str.isdigit, rest.decode())))
    return is_explained and (stored.rating, stored.title) == (seen.rating, seen.title)


def _is_number(review_id: str | None) -> bool:
    return bool(review_id and review_id.isdigit())


def _known(seen: CommentRow) -> int:
    return sum(getattr(seen, name) is not None for name in Wording.__slots__)
