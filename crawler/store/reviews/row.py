"""A review as it is stored: all that its sightings have said."""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any
from zlib import crc32

import orjson

from crawler.fields import COMMENT_FIELDS
from crawler.items import Comment
from crawler.store import values
from crawler.store.reviews.similarity import (
    LONG,
    Wording,
    day_and_month_swapped,
    is_cut_from,
    is_named,
    letters,
    opening,
    same_wording,
)

AUTHOR_BITS = 0xFFFFF
# A product may have thousands of reviews that start alike. Two with shop ids need not be compared,
# unless both are long and by a named author.
_KNOWN_BY_ID = 1 << 20
_EARLIER_KEPT = 4
NO_IMAGES = "[]"


@dataclass(slots=True)
class CommentRow(Wording):
    verified: bool | None
    reply: str | None
    variant: str | None
    helpful: int | None
    images: str  # JSON
    fetched_at: str
    first_seen: str
    extra: str  # JSON
    product_url: str
    id: str = ""
    earlier: str | None = None  # JSON: its other wordings, which a replay or a stale page may still bring
    text_key: int = 0
    id_key: int | None = None

    def set_keys(self) -> None:
        """Sets the two numbers by which it is looked up. A match is always checked, so they may collide.

        Both begin with a hash of the product, which keeps one page's entries together in an index.
        """
        product = product_key(self.product_url)
        start = crc32(opening(self.body)) & 0x7FFFF if self.body else 0
        author = crc32(letters(self.author)) & AUTHOR_BITS | 1 if self.author else 0
        self.text_key = product | start << 21 | author
        body = self.body or ""
        if self.review_id and (not is_named(self.author) or (len(body) < LONG and len(letters(body)) < LONG)):
            self.text_key |= _KNOWN_BY_ID
        if self.earlier:
            self.id_key = product  # always looked up, since its text_key leads to one wording only
        elif self.review_id:
            self.id_key = product | crc32(self.review_id.encode())

    def similar_keys(self) -> tuple[int, ...]:
        """The text keys, for this author, of the reviews that its text could match."""
        if self.review_id:
            return (self.text_key & ~_KNOWN_BY_ID,)
        return self.text_key, self.text_key | _KNOWN_BY_ID

    def earlier_wordings(self) -> list[Wording]:
        return [Wording(**each) for each in orjson.loads(self.earlier)] if self.earlier else []


ARGUMENTS = tuple(field.name for field in fields(CommentRow))
_values = attrgetter(*ARGUMENTS)
said = attrgetter(*COMMENT_FIELDS, "extra")


def product_key(url: str) -> int:
    return crc32(url.encode()) >> 9 << 40


def sighting(comment: Comment) -> CommentRow:
    """The comment as a review of its own. Raises one of values.UNFIT."""
    url, author, title, body = comment.product_url, comment.author, comment.title, comment.body
    published, reply, review_id = comment.published, comment.reply, comment.review_id
    texts = (url, author or "", title or "", body or "", published or "", reply or "", review_id or "")
    if not (url and values.is_storable("".join(texts))):
        url = values.address(url)
        author, title, body, published, reply, review_id = map(values.text, texts[1:])
    fetched_at = values.moment(comment.fetched_at) if comment.fetched_at else values.now()
    review = CommentRow(
        author or None,
        values.number(comment.rating),
        title or None,
        body or None,
        published or None,
        review_id or None,
        None if comment.verified is None else bool(comment.verified),
        reply or None,
        values.text(comment.variant) if comment.variant else None,
        values.whole(comment.helpful),
        values.as_json([*comment.images]) if comment.images else NO_IMAGES,
        fetched_at,
        fetched_at,
        values.as_json({**comment.extra}) if comment.extra else "{}",
        url,
    )
    review.set_keys()
    return review


def merged(stored: CommentRow, seen: CommentRow) -> CommentRow:
    """The stored review after another sighting: the newer one's fields, with the older one's for its gaps."""
    review = CommentRow(*_values(stored))
    review.fetched_at = max(stored.fetched_at, seen.fetched_at)
    review.first_seen = min(stored.first_seen, seen.first_seen)
    if said(stored) == said(seen):
        return review
    edited = not same_wording(stored, seen)
    older, newer = (stored, seen) if _supersedes(seen, stored) else (seen, stored)
    for name in COMMENT_FIELDS:
        setattr(review, name, _fuller(getattr(older, name), getattr(newer, name)))
    review.images = older.images if newer.images == NO_IMAGES else newer.images
    review.review_id = stored.review_id or seen.review_id
    if not ((edited and newer.published) or day_and_month_swapped(stored.published, seen.published)):
        # "2 months ago" is another day in each run, so only a more exact date displaces the first.
        review.published = max(stored.published or "", seen.published or "", key=len) or None
    if stored.extra != seen.extra:
        review.extra = values.as_json({**orjson.loads(older.extra), **orjson.loads(newer.extra)})
    if edited:
        review.earlier = _remembering(review, seen if same_wording(review, stored) else stored)
    review.set_keys()
    return review


def _supersedes(seen: CommentRow, stored: CommentRow) -> bool:
    if bool(seen.review_id) != bool(stored.review_id):
        return bool(seen.review_id)  # the other is a teaser, which a shop may be slow to refresh
    if seen.fetched_at != stored.fetched_at:
        return seen.fetched_at > stored.fetched_at
    # One fetch twice: a cached page read by better rules, unless it is a wording already passed over.
    return not any(same_wording(version, seen) for version in stored.earlier_wordings())


def _fuller(older: Any, newer: Any) -> Any:
    if newer is None:
        return older
    if older != newer and isinstance(older, str) and is_cut_from(newer, older):
        return older
    return newer


def _remembering(review: CommentRow, wording: CommentRow) -> str | None:
    versions = review.earlier_wordings()
    if len(versions) == _EARLIER_KEPT or any(same_wording(version, wording) for version in versions):
        return review.earlier
    return values.as_json([*versions, Wording(*(getattr(wording, name) for name in Wording.__slots__))])
