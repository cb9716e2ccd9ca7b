"""Turns what a record holds into values that all three databases store alike.

A value of the wrong kind raises one of UNFIT, which costs only its own record.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import asdict, is_dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any

import orjson

from crawler.fields import OFFER_AMOUNTS
from crawler.items import Type

UNFIT = (TypeError, AttributeError, ValueError, ArithmeticError, RecursionError)

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def stored(value: Any, type_: Type) -> Any:
    match type_:
        case Type.MONEY:
            return amount(value)
        case Type.RATING | Type.FRACTION:
            return number(value)
        case Type.INTEGER:
            return whole(value)
        case Type.FLAG:
            return bool(value)
        case Type.OFFERS:
            return as_json([replace(o, **{n: amount(getattr(o, n)) for n in OFFER_AMOUNTS}) for o in value])
        case Type.IMAGES | Type.PATH | Type.PAIRS | Type.JSON:
            return as_json(value)
    return text(value)


def with_amounts(fields: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """Fields that were read from JSON, with a Decimal for each amount of money."""
    return fields | {name: Decimal(str(fields[name])) for name in names if fields.get(name) is not None}


def text(value: str | None) -> str | None:
    """The text with U+FFFD for NUL, which PostgreSQL refuses, and for lone surrogates, which all do."""
    return None if value is None else _UNSTORABLE.sub("\ufffd", value)


def is_storable(value: str) -> bool:
    """Whether `text` would leave this unchanged. It is much faster than calling that."""
    try:
        return b"\0" not in value.encode()
    except UnicodeEncodeError:
        return False


def address(url: str) -> str:
    if not (stored := text(url)):
        raise ValueError("the record has no product URL")
    return stored


def amount(value: Decimal | None) -> Decimal | None:
    if value is None:
        return None
    exact = Decimal(str(value))
    if not exact.is_finite():
        raise ValueError(f"{value} is not a price")
    return exact


def number(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise ValueError(f"{value} is not a rating")
    return None if value is None else float(value)


def whole(value: int | None) -> int | None:
    return None if value is None else int(value)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def run_start(run: int) -> str:
    return datetime.fromtimestamp(run / 1000, UTC).isoformat(timespec="milliseconds")


@lru_cache(maxsize=256)
def moment(value: str) -> str:
    """The time in the one form that is stored, in which text order is time order."""
    parsed = datetime.fromisoformat(value)
    return parsed.replace(tzinfo=parsed.tzinfo or UTC).astimezone(UTC).isoformat(timespec="milliseconds")


def as_json(value: Any) -> str:
    return orjson.dumps(_plain(value), option=orjson.OPT_NON_STR_KEYS).decode()


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return text(value)
    if isinstance(value, Decimal):
        return str(value)
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if is_dataclass(value) and not isinstance(value, type):
        return _plain(asdict(value))
    return value
