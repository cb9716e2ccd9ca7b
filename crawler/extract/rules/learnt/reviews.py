"""The selectors for a review's block and its fields, under which every sample gives the same reviews."""

from collections.abc import Iterator
from itertools import islice

from lxml.html import HtmlElement

from crawler.extract.finish import finish, finish_all
from crawler.extract.rules.learnt.expressions import Expression, for_element, text_of
from crawler.extract.rules.learnt.sample import Sample, compiled, elements_in
from crawler.extract.rules.reviews import ruled_comments
from crawler.extract.rules.selectors import Rule
from crawler.extract.rules.values import REVIEW_FIELDS
from crawler.extract.text import squeeze
from crawler.items import Comment

FIELDS = ("author", "rating", "title", "body", "published")
_TALLEST_BLOCK = 6  # levels from a review's text up to its block


def review_rules(samples: list[Sample]) -> dict[str, Expression]:
    seed = max(samples, key=lambda each: len(each.page.comments))
    first = next((each for each in finish_all(seed.page.comments) if each.body), None)
    if first is None:
        return {}
    # The page with most reviews goes first, since it refutes a selector soonest.
    samples = [seed, *(each for each in samples if each is not seed and each.page.kind != "listing")]
    for block in _blocks_around(seed, squeeze(first.body or "")):
        for expression, rule in compiled(for_element(block)):
            if seed.select(rule) and _agree({"block": rule}, samples):
                return {"block": expression, **_field_rules(rule, block, first, samples)}
    return {}


def _blocks_around(sample: Sample, body: str) -> Iterator[HtmlElement]:
    for holder in islice((each for each in sample.elements if body in text_of(each)), 1):
        yield from islice(holder.iterancestors(), _TALLEST_BLOCK)


def _field_rules(
    block_rule: Rule, block: HtmlElement, review: Comment, samples: list[Sample]
) -> dict[str, Expression]:
    rules = {}
    for field in FIELDS:
        holders = (each for each in elements_in(block) if _holds(each, field, review, samples[0]))
        suggested = (each for holder in holders for each in for_element(holder, within=block))
        for expression, rule in compiled(suggested):
            if _agree({"block": block_rule, field: rule}, samples):
                rules[field] = expression
                break
    return rules


def _holds(element: HtmlElement, field: str, review: Comment, sample: Sample) -> bool:
    read = Comment(product_url="")
    setattr(read, field, REVIEW_FIELDS[field]([element], sample.document))
    return getattr(review, field) is not None and getattr(finish(read), field) == getattr(review, field)


def _agree(rules: dict[str, Rule], samples: list[Sample]) -> bool:
    """A page on which the block matches nothing is left to the general reader."""
    for sample in (each for each in samples if each.select(rules["block"])):
        wanted = sample.page.comments
        url = wanted[0].product_url if wanted else sample.document.url
        ruled = ruled_comments(rules, sample.scope, sample.document, url, expected=False)
        if finish_all(ruled) != finish_all(wanted):
            return False
    return True
