"""Starting helper processes, and tying a child's life to its parent's."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import IO

_PR_SET_PDEATHSIG = 1


def start_module(
    module: str,
    *arguments: str,
    pass_fds: Sequence[int],
    output: IO[bytes] | None = None,
    errors: IO[bytes] | None = None,
    variables: Mapping[str, str] | None = None,
    is_helper: bool = False,
) -> subprocess.Popen[bytes]:
    """Runs a module out of reach of the terminal's Ctrl-C, in a session of its own.

    A helper stays in this session, because Linux heeds a process's scheduling policy only within one.
    """
    # Under scrapyd the project is an egg that only this process's sys.path knows of.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(path or "." for path in sys.path)}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        env={**environment, **(variables or {})},
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=errors or output,
        pass_fds=pass_fds,
        start_new_session=not is_helper,
        process_group=0 if is_helper else None,
    )


def signal_when_orphaned(number: signal.Signals) -> None:
    """Has the kernel signal this process when its parent dies. Only Linux can."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, number)
