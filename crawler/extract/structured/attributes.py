"""Microdata and RDFa, which differ only in the names of their attributes."""

from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.structured.nodes import Node, short_name
from crawler.extract.values.text import text_of

# Nested properties each repeat the text of those inside them.
MAX_TEXT = 5_000_000
_MOST_NAMES = 4  # of one property

_VALUE_ATTRIBUTES = {"img": "src", "link": "href", "time": "datetime", "data": "value", "input": "value"}
_ADDRESSES = {"url", "image", "availability", "item", "contentUrl"}
_LONG_TEXTS = {"description", "reviewBody"}


@dataclass(frozen=True)
class Syntax:
    name: str
    scope: str
    type: str
    property: str


MICRODATA = Syntax("microdata", "itemscope", "itemtype", "itemprop")
RDFA = Syntax("rdfa", "typeof", "typeof", "property")


def read_attributes(tree: LexborHTMLParser, syntax: Syntax) -> list[Node]:
    if tree.css_first(f"[{syntax.type}]") is None:
        return []
    roots: list[Node] = []
    scopes: dict[int, Node | None] = {}
    budget = MAX_TEXT
    referrers, lenders = _references(tree) if syntax is MICRODATA else ({}, {})
    scopes.update(lenders)
    for element in tree.css(f":is([{syntax.scope}], [{syntax.type}], [{syntax.property}])"):
        attributes = element.attributes
        owner = lenders[element.mem_id] if element.mem_id in lenders else _owner(element, scopes)
        names = [short_name(name) for name in (attributes.get(syntax.property) or "").split()[:_MOST_NAMES]]
        names = [name[:1].lower() + name[1:] for name in names if not name.startswith("@")]
        node: Node | None = None
        if syntax.scope in attributes or (syntax.type in attributes and "content" not in attributes):
            types = [short_name(name) for name in (attributes.get(syntax.type) or "").split()]
            types = [name[:1].upper() + name[1:] for name in types]
            node = scopes[element.mem_id] = referrers.get(element.mem_id, {})
            node.update({"@type": types, "@syntax": syntax.name, "@element": element})
            if owner is None or not names:
                roots.append(node)
        if owner is not None and names and budget > 0:
            value = node or _value(element, names[0])
            budget -= len(value)
            for name in names:
                _add(owner, name, value)
    return roots


def _references(tree: LexborHTMLParser) -> tuple[dict[int, Node], dict[int, Node]]:
    """An empty node for each scope with an `itemref`: by its own element, and by those that it names."""
    referrers: dict[int, Node] = {}
    lenders: dict[int, Node] = {}
    elements = tree.css("[itemscope][itemref]")
    by_id = {each.id: each.mem_id for each in reversed(tree.css("[id]"))} if elements else {}
    for element in elements:
        node = referrers[element.mem_id] = {}
        for name in (element.attributes["itemref"] or "").split():
            if name in by_id and by_id[name] != element.mem_id:
                lenders.setdefault(by_id[name], node)
    return referrers, lenders


def _owner(element: LexborNode, scopes: dict[int, Node | None]) -> Node | None:
    """The nearest scope around an element. The way up is remembered, so the whole page costs one walk."""
    path = []
    parent = element.parent
    while parent is not None and parent.mem_id not in scopes:
        path.append(parent.mem_id)
        parent = parent.parent
    owner = None if parent is None else scopes[parent.mem_id]
    scopes.update(dict.fromkeys(path, owner))
    return owner


def _add(node: Node, name: str, value: Node | str) -> None:
    if name not in node:
        node[name] = value
    elif isinstance(node[name], list):
        node[name].append(value)
    else:
        node[name] = [node[name], value]


def _value(element: LexborNode, name: str) -> str:
    attributes = element.attributes
    value = attributes.get("content") or attributes.get(_VALUE_ATTRIBUTES.get(element.tag or "", ""))
    if not value and name in _ADDRESSES:
        value = attributes.get("href") or attributes.get("resource") or attributes.get("data-src")
    if value:
        return value
    return (element.inner_html or "") if name in _LONG_TEXTS else text_of(element)
