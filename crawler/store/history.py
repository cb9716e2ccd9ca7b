"""The history of a product's or a variant's price and stock: a row for each change that a job saw."""

from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from crawler.store.backend import Backend, Fields
from crawler.store.tables import TERMS, Table

_terms = itemgetter(*TERMS)


class History:
    """A sighting is compared with the history itself, so that a replay completes a half-written batch."""

    def __init__(self, backend: Backend, table: Table, job: str, urls: Sequence[str]) -> None:
        self._backend = backend
        self._table = table
        self._changes: list[tuple[Fields | None, Fields]] = []
        self._needless: list[Fields] = []
        # By product and variant, the last two rows.
        self._latest: defaultdict[str, dict[str | None, list[Fields]]] = defaultdict(dict)
        for row in backend.read(table, product_url=urls, job=[job]):
            its = self._latest[row["product_url"]]
            its[row.get("variant")] = [*its.get(row.get("variant"), [])[-1:], row]

    def variants(self, url: str) -> list[Any]:
        return list(self._latest[url])

    def add(self, seen: Fields, *, is_reread: bool = False) -> None:
        """Once for each product or variant. `is_reread` says that the job has read this very fetch before."""
        seen = seen | {"doubts": "{}", "reread": "[]"}
        if not (latest := self._latest[seen["product_url"]].get(seen.get("variant"))):
            self._changes.append((None, seen))
            return
        *before, last = latest
        if last["seen_at"] > seen["seen_at"]:
            return
        if is_reread or last["seen_at"] == seen["seen_at"]:
            # The page has not changed, so a value that is now missing was only missed.
            seen = seen | {name: last[name] for name in TERMS if seen[name] is None}
        if _terms(seen) == _terms(last):
            return
        if not _corrects(seen, last):
            self._changes.append((None, seen))
        elif before and _terms(before[0]) == _terms(seen):
            self._needless.append(last)
        else:
            self._changes.append((last, last | {name: seen[name] for name in TERMS}))

    def save(self) -> None:
        self._backend.save(self._table, self._changes)
        for row in self._needless:
            self._backend.delete(self._table, {name: [row[name]] for name in self._table.key})


def _corrects(seen: Fields, last: Fields) -> bool:
    """A cached page was read by better rules, or the run has learnt which currency the shop's sign means."""
    if seen["seen_at"] == last["seen_at"]:
        return True
    return bool(seen["run"] == last["run"] and _terms(seen | {"currency": last["currency"]}) == _terms(last))
