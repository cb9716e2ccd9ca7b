"""`python -m benchmarks.metered REPORT COMMAND...` runs a command and writes what it used, as JSON.

This process adopts the command's orphans, so the kernel's own totals cover every descendant,
whatever session it is in and however briefly it lived.
"""

import ctypes
import json
import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from crawler.processes.children import signal_when_orphaned

_PR_SET_CHILD_SUBREAPER = 36


class Usage(NamedTuple):
    wall: float  # seconds from the command's start to its exit
    cpu: float  # seconds, of it and all its descendants
    peak_mb: float  # of the largest of them


def main(report: str, *command: str) -> int:
    if ctypes.CDLL(None, use_errno=True).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "cannot become a child subreaper")
    began = time.monotonic()
    status = subprocess.call(command, preexec_fn=partial(signal_when_orphaned, signal.SIGKILL))
    wall = time.monotonic() - began
    with suppress(ChildProcessError):
        while True:
            os.wait()
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    Path(report).write_text(json.dumps(Usage(wall, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)))
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
