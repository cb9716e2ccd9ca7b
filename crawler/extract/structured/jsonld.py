"""JSON-LD, as shops really write it."""

import html
from functools import lru_cache
from typing import Any

from crawler.extract.decoding.loose_json import objects_in
from crawler.extract.structured.nodes import Node, short_name, values

_DEEPEST_OBJECT = 32
MAX_SCRIPTS = 2_000
MAX_CHARACTERS = 4_000_000


def read_jsonld(scripts: list[str]) -> list[Node]:
    reader = _Reader()
    roots: list[Node] = []
    budget = MAX_CHARACTERS
    for source in scripts[:MAX_SCRIPTS]:
        if len(source) > budget:
            continue
        budget -= len(source)
        for data in objects_in(source if '"' in source else html.unescape(source)):
            for node in values(reader.tidy(data, 0)):
                if isinstance(node, dict):
                    graph = [each for each in values(node.pop("@graph", None)) if isinstance(each, dict)]
                    roots += [node, *graph] if node["@type"] else graph or [node]
    return list({id(node): node for node in roots}.values())


class _Reader:
    """Makes one node of all the objects that share an `@id`, which joins parts and follows references."""

    def __init__(self) -> None:
        self.named: dict[str, Node] = {}

    def tidy(self, value: Any, depth: int) -> Any:
        if depth > _DEEPEST_OBJECT:
            return None
        if isinstance(value, list):
            return [each for item in value for each in values(self.tidy(item, depth + 1))]
        if not isinstance(value, dict):
            return value
        node: Node = {
            _property(key): self.tidy(item, depth + 1) if isinstance(item, dict | list) else item
            for key, item in value.items()
            if key not in ("@context", "@element")
        }
        types = values(node.get("@type") or node.get("type"))
        names = [short_name(name) for name in types if isinstance(name, str)]
        node["@type"] = [name[:1].upper() + name[1:] for name in names]
        node["@syntax"] = "json-ld"
        return self._join(node)

    def _join(self, node: Node) -> Node:
        name = node.get("@id")
        if not name or not isinstance(name, str):
            return node
        known = self.named.setdefault(name, node)
        if known is node or _differ(known, node):
            return node
        for key, value in node.items():
            if not known.get(key):
                known[key] = value
            elif key == "review":
                known[key] = values(known[key])
                known[key] += values(value)
        return known


def _differ(one: Node, other: Node) -> bool:
    """Shops give the page's URL as the id of its product, its offers, its reviews and its crumbs alike."""
    if not (one["@type"] and other["@type"]):
        return False
    if one["@type"] != other["@type"] or not {"Product", "ProductGroup"} & set(one["@type"]):
        return True
    return isinstance(one.get("sku"), str) and other.get("sku", one["sku"]) != one["sku"]


@lru_cache(maxsize=1024)
def _property(key: str) -> str:
    name = short_name(key) if ":" in key else key
    return name[:1].lower() + name[1:]
