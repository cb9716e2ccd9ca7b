"""Packs what spiders put in a request's meta and cb_kwargs, without pickle.

Unpacking builds only the listed types, and items, enums and named tuples of classes already imported.
"""

import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from dataclasses import is_dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import reduce
from pathlib import PosixPath
from typing import Any
from uuid import UUID

import msgpack
from itemadapter import ItemAdapter
from scrapy import Item

_FACTORIES = (None, list, set, dict, int, float, str)  # of a defaultdict


def _defaultdict_parts(value: defaultdict[Any, Any]) -> list[Any]:
    if value.default_factory not in _FACTORIES:
        raise TypeError(f"a defaultdict of {value.default_factory!r} cannot be stored in the queue")
    return [_FACTORIES.index(value.default_factory), dict(value)]


# A type's place in this table is its code in stored jobs: add at the end only.
_SIMPLE: dict[type, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    tuple: (list, tuple),
    set: (list, set),
    frozenset: (list, frozenset),
    Decimal: (str, Decimal),
    datetime: (datetime.isoformat, datetime.fromisoformat),
    date: (date.isoformat, date.fromisoformat),
    time: (time.isoformat, time.fromisoformat),
    timedelta: (lambda span: [span.days, span.seconds, span.microseconds], lambda parts: timedelta(*parts)),
    UUID: (str, UUID),
    PosixPath: (str, PosixPath),
    int: (str, int),  # beyond 64 bits
    OrderedDict: (dict, OrderedDict),
    Counter: (dict, Counter),
    deque: (lambda queue: [list(queue), queue.maxlen], lambda parts: deque(*parts)),
    defaultdict: (_defaultdict_parts, lambda parts: defaultdict(_FACTORIES[parts[0]], parts[1])),
}
_PLAIN = (str, bytes, int, float, dict, list, tuple)  # any other subclass comes back as its base
_TYPES = list(_SIMPLE)
_ITEM, _ENUM, _NAMED_TUPLE, _PAGE_METHOD = 100, 101, 102, 103
_PAGE_METHOD_CLASS = "scrapy_playwright.page:PageMethod"  # by name, since the library need not be installed


def pack(value: Any) -> bytes:
    try:
        return _pack(value)
    except RecursionError:
        raise ValueError("a value that contains itself cannot be stored in the queue") from None


def unpack(packed: bytes) -> Any:
    return msgpack.unpackb(packed, ext_hook=_restore, strict_map_key=False, unicode_errors="surrogatepass")


def class_name(cls: type) -> str:
    if "<locals>" in cls.__qualname__:
        raise TypeError(f"{cls.__name__} is defined inside a function, where no other worker can find it")
    return f"{cls.__module__}:{cls.__qualname__}"


def known_class(name: str, is_fit: Callable[[type], bool]) -> Any:
    module, _, path = name.partition(":")
    found: Any = reduce(
        lambda owner, part: getattr(owner, part, None), path.split("."), sys.modules.get(module)
    )
    if not isinstance(found, type) or not is_fit(found):
        raise ValueError(f"this worker has not imported a class {name} of the right kind")
    return found


def _pack(value: Any) -> bytes:
    packed: bytes = msgpack.packb(value, default=_extend, strict_types=True, unicode_errors="surrogatepass")
    return packed


def _extend(value: Any) -> Any:
    cls = type(value)
    if cls in _SIMPLE:
        return msgpack.ExtType(_TYPES.index(cls), _pack(_SIMPLE[cls][0](value)))
    if isinstance(value, Enum):
        return msgpack.ExtType(_ENUM, _pack([class_name(cls), value.value]))
    if _is_named_tuple(cls):
        return msgpack.ExtType(_NAMED_TUPLE, _pack([class_name(cls), list(value)]))
    if plain := next((base for base in cls.__mro__ if base in _PLAIN), None):
        return _extend(plain(value)) if plain is tuple else plain(value)
    if ItemAdapter.is_item(value):
        return msgpack.ExtType(_ITEM, _pack([class_name(cls), dict(ItemAdapter(value))]))
    if f"{cls.__module__}:{cls.__name__}" == _PAGE_METHOD_CLASS:
        return msgpack.ExtType(_PAGE_METHOD, _pack([value.method, list(value.args), value.kwargs]))
    raise TypeError(f"a {cls.__name__} cannot be stored in the queue")


def _restore(code: int, packed: bytes) -> Any:
    value = unpack(packed)
    if code == _ITEM:
        return _item(known_class(value[0], ItemAdapter.is_item_class), value[1])
    if code == _ENUM:
        return known_class(value[0], lambda cls: issubclass(cls, Enum))(value[1])
    if code == _NAMED_TUPLE:
        return known_class(value[0], _is_named_tuple)._make(value[1])
    if code == _PAGE_METHOD:
        return known_class(_PAGE_METHOD_CLASS, bool)(value[0], *value[1], **value[2])
    return _SIMPLE[_TYPES[code]][1](value)


def _item(cls: Any, fields: dict[str, Any]) -> Any:
    """Past the class's own __init__ and converters, which have already had their effect on these values."""
    item = cls.__new__(cls)
    if isinstance(item, Item):
        Item.__init__(item, fields)
    elif is_dataclass(cls) or hasattr(cls, "__attrs_attrs__"):
        for name, value in fields.items():
            object.__setattr__(item, name, value)
    else:
        item = cls(**fields)
    return item


def _is_named_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and hasattr(cls, "_make")
