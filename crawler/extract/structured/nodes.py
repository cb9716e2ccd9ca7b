"""Reading schema.org nodes, where any property may be missing, a value, a node or a list of them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from crawler.extract.values.text import plain
from crawler.extract.words import any_word

Node = dict[str, Any]

_CONTAINERS = (dict, list)
_NUMBER = re.compile(r"\d{1,9}(?:[.,]\d{1,9})?")
# A value that states its own scale: `4/10`, `4 out of 10`, `60%`.
_SCALE = re.compile(rf"\d\s?(?:%|(?:/|{any_word('stars.out_of')})\s?([1-9]\d{{0,2}})(?!\d))")


def short_name(name: str) -> str:
    """`Product` from `https://schema.org/Product` or `schema:Product`."""
    return name.strip().rstrip("/").rpartition("/")[2].rpartition("#")[2].rpartition(":")[2]


def values(value: object) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def children(node: Node, key: str) -> list[Node]:
    """The nodes that a property holds."""
    return [value for value in values(node.get(key)) if isinstance(value, dict)]


def is_a(node: Node, *types: str) -> bool:
    return any(name in types for name in node["@type"])


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    """These nodes and all that they hold, once each, in page order."""
    seen: set[int] = set()
    pending: list[Any] = list(nodes)[::-1]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending.extend(reversed(value))
        elif isinstance(value, dict) and id(value) not in seen:
            seen.add(id(value))
            yield value
            pending += [each for each in reversed(value.values()) if type(each) in _CONTAINERS]


def of_type(nodes: Iterable[Node], *types: str) -> list[Node]:
    """Every node of one of these types, however deeply it is nested."""
    return [node for node in walk(nodes) if is_a(node, *types)]


def markup(value: object) -> str | None:
    """A property's first value as written, which may hold tags and entities. A node gives its name."""
    for each in values(value):
        if isinstance(each, dict):
            each = next(iter(values(each.get("name") or each.get("@value"))), None)
        if isinstance(each, str | int | float) and not isinstance(each, bool) and str(each).strip():
            return str(each).strip()
    return None


def text(value: object) -> str | None:
    """A property's first value as one line of plain text. A node gives its name."""
    return plain(markup(value) or "") or None


def number(value: object) -> float | None:
    """The first number in a property, with a decimal point or comma."""
    found = _NUMBER.search(markup(value) or "")
    return float(found[0].replace(",", ".")) if found else None


def rating(value: object) -> float | None:
    """A Rating, an AggregateRating or a bare number, scaled to 5. Zero stands for "not rated"."""
    node = next(iter(values(value)), None)
    if not isinstance(node, dict):
        node = {"ratingValue": node}
    score = number(node.get("ratingValue"))
    scale = _SCALE.search(markup(node.get("ratingValue")) or "")
    best = int(scale[1] or 100) if scale else number(node.get("bestRating")) or 5
    return round(score * 5 / best, 2) if score and score <= best else None
