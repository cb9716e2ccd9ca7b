"""The shop's own id for a review, which must never be its position on the page."""

import re
from collections import Counter
from itertools import pairwise

from crawler.extract.reviews.roles import Attributes
from crawler.extract.words import any_word, word_list
from crawler.items import Comment

_DECLARED = word_list("review_names.id_attributes")
_PREFIX = re.compile(rf"^(?:[a-z]+[-_])?{any_word('review_names.id_prefix')}s?[-_]?(?:id[-_])?", re.I)
_SHAPE = re.compile(r"(?=.*\d)[\w-]{1,64}", re.ASCII)
_BARE = re.compile(r"[A-Z0-9]{10,20}|r-?\d+")
_LAST_NUMBER = re.compile(r"(?<![\dA-Z])\d{1,18}$")
_LONGEST_PAGE = 1000  # a smaller number may be a place in the list


def assign(comments: list[Comment], attributes: list[Attributes]) -> None:
    """Gives the reviews of one list the ids that their elements' attributes hold."""
    ids = [declared_id(each) if each else None for each in attributes]
    declared = any(ids)
    if not declared:
        ids = [implied_id(each) if each else None for each in attributes]
    for comment, review_id in zip(comments, stable(ids, declared=declared), strict=True):
        comment.review_id = review_id


def declared_id(attributes: Attributes) -> str | None:
    for name in _DECLARED:
        if value := attributes.get(name):
            return without_prefix(value)
    return None


def implied_id(attributes: Attributes) -> str | None:
    """From `id="li-comment-123"` or `data-id`, which templates also fill with a loop's counter."""
    name = attributes.get("id") or ""
    if name and (_PREFIX.match(name) or _BARE.fullmatch(name)):
        return without_prefix(name)
    return without_prefix(value) if (value := attributes.get("data-id")) else None


def without_prefix(value: str) -> str | None:
    """`123` from `review-123`, as the shop's API would give it."""
    value = _PREFIX.sub("", value.strip())
    return value if _SHAPE.fullmatch(value) else None


def stable(ids: list[str | None], *, declared: bool) -> list[str | None]:
    """The ids of one list of reviews, or no ids if they could be a count along the list."""
    if not any(ids):
        return ids
    endings = [int(found[0]) for each in ids if each and (found := _LAST_NUMBER.search(each))]
    steps = {after - before for before, after in pairwise(endings)}
    if len(endings) == len(ids) and steps in (set(), {1}, {-1}):
        starts_a_count = min(endings) <= 1
        # A later page may carry on from the count of the page before it.
        may_carry_on = not declared and (steps == {1} or max(endings) < _LONGEST_PAGE)
        if starts_a_count or may_carry_on:
            return [None] * len(ids)
    if len(set(ids)) == len(ids):
        return ids
    uses = Counter(ids)
    return [each if uses[each] == 1 else None for each in ids]
