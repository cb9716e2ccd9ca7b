"""A child of the process pool, and the messages that it exchanges with its parent.

They are pickled, as in multiprocessing: they pass only between a process and its own child, never Redis.
"""

import os
import pickle
import signal
import socket
import sys
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from typing import Any

from crawler.processes.children import signal_when_orphaned
from crawler.processes.collector import calm_collector, collect_after, lasting_objects

_HEADER = 4


def message(content: Any) -> bytes:
    payload = pickle.dumps(content, pickle.HIGHEST_PROTOCOL)
    return len(payload).to_bytes(_HEADER) + payload


def take_message(received: bytearray) -> bytes | None:
    end = _HEADER + int.from_bytes(received[:_HEADER])
    if len(received) < end:
        return None
    payload = bytes(received[_HEADER:end])
    del received[:end]
    return payload


def outcome(payload: bytes) -> Any:
    """Returns what the function returned, or raises what it raised."""
    value, error = pickle.loads(payload)
    if error:
        raise error
    return value


def load(module: str) -> None:
    with lasting_objects():
        import_module(module)


def portable(error: Exception) -> Exception:
    """The error as it can be sent to the parent, with its traceback as a note."""
    error.add_note("In the pool:\n" + "".join(traceback.format_tb(error.__traceback__)).rstrip())
    try:
        copy: Exception = pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(repr(error))
    return copy


def _answer(payload: bytes) -> bytes:
    try:
        function, args, kwargs = pickle.loads(payload)
        return message((function(*args, **kwargs), None))
    except Exception as error:
        return message((None, portable(error)))


def _watch(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _serve(descriptor: int, parent: int) -> None:
    # The thread works everywhere; the signal also reaches a child that is stuck in C code.
    signal_when_orphaned(signal.SIGKILL)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # or a terminal could stop a step that prints
    calm_collector()
    if sys.platform == "linux":
        # Waking up then does not interrupt the worker. Unlike `nice`, it keeps its share of a busy machine.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    threading.Thread(target=_watch, args=(parent,), daemon=True).start()
    with socket.socket(fileno=descriptor) as connection, connection.makefile("rb") as calls:
        try:
            for number, header in enumerate(iter(lambda: calls.read(_HEADER), b""), 1):
                connection.sendall(_answer(calls.read(int.from_bytes(header))))
                collect_after(number)
        except ConnectionError:
            return


if __name__ == "__main__":
    _serve(int(sys.argv[1]), int(sys.argv[2]))
