"""Finds an example on its page, and names each place that has it in every way that might hold elsewhere."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml.html import HtmlElement

from crawler.extract.rules.selectors import lines_in
from crawler.extract.rules.teaching import places
from crawler.extract.rules.teaching.examples import Example
from crawler.extract.rules.teaching.labels import label_of
from crawler.extract.rules.teaching.places import Place, css_places, json_places, xpath_scopes
from crawler.extract.rules.values import is_former
from crawler.items import Comment, Type

# The words before a value, back to a number or to the end of another statement; and the first one after it.
_WORDS_BEFORE = re.compile(r"(?:[^\W\d_](?:[^\W\d_]|[ .'’()/-]){0,50})?(?:[^\w\s]\s*){0,2}\Z")
_WORD_AFTER = re.compile(r"\s*([^\W\d_]+|[^\w\s])")
_ATTRIBUTES = re.compile(r"data-[a-z-]+|content|value|title|alt|datetime|aria-label")
_LONGEST_AMOUNT = 40  # characters, with a word on tax
_MOST_HOLDERS = 40
_MOST_PLACES = 120


def places_of(example: Example) -> list[Place]:
    """Those whose rule gives the example on its own page, the likeliest to last first."""
    found: dict[str, Place] = {}
    for place in sorted(_suggested(example), key=lambda each: (-each.weight, len(str(each.written)))):
        found.setdefault(str(place.written), place)
    return list(islice((each for each in found.values() if _gives(each, example)), _MOST_PLACES))


def holders(example: Example) -> list[HtmlElement]:
    """The elements that are the value, or have it after a few words. The innermost come first."""
    own = (each for each in example.elements() if example.is_in(each) or any(_cuts(example, each)))
    return sorted(own, key=lambda each: sum(1 for _ in each.iterdescendants()))[:_MOST_HOLDERS]


def _gives(place: Place, example: Example) -> bool:
    specimen = example.specimen
    return place.is_valid and example.fits(specimen.value(example.field, place.rule.select(specimen.scope)))


def _suggested(example: Example) -> Iterator[Place]:
    specimen = example.specimen
    root = specimen.scope.element if isinstance(specimen.record, Comment) else None
    for element in holders(example):
        if example.field.key == "price" and is_former(element):
            continue
        ways = [*css_places(element, root), *_by_label(element, is_in_review=root is not None)]
        if example.is_in(element):
            # An amount is read from a whole box too, and on other pages the box may begin with another.
            is_a_box = example.field.type is Type.MONEY and len(lines_in(element)) > _LONGEST_AMOUNT
            yield from (each._replace(weight=each.weight - 0.5 * is_a_box) for each in ways)
        for after, before in _cuts(example, element):
            yield from (_cut(each, after, before) for each in ways)
    yield from _in_attributes(example, root)
    for data in specimen.scope.data:
        weight = places.MARKUP - 0.1 if "@context" in str(data)[:200] else places.DATA
        found = json_places(data, Place("jmespath", "", weight))
        yield from (place for place, value in found if example.may_be_in(str(value)) and example.is_in(value))


def _by_label(element: HtmlElement, *, is_in_review: bool) -> Iterator[Place]:
    if label := label_of(element):
        weight = places.LABEL if label.is_firm else places.NEIGHBOUR
        scopes = ["."] if is_in_review else ["", *islice(xpath_scopes(element), 3)]
        yield from (Place("xpath", f"{scope}//{label.path}", weight, label.text) for scope in scopes)


def _cuts(example: Example, element: HtmlElement) -> Iterator[tuple[str, str]]:
    """The words around the value, where the element has more than the value."""
    if example.field.type in (Type.LONG_TEXT, Type.IMAGES, Type.PATH, Type.PAIRS):
        return
    if element.find(".//button") is not None:  # whose words are no label
        return
    for line in lines_in(element).splitlines():
        for start, end in example.starts_in(line):
            words, following = _WORDS_BEFORE.search(line[:start]), _WORD_AFTER.match(line, end)
            after = words[0].strip() if words else ""
            if example.field.type is Type.MONEY:
                after = re.sub(r"[^\w:.]+$", "", line[:start].strip())
                after = words[0].strip() if (words := _WORDS_BEFORE.search(after)) else ""
            if example.is_in(line[start:]) and after:
                yield after, ""
            elif following and (after or not start) and example.is_in(line[start:end]):
                yield after, following[1]


def _cut(place: Place, after: str, before: str) -> Place:
    """Words that end in a colon are a label, wherever they stand. Other words may be of this page alone."""
    if after.endswith((":", "：")) and len(after) > 2:
        weight = places.LABEL - 0.1 if place.weight > 0 else places.NAME
        return place._replace(
            after=after, before=before, weight=weight - 0.1 * bool(before), label=after[:-1]
        )
    return place._replace(after=after, before=before, weight=place.weight - 0.5, label=after)


def _in_attributes(example: Example, root: HtmlElement | None) -> Iterator[Place]:
    page = example.specimen.scope.element
    found = (
        (element, name)
        for element in (page.iter("*") if page is not None else ())
        for name, value in element.items()
        if _ATTRIBUTES.fullmatch(name)
        and len(value) < 2000
        and example.may_be_in(value)
        and example.is_in(value)
    )
    for element, name in islice(found, _MOST_HOLDERS):
        if name.startswith("data-"):
            yield Place("css", f"[{name}]::attr({name})", places.DATA)
        for place in islice(css_places(element, root), 3):
            weight = place.weight if name == "content" else min(place.weight, places.DATA)
            yield place._replace(selector=f"{place.selector}::attr({name})", weight=weight)
