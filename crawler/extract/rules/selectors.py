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

from crawler.extract.decoding.loose_json import objects_in
from crawler.extract.document import Document
from crawler.extract.product.payloads import payloads
from crawler.extract.values.text import squeeze

CONSTANT = "value"
LANGUAGES = ("css", "xpath", "jmespath", CONSTANT)

_FUNCTION = re.compile(r"(?<![\w.-])([a-zA-Z][\w:-]*)\s*\(")
_OPERATORS = ("and", "or", "div", "mod")
_NAMESPACES = {"re": "http://exslt.org/regular-expressions"}
_PARENTS = {"tr": "<table>", "td": "<table><tr>", "th": "<table><tr>", "tbody": "<table>"}
_BLOCKS = ("br", "p", "div", "li", "tr", "td", "th", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6")
_TEXTS_AND_BLOCKS = etree.XPath("descendant::node()[not(self::comment() or parent::script or parent::style)]")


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
    compiled: Any  # or a constant's text
    after: str = ""  # the words that come before the value, within what is selected
    before: str = ""
    otherwise: "Rule | None" = None  # for where this one matches nothing

    @property
    def alternatives(self) -> list["Rule"]:
        return [self, *(self.otherwise.alternatives if self.otherwise else ())]

    @property
    def expression(self) -> str:
        """All that decides what it selects. A CSS selector is given as the XPath that it was compiled to."""
        own = getattr(self.compiled, "expression" if self.language == "jmespath" else "path", self.compiled)
        rest = (self.after, self.before, self.otherwise.expression if self.otherwise else "")
        return repr((own, *rest)) if any(rest) else str(own)

    def select(self, scope: Scope) -> list[Any]:
        """Elements and texts, or JSON values."""
        found = self._matches(scope)
        if self.after or self.before:
            found = list(filter(None, map(self._part_of, found)))
        return found or (self.otherwise.select(scope) if self.otherwise else [])

    def _part_of(self, match: Any) -> str:
        text = lines_in(match) if isinstance(match, html.HtmlElement) else squeeze(str(match))
        if self.after:
            # "Delivery:" must not be found in "Express delivery:".
            start = r"(?<![^\W\d])(?<![^\W\d] )" if self.after[0].isalpha() else ""
            found = re.search(rf"{start}{re.escape(self.after)}\s*(.*)", text, re.IGNORECASE)
            text = found[1] if found else ""
        return (text.partition(self.before)[0] if self.before else text).strip()

    def _matches(self, scope: Scope) -> list[Any]:
        if self.language == CONSTANT:
            return [self.compiled]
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
        if language == CONSTANT:
            return Rule(language, expression)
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


def lines_in(element: html.HtmlElement) -> str:
    """Its text, with a line for each block. A script's own text is kept only if the script is asked for."""
    if not len(element):
        return squeeze(element.text or "")
    pieces = (
        each if isinstance(each, str) else "\0" * (each.tag in _BLOCKS) for each in _TEXTS_AND_BLOCKS(element)
    )
    return "\n".join(filter(None, map(squeeze, "".join(pieces).split("\0"))))


def markup_of(element: html.HtmlElement) -> str:
    return str(etree.tostring(element, encoding="unicode", method="html", with_tail=False))


def as_node(element: html.HtmlElement) -> LexborNode | None:
    """The element as the automatic readers take it. A row is dropped unless it is parsed within a table."""
    tree = LexborHTMLParser(_PARENTS.get(element.tag, "<body>") + markup_of(element))
    return tree.css_first(element.tag if element.tag in _PARENTS else "body > *")
