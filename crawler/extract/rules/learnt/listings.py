"""The selectors that give a listing's products and its next page on every sample."""

from collections.abc import Callable

from lxml.html import HtmlElement

from crawler.extract.page import Page
from crawler.extract.rules.learnt.expressions import Expression, for_element, text_of
from crawler.extract.rules.learnt.sample import Sample, compiled
from crawler.extract.rules.values import links

_WANTED: dict[str, Callable[[Page], list[str]]] = {
    "products": lambda page: page.product_urls,
    "next": lambda page: [page.next_url] if page.next_url else [],
}


def listing_rules(samples: list[Sample]) -> dict[str, Expression]:
    listings = [each for each in samples if each.page.kind == "listing"]
    rules = {}
    for key, wanted in _WANTED.items():
        suggested = (
            expression
            for sample in listings
            for element in _links_to(wanted(sample.page)[:1], sample)
            for expression in for_element(element)
        )
        for expression, rule in compiled(suggested):
            if all(links(each.select(rule), each.document) == wanted(each.page) for each in listings):
                rules[key] = expression
                break
    return rules


def _links_to(urls: list[str], sample: Sample) -> list[HtmlElement]:
    """The wordiest first: every card links its name, but not every card has stars or a picture."""
    own = (each for each in sample.elements if each.tag == "a" and links([each], sample.document) == urls)
    return sorted(own, key=lambda each: -len(text_of(each))) if urls else []
