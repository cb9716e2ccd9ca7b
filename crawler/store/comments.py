"""Writes a batch's comments: reads the few rows that they could match, and stores what changed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields
from operator import attrgetter, itemgetter

from crawler.store.backend import Backend, Row
from crawler.store.identity import Matcher
from crawler.store.review import AUTHOR_BITS, Review, product_key
from crawler.store.tables import COMMENT_COUNTS, COMMENT_FIELDS, COMMENTS

_as_row = attrgetter(*COMMENTS.columns)
_as_arguments = itemgetter(*(COMMENTS.columns.index(field.name) for field in fields(Review)))
_COUNTED = [COMMENTS.columns.index(name) for name in COMMENT_FIELDS]
_NONE = (0,) * len(COMMENT_COUNTS.values)
_UNKNOWN = (None,) * len(COMMENT_COUNTS.values)

Pages = dict[str, list[list[Review]]]  # by product


def write_comments(backend: Backend, pages: Pages, *, recount: bool) -> None:
    stored = _candidates(backend, pages)
    added: list[Row] = []
    changed: list[Row] = []
    growth: dict[str, Row] = {}
    for url, its_pages in pages.items():
        before = stored[url]
        matcher = Matcher(before.values())
        for page in its_pages:
            matcher.add_page(page)
        new = [_as_row(review) for key, review in matcher.reviews.items() if key not in before]
        differing = [key for key, review in before.items() if matcher.reviews[key] != review]
        rewritten = [_as_row(matcher.reviews[key]) for key in differing]
        replaced = _count([_as_row(before[key]) for key in differing])
        growth[url] = tuple(now - was for now, was in zip(_count(new + rewritten), replaced, strict=True))
        added += new
        changed += rewritten

    counts = {row[0]: row[1:] for row in backend.find(COMMENT_COUNTS, "product_url", pages)}
    doubtful = {url for url, count in counts.items() if recount or count == _UNKNOWN}
    moving = [url for url in pages if url in doubtful or any(growth[url])]
    counted = set(counts)
    if not backend.atomic:
        # Should this writer die between the comments and their counts, the next one counts afresh.
        _save_counts(backend, dict.fromkeys(moving, _UNKNOWN), counted)
        counted.update(moving)
    if added:
        backend.insert(COMMENTS, added)
    if changed:
        backend.update(COMMENTS, changed)
    totals = {
        url: count_afresh(backend, url) if url in doubtful else _sum([counts.get(url, _NONE), growth[url]])
        for url in moving
    }
    _save_counts(backend, totals, counted)


def count_afresh(backend: Backend, url: str) -> Row:
    """The values of a product's row in comment_counts, from its comments."""
    return _count(list(backend.scan(COMMENTS, {"product_url": [url]})))


def _candidates(backend: Backend, pages: Pages) -> defaultdict[str, dict[str, Review]]:
    """By product and id, every stored review that one of the sightings could be."""
    sightings = [seen for its_pages in pages.values() for page in its_pages for seen in page]
    id_keys = {seen.id_key for seen in sightings if seen.id_key} | set(map(product_key, pages))
    text_keys = {seen.text_key for seen in sightings}
    any_author = {(key, key | AUTHOR_BITS) for key in text_keys if not key & AUTHOR_BITS}
    text_keys |= {key & ~AUTHOR_BITS for key in text_keys}
    rows = backend.find(COMMENTS, "id_key", id_keys) + backend.find(COMMENTS, "text_key", text_keys)
    if any_author:
        rows += backend.find_between(COMMENTS, "text_key", any_author)
    stored: defaultdict[str, dict[str, Review]] = defaultdict(dict)
    for row in rows:
        stored[row[0]][row[1]] = Review(*_as_arguments(row))
    return stored


def _count(rows: Sequence[Row]) -> Row:
    if not rows:
        return _NONE
    columns = list(zip(*rows, strict=True))
    return (len(rows), *(len(rows) - columns[place].count(None) for place in _COUNTED))


def _sum(counts: Iterable[Row]) -> Row:
    return tuple(map(sum, zip(*counts, strict=True)))


def _save_counts(backend: Backend, counts: dict[str, Row], existing: set[str]) -> None:
    if added := [(url, *count) for url, count in counts.items() if url not in existing]:
        backend.insert(COMMENT_COUNTS, added)
    if changed := [(url, *count) for url, count in counts.items() if url in existing]:
        backend.update(COMMENT_COUNTS, changed)
