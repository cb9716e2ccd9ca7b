"""Reasons why two names cannot be of one product. A detail that only one mentions is seldom a reason."""

import re
from collections.abc import Collection
from math import isclose

from rapidfuzz import fuzz

from crawler.watch.names.models import is_telling, unshared_codes
from crawler.watch.names.traits import ACCESSORIES, CONDITIONS, EDITIONS, Amount, Traits

_ROUNDING = 0.03  # of a measure that was converted, such as 55 inches to 139 cm
_CUT_SHORT_FROM = 10  # a 15.6-inch screen is also sold as 15 inches, but 1.7 litres are not 1
_STEM = 5  # letters, which "charger" and "charging" share
_SIMILAR_CODES = 60  # of 100
_ARTICLE_NUMBER = re.compile(r"\d{5,14}")  # or a barcode; a shop may give it in place of the model number
_DIGITS = re.compile(r"\d+")
_MEASURE_NAMES = {"length": "size", "number": "size", "volume": "size", "memory": "capacity"}


def other_variant(one: Traits, other: Traits) -> str | None:
    """A measure, colour, size or pack count on which they differ."""
    for measure, amounts in one.measures.items():
        theirs = other.measures.get(measure, ())
        if has_other_amount(amounts, theirs) and has_other_amount(theirs, amounts):
            return f"another {_MEASURE_NAMES.get(measure, measure)}"
    for kind, chosen in one.choices.items():
        others = other.choices.get(kind, chosen)
        if chosen - others and others - chosen:
            return f"another {kind}"
    if one.pack and other.pack and one.pack != other.pack:
        return "another pack count"
    return None


def contradiction(one: Traits, other: Traits, models: set[str]) -> str | None:
    """The first such reason, if any. `models` are the model numbers that the names share."""
    if reason := other_variant(one, other):
        return reason
    if _have_other_models(one, other, models):
        return "another model number"
    for first, second in ((one, other), (other, one)):
        if _is_only_pack(first, second, models):
            return "another pack count"
        if word := _telling_word(first, second, models):
            return f"only one says {word!r}"
        if _is_accessory(first, second, models):
            return "one is an accessory"
    return None


def has_other_amount(amounts: Collection[Amount], others: Collection[Amount]) -> bool:
    return not all(any(_is_same_amount(each, other) for other in others) for each in amounts)


def _is_same_amount(one: Amount, other: Amount) -> bool:
    if one[1] != other[1]:
        return isclose(one[0], other[0], rel_tol=_ROUNDING)
    less, more = sorted((one[0] / one[1], other[0] / one[1]))
    return isclose(less, more) or (less >= _CUT_SHORT_FROM and isclose(less, int(more)))


def _is_only_pack(name: Traits, other: Traits, models: set[str]) -> bool:
    """Whether only `name` is a multipack. The other may hold the count in a shared model number."""
    if (name.pack or 1) == (other.pack or 1) or other.pack:
        return False
    return not models or str(name.pack) not in _DIGITS.findall(" ".join(other.codes))


def _telling_word(name: Traits, other: Traits, models: set[str]) -> str | None:
    """A word of `name` alone that makes it another product, such as "Pro", "refurbished" or "case"."""
    is_same_model = any(map(is_telling, models))
    for word in name.words:
        if (
            other.has(word)
            or any(word in each for each in models)
            or any(each[:_STEM] == word[:_STEM] for each in other.words)
            or word in name.fitting
        ):
            continue
        if (
            word in CONDITIONS
            or (word in EDITIONS and (not is_same_model or any(name.has(each + word) for each in models)))
            or (word in ACCESSORIES and (not is_same_model or not any(map(name.run.endswith, models))))
        ):
            return word
    return None


def _have_other_models(one: Traits, other: Traits, models: set[str]) -> bool:
    """Whether their model numbers conflict. Beside a shared one, only codes that look alike do."""
    ours, theirs = unshared_codes(one, other), unshared_codes(other, one)
    if not models:
        return all(
            any(not _ARTICLE_NUMBER.fullmatch(code) for code in codes) for codes in (ours, theirs)
        ) or any(_look_alike(a, b) for a in ours for b in theirs)
    shortest = 3 if any(map(is_telling, models)) else 1
    return any(_look_alike(a, b) for a in ours for b in theirs if min(len(a), len(b)) >= shortest)


def _look_alike(one: str, other: str) -> bool:
    return fuzz.ratio(one, other) >= _SIMILAR_CODES or (
        len(one) == len(other) and _DIGITS.sub("0", one) == _DIGITS.sub("0", other)
    )


def _is_accessory(one: Traits, other: Traits, shared: set[str]) -> bool:
    """Whether `one` is made for the other, as "Case for Okuri K100" is for "Okuri K100"."""
    if not one.fitting or other.fitting or not other.words:
        return False
    own = [code for code in one.codes if code in shared and code not in one.fitting]
    is_named = other.words[0] in one.fitting or not shared.isdisjoint(one.fitting)
    return is_named and not own and not all(other.has(word) for word in one.words if word not in one.fitting)
