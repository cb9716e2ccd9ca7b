"""One review from its several appearances on a page: the visible list, JSON-LD, a script's state."""

import re
from collections.abc import Callable

from crawler.extract.finish import Markup, WrittenDate, finish
from crawler.extract.words import any_word
from crawler.items import Comment

_NOT_LETTERS = re.compile(r"[\W_]+")
_NOBODY = re.compile(any_word("reviews.anonymous"))
# Two people can both write "Great", but hardly the same two sentences.
_DISTINCTIVE = 50
_MAX_COMPARISONS = 40_000


def merge(lists: list[list[Comment]]) -> list[Comment]:
    """Earlier lists win where they disagree. A review stands for at most one review of each other list."""
    if len(lists) < 2:
        return _without_repeats(lists[0]) if lists else []
    merged: list[_Seen] = []
    for comments in lists:
        unmatched = [_Seen(comment) for comment in _without_repeats(comments)]
        free = list(merged)
        for same in (_same_id, _same_words_and_author, _same_words, _same_opening):
            unmatched = [each for each in unmatched if not _absorb(each, free, same, len(unmatched))]
        merged += unmatched
    return [each.comment for each in merged]


class _Seen:
    def __init__(self, comment: Comment) -> None:
        self.comment = comment
        body = comment.body
        if type(body) is Markup:
            body = finish(Comment(product_url="", body=body)).body
        self.words = _letters(body or comment.title)
        self.author = _letters(comment.author)


def _letters(text: str | None) -> str:
    return _NOT_LETTERS.sub("", text).casefold() if text else ""


def _without_repeats(comments: list[Comment]) -> list[Comment]:
    """Carousels and "most helpful" boxes repeat a review within one list."""
    kept: dict[object, Comment] = {}
    for index, each in enumerate(comments):
        is_distinctive = each.body and len(each.body) >= _DISTINCTIVE
        key = (
            (each.review_id, each.author, each.body, each.published, each.rating, each.title)
            if is_distinctive
            else index
        )
        kept.setdefault(key, each)
    return list(kept.values())


def _absorb(new: _Seen, free: list[_Seen], same: Callable[[_Seen, _Seen], bool], others: int) -> bool:
    for known in free[: _MAX_COMPARISONS // others + 1]:
        if same(known, new):
            free.remove(known)
            _fill(known, new)
            return True
    return False


def _same_id(one: _Seen, other: _Seen) -> bool:
    return one.comment.review_id is not None and one.comment.review_id == other.comment.review_id


def _same_words_and_author(one: _Seen, other: _Seen) -> bool:
    return one.words == other.words and one.author == other.author and _compatible(one.comment, other.comment)


def _same_words(one: _Seen, other: _Seen) -> bool:
    if not one.words or one.words not in (other.words, _letters(other.comment.title)):
        return False
    return _may_be_one_person(one, other) and _compatible(one.comment, other.comment)


def _same_opening(one: _Seen, other: _Seen) -> bool:
    """One of the two is cut short, or has its title or a label run into it."""
    short, long = sorted((one.words, other.words), key=len)
    by_one_person = bool(one.author) and one.author == other.author
    if not (by_one_person or len(short) >= 20) or short[:_DISTINCTIVE] not in long:
        return False
    if len(short) > _DISTINCTIVE and short[: -len("readmore") * 2] not in long:
        return False
    return _may_be_one_person(one, other) and _compatible(one.comment, other.comment)


def _may_be_one_person(one: _Seen, other: _Seen) -> bool:
    """The page may show "Anna K." where its data says "Anna Kowalska"."""
    short, long = sorted((one.author, other.author), key=len)
    if short in long:
        return True
    first_names = {(each.comment.author or "").casefold().partition(" ")[0] for each in (one, other)}
    is_unnamed = _NOBODY.search(one.author) or _NOBODY.search(other.author)
    return (len(first_names) == 1 or bool(is_unnamed)) and len(one.words) >= _DISTINCTIVE


def _compatible(one: Comment, other: Comment) -> bool:
    if one.rating and other.rating and abs(one.rating - other.rating) >= 1:
        return False
    days = [
        each.published for each in (one, other) if type(each.published) is str and len(each.published) == 10
    ]
    return len(set(days)) < 2


def _fill(known: _Seen, new: _Seen) -> None:
    comment, other = known.comment, new.comment
    if len(new.words) > len(known.words) and other.body:
        comment.body, known.words = other.body, new.words
    if type(comment.published) is WrittenDate and type(other.published) is str:
        comment.published = other.published
    for name in ("author", "rating", "title", "body", "published", "verified", "reply", "review_id"):
        if getattr(comment, name) is None:
            setattr(comment, name, getattr(other, name))
