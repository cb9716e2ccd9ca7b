import time


def wait_for(condition, what, timeout=90):
    """Returns the condition's first true value. The timeout ends a hang, and times nothing."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value
