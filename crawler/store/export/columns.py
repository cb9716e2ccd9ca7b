"""How a value is written where a format has no type for it."""

from decimal import Decimal

import orjson


def as_json(value: object) -> str:
    """A price is a JSON number with exactly its digits."""
    return orjson.dumps(value, default=_number).decode()


def _number(price: Decimal) -> orjson.Fragment:
    return orjson.Fragment(f"{price:f}")
