"""What the formats need to know of the columns' values."""

from decimal import Decimal

import orjson

TIMES = frozenset({"fetched_at", "first_seen", "seen_at", "first_fetch", "last_fetch"})
WHOLE_NUMBERS = frozenset(
    {"review_count", "search_page", "search_rank", "run", "first_run", "last_run"}
    | {"status", "depth", "link_count", "position"}
)
FRACTIONS = frozenset({"rating", "seconds"})
FLAGS = frozenset({"verified", "nofollow"})


def as_json(value: object) -> str:
    """A price is a JSON number with exactly its digits."""
    return orjson.dumps(value, default=_number).decode()


def _number(price: Decimal) -> orjson.Fragment:
    return orjson.Fragment(f"{price:f}")
