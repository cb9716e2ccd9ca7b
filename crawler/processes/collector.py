"""Python's garbage collector, tuned for a process that handles thousands of short-lived objects a page."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_CALLS_BETWEEN_FULL_COLLECTIONS = 1_000


@contextmanager
def lasting_objects() -> Iterator[None]:
    """For imports, whose objects live as long as the process: they are scanned neither now nor later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def calm_collector() -> None:
    """What exists by now is never scanned again, and the rest less often."""
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)


def collect_after(call_number: int) -> None:
    """Frees what one call left. A parsed page is a few objects to the collector, but megabytes of memory.

    Only young objects are scanned as a rule, which takes no longer than freeing them.
    """
    gc.collect(1 if call_number % _CALLS_BETWEEN_FULL_COLLECTIONS else 2)
