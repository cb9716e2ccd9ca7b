"""A page while a worker holds it, and all that it has produced so far."""

import time
from collections import Counter
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field

from scrapy import Request

from crawler.frontier.entries import Found


@dataclass(slots=True, weakref_slot=True, eq=False)
class Lease:
    run: int
    token: bytes
    stage: str
    priority: int
    host: str
    body: bytes
    alone: bool  # it is suspected of killing workers

    request: Request | None = None  # the latest one: a redirect replaces it
    busy_since: float = field(default_factory=time.monotonic)  # waiting for a turn does not count
    fetched: bool = False
    ended: bool = False
    lost: bool = False  # it ended unfinished, and will run again

    found: list[Found] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)  # fingerprints of where it redirected
    named_hosts: list[str] = field(default_factory=list)  # of a feed entry, which is a user's word
    records: list[bytes] = field(default_factory=list)
    tally: Counter[str] = field(default_factory=Counter)
    items: int = 0
    when_done: list[Callable[[], None]] = field(default_factory=list)  # not called if it fails or is skipped

    fetch_error: BaseException | None = None  # what its errback was, or would have been, given
    error: BaseException | None = None  # raised by its callback or errback
    item_error: BaseException | None = None  # raised by a pipeline


CURRENT: ContextVar[Lease | None] = ContextVar("lease", default=None)


def current_lease() -> Lease | None:
    """The page that this code is working on. A task that outlives its page has none."""
    lease = CURRENT.get()
    return None if lease is None or lease.ended else lease
