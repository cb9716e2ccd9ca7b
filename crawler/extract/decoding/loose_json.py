"""JSON as pages embed it: with comments, stray commas, raw line breaks, or as a JavaScript literal."""

import json
import re
from typing import Any

import orjson

from crawler.extract.decoding.js_literal import literal_at

MAX_OBJECTS = 50

_OPENING = re.compile(r"\{|(?<!CDATA)\[(?!CDATA)")
# A string runs on past any quote that JSON's own punctuation does not follow.
# Without the empty `(?!)`, Python before 3.11.5 ends a possessive group in the wrong place (gh-106052).
# An atomic group would do too, but takes memory for every escape in a string.
_TOKEN = re.compile(
    r'"((?:[^"\\]++|\\.|"(?!\s*+(?:[:}\]]|,\s*+["{\[}\]]))|(?!))*+)"?|:(?=\s*+[,}])|,(?=\s*+[}\]])', re.DOTALL
)
_TO_ESCAPE = re.compile(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|["\\]')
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
            rest = source[opening.start() :]
            return [*found, _repaired(rest) or literal_at(rest, 0)]
        found.append(value)
    return found


def object_at(source: str, position: int) -> Any:
    """The object or array that opens here, or None."""
    try:
        return _LENIENT.raw_decode(source, position)[0]
    except (ValueError, RecursionError):
        return literal_at(source, position)


def _repaired(source: str) -> Any:
    """JSON from a template that left quotes unescaped, values empty or commas trailing."""

    def mend(token: re.Match[str]) -> str:
        if token[1] is not None:
            return (
                '"'
                + _TO_ESCAPE.sub(lambda found: found[1] or "\\" + found[0], token[1].replace("\\'", "'"))
                + '"'
            )
        return ":null" if token[0] == ":" else ""

    try:
        return _LENIENT.raw_decode(_TOKEN.sub(mend, source))[0]
    except (ValueError, RecursionError):
        return None
