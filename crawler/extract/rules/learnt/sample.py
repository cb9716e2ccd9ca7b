"""A page with the general reader's answers, to try selectors against."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from lxml.html import HtmlElement

from crawler.extract import read
from crawler.extract.document import Document
from crawler.extract.rules.learnt.expressions import Expression
from crawler.extract.rules.selectors import Rule, Scope, compile_rule

_MOST_CANDIDATES = 200  # selectors for one key
_MOST_ELEMENTS = 20_000
_NO_CONTENT = ("script", "style", "title", "option", "html", "head", "body")


class Sample:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.page = read(document)
        self.scope = Scope(document)

    @cached_property
    def elements(self) -> list[HtmlElement]:
        return elements_in(self.scope.element)

    def select(self, rule: Rule) -> list[Any]:
        return rule.select(self.scope)


def elements_in(root: HtmlElement | None) -> list[HtmlElement]:
    """The main heading, and then the smallest first: a value's own element is better than its wrappers."""
    every = islice(root.iterdescendants(), _MOST_ELEMENTS) if root is not None else ()
    own = (each for each in every if isinstance(each, HtmlElement) and each.tag not in _NO_CONTENT)
    return sorted(own, key=lambda each: (each.tag != "h1", sum(1 for _ in each.iterdescendants())))


def compiled(expressions: Iterable[Expression]) -> Iterator[tuple[Expression, Rule]]:
    for expression in islice(dict.fromkeys(expressions), _MOST_CANDIDATES):
        with suppress(ValueError):  # a tag or a key that the selector's language cannot spell
            yield expression, compile_rule(*expression)
