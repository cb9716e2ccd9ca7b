"""The selectors that could stand for one element or one JSON value, each with how likely it is to last."""

import json
import re
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from lxml.html import HtmlElement

from crawler.errors import WrongUsage
from crawler.extract.rules.checks import parse_rule
from crawler.extract.rules.selectors import Rule

# The weight of each kind of selector. choice.py adds those of the evidence from other pages.
LABEL = 2.0
MARKUP = 1.5  # schema.org, Open Graph and the main heading, which mean the same on every page
NAME = 1.0  # a class or an id that a person chose
DATA = 0.5  # a script's JSON, or an attribute that visitors do not see
NEIGHBOUR = 0.25  # what comes before the value, and may be no label
GENERATED = -0.5  # a class that changes when the shop is next built
POSITION = -1.0

# A name with digits is most often one product's own, or a column's width.
_CHOSEN = re.compile(r"(?!(?:css|sc|jsx|svelte)-)[A-Za-z_][A-Za-z_-]{0,60}")
_STATE = re.compile(r"(?:.*[_-])?(?:odd|even|first|last|alt|active|selected|current)|(?:is|has)-.*")
_WITH_A_HASH = re.compile(r"([A-Za-z-]+_[A-Za-z-]+__)[\w-]{5,8}")  # as CSS modules write them
_GENERATED = re.compile(r"[A-Za-z_][\w-]{1,60}", re.ASCII)
_MEANINGS = ("itemprop", "property", "rel")
_NAMING_ATTRIBUTES = ("name", "data-testid", "data-test", "data-hook", "data-label", "data-th", "aria-label")
_PLAIN_VALUE = re.compile(r"(?:[^\W\d]|[: .-]){1,60}")
_UNSEEN = re.compile(r"::attr|\b(?:meta|input)\b[^ ]*$|(?:^| )title(?:\[.*)?$")
_MOST_CLASSES = 3  # of one element
_MOST_SCOPES = 4  # named elements around it
_LONGEST_PATH = 5
_DEEPEST_JSON = 8
_MOST_ITEMS = 10  # of a JSON list; a later place in it is chance

Written = str | dict[str, str]  # a selector, as a rules file has it


class Place(NamedTuple):
    language: str
    selector: str
    weight: float = 0
    label: str = ""  # the text of the label that it looks for
    after: str = ""
    before: str = ""

    @property
    def written(self) -> Written:
        cuts = {name: text for name, text in (("after", self.after), ("before", self.before)) if text}
        is_plain = self.language == ("xpath" if self.selector.startswith(("/", "./", "(")) else "css")
        return self.selector if is_plain and not cuts else {self.language: self.selector} | cuts

    @property
    def is_unseen(self) -> bool:
        """Visitors do not see it, so it is not where a user read the example."""
        return self.language == "jmespath" or bool(_UNSEEN.search(self.selector))

    @property
    def is_valid(self) -> bool:
        """A page may have a tag or a key that the selector's language cannot spell."""
        try:
            return bool(self.rule)
        except WrongUsage:
            return False

    @property
    def rule(self) -> Rule:
        return _compiled(self)


@lru_cache(maxsize=4096)
def _compiled(place: Place) -> Rule:
    return parse_rule("a learnt selector", place.written)


def css_places(element: HtmlElement, root: HtmlElement | None = None) -> Iterator[Place]:
    """By its own names, then with those of an element around it, and last by its position.

    `root` is the review that it is in.
    """
    tag, own = _tag(element), _names(element)
    yield from own
    if root is not None or tag in ("h1", "title"):
        yield Place("css", tag, MARKUP if tag == "h1" else NEIGHBOUR)
    around = _ancestors(element, root)
    for scopes in islice(filter(None, map(_names, around)), _MOST_SCOPES):
        for scope in scopes[:2]:
            for name in (*own[:2], Place("css", tag, MARKUP if tag == "h1" else NAME - 0.25)):
                weight = name.weight if scope.weight > 0 else scope.weight
                yield Place("css", f"{scope.selector} {name.selector}", weight)
    yield Place("css", path_of(element, root), GENERATED)
    steps: list[str] = []
    for each in (element, *around[:_LONGEST_PATH]):
        if steps and (names := _names(each)):
            steps.append(names[0].selector)
            break
        steps.append(_tag(each) + _position(each))
    yield Place("css", " > ".join(reversed(steps)), POSITION)


