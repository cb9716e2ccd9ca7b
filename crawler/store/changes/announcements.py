"""Which changes a destination has yet to be told of, so that it hears of each once and misses none.

A destination's first call starts it at what `changes` lists. From then on it is owed every change
of every run, however many runs pass before a message gets through. The table has a row for each
change that was announced, until its run is settled, and then one for the run.
"""

from collections.abc import Iterable
from datetime import UTC, datetime
from hashlib import blake2b, scrypt

from crawler.store.backends.backend import Backend
from crawler.store.changes import LABELS, Change, Changes, Trouble
from crawler.store.changes.runs import OVERDUE, overdue
from crawler.store.store import Store
from crawler.store.tables import ANNOUNCEMENTS

_SETTLED = ""  # in place of a change: the run has no more to announce
_ENROLLED = (0, _SETTLED)
_SCRYPT_COST = 2**14  # the usual one for a login, about 50 ms

_Mark = tuple[int, str]  # a run, and a change of its


class Unannounced:
    """The changes and troubled runs that one destination has not been sent. The store must be writable."""

    def __init__(self, store: Store, changes: Changes, destination: str) -> None:
        self._changes = changes
        self._store = store
        # The URL may hold a password, so its digest is one that is slow to guess at.
        salt = self._store.id.encode()
        digest = scrypt(destination.encode(errors="replace"), salt=salt, n=_SCRYPT_COST, r=8, p=1, dklen=16)
        self._only = {"job": [changes.job], "destination": [digest.hex()]}

        marks = {(row["run"], row["change"]) for row in self._store.part(ANNOUNCEMENTS, **self._only)}
        if _ENROLLED not in marks:
            marks = {(run.id, _SETTLED) for run in changes.runs if not changes.covers(run)}
            self._store.edit(lambda backend: self._mark(backend, [*marks, _ENROLLED]))
        self._open = {run.id for run in changes.runs if (run.id, _SETTLED) not in marks}
        self.troubles = [
            t for t in changes.all_troubles if t.run.id in self._open and _mark_of(t) not in marks
        ]
        self.troubles += [t for t in overdue(changes.searches, datetime.now(UTC)) if _mark_of(t) not in marks]
        found = (*changes.history(self._open), *changes.new_review_counts(self._open))
        fresh = (change for change in found if _mark_of(change) not in marks)
        self.changes = sorted(fresh, key=lambda change: list(LABELS).index(change.kind))

    def mark_announced(self) -> None:
        # The job's latest run may go on, or be reopened by `failed --retry`.
        settled = sorted(self._open - {run.id for run in self._changes.runs[-1:]})
        marks = [*map(_mark_of, self.changes), *map(_mark_of, self.troubles)]
        announced = [mark for mark in marks if mark[0] not in settled]

        def record(backend: Backend) -> None:
            self._mark(backend, [*announced, *((run, _SETTLED) for run in settled)])
            for run in settled:
                only = self._only | {"run": [run]}
                if spent := [row["change"] for row in backend.read(ANNOUNCEMENTS, **only) if row["change"]]:
                    backend.delete(ANNOUNCEMENTS, only | {"change": spent})

        self._store.edit(record)

    def _mark(self, backend: Backend, marks: Iterable[_Mark]) -> None:
        stored = {(row["run"], row["change"]) for row in backend.read(ANNOUNCEMENTS, **self._only)}
        key = [values[0] for values in self._only.values()]
        if rows := [(*key, *mark) for mark in dict.fromkeys(marks) if mark not in stored]:
            backend.insert(ANNOUNCEMENTS, rows)


def _mark_of(news: Change | Trouble) -> _Mark:
    if isinstance(news, Trouble):
        # An overdue search's latest run may be settled already.
        run, identity = (0, str(news.run.id)) if news.cause == OVERDUE else (news.run.id, news.cause)
    else:
        price = news.price and news.price.normalize()
        run, identity = news.run, f"{news.kind} {news.url} {news.variant} {price} {news.reviews}"
    return run, blake2b(identity.encode(), digest_size=8).hexdigest()
