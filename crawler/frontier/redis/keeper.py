"""The process that keeps the private Redis running for as long as anyone uses it.

Users hold a shared lock on one file. The keeper waits for the exclusive lock, which the kernel grants
once the last user has gone, however that user died.
"""

import fcntl
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

from crawler.processes.children import signal_when_orphaned

USERS_LOCK = "users.lock"


def keep(folder: Path, server_lock: int, command: list[str]) -> None:
    unused = threading.Event()
    # Held until this process ends, so that a newcomer waits for the old server to be gone.
    users = (folder / USERS_LOCK).open("a")

    def wait_for_last_user() -> None:
        fcntl.flock(users, fcntl.LOCK_EX)
        unused.set()

    threading.Thread(target=wait_for_last_user, daemon=True).start()
    while not unused.is_set():
        server = subprocess.Popen(
            command,
            cwd=folder,
            pass_fds=[server_lock],  # no second server can start on these files while this one lives
            preexec_fn=partial(signal_when_orphaned, signal.SIGTERM),
        )
        while server.poll() is None and not unused.wait(0.2):
            pass
        while server.poll() is None:
            server.terminate()
            time.sleep(0.02)
        if server.returncode > 0:  # it gave up by itself, and would again
            return


if __name__ == "__main__":
    keep(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
