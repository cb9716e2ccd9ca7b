"""Item steps: functions that take a record and return it, named in a setting."""

from collections.abc import Callable, Sequence
from typing import Any

Step = Callable[[Any], Any]


def run_steps(steps: Sequence[Step], item: Any) -> Any:
    """A step that returns None has changed the item in place."""
    for step in steps:
        result = step(item)
        item = item if result is None else result
    return item
