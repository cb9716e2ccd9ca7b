"""Item steps: functions that take a record and return it, named in a setting."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from crawler.processes.pool_child import portable

Step = Callable[[Any], Any]

_LONGEST_BATCH_SECONDS = 0.01


def run_steps(steps: Sequence[Step], items: Sequence[Any], *, in_a_child: bool = False) -> list[Any]:
    """What became of each item, or its error. Once the steps prove slow, the rest are left out."""
    results, until = [], time.monotonic() + _LONGEST_BATCH_SECONDS
    for item in items:
        try:
            results.append(_through(steps, item))
        except Exception as error:
            results.append(portable(error) if in_a_child else error)
        if time.monotonic() > until:
            break
    return results


def _through(steps: Sequence[Step], item: Any) -> Any:
    """A step that returns None has changed the item in place."""
    for step in steps:
        result = step(item)
        item = item if result is None else result
    return item
