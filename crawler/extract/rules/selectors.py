"""One rule: a CSS, XPath or JMESPath expression, compiled once."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import jmespath
from cssselect import SelectorError
from jmespath.exceptions import ArityError, JMESPathError, UnknownFunctionError
from lxml import etree, html
from parsel.csstranslator import css2xpath
from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.document import Document
from crawler.extract.loose_json import objects_in
from crawler.extract.product.payloads import payloads

LANGUAGES = ("css", "xpath", "jmespath")

_FUNCTION = re.compile(r"(?<![\w.-])([a-zA-Z][\w:-]*)\s*\(")
_OPERATORS = ("and", "or", "div", "mod")
_NAMESPACES = {"re": "http://exslt.org/regular-expressions"}
_PARENTS = {"tr": "<table>", "td": "<table><tr>", "th": "<table><tr>", "tbody": "<table>"}


class Scope:
    """What rules are applied to: a page, or one review of it. Each form is made when first needed."""

    def __init__(self, source: Document | LexborNode | html.HtmlElement | dict[str, Any]) -> None:
        self._source = source

    @cached_property
    def element(self) -> html.HtmlElement | None:
        """Built from the parsed page, so that it has the same tree as a browser's inspector shows."""
        source = self._source
        if isinstance(source, dict):
            return None
        if not isinstance(source, Document | LexborNode):
            return source
        markup = source.tree.html if isinstance(source, Document) else source.html
        parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
        root = etree.fromstring((markup or "<p>").encode(errors="replace"), parser)
        return (
            root if root is None or isinstance(source, Document) else next(iter(root.xpath("body/*")), root)
        )

    @cached_property
    def data(self) -> list[Any]:
        """A JSON answer, or else the page's JSON-LD, JSON scripts and assigned state."""
        source = self._source
        if not isinstance(source, Document):
            return [source] if isinstance(source, dict) else []
        if source.html.lstrip("\ufeff \r\n\t").startswith(("{", "[")):
            return objects_in(source.html)
        scripts = source.tree.css('script[type*="json" i]')
        return [*(each for script in scripts for each in objects_in(script.text())), *payloads(source)]


@dataclass(frozen=True)
class Rule:
    language: str
    compiled: Any

    @property
    def expression(self) -> str:
        """As it was compiled, so XPath for a CSS selector."""
        return str(self.compiled.expression if self.language == "jmespath" else self.compiled.path)

    def select(self, scope: Scope) -> list[Any]:
        """Elements and texts, or JSON values."""
        if self.language == "jmespath":
            return next(filter(None, map(self._search, scope.data)), [])
        try:
            found = self.compiled(scope.element) if scope.element is not None else []
        except (etree.XPathError, re.error):
            return []
        found = found if isinstance(found, list) else [found]
        return [each for each in found if isinstance(each, html.HtmlElement) or _is_value(each)]

    def _search(self, data: Any) -> list[Any]:
        try:
            found = self.compiled.search(data)
        except (JMESPathError, RecursionError, TypeError):  # written for another of the page's objects
            return []
        return [each for each in (found if isinstance(found, list) else [found]) if each is not None]


def _is_value(found: object) -> bool:
    return (
        bool(found.strip()) if isinstance(found, str) else isinstance(found, bool | float) and found == found
    )


def compile_rule(language: str, expression: str) -> Rule:
    """Raises ValueError, with the reason in one line."""
    try:
        if language == "jmespath":
            return Rule(language, _jmespath(expression))
        # Pasting from a page brings no-break spaces, which CSS would take for part of a name.
        return Rule(
            language, _xpath(css2xpath(expression.replace("\xa0", " ")) if language == "css" else expression)
        )
    except (SelectorError, etree.XPathError, ValueError, RecursionError) as error:
        raise ValueError(
            str(error).partition("\n")[0].removesuffix(", for expression:").rstrip(":")
        ) from None


def _jmespath(expression: str) -> Any:
    compiled = jmespath.compile(expression)
    try:
        compiled.search({})
    except (ArityError, UnknownFunctionError):
        raise
    except JMESPathError:
        pass  # an empty object is the wrong type for most functions
    return compiled


def _xpath(expression: str) -> etree.XPath:
    compiled = etree.XPath(expression, namespaces=_NAMESPACES, smart_strings=False)
    page = html.fromstring("<p>")
    compiled(page)
    # A function is looked up only when it is called, which an empty page seldom brings about.
    for name in _FUNCTION.findall(re.sub(r"'[^']*'|\"[^\"]*\"", "", expression)):
        try:
            if name not in _OPERATORS and "::" not in name:
                page.xpath(f"{name}()", namespaces=_NAMESPACES)
        except etree.XPathError as error:
            if "Unregistered" in str(error) or "prefix" in str(error):
                raise ValueError(f"XPath 1.0 has no function {name}()") from None
        except TypeError:
            pass  # it exists, and wants arguments
    return compiled


def markup_of(element: html.HtmlElement) -> str:
    return str(etree.tostring(element, encoding="unicode", method="html", with_tail=False))


def as_node(element: html.HtmlElement) -> LexborNode | None:
    """The element as the automatic readers take it. A row is dropped unless it is parsed within a table."""
    tree = LexborHTMLParser(_PARENTS.get(element.tag, "<body>") + markup_of(element))
    return tree.css_first(element.tag if element.tag in _PARENTS else "body > *")
