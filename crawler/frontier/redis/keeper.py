"""The process that keeps the private Redis running for as long as anyone uses it.

Users hold a shared lock on one file. The keeper waits for the exclusive lock, which the kernel grants
once the last user has gone, however that user died.
"""

import fcntl
import mmap
import os
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path
from typing import IO, Any

from crawler.processes.children import signal_when_orphaned

USERS_LOCK = "users.lock"


def is_still_there(file: IO[Any]) -> bool:
    """Whether an open file's name still leads to it."""
    try:
        return not file.closed and os.path.samestat(os.fstat(file.fileno()), Path(file.name).stat())
    except OSError:
        return False


def _drop_unwritten_tail(log: Path) -> None:
    """After a power cut a file may end in zeros. Redis copes with a last command that is only cut short."""
    with log.open("r+b") as file:
        size = end = file.seek(0, os.SEEK_END)
        if not size:
            return
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            if content[-1] == 0:
                last_line = content.rfind(b"\r\n")
                end = last_line + 2 if last_line >= 0 else 0
        if end < size:
            file.truncate(end)


def keep(folder: Path, server_lock: int, command: list[str]) -> None:
    unused = threading.Event()
    # Held until this process ends, so that a newcomer waits for the old server to be gone.
    users = (folder / USERS_LOCK).open("a")

    def wait_for_last_user() -> None:
        fcntl.flock(users, fcntl.LOCK_EX)
        unused.set()

    threading.Thread(target=wait_for_last_user, daemon=True).start()
    while not unused.is_set():
        for log in folder.glob("appendonlydir/*.incr.aof"):
            _drop_unwritten_tail(log)
        server = subprocess.Popen(
            command,
            cwd=folder,
            pass_fds=[server_lock],  # no second server can start on these files while this one lives
            preexec_fn=partial(signal_when_orphaned, signal.SIGTERM),
        )
        while server.poll() is None and not unused.wait(0.2):
            if not is_still_there(users):
                server.kill()  # a gentler end would remove the socket, which may be a new server's by now
                return
        while server.poll() is None:
            server.terminate()
            time.sleep(0.02)
        if server.returncode > 0 or not is_still_there(users):  # it would not start again
            return


if __name__ == "__main__":
    keep(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
