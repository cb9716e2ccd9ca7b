"""Time limits that allow for a busy machine, so that load makes a crawl slower and never fails a page."""

import os
import sys

import psutil

_WANTS_TO_RUN = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


def under_load(seconds: float) -> float:
    """A time limit, lengthened by the number of processes that share each core."""
    return seconds * max(1.0, os.getloadavg()[0] / (os.cpu_count() or 1))


class Stopwatch:
    """Counts the time that a process works or sleeps, and leaves out the time that it waits for a core."""

    def __init__(self, pid: int) -> None:
        self.seconds = 0.0
        self._process = psutil.Process(pid)
        self._cpu_seconds = self._read_cpu_seconds()

    def tick(self, interval: float) -> None:
        """Call this every `interval` seconds."""
        before, self._cpu_seconds = self._cpu_seconds, self._read_cpu_seconds()
        used = self._cpu_seconds - before
        # macOS reports a sleeping process as running, so there only its use of the CPU tells them apart.
        is_awake = (
            self._process.status() in _WANTS_TO_RUN if sys.platform == "linux" else used > interval / 500
        )
        self.seconds += used if is_awake else interval

    def _read_cpu_seconds(self) -> float:
        times = self._process.cpu_times()
        return float(times.user + times.system)
