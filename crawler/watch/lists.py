"""The stored rows of users' watch lists, joined to the products that their URLs led to."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import orjson
from w3lib.url import canonicalize_url

from crawler.store import Store
from crawler.store.backend import Fields
from crawler.store.tables import START_PAGES, WATCH_LISTS
from crawler.urls import without_secrets, without_tracking

# The column that names the product, in the tables that get a list's cells.
_PRODUCT_COLUMNS = {"products": "url", "changes": "url", "offers": "product_url"}


@dataclass(frozen=True, slots=True)
class WatchedUrl:
    url: str  # as the list has it
    product_url: str  # where it led; the URL itself if that is not known
    variant: str | None
    is_gone: bool


@dataclass(frozen=True, slots=True)
class WatchedRow:
    urls: list[WatchedUrl]
    cells: dict[str, str]  # the row's other cells, by header


class WatchLists:
    """The lists of one job or of all, the newest first. A URL belongs to the newest list that has it."""

    def __init__(self, store: Store, job: str | None = None) -> None:
        only = {"job": [job]} if job else {}
        stored = [
            list(entries)
            for _, entries in groupby(store.part(WATCH_LISTS, **only), itemgetter("job", "name"))
        ]
        pages = store.part(START_PAGES, **only) if stored else ()
        self._pages = {(page["job"], _page_key(page["url"])): page for page in pages}
        self.rows: list[WatchedRow] = []
        newer: set[str] = set()
        for entries in sorted(stored, key=lambda entries: entries[0]["read_at"], reverse=True):
            rows = [self._row(list(its)) for _, its in groupby(entries, itemgetter("row_number"))]
            self.rows += [row for row in rows if newer.isdisjoint(each.url for each in row.urls)]
            newer.update(entry["url"] for entry in entries)
        self.columns = list(dict.fromkeys(name for row in self.rows for name in row.cells))
        self._by_product: defaultdict[str, list[tuple[str | None, WatchedRow]]] = defaultdict(list)
        for row in self.rows:
            for watched in row.urls:
                self._by_product[watched.product_url].append((watched.variant, row))

    def cells_of(self, product_url: str, variant: str | None = None) -> dict[str, str]:
        """A product that is on several rows gets the cells of each, parted by semicolons."""
        listed = self._by_product.get(product_url, ())
        rows = [row for chosen, row in listed if not variant or chosen == variant]
        rows = rows or [row for chosen, row in listed if not chosen]
        texts = {name: dict.fromkeys(row.cells.get(name) for row in rows) for name in self.columns}
        return {name: text for name, its in texts.items() if (text := "; ".join(filter(None, its)))}

    def _row(self, entries: list[Fields]) -> WatchedRow:
        urls = []
        for entry in entries:
            url = entry["url"]
            page = self._pages.get((entry["job"], _page_key(url)), {})
            product_url = page.get("product_url") or without_tracking(url)
            urls.append(WatchedUrl(url, product_url, page.get("variant"), bool(page.get("gone_at"))))
        return WatchedRow(urls, dict(orjson.loads(entries[0]["cells"])))


def headers(columns: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """What a list's columns are called beside a table's own."""
    return {name: f"{name} (list)" if name in taken else name for name in columns}


def with_list_cells(
    store: Store, table: str, columns: Collection[str], rows: Iterable[Fields], job: str | None
) -> tuple[list[str], Iterable[Fields]]:
    """The names of the columns that the lists add to a table, and its rows with those columns."""
    if table not in _PRODUCT_COLUMNS or not (lists := WatchLists(store, job)).columns:
        return [], rows
    names = headers(lists.columns, columns)

    def widened() -> Iterator[Fields]:
        for row in rows:
            cells = lists.cells_of(row[_PRODUCT_COLUMNS[table]], row.get("variant"))
            yield row | {header: cells.get(name) for name, header in names.items()}

    return list(names.values()), widened()


def _page_key(url: str) -> str:
    """The same for two spellings of an address, of which a crawl fetches only one."""
    return canonicalize_url(without_tracking(without_secrets(url)))
