"""One review from its several appearances on a page: the visible list, JSON-LD, a script's state."""

import re
from collections.abc import Callable, Hashable

from crawler.extract.finish import CutText, Markup, WrittenDate, plain_text
from crawler.extract.reviews.cut_texts import is_cut, letters
from crawler.extract.words import any_word
from crawler.items import Comment

_NOBODY = re.compile(any_word("reviews.anonymous"))
_YEAR = re.compile(r"\d{4}")
_PICTURES = re.compile("[\u2600-\U0010ffff]")  # such as emoji, which are a text with no letters
# Two people can both write "Great", but hardly the same two sentences.
_DISTINCTIVE = 50
_TELLING_OPENING = 20  # letters, where the authors do not settle it
_LONGEST_LABEL = 16  # letters, such as "read more", that a cut text may end in
_MAX_COMPARISONS = 40_000  # of inexact matches, which are sought pair by pair


def merge(lists: list[list[Comment]]) -> list[Comment]:
    """Earlier lists win where they disagree. A review stands for at most one review of each other list."""
    if len(lists) < 2:
        return _without_repeats(lists[0]) if lists else []
    merged: list[_Seen] = []
    for comments in lists:
        unmatched = [_Seen(comment) for comment in _without_repeats(comments)]
        free = list(merged)
        unmatched, free = _absorb_equal(unmatched, free, lambda each: each.comment.review_id, _always)
        unmatched, free = _absorb_equal(unmatched, free, lambda each: (each.words, each.author), _compatible)
        unmatched, free = _absorb_equal(unmatched, free, _named_author_of, _agrees_in_words)
        for same in (_same_words, _same_opening):
            unmatched = [each for each in unmatched if not _absorb(each, free, same, len(unmatched))]
        merged += unmatched
    return [each.comment for each in merged]


class _Seen:
    def __init__(self, comment: Comment) -> None:
        self.comment = comment
        self.words = letters(_without_tags(comment.body or comment.title))
        self.author = letters(_without_tags(comment.author))


Test = Callable[[_Seen, _Seen], bool]


def _without_tags(text: str | None) -> str | None:
    """A page shows the HTML that an author typed, and in its data the same HTML is taken for markup.

    Either may also have encoded an entity once too often.
    """
    if type(text) is Markup:
        text = plain_text(text)
    return plain_text(text) if text and ("<" in text or ("&" in text and ";" in text)) else text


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


def _absorb(new: _Seen, free: list[_Seen], same: Test, others: int) -> bool:
    for known in free[: _MAX_COMPARISONS // others + 1]:
        if same(known, new):
            free.remove(known)
            _fill(known, new)
            return True
    return False


def _absorb_equal(
    new: list[_Seen], free: list[_Seen], key: Callable[[_Seen], Hashable], fits: Test
) -> tuple[list[_Seen], list[_Seen]]:
    """Gives what is left of both lists. By a key, so that it holds for lists of any length and order."""
    alike: dict[Hashable, list[_Seen]] = {}
    for known in free:
        alike.setdefault(key(known), []).append(known)
    unmatched = [
        each
        for each in new
        if key(each) is None or not _absorb(each, alike.get(key(each), []), fits, len(new))
    ]
    left = {id(known) for each in alike.values() for known in each}
    return unmatched, [known for known in free if id(known) in left]


def _named_author_of(seen: _Seen) -> str | None:
    return None if _NOBODY.search(seen.author) else seen.author or None


def _agrees_in_words(known: _Seen, new: _Seen) -> bool:
    """For one named author. Data may be wrong in all else: some themes give every review five stars."""
    is_garbled = bool(new.comment.body) and not new.words and not _PICTURES.search(new.comment.body or "")
    return is_garbled or (known.words == new.words and len(new.words) >= _TELLING_OPENING)


def _always(one: _Seen, other: _Seen) -> bool:
    return True


def _same_words(one: _Seen, other: _Seen) -> bool:
    if not one.words or one.words not in (other.words, letters(other.comment.title)):
        return False
    return _may_be_one_person(one, other) and _compatible(one, other)


def _same_opening(one: _Seen, other: _Seen) -> bool:
    """One of the two is cut short, or has its title or a label run into it."""
    short, long = sorted((one.words, other.words), key=len)
    by_one_person = bool(one.author) and one.author == other.author
    if not (by_one_person or len(short) >= _TELLING_OPENING) or short[:_DISTINCTIVE] not in long:
        return False
    if len(short) > _DISTINCTIVE and short[:-_LONGEST_LABEL] not in long:
        return False
    return _may_be_one_person(one, other) and _compatible(one, other)


def _may_be_one_person(one: _Seen, other: _Seen) -> bool:
    """The page may show "Anna K." where its data says "Anna Kowalska"."""
    short, long = sorted((one.author, other.author), key=len)
    if short in long:
        return True
    first_names = {(each.comment.author or "").casefold().partition(" ")[0] for each in (one, other)}
    is_unnamed = _NOBODY.search(one.author) or _NOBODY.search(other.author)
    return (len(first_names) == 1 or bool(is_unnamed)) and len(one.words) >= _DISTINCTIVE


def _compatible(first: _Seen, second: _Seen) -> bool:
    one, other = first.comment, second.comment
    if one.rating and other.rating and abs(one.rating - other.rating) >= 1:
        return False
    days = [
        each.published for each in (one, other) if type(each.published) is str and "T" not in each.published
    ]
    return len(set(days)) < 2


def _fill(known: _Seen, new: _Seen) -> None:
    comment, other = known.comment, new.comment
    keeps_its_link = type(comment.body) is CutText and is_cut(other.body or "")
    if len(new.words) > len(known.words) and other.body and not keeps_its_link:
        comment.body, known.words = other.body, new.words
    if type(comment.published) is WrittenDate and type(other.published) is str:
        year = _YEAR.search(comment.published)
        if not year or other.published.startswith(year[0]):
            comment.published = other.published
    for name in (
        "author",
        "rating",
        "title",
        "body",
        "published",
        "verified",
        "reply",
        "review_id",
        "variant",
        "helpful",
    ):
        if getattr(comment, name) is None:
            setattr(comment, name, getattr(other, name))
    comment.images = comment.images or other.images
