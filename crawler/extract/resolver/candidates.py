"""A value that one source offers for a field, with where it stands and what speaks for and against it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from crawler.extract.resolver.weights import SOURCES, Signal
from crawler.fields import is_stated

TITLE = "title"  # the label of a slot that holds the page's title

_NOT_LETTERS = re.compile(r"[\W_]+")


class Slot(NamedTuple):
    """A place that can be found again on another page of the shop."""

    source: str  # one of `weights.SOURCES`
    path: str = ""  # a CSS selector for the page and its tags; a dotted path into the product's JSON
    label: str = ""  # the words before the value, such as "price:"
    nth: int = 0  # among the page's values with the same path and label


@dataclass(slots=True)
class Candidate:
    value: Any  # None says that the field has no value, as a price "on request" has not
    slot: Slot
    signals: list[Signal]
    key: str = ""  # equal for values that agree; `key_of(value)` unless it is given
    is_weighed: bool = False  # by the layout already

    def __post_init__(self) -> None:
        self.key = self.key or key_of(self.value)

    @property
    def score(self) -> float:
        return sum([signal.weight for signal in self.signals])


def offered(value: object, slot: Slot, *signals: Signal, key: str = "") -> list[Candidate]:
    """A candidate with the weight of its source, or none if there is no value."""
    return [Candidate(value, slot, [SOURCES[slot.source], *signals], key)] if is_stated(value) else []


class Account(NamedTuple):
    """What one source says of several fields, as a schema.org node does."""

    source: str
    values: Mapping[str, Any]
    paths: Mapping[str, str] = {}  # of the fields that the source calls something else
    nth: int = 0

    def offers(self, name: str, *signals: Signal) -> list[Candidate]:
        if (value := self.values.get(name)) is None:
            return []
        return offered(value, Slot(self.source, self.paths.get(name, name), nth=self.nth), *signals)


def key_of(value: object) -> str:
    """Lists and tables agree with nothing. Texts agree whatever their case, spaces and punctuation."""
    if isinstance(value, str):
        return _NOT_LETTERS.sub("", value[:300].casefold()) or value[:300]
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    if isinstance(value, float):
        return f"{value:.1f}"
    return f"#{id(value)}" if isinstance(value, list | dict) else str(value)
