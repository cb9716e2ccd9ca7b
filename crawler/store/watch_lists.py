"""Users' lists of URLs, with the other cells of each row. Each reading of a list replaces the last."""

from typing import NamedTuple

from crawler.items import WatchList
from crawler.store import values
from crawler.store.backends.backend import Backend, Fields
from crawler.store.tables import WATCH_LISTS
from crawler.urls import without_secrets


class ListPart(NamedTuple):
    name: str
    read_at: str
    rows: list[Fields]


def list_part(record: WatchList) -> ListPart:
    """Raises one of values.UNFIT."""
    rows = [
        {
            "row_number": int(entry.row),
            "place": int(entry.place),
            "column_name": values.text(entry.column),
            "url": without_secrets(values.text(entry.url) or ""),  # empty for a row with no address
            "cells": values.as_json(entry.cells),
        }
        for entry in record.entries
    ]
    return ListPart(values.text(record.name) or "", values.moment(record.read_at), rows)


def write_list_part(backend: Backend, job: str, part: ListPart) -> None:
    only = {"job": [job], "name": [part.name]}
    stored_at = next((row["read_at"] for row in backend.read(WATCH_LISTS, **only)), part.read_at)
    if stored_at > part.read_at:
        return
    if stored_at < part.read_at:
        backend.delete(WATCH_LISTS, only)
    if numbers := list({row["row_number"] for row in part.rows}):
        rows = backend.read(WATCH_LISTS, **only, row_number=numbers)
        stored = {(row["row_number"], row["place"]): row for row in rows}
        shared = {"job": job, "name": part.name, "read_at": part.read_at}
        backend.save(
            WATCH_LISTS, [(stored.get((r["row_number"], r["place"])), r | shared) for r in part.rows]
        )
