"""The history of a product's or a variant's price and stock: a row for each change that a job saw."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import Any

import orjson

from crawler.store.backends.backend import Backend, Edit, Fields
from crawler.store.tables import TERMS, Table
from crawler.store.values import as_json

_terms = itemgetter(*TERMS)


class History:
    """A fetch is compared with the history's last row, so that a replay completes a half-written batch."""

    def __init__(self, backend: Backend, table: Table, job: str, urls: Sequence[str]) -> None:
        self._backend = backend
        self._table = table
        self._job = job
        self._changes: list[Edit] = []
        self._needless: list[Fields] = []
        self._rows: defaultdict[str, dict[str | None, list[Fields]]] = defaultdict(dict)  # by variant
        for row in backend.read(table, product_url=urls, job=[job]):
            self._rows[row["product_url"]].setdefault(row.get("variant"), []).append(row)

    def variants(self, url: str) -> list[Any]:
        return list(self._rows[url])

    def rows(self, url: str, variant: str | None = None) -> list[Fields]:
        """The stored rows as they were before this batch, the oldest first."""
        return self._rows[url].get(variant, [])

    def rename(self, url: str, old: str, new: str) -> None:
        """Moves a variant's rows to its new key. This writes now, and does not wait for `save`."""
        its = self._rows[url]
        moved = {row["seen_at"]: row | {"variant": new} for row in its.pop(old, [])}
        there = {row["seen_at"]: row for row in its.get(new, [])}
        if moved:
            self._backend.save(self._table, [(None, row) for time, row in moved.items() if time not in there])
            self._backend.delete(self._table, {"product_url": [url], "job": [self._job], "variant": [old]})
            its[new] = sorted((moved | there).values(), key=itemgetter("seen_at"))

    def add(
        self,
        seen: Fields,
        doubts: dict[str, str],
        *,
        reread: Collection[str] = (),
        is_same_fetch: bool = False,
    ) -> bool:
        """Adds one fetch of a product or a variant, and returns whether its price or stock changed.

        `reread` are the fields in which a change is no news. `is_same_fetch` says that the job has read this
        very fetch before.
        """
        seen = seen | {
            "doubts": as_json(doubts) if doubts else "{}",
            "reread": orjson.dumps(sorted(reread)).decode(),
        }
        if not (rows := self.rows(seen["product_url"], seen.get("variant"))):
            self._changes.append((None, seen))
            return True
        last = rows[-1]
        if last["seen_at"] > seen["seen_at"]:
            return False
        if is_same_fetch or last["seen_at"] == seen["seen_at"]:
            # The page has not changed, so a value that is now missing was only missed.
            seen = seen | {name: last[name] for name in TERMS if seen[name] is None}
        if _terms(seen) == _terms(last):
            if doubts != orjson.loads(last["doubts"]):
                self._changes.append((last, last | {"doubts": seen["doubts"]}))
            return False
        if not _corrects(seen, last):
            self._changes.append((None, seen))
        elif len(rows) > 1 and _terms(rows[-2]) == _terms(seen):
            self._needless.append(last)
        else:
            both = as_json(sorted({*reread, *orjson.loads(last["reread"])}))
            corrected = {name: seen[name] for name in (*TERMS, "doubts")} | {"reread": both}
            self._changes.append((last, last | corrected))
        return True

    def save(self) -> None:
        self._backend.save(self._table, self._changes)
        for row in self._needless:
            self._backend.delete(self._table, {name: [row[name]] for name in self._table.key})


def _corrects(seen: Fields, last: Fields) -> bool:
    """Whether this mends the last row: the same fetch read by new rules, or a currency learnt later."""
    if seen["seen_at"] == last["seen_at"]:
        return True
    return bool(seen["run"] == last["run"] and _terms(seen | {"currency": last["currency"]}) == _terms(last))
