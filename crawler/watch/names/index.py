"""Finds the names that are most like a given one, among a hundred thousand."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import nlargest
from itertools import pairwise
from math import log, sqrt

from rapidfuzz import fuzz, process

from crawler.watch.names.contradictions import has_other_amount
from crawler.watch.names.models import has_code
from crawler.watch.names.traits import Traits, atoms

_STEM = 6  # letters of a word by which it is looked up
_LOOKED_AT = 3000  # names, for each search; the rarest terms go first
_SHORTLIST = 10
_ALWAYS = 5  # names on a shortlist; the others must come close to the best
_CLOSE = 0.6
_SAME_WORD = 82  # of 100, as "colour" and "color" are
_SHORTEST_ABBREVIATION = 3
_RARE = 4  # names
_CODE_WEIGHT = 1.5


class Rarity:
    """The weight of each term, which is its inverse document frequency."""

    def __init__(self) -> None:
        self._names = 0
        self._counts: defaultdict[str, int] = defaultdict(int)

    def add(self, its_terms: Iterable[str]) -> None:
        self._names += 1
        for term in its_terms:
            self._counts[term] += 1

    def of(self, term: str) -> float:
        return log(1 + (self._names + 10) / (self._counts.get(term[:_STEM], 0) + 1))

    def is_rare(self, term: str) -> bool:
        return self._counts.get(term[:_STEM], 0) <= _RARE

    def likeness(self, one: Traits, other: Traits) -> float:
        """How much of each name the other has too, from 0 to 1. A name that only says more loses little."""
        least, most = sorted((self._share(one, other), self._share(other, one)))
        return 0.4 * least + 0.6 * most

    def _share(self, name: Traits, other: Traits) -> float:
        parts = list(self._parts(name, other))
        return sum(weight * found for weight, found in parts) / (sum(weight for weight, _ in parts) or 1)

    def _parts(self, name: Traits, other: Traits) -> Iterator[tuple[float, float]]:
        """For each word, code and measure of the name: its weight, and how well the other name has it."""
        rarest = self.of("")
        for word in name.words:
            yield self.of(word) * min(len(word) / 3, 1), has_word(other, word)
        for code in (*name.codes, *filter(self.is_rare, name.capitals)):
            weight = _CODE_WEIGHT * rarest * min(len(code) / 6, 1)
            found = has_code(other, code, name) or _nearly(code, other)
            yield weight if found or other.codes else weight / 3, found  # many shops give no model number
        for measure, amounts in name.measures.items():
            yield rarest / 3, not has_other_amount(amounts, other.measures.get(measure, ()))
        if name.pack:
            yield rarest / 3, name.pack == (other.pack or 1)


class Index:
    """One shop's names, by their terms."""

    def __init__(self, rarity: Rarity) -> None:
        self._rarity = rarity
        self._places: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        self._lengths: list[float] = []

    def add(self, its_terms: set[str]) -> None:
        self._rarity.add(its_terms)
        for term in its_terms:
            self._places[term].append(len(self._lengths))
        self._lengths.append(sqrt(len(its_terms) + 10))

    def shortlist(self, its_terms: set[str]) -> list[int]:
        """The indexes of the names that share the most terms, in the order in which names were added."""
        scores: defaultdict[int, float] = defaultdict(float)
        room = _LOOKED_AT
        for count, term in sorted((len(self._places[t]), t) for t in its_terms if t in self._places):
            if count > room and scores:
                break
            room -= count
            weight = self._rarity.of(term)
            for place in self._places[term]:
                scores[place] += weight
        best = nlargest(4 * _SHORTLIST, scores, key=scores.__getitem__)
        shares = {place: scores[place] / self._lengths[place] for place in best}
        best = nlargest(_SHORTLIST, shares, key=shares.__getitem__)
        return best[:_ALWAYS] + [
            place for place in best[_ALWAYS:] if shares[place] > _CLOSE * shares[best[0]]
        ]


def terms(name: str) -> set[str]:
    """Words, numbers, and each number with its neighbours: "DMC-FZ28" and "DMCFZ28K" share "fz28"."""
    parts = atoms(name)
    found = {part[:_STEM] for part in parts}
    for before, after in pairwise(parts):
        if before.isdigit() or after.isdigit() or len(before) + len(after) <= _STEM:
            found.add(f"{before[-4:] if before.isdigit() else before[-2:]}.{after[:3]}")
    return found


def has_word(name: Traits, word: str) -> float:
    """1 if it has the word, and a little less for another spelling, an abbreviation or a compound."""
    if word in name.words or name.has(word):
        return 1
    if len(word) < _SHORTEST_ABBREVIATION:
        return 0
    if similar := process.extractOne(word, name.words, scorer=fuzz.ratio, score_cutoff=_SAME_WORD):
        return similar[1] / 100
    is_short_for = any(
        each.startswith(word)
        or each.endswith(word)
        or (len(each) >= _SHORTEST_ABBREVIATION and word.startswith(each))
        for each in name.words
        if word[:_SHORTEST_ABBREVIATION] in each
    )
    return 0.7 * is_short_for


def _nearly(code: str, other: Traits) -> float:
    """Partial credit for a model number that the other name has with a letter or so changed."""
    return 0.7 * (fuzz.partial_ratio(code, other.run, score_cutoff=55) / 100) ** 2 if len(code) > 3 else 0
