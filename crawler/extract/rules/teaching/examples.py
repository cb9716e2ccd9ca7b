"""A value that a page is known to have, and the parts of the page that hold it."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from lxml.html import HtmlElement

from crawler.extract.rules.teaching.specimen import Field, Specimen
from crawler.extract.values import money
from crawler.items import Type

_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_NO_LETTER = re.compile(r"[\W_]+")
_SPELT = (Type.TEXT, Type.LONG_TEXT, Type.CODE, Type.REVIEW_ID)  # a page has these values letter for letter
_COLLECTIONS = (Type.IMAGES, Type.PATH, Type.PAIRS)
_NO_CONTENT = ("script", "style", "option", "template", "noscript", "svg")
_ROOM_FOR_A_LABEL = 120  # letters that an element may hold besides the value
_OPENING = 3  # words; so many of a long text will do as its example
_MOST_ELEMENTS = 20_000


def tokens(value: object) -> list[str]:
    """People type a value with other spaces, dashes, accents and case than its page has."""
    return _TOKEN.findall(_folded(str(value))) or [str(value).strip()]


def are_same(one: Any, other: Any) -> bool:
    return tokens(one) == tokens(other) if isinstance(one, str) and isinstance(other, str) else one == other


class Example:
    def __init__(self, specimen: Specimen, field: Field, value: Any, *, is_typed: bool = False) -> None:
        self.specimen, self.field, self.value = specimen, field, value
        self._is_typed = is_typed

    def fits(self, value: Any) -> bool:
        if value is None or not self._is_typed:
            return are_same(value, self.value)
        typed, kind = tokens(self.value), self.field.type
        if kind in _COLLECTIONS:  # one of its entries will do
            return f" {' '.join(typed)} " in f" {' '.join(tokens(value))} "
        if kind is Type.LONG_TEXT and len(typed) >= _OPENING:
            return " ".join(tokens(value)).startswith(" ".join(typed))
        if kind is Type.DATE and str(value).startswith(tuple(map(str, self._meanings))):
            return True
        return any(are_same(value, each) for each in self._meanings)

    def is_in(self, match: Any) -> bool:
        return self.fits(self.specimen.value(self.field, [match]))

    @cached_property
    def _meanings(self) -> list[Any]:
        """`1.299` is 1299 to a German, and the page settles which was meant."""
        meanings = [self.specimen.value(self.field, [self.value])]
        if self.field.type is Type.MONEY and re.fullmatch(money.NUMBER, self.value):
            meanings.append(money.written_amount(self.value))
        return [each for each in meanings if each is not None]

    def may_be_in(self, text: str) -> bool:
        """A quick test, which spares most of a page the field's own reader."""
        return self._needle in _NO_LETTER.sub("", _folded(text))

    def starts_in(self, text: str) -> Iterator[tuple[int, int]]:
        """Where the value may stand within a longer line."""
        if self.field.type in _SPELT:
            parts = _TOKEN.findall(str(self.value))[:50]
            # The signs at its ends, as of "$5" or "20%", belong to the value and not to the words around it.
            signs = re.fullmatch(r"(\W*).*?(\W*)", str(self.value), re.DOTALL)
            first, last = (
                (rf"(?:\s*{re.escape(each.strip())}\s*)?" if each else "" for each in signs.groups())
                if signs
                else ("", "")
            )
            pattern = first + r"(?<!\d)" + r"[\W_]*".join(map(re.escape, parts)) + r"(?![^\W_])" + last
        else:
            pattern = r"(?<=: ).|(?<![\d.,])\d"
        return (found.span() for found in islice(re.finditer(pattern, text, re.IGNORECASE), 5))

    def elements(self) -> Iterator[HtmlElement]:
        """Those whose text may be the value, with a label at most."""
        is_long = self.field.type in (Type.LONG_TEXT, *_COLLECTIONS)
        waiting = [root] if (root := self.specimen.scope.element) is not None else []
        for _ in range(_MOST_ELEMENTS):
            if not waiting:
                return
            element = waiting.pop()
            if not isinstance(element, HtmlElement) or element.tag in _NO_CONTENT:
                continue
            if self.may_be_in(text := element.text_content()):
                waiting += reversed(element)
                if is_long or len("".join(text.split())) <= len(str(self.value)) + _ROOM_FOR_A_LABEL:
                    yield element

    @cached_property
    def _needle(self) -> str:
        value, kind = self.value, self.field.type
        if kind is Type.MONEY:
            with suppress(ValueError):  # what was typed is no amount
                amount = min(self._meanings) if self._is_typed else value
                return str(int(amount)) if amount >= 1 else ""
        if kind in (Type.PATH, Type.PAIRS):
            return max(tokens(value), key=len) if self._is_typed else ""
        return _NO_LETTER.sub("", "".join(tokens(value)))[:60] if kind in _SPELT else ""


def _folded(text: str) -> str:
    """In lower case, less the accents and the marks that nobody types."""
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text.replace("™", "")))
    return text.casefold()
