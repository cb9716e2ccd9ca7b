"""JSON as pages embed it: with comments, stray commas, raw line breaks, or as a JavaScript literal."""

import json
import re
from typing import Any

import chompjs
import orjson

MAX_OBJECTS = 50

_OPENING = re.compile(r"\{|\[(?!CDATA)")
_LENIENT = json.JSONDecoder(strict=False)


def objects_in(source: str) -> list[Any]:
    """The objects and arrays that stand one after another in a script."""
    try:
        return [orjson.loads(source)]
    except ValueError:
        pass
    found: list[Any] = []
    position = 0
    while len(found) < MAX_OBJECTS and (opening := _OPENING.search(source, position)):
        try:
            value, position = _LENIENT.raw_decode(source, opening.start())
        except (ValueError, RecursionError):
            return [*found, _literal(source[opening.start() :])]
        found.append(value)
    return found


def object_at(source: str, position: int) -> Any:
    """The object or array that opens here, or None."""
    try:
        return _LENIENT.raw_decode(source, position)[0]
    except (ValueError, RecursionError):
        return _literal(source[position:])


def _literal(source: str) -> Any:
    try:
        return chompjs.parse_js_object(source, loader_kwargs={"strict": False})
    except (ValueError, RecursionError):
        return None
