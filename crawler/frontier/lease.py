"""A page while a worker holds it, and all that it has produced so far."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field

from scrapy import Request

from crawler.frontier.entries import QueueEntry


@dataclass(slots=True, weakref_slot=True, eq=False)
class Lease:
    """Other packages read `run`, `stage`, `priority`, `host`, `group`, `request` and `options`.

    They may add to `inherited`, and call any method. The remaining fields are the frontier's own.
    """

    run: int
    token: bytes
    stage: str
    priority: int
    host: str
    body: bytes
    alone: bool  # it is suspected of killing workers
    group: int = 0  # of the command whose start pages it descends from

    options: Mapping[str, str] = field(default_factory=dict)  # that its start page came with
    inherited: dict[str, str] = field(default_factory=dict)  # meta for every request that it leads to
    request: Request | None = None  # the latest one: a redirect replaces it
    retries: int = 0  # that a page has in all
    entry_maker: Callable[[Request, "Lease"], QueueEntry] | None = None
    busy_since: float = field(default_factory=time.monotonic)  # waiting for a turn does not count
    fetched: bool = False
    ended: bool = False
    lost: bool = False  # it ended unfinished, and will run again

    found: list[QueueEntry] = field(default_factory=list)
    past_the_limit: list[tuple[QueueEntry, int]] = field(default_factory=list)  # see `cut_short`
    aliases: list[str] = field(default_factory=list)  # fingerprints of where it redirected
    named_hosts: list[str] = field(default_factory=list)  # of a feed entry, which is a user's word
    records: list[bytes] = field(default_factory=list)
    tally: Counter[str] = field(default_factory=Counter)
    notes: list[tuple[str, str, int, bool]] = field(default_factory=list)
    sightings: list[tuple[str, str, int, bool]] = field(default_factory=list)  # notes that a retry keeps
    waiters: list[tuple[str, QueueEntry, int, str | None]] = field(default_factory=list)
    items: int = 0
    done_callbacks: list[Callable[[], None]] = field(default_factory=list)

    fetch_error: BaseException | None = None  # what its errback was, or would have been, given
    error: BaseException | None = None  # raised by its callback or errback
    item_error: BaseException | None = None  # raised by a pipeline

    @property
    def is_last_try(self) -> bool:
        """Whether TryAgain would fail the page."""
        meta = self.request.meta if self.request else {"dont_retry": True}
        spent, allowed = meta.get("retry_times", 0), meta.get("max_retry_times", self.retries)
        return bool(meta.get("dont_retry") or spent >= allowed)

    def count(self, name: str, change: int = 1) -> None:
        """Adds to one of the run's totals, when and if the page is committed.

        If the run crawls the same start pages again, the later pass's totals replace the earlier one's.
        """
        self.tally[name] += change

    def note(
        self, name: str, member: str, *, most: int, keep: bool = False, even_if_retried: bool = False
    ) -> None:
        """Adds to one of the run's named sets, when and if the page is committed. See `Job.notes`.

        A set that already has `most` members takes no more. It is freed with the run's queue, unless
        `keep` asks for it to stay until the next run. `even_if_retried` is for what the next try must know.
        """
        (self.sightings if even_if_retried else self.notes).append((name, member, most, keep))

    def when_noted(
        self, name: str, request: Request, *, at_least: int = 1, other_than: str | None = None
    ) -> None:
        """Queues the request once the named set has so many members, not counting `other_than`.

        That may be at this page's commit, at a later one, or never. It passes the seen-set and max_pages.
        """
        self.waiters.append((name, self._entry(request), at_least, other_than))

    def cut_short(self, first: Request, count: int) -> None:
        """Counts pages that max_pages has no room for as skipped, without a request for each."""
        self.past_the_limit.append((self._entry(first), count))

    def add_alias(self, request: Request) -> None:
        """Once this page is done, the request counts as seen in its stage."""
        self.aliases.append(self._entry(request.replace(dont_filter=False)).fingerprint)

    def add_record(self, record: bytes) -> None:
        self.records.append(record)

    def enqueue(self, pages: Iterable[QueueEntry]) -> None:
        self.found += pages

    def keep_alive(self) -> None:
        """Restarts CRAWLER_PAGE_TIMEOUT, for a page that is waiting and not stuck."""
        self.busy_since = time.monotonic()

    def when_done(self, callback: Callable[[], None]) -> None:
        """The callback is not called if the page fails, is skipped or goes back to the queue."""
        self.done_callbacks.append(callback)

    def _entry(self, request: Request) -> QueueEntry:
        assert self.entry_maker
        return self.entry_maker(request, self)


CURRENT: ContextVar[Lease | None] = ContextVar("lease", default=None)


def current_lease() -> Lease | None:
    """The page that this code is working on. A task that outlives its page has none."""
    lease = CURRENT.get()
    return None if lease is None or lease.ended else lease


def page_lease() -> Lease:
    """For a callback or pipeline, which always has a lease, though it may have ended meanwhile."""
    lease = CURRENT.get()
    assert lease
    return lease
