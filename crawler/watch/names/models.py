"""Model numbers in names, which each shop hyphenates and ends in its own way."""

import re
from collections.abc import Callable

from crawler.watch.names.traits import COLOURS, EDITIONS, Traits

_TELLING = 5  # characters; a shorter code, such as "S21", may name a family of products
_SHORTEST = 3
_SHORTEST_STEM = 4
_LONG_STEM = 6
_LONGEST_ENDING = 3  # letters
_ENDING = re.compile(r"[a-z]{1,3}|[a-z]\d")
# Standards and figures, which products of any maker share.
_NO_MODEL = re.compile(
    r"\d{3,4}[pi]|\d{1,4}x\d*|(?:19|20)\d\d|10100\d*|80211.*|\d{1,2}[a-z]{3,}|\din1|\d{1,2}000+"
    r"|(?:ddr|cat|mp|ps|ipx|wifi)\d[a-z]?|(?:usb|hdmi|spf|gu|win)\d\d?|ip[2-6][0-9]|xbox360"
)


def shared_models(one: Traits, other: Traits, is_rare: Callable[[str], bool]) -> set[str]:
    """The model numbers that both names have."""
    return {
        code
        for first, second in ((one, other), (other, one))
        for code in (*first.codes, *filter(is_rare, first.capitals))
        if len(code) >= _SHORTEST and has_code(second, code, first) and not _NO_MODEL.fullmatch(code)
    }


def unshared_codes(name: Traits, other: Traits) -> list[str]:
    return [code for code in name.codes if not has_code(other, code, name)]


def is_telling(model: str) -> bool:
    return len(model) >= _TELLING


def has_code(name: Traits, code: str, source: Traits) -> float:
    """Whether `name` has a code of `source`: 1, or a little less if their last letters differ harmlessly."""
    if code in name.codes or name.has(code):
        return 1
    colours, others = (each.choices.get("colour", set()) for each in (name, source))
    for length in range(len(code), max(len(code) - _LONGEST_ENDING, _SHORTEST_STEM) - 1, -1):
        stem = code[:length]
        for theirs in [each[length:] for each in name.codes if each.startswith(stem)] or name.endings(stem):
            endings = [each for each in (code[length:], theirs) if each]
            if not all(map(_ENDING.fullmatch, endings)):
                continue
            for_colour = [_is_short_for(each, colours | others) for each in endings]
            if all(for_colour) or (any(for_colour) and colours == others):
                return 0.85
            if len(endings) == 1 and _may_be_left_off(stem, endings[0], colours | others):
                return 0.75
    return 0


def _may_be_left_off(stem: str, ending: str, colours: set[str]) -> bool:
    """Whether the ending is a country's or a colour's letters. After a short stem it is another model."""
    if stem.isdigit() or not ending.isalpha() or ending in EDITIONS:
        return False
    if not colours and len(ending) > 1 and _is_short_for(ending, COLOURS):
        return True
    return len(stem) >= (_TELLING if colours else _LONG_STEM)


def _is_short_for(letters: str, colours: set[str]) -> bool:
    """Whether the letters abbreviate one of the colours, as B, BK, BLK and K do black."""
    pattern = ".*".join(filter(str.isalpha, letters))
    return any(re.match(pattern, colour) or (letters, colour) == ("k", "black") for colour in colours)