def path_of(element: HtmlElement, root: HtmlElement | None = None, numbered: Container[str] = ()) -> str:
    """As in `div.grid > ul > li.card > a`. The cards of one grid share theirs, and so do reviews.

    Elements with the `numbered` tags go by their position too.
    """
    steps = (
        ".".join([_tag(each), *_chosen_classes(each)[:1]]) + _position(each) * (each.tag in numbered)
        for each in (element, *_ancestors(element, root)[: _LONGEST_PATH - 1])
    )
    return " > ".join(reversed(list(steps)))


def xpath_scopes(element: HtmlElement) -> Iterator[str]:
    """For a label that the page has more than once."""
    for each in element.iterancestors():
        if _CHOSEN.fullmatch(each.get("id") or ""):
            yield f'//*[@id="{each.get("id")}"]'
        elif each is not element.getparent() and (classes := _chosen_classes(each)):
            yield f'//{_tag(each)}[contains(@class, "{classes[0]}")]'


def json_places(data: Any, place: Place, depth: int = 0) -> Iterator[tuple[Place, Any]]:
    """Each plain value within the data at this place."""
    path = place.selector
    if isinstance(data, dict) and depth < _DEEPEST_JSON:
        for key, value in data.items():
            step = key if re.fullmatch(r"[A-Za-z_]+", str(key)) else json.dumps(str(key))
            yield from json_places(
                value, place._replace(selector=f"{path}.{step}" if path else step), depth + 1
            )
    elif isinstance(data, list) and depth < _DEEPEST_JSON:
        for number, value in enumerate(data[:_MOST_ITEMS]):
            yield from json_places(value, _item_of(place, number, value), depth + 1)
        if path and len(data) > 1:  # of variants, whose lowest price is the product's
            lowest = place._replace(selector=f"min({path}[].to_number(price))")
            yield from (
                (lowest, each["price"]) for each in data if isinstance(each, dict) and "price" in each
            )
    elif path and isinstance(data, str | int | float):
        yield place, data


def _item_of(place: Place, number: int, item: Any) -> Place:
    """The properties of a product and the nodes of a graph come in any order, so they go by their names."""
    keys = item if isinstance(item, dict) else {}
    if "value" in keys and _PLAIN_VALUE.fullmatch(str(name := keys.get("name") or "")):
        return place._replace(selector=f"{place.selector}[?name=='{name}']", weight=LABEL - 0.25, label=name)
    if place.selector in ("", '"@graph"') and _PLAIN_VALUE.fullmatch(str(kind := keys.get("@type") or "")):
        return place._replace(selector=f"""{place.selector}[?"@type"=='{kind}']""")
    return place._replace(selector=f"{place.selector}[{number}]", weight=POSITION if number else place.weight)


def _ancestors(element: HtmlElement, root: HtmlElement | None) -> list[HtmlElement]:
    around = []
    for each in element.iterancestors() if element is not root else ():
        if each is root or each.tag in ("body", "html"):
            break
        around.append(each)
    return around


def _position(element: HtmlElement) -> str:
    return f":nth-of-type({1 + len(list(element.itersiblings(element.tag, preceding=True)))})"


def _tag(element: HtmlElement) -> str:
    return str(element.tag) if re.fullmatch(r"[a-z][a-z\d-]*", element.tag) else "*"


def _chosen_classes(element: HtmlElement) -> list[str]:
    classes = (element.get("class") or "").split()
    return [name for name in classes if _CHOSEN.fullmatch(name) and not _STATE.fullmatch(name)]


def _names(element: HtmlElement) -> list[Place]:
    tag, names = _tag(element), []
    for key in (*_MEANINGS, *_NAMING_ATTRIBUTES):
        if _PLAIN_VALUE.fullmatch(value := element.get(key) or ""):
            names.append((f'{tag}[{key}="{value}"]', MARKUP if key in _MEANINGS else NAME))
    if _CHOSEN.fullmatch(element.get("id") or ""):
        names.append((f"#{element.get('id')}", NAME))
    classes = (element.get("class") or "").split()
    hashed = {found[0]: found[1] for found in map(_WITH_A_HASH.fullmatch, classes) if found}
    names += [(f'{tag}[class*="{start}"]', NAME) for start in hashed.values()]
    chosen = [name for name in _chosen_classes(element) if name not in hashed]
    names += [(f"{tag}.{name}", NAME) for name in chosen[:_MOST_CLASSES]]
    if not names:
        names = [(f"{tag}.{name}", GENERATED) for name in classes[:1] if _GENERATED.fullmatch(name)]
    return [Place("css", selector, weight) for selector, weight in names]
