"""The selector that gives each of a product's fields on every sample."""

from collections.abc import Iterator
from typing import Any

from crawler.extract.finish import finish
from crawler.extract.rules.learnt.expressions import (
    Expression,
    after_label,
    for_element,
    json_values,
    text_of,
)
from crawler.extract.rules.learnt.sample import Sample, compiled
from crawler.extract.rules.selectors import Rule
from crawler.extract.rules.values import PRODUCT_FIELDS
from crawler.items import Product

# Lists and tables, and the currency that comes with the price, stay with the general reader.
FIELDS = (
    *("name", "sku", "price", "list_price", "availability", "description"),
    *("brand", "rating", "review_count", "gtin", "mpn"),
)
_IDENTIFYING = ("name", "price", "sku")  # a page that these rules match is taken for a product's
_LEAST_SHARE = 0.3  # of the pages with a value; a shop has layouts for a sale and for variants
_SEEDS = 3  # pages that suggest selectors; all of them test
_ROOM_FOR_A_LABEL = 60  # characters that an element may hold besides the value


def product_rules(samples: list[Sample]) -> dict[str, Expression]:
    found = {field: _best(field, samples) for field in FIELDS}
    return {field: expression for field, expression in found.items() if expression}


def _best(field: str, samples: list[Sample]) -> Expression | None:
    """Of the selectors that are never wrong, the one that matches most. A miss leaves the guess standing."""
    wanted = [(each, getattr(finish(each.page.product), field)) for each in samples if each.page.product]
    # Pages with different values are also likelier to have different layouts.
    seeds = {value: sample for sample, value in wanted if value}
    suggested = (
        each for value, sample in list(seeds.items())[:_SEEDS] for each in _suggested(field, sample, value)
    )
    others = [each for each in samples if field in _IDENTIFYING and not each.page.product]
    best, most = None, sum(bool(value) for _, value in wanted) * _LEAST_SHARE
    for expression, rule in compiled(suggested):
        if any(each.select(rule) for each in others):
            continue
        right = _right_values(field, rule, wanted)
        # A selector that always gives the same may have met the value by chance.
        if len(right) > most and len(set(right)) >= min(len(seeds), 2):
            best, most = expression, len(right)
    return best


def _right_values(field: str, rule: Rule, wanted: list[tuple[Sample, Any]]) -> list[Any]:
    """Nothing if any match on any page is wrong: on another page, that one might come first."""
    right = []
    for sample, value in wanted:
        matches = sample.select(rule)
        if any(_value(field, [each], sample) != value for each in matches):
            return []
        if matches and _value(field, matches, sample) != value:
            return []
        right += [value] if matches and value else []
    return right


def _suggested(field: str, sample: Sample, value: Any) -> Iterator[Expression]:
    """The source that the general reader used comes first, since it holds on the most pages."""
    assert sample.page.product
    if sample.page.product.sources.get(field) == "json-ld":
        for data in sample.scope.data:
            yield from (path for path, each in json_values(data) if _value(field, [each], sample) == value)
    for element in sample.elements:
        if len(text_of(element)) > len(str(value)) + _ROOM_FOR_A_LABEL:
            continue
        if _value(field, [element], sample) == value:
            yield from for_element(element)
        if (labelled := after_label(element)) and _value(field, [labelled[1]], sample) == value:
            yield labelled[0]


def _value(field: str, matches: list[Any], sample: Sample) -> Any:
    value = PRODUCT_FIELDS[field](matches, sample.document)
    if field != "description":
        return value
    return finish(Product(url="", description=value if isinstance(value, str) else None)).description
