"""The inside of the writer's child process: the open store, and what is done with it."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any

from crawler.items import Notice, Record
from crawler.store import Store, StoreUnavailable, open_store
from crawler.store.writer import stream

DIED = "the process that holds the database connection died or hung"


class _State:
    store: Store | None = None  # a child that replaces a killed one has none
    portions: Iterator[Any]


def connect(url: str) -> str:
    _State.store = open_store(url)
    return _State.store.id


def call(function: Callable[..., Any], *args: Any) -> Any:
    if _State.store is None:
        raise StoreUnavailable(DIED)
    return function(_State.store, *args)


def begin_portions(function: Callable[..., Iterator[Any]], *args: Any) -> None:
    _State.portions = call(function, *args)


def next_portion() -> Any:
    return call(lambda _: next(_State.portions, None))


def write_entries(store: Store, job: str, entries: list[Any]) -> dict[str, Any]:
    """Stores the entries up to the first of another run. Returns what lua/drain.lua is to be told."""
    run = entries[0][2]
    entries = list(takewhile(lambda entry: entry[2] == run, entries))
    pages: list[list[Record | Notice]] = []
    rejected = []
    for *_, lines in entries:
        pages.append([])
        for line in lines.split(b"\n"):
            try:
                pages[-1].append(stream.decode(line))
            except (ArithmeticError, LookupError, TypeError, ValueError) as error:
                rejected.append({"url": "", "reason": f"not a record: {error!r}", "record": line})
    for refusal in store.write(job, int(run), pages):
        record = refusal.record
        url = str(getattr(record, "product_url", None) or getattr(record, "url", ""))
        rejected.append({"url": url, "reason": refusal.reason, "record": stream.encode(record)})
    return {"stored": entries[-1][:2], "rejected": rejected}
