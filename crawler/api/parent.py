"""Runs a crawl in a child process, since Twisted's reactor starts only once and wants its own event loop."""

import asyncio
import json
import os
import signal
import socket
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from crawler.errors import WrongUsage
from crawler.processes.children import start_module

_CAUSE = "error: "  # how the command's one line of cause begins


def run_crawl(arguments: Mapping[str, str], settings: Mapping[str, Any], *, quiet: bool) -> tuple[int, str]:
    """Returns the command's exit status and its cause. An interrupt is raised once the child has stopped."""
    try:
        request = json.dumps({"arguments": arguments, "settings": settings})
    except TypeError as error:
        raise WrongUsage(f"a setting must be plain data, and a step its import path: {error}") from None
    ours, theirs = socket.socketpair()
    reading, writing = os.pipe()
    with ours, os.fdopen(reading, encoding="utf-8", errors="replace") as lines, _interruptible():
        with theirs, os.fdopen(writing, "wb") as output:
            descriptor = theirs.fileno()
            child = start_module("crawler.api.child", str(descriptor), pass_fds=[descriptor], output=output)
        try:
            try:
                ours.sendall(f"{request}\n".encode())
                cause = _relay(lines, quiet=quiet)
            except KeyboardInterrupt:
                ours.shutdown(socket.SHUT_WR)
                _relay(lines, quiet=quiet)
                raise
            status = child.wait()
        finally:
            child.kill()  # at a second interrupt; a killed crawl loses nothing
            child.wait()
    return status, cause or f"the crawl ended with status {status}; the same call resumes it"


def _relay(lines: Iterable[str], *, quiet: bool) -> str | None:
    """Passes the child's output to `sys.stderr`, where a notebook shows it. Returns its error line."""
    cause = None
    for line in lines:
        if line.startswith(_CAUSE):
            cause = line.removeprefix(_CAUSE).strip()
        elif not quiet:
            print(line, end="", file=sys.stderr, flush=True)
    return cause


@contextmanager
def _interruptible() -> Iterator[None]:
    """Under an event loop, Ctrl-C only cancels a task, which a call that blocks would never notice."""
    previous = None
    with suppress(RuntimeError):
        if asyncio.get_running_loop() and threading.current_thread() is threading.main_thread():
            previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        if previous is not None:
            signal.signal(signal.SIGINT, previous)
