"""Packs what spiders put in a request's meta and cb_kwargs, without pickle.

Unpacking builds only the listed types, and items, enums and requests of classes that are already imported.
"""

import sys
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import reduce
from pathlib import PosixPath
from typing import Any
from uuid import UUID

import msgpack
from itemadapter import ItemAdapter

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
}
_PLAIN = (str, bytes, int, float, dict, list, tuple)  # a subclass comes back as its base
_TYPES = list(_SIMPLE)
_ITEM, _ENUM = 100, 101


def pack(value: Any) -> bytes:
    packed: bytes = msgpack.packb(value, default=_extend, strict_types=True, unicode_errors="surrogatepass")
    return packed


def unpack(packed: bytes) -> Any:
    return msgpack.unpackb(packed, ext_hook=_restore, strict_map_key=False, unicode_errors="surrogatepass")


def class_name(cls: type) -> str:
    return f"{cls.__module__}:{cls.__qualname__}"


def known_class(name: str, is_fit: Callable[[type], bool]) -> Any:
    module, _, path = name.partition(":")
    found: Any = reduce(
        lambda owner, part: getattr(owner, part, None), path.split("."), sys.modules.get(module)
    )
    if not isinstance(found, type) or not is_fit(found):
        raise ValueError(f"this worker has no class {name} of the right kind")
    return found


def _extend(value: Any) -> Any:
    cls = type(value)
    if cls in _SIMPLE:
        return msgpack.ExtType(_TYPES.index(cls), pack(_SIMPLE[cls][0](value)))
    if isinstance(value, Enum):
        return msgpack.ExtType(_ENUM, pack([class_name(cls), value.value]))
    if plain := next((base for base in cls.__mro__ if base in _PLAIN), None):
        return _extend(plain(value)) if plain is tuple else plain(value)
    if ItemAdapter.is_item(value):
        return msgpack.ExtType(_ITEM, pack([class_name(cls), dict(ItemAdapter(value))]))
    raise TypeError(f"a {cls.__name__} cannot be stored in the queue")


def _restore(code: int, packed: bytes) -> Any:
    value = unpack(packed)
    if code == _ITEM:
        return known_class(value[0], ItemAdapter.is_item_class)(**value[1])
    if code == _ENUM:
        return known_class(value[0], lambda cls: issubclass(cls, Enum))(value[1])
    return _SIMPLE[_TYPES[code]][1](value)
