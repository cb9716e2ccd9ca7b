"""The selectors that could stand for one element or one JSON value, plainest first."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from lxml.html import HtmlElement

from crawler.extract.text import squeeze

# A name with a digit is most often one product's own, or a column's width.
_STABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z_-]{1,60}")
_NAMING_ATTRIBUTES = ("itemprop", "property", "rel", "data-testid")
_PLAIN_VALUE = re.compile(r"[A-Za-z:_ -]{1,60}")
_LABEL = re.compile(r'[^\d":]{2,40}:?')
_MOST_CLASSES = 4  # of one element
_MOST_SCOPES = 4  # named elements around it
_DEEPEST_JSON = 8
_MOST_ITEMS = 5  # of a JSON list; a later place in it is chance


class Expression(NamedTuple):
    language: str
    text: str


def for_element(element: HtmlElement, *, within: HtmlElement | None = None) -> Iterator[Expression]:
    """By its own names, then by those of an element around it too, and then by the label before it."""
    names = _names(element)
    yield from (Expression("css", name) for name in names)
    around = []
    for ancestor in element.iterancestors():
        if ancestor is within or ancestor.tag == "body":
            break
        around.append(_names(ancestor))
    if within is not None:
        yield Expression("css", element.tag)
    for scopes in islice(filter(None, around), _MOST_SCOPES):
        yield from (
            Expression("css", f"{scope} {name}") for scope in scopes for name in (*names, element.tag)
        )
    if element.tag == "h1":
        yield Expression("css", "h1")
    before = element.getprevious()
    if within is None and isinstance(before, HtmlElement) and _LABEL.fullmatch(label := text_of(before)):
        yield Expression("xpath", f'//{before.tag}[normalize-space()="{label}"]/following-sibling::*[1]')


def after_label(element: HtmlElement) -> tuple[Expression, str] | None:
    """For `<li>Model: X-1</li>`: a selector of what follows the colon, and that text."""
    label, colon, value = text_of(element).partition(":")
    if not (colon and value and _LABEL.fullmatch(label)):
        return None
    line = f'//{element.tag}[starts-with(normalize-space(), "{label}:")]'
    return Expression("xpath", f'substring-after({line}, ":")'), value.strip()


def json_values(data: Any, path: str = "", depth: int = 0) -> Iterator[tuple[Expression, Any]]:
    """Each plain value, with its JMESPath."""
    if isinstance(data, dict) and depth < _DEEPEST_JSON:
        for key, value in data.items():
            step = key if re.fullmatch(r"[A-Za-z_]+", key) else json.dumps(key)
            yield from json_values(value, f"{path}.{step}" if path else step, depth + 1)
    elif isinstance(data, list) and depth < _DEEPEST_JSON:
        for place, value in enumerate(data[:_MOST_ITEMS]):
            yield from json_values(value, f"{path}[{place}]", depth + 1)
    elif path and isinstance(data, str | int | float):
        yield Expression("jmespath", path), data


def text_of(element: HtmlElement) -> str:
    return squeeze(element.text_content())


def _names(element: HtmlElement) -> list[str]:
    if not element.tag.replace("-", "").isalnum():
        return []
    values = ((key, element.get(key) or "") for key in _NAMING_ATTRIBUTES)
    names = [f'{element.tag}[{key}="{value}"]' for key, value in values if _PLAIN_VALUE.fullmatch(value)]
    if _STABLE_NAME.fullmatch(element.get("id") or ""):
        names.append(f"#{element.get('id')}")
    classes = filter(_STABLE_NAME.fullmatch, (element.get("class") or "").split())
    return [*names, *(f"{element.tag}.{name}" for name in islice(classes, _MOST_CLASSES))]
