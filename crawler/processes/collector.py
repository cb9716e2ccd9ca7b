"""Python's garbage collector, tuned for a process that handles thousands of short-lived objects a page."""

import gc


def calm_collector() -> None:
    """What exists by now is never scanned again, and the rest less often."""
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
