"""Writes a batch's comments: reads the few rows that they could match, and stores what changed."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from operator import attrgetter, itemgetter

from crawler.store.backends.backend import Backend, Row
from crawler.store.reviews.counts import NO_REVIEWS, UNKNOWN, combined, count_afresh, summary_of
from crawler.store.reviews.identity import Matcher
from crawler.store.reviews.row import ARGUMENTS, AUTHOR_BITS, CommentRow, product_key, said
from crawler.store.tables import COMMENT_COUNTS, COMMENT_TIMES, COMMENTS
from crawler.store.values import run_start

_as_row = attrgetter(*COMMENTS.columns)
_as_arguments = itemgetter(*map(COMMENTS.columns.index, ARGUMENTS))
_untimed = attrgetter(*(name for name in COMMENTS.columns if name not in COMMENT_TIMES.values))

Pages = dict[str, list[list[CommentRow]]]  # by product


@dataclass
class _Changes:
    run_began: str
    added: list[Row] = field(default_factory=list)
    rewritten: list[Row] = field(default_factory=list)
    seen_again: list[Row] = field(default_factory=list)

    def take_in(self, stored: dict[str, CommentRow], pages: list[list[CommentRow]]) -> Row | None:
        """Returns what one product's pages add to its summary, or None if that must be made afresh."""
        if stored and self._take_as_unchanged(stored, [seen for page in pages for seen in page]):
            return NO_REVIEWS
        matcher = Matcher(stored.values(), run_began=self.run_began)
        for page in pages:
            matcher.add_page(page)
        added, rewritten, replaced = [], [], []
        for key, review in matcher.reviews.items():
            if (was := stored.get(key)) is None:
                added.append(_as_row(review))
            elif _untimed(review) != _untimed(was):
                rewritten.append(_as_row(review))
                replaced.append(_as_row(was))
            elif review.fetched_at != was.fetched_at:
                self.seen_again.append((review.product_url, key, review.fetched_at))
        self.added += added
        self.rewritten += rewritten
        new, old = summary_of(rewritten), summary_of(replaced)
        if new[-2:] != old[-2:]:  # a date has changed, and the latest day cannot be had by subtraction
            return None
        growth = (after - before for after, before in zip(new[:-2], old[:-2], strict=True))
        return combined(summary_of(added), (*growth, *NO_REVIEWS[-2:]))

    def _take_as_unchanged(self, stored: dict[str, CommentRow], sightings: list[CommentRow]) -> bool:
        """The usual case in a later run needs no matching: each has a shop id of its own, and no news."""
        by_shop_id = {review.review_id: review for review in stored.values()}
        if len(by_shop_id) < len(stored):
            return False
        times: dict[str, str] = {}
        for seen in sightings:
            was = by_shop_id.get(seen.review_id) if seen.review_id else None
            if was is None or said(was) != said(seen) or seen.first_seen < was.first_seen:
                return False
            if seen.fetched_at > times.get(was.id, was.fetched_at):
                times[was.id] = seen.fetched_at
        self.seen_again += [(sightings[0].product_url, key, time) for key, time in times.items()]
        return True


def write_comments(
    backend: Backend, pages: Pages, *, run: int, revisited: Collection[str], recount: bool
) -> None:
    """`revisited` are the products that an earlier run saw."""
    stored = _candidates(backend, pages, revisited)
    changes = _Changes(run_start(run))
    growth = {url: changes.take_in(stored[url], its_pages) for url, its_pages in pages.items()}

    counts = {row[0]: row[1:] for row in backend.find(COMMENT_COUNTS, "product_url", pages)}
    doubtful = {url for url, count in counts.items() if recount or None in count}
    doubtful |= {url for url in pages if growth[url] is None}
    moving = [url for url in pages if url in doubtful or growth[url] != NO_REVIEWS]
    counted = set(counts)
    if not backend.atomic:
        # Should this writer die between the comments and their counts, the next one counts afresh.
        _save_counts(backend, dict.fromkeys(moving, UNKNOWN), counted)
        counted.update(moving)
    if changes.added:
        backend.insert(COMMENTS, changes.added)
    if changes.rewritten:
        backend.update(COMMENTS, changes.rewritten)
    if changes.seen_again:
        backend.update(COMMENT_TIMES, changes.seen_again)
    totals = {
        url: count_afresh(backend, url)
        if url in doubtful
        else combined(counts.get(url, NO_REVIEWS), growth[url] or ())
        for url in moving
    }
    _save_counts(backend, totals, counted)


def _candidates(
    backend: Backend, pages: Pages, revisited: Collection[str]
) -> defaultdict[str, dict[str, CommentRow]]:
    """By product and id, every stored review that one of the sightings could be."""
    sightings = [seen for its_pages in pages.values() for page in its_pages for seen in page]
    id_keys = {seen.id_key for seen in sightings if seen.id_key} | set(map(product_key, pages))
    reviews = [CommentRow(*_as_arguments(row)) for row in backend.find(COMMENTS, "id_key", id_keys)]
    if reviews:
        unchanged = {(review.product_url, said(review)) for review in reviews if review.review_id}
        sightings = [seen for seen in sightings if (seen.product_url, said(seen)) not in unchanged]
    # No key leads to a review that was renumbered, or edited with no id.
    if with_news := {seen.product_url for seen in sightings if seen.product_url in revisited}:
        reviews += [
            CommentRow(*_as_arguments(row)) for row in backend.find(COMMENTS, "product_url", with_news)
        ]
        sightings = [seen for seen in sightings if seen.product_url not in with_news]
    if text_keys := {key for seen in sightings for key in seen.similar_keys()}:
        rows = backend.find(COMMENTS, "text_key", text_keys | {key & ~AUTHOR_BITS for key in text_keys})
        if any_author := {(key, key | AUTHOR_BITS) for key in text_keys if not key & AUTHOR_BITS}:
            rows += backend.find_between(COMMENTS, "text_key", any_author)
        reviews += [CommentRow(*_as_arguments(row)) for row in rows]
    stored: defaultdict[str, dict[str, CommentRow]] = defaultdict(dict)
    for review in reviews:
        stored[review.product_url][review.id] = review
    return stored


def _save_counts(backend: Backend, counts: dict[str, Row], existing: set[str]) -> None:
    if added := [(url, *count) for url, count in counts.items() if url not in existing]:
        backend.insert(COMMENT_COUNTS, added)
    if changed := [(url, *count) for url, count in counts.items() if url in existing]:
        backend.update(COMMENT_COUNTS, changed)
