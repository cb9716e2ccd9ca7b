"""The data that shop frameworks embed in a page for their own scripts."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from crawler.extract.decoding.loose_json import object_at, objects_in
from crawler.extract.document import Document

# Scripts run to megabytes, and a pattern that opens with fixed letters is searched many times faster.
_ASSIGNMENTS = [
    re.compile(rf"""{name}["'\]]{{0,2}}\s?[=:]\s*(?=\{{)""")
    for name in ("__[A-Z_]{4,30}", "roduct(?<=[pP]roduct)(?:Json|JSON|Data|_data)?", "var meta")
]
_ASSIGNMENTS.append(re.compile(r"dataLayer(?:\.push\(|\s?=\s?\[)\s*(?=\{)"))  # Google Tag Manager's
_ASSIGNMENTS.append(re.compile(r"""view_item["'],\s*(?=\{)"""))  # Google Analytics'
_ANY_OBJECT = re.compile(r"[=(]\s*(?=\{)")
_ATTRIBUTES = ("data-product", "data-page", "data-props")
_HOLDERS = ", ".join(f"[{each}^='{{']" for each in _ATTRIBUTES)
_PARSED = re.compile(r'JSON\.parse\((?="[{\[])')
_FLIGHT = "self.__next_f.push("
_FLIGHT_PRODUCT = re.compile(r'"(?:product|item)":(?=\{)')
# These bound the work on a page of many or vast scripts.
_MAX_PAYLOADS = 30
_MAX_OF_A_KIND = 3
_MAX_FLIGHT_PRODUCTS = 5
_MAX_NUXT_VALUES = 50_000


def payloads(document: Document, name: str = "") -> Iterator[Any]:
    """JSON scripts (Next.js, Nuxt, Shopify), assigned state, analytics, and JSON in attributes.

    Only scripts that mention a price are read, and those that hold `name` as a whole value.
    """
    for written in in_attributes(document):
        yield from objects_in(written)
    flight = []
    budget = _MAX_PAYLOADS
    for kind, source, id_ in document.scripts:
        if source.startswith(_FLIGHT):
            chunk = object_at(source, len(_FLIGHT))
            flight += [part for part in chunk if isinstance(part, str)] if isinstance(chunk, list) else []
        elif "ld+json" in kind or budget <= 0 or not ("rice" in source or (name and f'"{name}"' in source)):
            continue
        elif "json" in kind:
            budget -= 1
            for data in objects_in(source):
                yield _unflattened(data) if id_ == "__NUXT_DATA__" and isinstance(data, list) else data
        else:
            starts = [
                found.end()
                for each in _ASSIGNMENTS
                for found in islice(each.finditer(source), _MAX_OF_A_KIND)
            ]
            for start in sorted(starts or _around(name, source))[:_MAX_OF_A_KIND]:
                budget -= 1
                yield object_at(source, start)
            for found in islice(_PARSED.finditer(source), _MAX_OF_A_KIND):
                budget -= 1
                yield from objects_in(text) if isinstance(text := object_at(source, found.end()), str) else ()
    stream = "".join(flight)
    for key in islice(_FLIGHT_PRODUCT.finditer(stream), _MAX_FLIGHT_PRODUCTS):
        yield {"product": object_at(stream, key.end())}


def in_attributes(document: Document) -> Iterator[str]:
    """The JSON that elements carry, as it is written."""
    for element in document.select(_HOLDERS)[:_MAX_OF_A_KIND]:
        yield max((element.attributes.get(each) or "" for each in _ATTRIBUTES), key=len)


def _around(name: str, source: str) -> list[int]:
    """Where the object opens that a script assigns or passes on just before the product's name."""
    place = source.find(f'"{name}"') if name else -1
    return [found.end() for found in _ANY_OBJECT.finditer(source, 0, max(place, 0))][-1:]


def _unflattened(table: list[Any]) -> list[Any]:
    """Nuxt 3 writes one flat list, in which objects and arrays hold the indexes of their members."""
    table = table[:_MAX_NUXT_VALUES]
    built: list[Any] = [type(entry)() if isinstance(entry, dict | list) else entry for entry in table]

    def member(index: Any) -> Any:
        return built[index] if type(index) is int and 0 <= index < len(built) else None

    for entry, target in zip(table, built, strict=True):
        if isinstance(entry, dict):
            target.update({key: member(index) for key, index in entry.items()})
        elif isinstance(entry, list):
            target.extend(map(member, entry))
    return built
