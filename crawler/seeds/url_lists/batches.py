"""A list's URLs in batches to seed, each with the record that takes their rows' cells to the database."""

from collections.abc import Iterator
from pathlib import Path

from crawler.items import ListedUrl, WatchList
from crawler.seeds.url_lists import read_rows
from crawler.store.values import now
from crawler.store.writer import stream
from crawler.urls import without_secrets


def batches(path: Path, size: int, *, needs_address: bool = False) -> Iterator[tuple[list[str], bytes]]:
    """Each has about `size` URLs. The first always has a record, which replaces the list's earlier rows."""
    read_at = now()
    urls: list[str] = []
    entries: list[ListedUrl] = []
    is_first = True

    def batch() -> tuple[list[str], bytes]:
        record = WatchList(name=path.name, read_at=read_at, entries=entries)
        return urls, stream.encode(record) if entries or is_first else b""

    for number, row in enumerate(read_rows(path, needs_address=needs_address), 1):
        urls += [url for _, url in row.urls]
        if row.cells or len(row.urls) > 1:  # a lone address says nothing that its product does not
            cells = [(name, without_secrets(text) if "://" in text else text) for name, text in row.cells]
            entries += [
                ListedUrl(row=number, place=place, column=column, url=without_secrets(url), cells=cells)
                for place, (column, url) in enumerate(row.urls or [(None, "")], 1)
            ]
        if max(len(urls), len(entries)) >= size:
            yield batch()
            urls, entries, is_first = [], [], False
    if urls or entries:
        yield batch()
