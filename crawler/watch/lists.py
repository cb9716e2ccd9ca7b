"""The stored rows of users' watch lists, joined to the products that their URLs led to."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import orjson
from w3lib.url import canonicalize_url

from crawler.store import Store
from crawler.store.backends.backend import Fields
from crawler.store.tables import START_PAGES, WATCH_LISTS
from crawler.urls import without_secrets, without_tracking
from crawler.watch.columns import Cells, Columns, ListedProduct

_CELLS_IN_BRIEF = 3
# The column that names the product, in the tables that get a list's cells.
_PRODUCT_COLUMNS = {"products": "url", "changes": "url", "offers": "product_url"}


@dataclass(frozen=True, slots=True)
class WatchedUrl:
    url: str  # as the list has it
    product_url: str  # where it led; the URL itself if that is not known
    variant: str | None
    is_gone: bool
    column: str | None = None


@dataclass(frozen=True, slots=True)
class WatchedRow:
    urls: list[WatchedUrl]
    cells: dict[str, str]  # the row's other cells, by header
    columns: Columns  # of its list

    @property
    def product(self) -> ListedProduct:
        return self.columns.product(self.cells)


class StartPages:
    """Where the addresses that users have listed led."""

    def __init__(self, store: Store, job: str | None = None) -> None:
        self._pages: defaultdict[str, dict[str, Fields]] = defaultdict(dict)
        for page in store.part(START_PAGES, **({"job": [job]} if job else {})):
            self._pages[_page_key(page["url"])][page["job"]] = page

    def follow(self, url: str, column: str | None, job: str | None = None) -> WatchedUrl:
        by_job = self._pages.get(_page_key(url), {})
        page = by_job.get(job, {}) if job else next(iter(by_job.values()), {})
        product_url = page.get("product_url") or without_tracking(url)
        return WatchedUrl(url, product_url, page.get("variant"), bool(page.get("gone_at")), column)


class WatchLists:
    """The lists of one job or of all, the newest first. A URL belongs to the newest list that has it."""

    def __init__(self, store: Store, job: str | None = None, our_price: str | None = None) -> None:
        """`our_price` is the column or the shop that the user has named as their own."""
        entries = store.part(WATCH_LISTS, **({"job": [job]} if job else {}))
        stored = [list(its) for _, its in groupby(entries, itemgetter("job", "name"))]
        self.our_price = our_price
        self.rows: list[WatchedRow] = []
        if stored:
            self._read(stored, StartPages(store, job))
        self.columns = list(dict.fromkeys(name for row in self.rows for name in row.cells))
        self.of_each_list = list(dict.fromkeys(row.columns for row in self.rows))
        self._by_product: defaultdict[str, list[tuple[str | None, WatchedRow]]] = defaultdict(list)
        for row in self.rows:
            for watched in row.urls:
                self._by_product[watched.product_url].append((watched.variant, row))

    def _read(self, stored: list[list[Fields]], pages: StartPages) -> None:
        newer: set[Hashable] = set()
        for entries in sorted(stored, key=lambda entries: entries[0]["read_at"], reverse=True):
            by_row = [list(its) for _, its in groupby(entries, itemgetter("row_number"))]
            cells = [dict(orjson.loads(its[0]["cells"])) for its in by_row]
            columns = Columns(cells, self.our_price)
            rows = [
                WatchedRow(
                    [pages.follow(e["url"], e["column_name"], e["job"]) for e in its if e["url"]],
                    texts,
                    columns,
                )
                for its, texts in zip(by_row, cells, strict=True)
            ]
            # A row with no address is replaced by a newer one for the same product, which `match` filled.
            self.rows += [
                row for row in rows if newer.isdisjoint([each.url for each in row.urls] or [_identity(row)])
            ]
            newer.update(map(_identity, rows), (entry["url"] for entry in entries))

    def in_brief(self, cells: Cells) -> list[tuple[str, str]]:
        """The first few cells that say anything, and always the user's own price."""
        filled = [(name, text) for name, text in cells.items() if text]
        prices = {each.price for each in self.of_each_list}
        return [cell for place, cell in enumerate(filled) if place < _CELLS_IN_BRIEF or cell[0] in prices]

    def cells_of(self, product_url: str, variant: str | None = None) -> dict[str, str]:
        """The list's cells for a product. If it is on several rows, they are joined by semicolons."""
        if not (listed := self._by_product.get(product_url)):
            return {}
        rows = [row for chosen, row in listed if not variant or chosen == variant]
        rows = rows or [row for chosen, row in listed if not chosen]
        texts = {name: dict.fromkeys(row.cells.get(name) for row in rows) for name in self.columns}
        return {name: text for name, its in texts.items() if (text := "; ".join(filter(None, its)))}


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


def _identity(row: WatchedRow) -> Hashable:
    return row.product if row.product != ListedProduct() else next(filter(None, row.cells.values()), None)


def _page_key(url: str) -> str:
    """A key that two spellings of one address share, since a crawl fetches only one of them."""
    return canonicalize_url(without_tracking(without_secrets(url)))
