"""Reads an object or array as a script writes it. A value that only running the script would give is None.

JSON5 parsers refuse the whole literal if one value is a function or a variable, as one often is.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_STRING = "|".join(rf"{quote}[^{quote}\\]*(?:\\.[^{quote}\\]*)*{quote}?" for quote in "\"'`")
_TOKEN = re.compile(rf"//[^\n]*|/\*.*?(?:\*/|\Z)|({_STRING}|[^\s\"'`{{}}\[\]():,/]+|\S)", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u\{(0?[\da-fA-F]{1,5})\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "\n": ""}
_NUMBER = re.compile(r"[-+]?(?:\d+(\.\d*)?|(\.\d+))([eE][-+]?\d+)?", re.ASCII)
_CONSTANTS = {"true": True, "!0": True, "false": False, "!1": False}
_OPENING, _CLOSING = ("{", "[", "("), ("}", "]", ")")


def literal_at(source: str, position: int) -> Any:
    """The object, array or string that opens here. None if it never closes."""
    tokens = (token[1] for token in _TOKEN.finditer(source, position) if token[1])
    with suppress(StopIteration, RecursionError, ValueError):
        return _value(next(tokens), tokens)
    return None


def _value(token: str, tokens: Iterator[str]) -> Any:
    if token == "{":
        return _object(tokens)
    if token == "[":
        return _array(tokens)
    if token == "(":
        _end_of_item(next(tokens), tokens, _CLOSING)
    elif token[0] in "\"'`":
        return None if token[0] == "`" and "${" in token else _string(token[1:-1])
    elif number := _NUMBER.fullmatch(token):
        return float(token) if any(number.groups()) else int(token)
    return _CONSTANTS.get(token)


def _object(tokens: Iterator[str]) -> dict[str, Any]:
    members = {}
    end = ","
    while end == "," and (key := next(tokens)) != "}":
        if key == ",":
            continue
        name = _value(key, tokens) if key[0] in "\"'[" else key
        if (end := next(tokens)) == ":":
            members[str(name)], end = _item(next(tokens), tokens)
        else:  # a method, a spread or a bare name
            end = _end_of_item(end, tokens)
    return members


def _array(tokens: Iterator[str]) -> list[Any]:
    items = []
    end = ","
    while end == "," and (token := next(tokens)) != "]":
        item, end = _item(token, tokens)
        items.append(item)
    return items


def _item(token: str, tokens: Iterator[str]) -> tuple[Any, str]:
    """The value that begins with this token, and the comma or bracket after it."""
    if token == "," or token in _CLOSING:
        return None, token
    value = _value(token, tokens)
    following = next(tokens)
    if following == "," or following in _CLOSING:
        return value, following
    return None, _end_of_item(following, tokens)


def _end_of_item(token: str, tokens: Iterator[str], ends: tuple[str, ...] = (",", *_CLOSING)) -> str:
    """Skips an expression."""
    depth = 0
    while depth or token not in ends:
        depth += (token in _OPENING) - (token in _CLOSING)
        token = next(tokens)
    return token


def _string(text: str) -> str:
    if "\\" not in text:
        return text
    # By way of UTF-16, which joins the two escapes that stand for one emoji.
    return _ESCAPE.sub(_unescaped, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2] or escape[3]
    return chr(int(code, 16)) if code else _ESCAPED.get(escape[4], escape[4])
