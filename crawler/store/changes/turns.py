"""Lets one process at a time announce a job's changes, so that two cannot send the same message."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager

import orjson
import psutil

from crawler.store.backends.backend import Backend
from crawler.store.store import Store
from crawler.store.tables import META

_HOLD_SECONDS = 600  # after which another machine takes the holder for dead
_LOOK_SECONDS = 0.25


@contextmanager
def turn_to_announce(store: Store, job: str) -> Iterator[None]:
    """Waits for the job's lock. It is a row in the database, since two senders may share nothing else."""
    name = f"announcing {job}"
    while not (mine := store.edit(lambda backend: _take(backend, name))):
        time.sleep(_LOOK_SECONDS)
    try:
        yield
    finally:
        store.edit(lambda backend: backend.delete(META, {"name": [name], "value": [mine]}))


def _take(backend: Backend, name: str) -> str | None:
    held = backend.first(META, name=[name])
    if held and _is_in_force(*orjson.loads(held["value"])):
        return None
    mine = orjson.dumps([socket.gethostname(), os.getpid(), time.time() + _HOLD_SECONDS]).decode()
    backend.save(META, [(held, {"name": name, "value": mine})])
    return mine


def _is_in_force(machine: str, process: int, until: float) -> bool:
    return time.time() < until and (machine != socket.gethostname() or psutil.pid_exists(process))
