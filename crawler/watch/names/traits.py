"""What a name says of its product: its words, model numbers, measures, colour, size and pack."""

import re
import tomllib
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import accumulate

_LONGEST = 300  # characters of a name that are read
_UNMISTAKABLE = 5  # characters, which count even at the end of a longer word
_UNTYPED = re.compile("[\u0300-\u036f®™©]|(?<=[a-z])['’](?=s\\b)")
_LETTERS = str.maketrans("łøđı×‐‑–—", "lodix----")
_VOCABULARY = tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))


def folded(text: str) -> str:
    """Without case and accents."""
    text = _UNTYPED.sub("", text[:_LONGEST].casefold())
    return (
        text if text.isascii() else _UNTYPED.sub("", unicodedata.normalize("NFKD", text)).translate(_LETTERS)
    )


def _any(entries: list[str]) -> str:
    return "|".join(re.escape(folded(each)) for each in sorted(entries, key=len, reverse=True))


def _choices() -> Iterator[tuple[str, str, str]]:
    """Each word that chooses among a product's variants, with what it chooses and the choice's own name."""
    for kind, table in (("colour", "colours"), ("size", "sizes")):
        for name, others in _VOCABULARY[table].items():
            yield from ((folded(word), kind, name) for word in (name, *others))
    for kind, groups in _VOCABULARY["either"].items():
        yield from ((folded(word), kind, group[0]) for group in groups for word in group)


_CHOICES = {word: (kind, name) for word, kind, name in _choices()}
COLOURS = set(_VOCABULARY["colours"])
_UNITS = {
    folded(unit): (measure, float(factor))
    for measure, factors in _VOCABULARY["units"].items()
    for factor, units in factors.items()
    for unit in units
}
EDITIONS, CONDITIONS, ACCESSORIES, _FITS = (
    frozenset(map(folded, _VOCABULARY["words"][name]))
    for name in ("editions", "conditions", "accessories", "fits")
)
_START = r"(?<![^\W_])(?<![a-z\d][-.,])"  # not in the middle of a model number
_NUMBER = r"\d{1,6}(?:[.,]\d{1,3})?"
_MEASURE = re.compile(
    rf"(?:{_START}|(?<=\dx))({_NUMBER}(?: ?[x-] ?{_NUMBER}){{0,2}})[ -]?({_any(list(_UNITS))})"
    r"(?![^\W_]|-\d|(?<=in) \d\b)"
)
_PACK = re.compile(
    rf"{_START}(?:(\d{{1,4}})[ -]?(?:{_any(_VOCABULARY['pack']['after'])})(?:[ -]?(?:pack|set))?\b"
    rf"|(?:{_any(_VOCABULARY['pack']['before'])}) (\d{{1,4}})\b|(?:{_any(_VOCABULARY['pack']['two'])})\b"
    rf"|(\d{{1,3}}) ?x ?(?={_NUMBER} ?(?:[mc]?l|k?g|oz)\b)"  # "6 x 330 ml"
    r"|^(\d\d?) ?x |(?:(?<=[lg] )|(?<=, ))x ?(\d\d?)$)"  # "2x Mug" and "330 ml x 6"
)
_SIZE = re.compile(rf"\b(?:{_any(_VOCABULARY['words']['size'])})[.:]? ?({_NUMBER})\b")
_TOKEN = re.compile(r"[^\W_]+(?:(?:[-/]|(?<=\d)[.,](?=\d))[^\W_]+)*|(?<= )-(?= )|[,(|]")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"  # Thai, Japanese and Chinese have no spaces between words
_ATOM = re.compile(rf"\d+|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")
_PART = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_CAPITALS = re.compile(r"(?<![\w/-])[A-Z]+(?:[-/][A-Z]+)*(?![\w/-])")
_SHORTEST_CAPITALS = 5
_NO_WORD = re.compile("(?:(?!sch)[^aeiouy]){4}")  # unlike "PHILIPS", which has vowels
_DIGIT = re.compile(r"\d")
_SYNONYMS = {
    "professional": "pro",
    "upg": "upgrade",
    "ii": "2",
    "iii": "3",
    "iv": "4",
    "mkii": "mk2",
    "mkiii": "mk3",
}
_SPELLINGS = (
    (re.compile(r"(?<=[^\W_])\+(?![^\W_])"), " plus"),
    (re.compile(r"\bv\.?(?=\d\.\d)|(?<=\d)\.0(?![\w.])|\((?:r|tm)\)"), ""),  # "v5.0" is 5
    (re.compile(r"(?<=\d)[ -]1/2\b"), ".5"),
    (re.compile(r"(?<=\d)(?:st|nd|rd|th)(?= gen| ed)"), ""),
    (re.compile(r"\b(?:extra|(x+))[ -]?(l|s)(?:arge|mall)\b"), lambda found: (found[1] or "x") + found[2]),
)

