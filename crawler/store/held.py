"""The inside of the writer's child process: the open store, and what is done with it."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any

from crawler.items import Comment, Record
from crawler.store import Store, StoreUnavailable, open_store, stream

DIED = "the process that holds the database connection died or hung"


class _Held:
    store: Store | None = None  # a child that replaces a killed one has none
    portions: Iterator[Any]


def connect(url: str) -> str:
    _Held.store = open_store(url)
    return _Held.store.id


def call(function: Callable[..., Any], *args: Any) -> Any:
    if _Held.store is None:
        raise StoreUnavailable(DIED)
    return function(_Held.store, *args)


def begin_portions(function: Callable[..., Iterator[Any]], *args: Any) -> None:
    _Held.portions = call(function, *args)


def next_portion() -> Any:
    return call(lambda _: next(_Held.portions, None))


def write_entries(store: Store, job: str, entries: list[Any]) -> dict[str, Any]:
    """Stores the entries up to the first of another run. Returns what lua/drain.lua is to be told."""
    run = entries[0][2]
    entries = list(takewhile(lambda entry: entry[2] == run, entries))
    pages: list[list[Record]] = []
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
        url = str(record.product_url if isinstance(record, Comment) else record.url)
        rejected.append({"url": url, "reason": refusal.reason, "record": stream.encode(record)})
    return {"stored": entries[-1][:2], "rejected": rejected}
