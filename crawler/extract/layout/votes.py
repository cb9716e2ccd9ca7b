"""Which slots hold a field, by a vote of the sample's pages."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from crawler.extract.resolver import resolve, weights
from crawler.extract.resolver.candidates import TITLE, Candidate, Slot
from crawler.extract.resolver.weights import Signal

FEWEST_SIGHTINGS = 3
# Shares of the pages that have a slot.
_NEARLY_ALWAYS = 0.9
_USUALLY = 0.7
_SELDOM = 0.2
_OFTEN_ENOUGH = 0.25  # of all the pages, for a slot to be the usual one


class Sighting(NamedTuple):
    """A candidate on a page of the sample."""

    slot: Slot
    key: str
    score: float
    is_plain: bool  # an amount that is not crossed out or labelled as another; a text that may be the theme's


@dataclass(frozen=True)
class Standings:
    usual: frozenset[Slot]  # they hold the field
    misleading: frozenset[Slot]  # they hold something else, such as an instalment
    constant: frozenset[Slot]  # they never vary, although another slot does

    def signals(self, slot: Slot) -> list[Signal]:
        if slot in self.usual:
            return [weights.USUAL_SLOT]
        if slot in self.constant:
            return [weights.CONSTANT_SLOT]
        # A sale wraps the same boxes in another way, so an instalment is also known by its own box.
        end = _end_of(slot)
        is_moved = end in map(_end_of, self.misleading) and end not in map(_end_of, self.usual)
        return [weights.MISLEADING_SLOT] if slot in self.misleading or is_moved else []


@lru_cache(maxsize=4096)
def _end_of(slot: Slot) -> Slot:
    """With only the last two elements of its path, if a class tells them from any others."""
    end = " > ".join(slot.path.split(" > ")[-2:])
    return slot._replace(path=end) if "." in end else slot


def digest(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def standings(name: str, pages: Sequence[Sequence[Sighting]]) -> Standings:
    values: defaultdict[Slot, list[str]] = defaultdict(list)
    for each in (each for page in pages for each in page):
        values[each.slot].append(each.key)
    values = defaultdict(list, {slot: keys for slot, keys in values.items() if len(keys) >= FEWEST_SIGHTINGS})
    varying = {slot for slot, keys in values.items() if len(set(keys)) > 1}
    odd = _sales_that_markup_missed(pages) if name == "price" else []
    confirmed = _confirmed([page for page in pages if page not in odd]) if name == "price" else set()
    # Where no confirmed price varies, the shop has one price for everything.
    confirmed = confirmed & varying or confirmed
    varying |= confirmed
    steady = {slot for slot in values.keys() - varying if len(values[slot]) >= _USUALLY * len(pages)}
    constant = {slot for page in pages for slot in _contradicted(page, steady, varying)}
    right, wrong = Counter[Slot](), Counter[Slot]()
    for page in pages:
        verdict = _verdict(page, set() if page in odd else confirmed, constant)
        for each in page:
            # A rating that nothing contradicts is right. An amount that lost to no price is not.
            if each.key == verdict or (verdict is None and name == "rating"):
                right[each.slot] += 1
            elif verdict is not None:
                wrong[each.slot] += 1
    fewest = max(FEWEST_SIGHTINGS, _OFTEN_ENOUGH * len(pages))
    usual = {slot for slot in varying if right[slot] >= max(fewest, _USUALLY * len(values[slot]))}
    usual = {slot for slot in usual if slot.label != TITLE}
    misleading = {
        slot
        for slot in values
        if wrong[slot] >= FEWEST_SIGHTINGS and right[slot] <= _SELDOM * len(values[slot])
    }
    return Standings(frozenset(usual), frozenset(misleading), frozenset(constant - misleading))


def _contradicted(page: Sequence[Sighting], steady: set[Slot], varying: set[Slot]) -> set[Slot]:
    """A price or a word on stock may well be constant, unless a slot that varies says otherwise."""
    said = {each.key for each in page if each.slot in varying and each.score >= weights.ENOUGH}
    return {each.slot for each in page if each.slot in steady and said and each.key not in said}


def _sales_that_markup_missed(pages: Sequence[Sequence[Sighting]]) -> list[Sequence[Sighting]]:
    """Pages whose card and markup differ. Where most do, the cause is tax or a way of paying instead."""
    both = []
    for page in pages:
        card = {each.key for each in page if each.slot.source == "card"}
        declared = {each.key for each in page if each.slot.source not in ("card", "page")}
        if card and declared:
            both.append((page, card <= declared))
    odd = [page for page, agrees in both if not agrees]
    return odd if len(odd) < _USUALLY * len(both) else []


def _confirmed(pages: Sequence[Sequence[Sighting]]) -> set[Slot]:
    """The printed slots that keep agreeing with the markup, the cards or the platform's list, and those."""
    met, agreed = Counter[tuple[Slot, Slot]](), Counter[tuple[Slot, Slot]]()
    for page in pages:
        for printed in (each for each in page if each.slot.source == "page" and each.is_plain):
            for other in (each for each in page if each.slot.source != "page"):
                met[printed.slot, other.slot] += 1
                agreed[printed.slot, other.slot] += printed.key == other.key
    pairs = (
        pair for pair, count in agreed.items() if count >= max(FEWEST_SIGHTINGS, _NEARLY_ALWAYS * met[pair])
    )
    return {slot for pair in pairs for slot in pair}


def _verdict(page: Sequence[Sighting], confirmed: set[Slot], constant: set[Slot]) -> str | None:
    """A page's value as far as it is known. None where the page leaves it open."""
    candidates = [
        Candidate(
            each.key,
            each.slot,
            [Signal("", each.score), weights.CONSTANT_SLOT.times(each.slot in constant)],
            each.key,
        )
        for each in page
    ]
    decision = resolve(candidates)
    if decision.winner is None or decision.winner.score < weights.BEYOND_DOUBT:
        # Where cards confirm one price and markup another, the lower is before tax or for members.
        printed = [each.key for each in page if each.slot in confirmed and each.slot.source == "page"]
        if printed:
            return max(printed, key=Decimal)
    return None if decision.rival else decision.value