Amount = tuple[float, float]  # in the measure's smallest unit, and the size of the unit that it was given in


@dataclass(frozen=True, slots=True)
class Traits:
    words: list[str]  # with no digit, in their order; a colour or a size by its English name
    codes: list[str]  # with a digit, such as model numbers, and less their hyphens
    capitals: list[str]  # as in "LCS-CSL", which may be a model number with no digit
    fitting: set[str]  # those words and codes that follow "for"
    measures: dict[str, set[Amount]]
    choices: dict[str, set[str]]  # such as {"colour": {"red"}}
    pack: int | None
    run: str  # the whole name with no spaces or marks, since shops part words differently
    breaks: list[int]  # the places in `run` at which the name has a space or a mark

    @property
    def plain_words(self) -> list[str]:
        """The words that say what the product is: not its colour, size or model, nor what it fits."""
        return [
            word
            for word in self.words
            if not (word in _CHOICES or word in self.capitals or word in self.fitting)
        ]

    def endings(self, part: str) -> Iterator[str]:
        """For each place at which a word begins with these letters and digits, the rest of that word."""
        place = self.run.find(part)
        while place >= 0:
            if place in self.breaks or (len(part) >= _UNMISTAKABLE and not self.run[place - 1].isdigit()):
                end = place + len(part)
                yield self.run[end : self.breaks[bisect_left(self.breaks, end)]]
            place = self.run.find(part, place + 1)

    def has(self, part: str) -> bool:
        """Whether the name has these letters and digits, with or without spaces and hyphens in them."""
        return part in self.run and "" in self.endings(part)


def atoms(name: str) -> list[str]:
    """The name's runs of letters and runs of digits."""
    return _ATOM.findall(folded(name))


def traits(name: str) -> Traits:
    text = folded(name)
    for spelling, usual in _SPELLINGS:
        text = spelling.sub(usual, text)
    parts = _PART.findall(text)
    counts = [int(next(filter(None, found.groups()), 2)) for found in _PACK.finditer(text)]
    text = _PACK.sub(" ", text)
    measures: defaultdict[str, set[Amount]] = defaultdict(set)
    for numbers, unit in _MEASURE.findall(text):
        measure, factor = _UNITS[unit]
        measures[measure].update((_value(each) * factor, factor) for each in re.findall(_NUMBER, numbers))
    text = _MEASURE.sub(" ", text)
    for number in _SIZE.findall(text):
        measures["number"].add((_value(number), 1))
    words, codes, fitting, choices = _sorted_tokens(text)
    breaks = list(accumulate(map(len, parts), initial=0))
    return Traits(
        words,
        codes,
        _capitals(name),
        fitting,
        dict(measures),
        choices,
        max(counts, default=None),
        "".join(parts),
        breaks,
    )


def _sorted_tokens(text: str) -> tuple[list[str], list[str], set[str], dict[str, set[str]]]:
    words: list[str] = []
    codes: list[str] = []
    fitting: set[str] = set()
    choices: dict[str, set[str]] = {}
    is_fitting = False
    for token in _TOKEN.findall(text):
        token = _SYNONYMS.get(token, token)
        parts = _PART.findall(token)
        if token in _FITS or not parts:
            is_fitting = bool(parts)
            continue
        if _DIGIT.search(token) and token.isascii() and token not in _CHOICES:
            codes += (parts := ["".join(parts)])
        else:
            for part in parts:
                # One letter is a size only when it stands alone: "M", but not "M-Audio".
                kind, word = _CHOICES.get(part if len(part) > 1 else token, (None, part))
                (codes if _DIGIT.search(word) else words).append(word)
                if kind:
                    choices.setdefault(kind, set()).add(word)
        if is_fitting:
            fitting.update(parts)
    return list(dict.fromkeys(words)), list(dict.fromkeys(codes)), fitting, choices


def _capitals(name: str) -> list[str]:
    """Words in capitals that may be model numbers. The first is left out, as it is likely a brand."""
    rest = "" if name.isupper() else name[:_LONGEST].partition(" ")[2]
    found = ("".join(_PART.findall(each.lower())) for each in _CAPITALS.findall(rest))
    return [each for each in found if len(each) >= _SHORTEST_CAPITALS and _NO_WORD.search(each)]


def _value(number: str) -> float:
    """Three digits after the mark are thousands, as in "1,500 W", unless a zero leads."""
    return float(re.sub(r"(?<!^0)[.,](?=\d{3}$)", "", number).replace(",", "."))
