"""Whether two names are of one product: how alike they are, and any reason for doubt."""

from typing import NamedTuple

from crawler.watch.names.contradictions import contradiction
from crawler.watch.names.index import Rarity, has_word
from crawler.watch.names.models import is_telling, shared_models, unshared_codes
from crawler.watch.names.traits import Traits

_WORTH_A_LOOK = 0.2  # of a likeness, as the next two are
_ENOUGH_WITH_MODEL = 0.4
_ENOUGH = 0.7
_FOR_EACH_LETTER = 0.04  # of a model number that both spell alike, so that the exact model wins
_FOR_THE_SAME_NAME = 0.1
_LONGEST_MODEL = 12
_UNMISTAKABLE = 6  # characters of a model number that no other maker is likely to use
_WORDS_FOR_EACH_ADDED = 4


class Judgement(NamedTuple):
    score: float
    doubt: str | None = None
    is_contradicted: bool = False


def judge(ours: Traits, theirs: Traits, rarity: Rarity) -> Judgement | None:
    """Scores two names. None if they have too little in common to be shown."""
    score = rarity.likeness(ours, theirs)
    if score < _WORTH_A_LOOK:
        return None
    models = shared_models(ours, theirs, rarity.is_rare)
    exact = max((len(each) for each in models if ours.has(each) and theirs.has(each)), default=0)
    score += _FOR_EACH_LETTER * min(exact, _LONGEST_MODEL) + _FOR_THE_SAME_NAME * (ours.run == theirs.run)
    if reason := contradiction(ours, theirs, models):
        return Judgement(score, reason, is_contradicted=True)
    longest = max(map(len, models), default=0)
    if longest >= _UNMISTAKABLE or (longest and not _have_other_brands(ours, theirs)):
        is_alike = score >= (
            _ENOUGH if longest < _UNMISTAKABLE and "".join(models).isdigit() else _ENOUGH_WITH_MODEL
        )
    else:
        is_alike = score >= _ENOUGH and _say_the_same(ours, theirs)
    return Judgement(score, None if is_alike else "the names differ")


def _have_other_brands(one: Traits, other: Traits) -> bool:
    """Whether each name lacks the other's first word, which is usually the brand."""
    pairs = ((one, other), (other, one))
    return all(a.words and a.run.startswith(a.words[0]) and not has_word(b, a.words[0]) for a, b in pairs)


def _say_the_same(one: Traits, other: Traits) -> bool:
    """Whether one name adds at most a few words, and no short number such as a sequel's "2"."""
    pairs = ((one, other), (other, one))
    if not all(is_telling(code) for a, b in pairs for code in unshared_codes(a, b)):
        return False
    added = [sum(not has_word(b, word) for word in a.plain_words if len(word) > 2) for a, b in pairs]
    shortest = min(len(one.plain_words), len(other.plain_words))
    return min(added) == 0 and max(added) <= shortest // _WORDS_FOR_EACH_ADDED
