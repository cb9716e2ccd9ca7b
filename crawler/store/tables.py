"""The tables as they are today. How a database gets there is in migrations/."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from crawler.fields import COMMENT_FIELDS, OFFER_FIELDS, PRODUCT_FIELDS
from crawler.items import Type

# A column's name has one type in every table. A column that is not here holds a line of text.
COLUMN_TYPES: dict[str, Type] = {
    **OFFER_FIELDS,
    **PRODUCT_FIELDS,
    **COMMENT_FIELDS,
    **dict.fromkeys(("url", "product_url", "search_url", "start_url", "source", "target"), Type.URL),
    **dict.fromkeys(("fetched_at", "first_seen", "seen_at", "first_fetch", "last_fetch"), Type.TIME),
    **dict.fromkeys(("search_page", "search_rank", "run", "first_run", "last_run"), Type.INTEGER),
    **dict.fromkeys(("status", "depth", "link_count", "position"), Type.INTEGER),
    **dict.fromkeys(("confirmed_at", "gone_at", "read_at", "learnt_at"), Type.TIME),
    **dict.fromkeys(("details_at", "reviews_since"), Type.TIME),
    **dict.fromkeys(("checked_run", "listed_run", "reviewed_run", "row_number", "place"), Type.INTEGER),
    **dict.fromkeys(("sources", "extra", "earlier", "missed_runs", "cells"), Type.JSON),
    **dict.fromkeys(("doubts", "rules", "reread"), Type.JSON),
    "former_url": Type.URL,
    "gone": Type.FLAG,
    "shop_is_well": Type.FLAG,
    "seconds": Type.FRACTION,
    "nofollow": Type.FLAG,
}


def columns_of(*types: Type) -> frozenset[str]:
    return frozenset(name for name, type_ in COLUMN_TYPES.items() if type_ in types)


JSON_COLUMNS = columns_of(Type.IMAGES, Type.PATH, Type.PAIRS, Type.OFFERS, Type.JSON)
MONEY_COLUMNS = columns_of(Type.MONEY)
FLAG_COLUMNS = columns_of(Type.FLAG)


@dataclass(frozen=True)
class Table:
    name: str
    key: tuple[str, ...]
    values: tuple[str, ...]
    internal: tuple[str, ...] = ()  # the store's own bookkeeping, which readers are not shown
    types: Mapping[str, Type] = field(default_factory=dict, compare=False)  # of an export's own columns

    @property
    def public(self) -> tuple[str, ...]:
        return self.key + self.values

    @property
    def columns(self) -> tuple[str, ...]:
        return self.key + self.values + self.internal

    def type_of(self, column: str) -> Type:
        return self.types.get(column) or COLUMN_TYPES.get(column, Type.TEXT)

    def only(self, *columns: str) -> Self:
        """The table with its key and these columns, which is quicker to read than all of it."""
        return replace(self, values=columns, internal=())

    def widened(self, types: Mapping[str, Type]) -> Self:
        """The table with these columns added, for an export."""
        return replace(self, values=(*self.values, *types), types={**self.types, **types})

    def narrowed(
        self, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]
    ) -> tuple[Self, Iterator[dict[str, Any]]]:
        """The table and its rows with only these columns, in this order."""
        table = replace(self, key=(), values=tuple(columns))
        return table, ({name: row[name] for name in columns} for row in rows)


SEARCH_POSITION = ("search_url", "search_page", "search_rank")
CONFIRMATION = ("confirmed_by", "confirmed_at", "gone_at")
# What depends on who asks: two jobs may see one product in two currencies or regions.
JOBS_OWN = ("price", "list_price", "currency", "availability", "fetched_at", *CONFIRMATION, "doubts")

PRODUCTS = Table(
    "products",
    ("url",),
    (
        *PRODUCT_FIELDS,
        "shop",
        "sources",
        *SEARCH_POSITION,
        "fetched_at",
        "first_seen",
        *CONFIRMATION,
        "extra",
        "doubts",
    ),
    (
        "filled",  # a bit for each field that has a value, so that a report need not read the descriptions
        "details_at",  # the latest fetch that gave more than prices
        "reviews_since",  # a review that was last fetched before then may have left the shop
    ),
)
COMMENTS = Table(
    "comments",
    ("product_url", "id"),
    (*COMMENT_FIELDS, "fetched_at", "first_seen", "extra"),
    ("earlier", "text_key", "id_key"),
)
COMMENT_TIMES = COMMENTS.only("fetched_at")  # all that most later runs change
OFFERS = Table("offers", ("product_url", "job", "variant"), ("position", *OFFER_FIELDS, "fetched_at"))
TERMS = ("price", "currency", "availability", "gone")  # a history has a row for each change in these
_HISTORY = (*TERMS, "run", "doubts", "reread")
PRICE_HISTORY = Table("price_history", ("product_url", "job", "seen_at"), _HISTORY)
OFFER_HISTORY = Table("offer_history", ("product_url", "job", "variant", "seen_at"), _HISTORY)
JOB_PRODUCTS = Table(
    "job_products",
    ("job", "product_url"),
    ("first_run", "last_run", *JOBS_OWN, "former_url"),
    (
        "checked_run",  # the last that asked for it, whatever the answer
        "listed_run",  # the last whose start pages led to it
        "card",  # the digests of a CardRead, until the product changes
        "missed_runs",  # later runs that did not find it listed, and so asked for its page
        "reviewed_run",  # the first that asked for its reviews
        "limited_to",  # the `only` of its latest sighting
        "rules",  # by field, a digest of the user's rule that last read it
    ),
)
_ENDING = ("outcome", "scope", "start_url", "failure")
# `searches` has the scope of each command that seeded the run, parted by spaces.
RUNS = Table("runs", ("job", "run"), ("first_fetch", "last_fetch", *_ENDING), ("searches",))
EMPTY_RUNS = Table("empty_runs", ("job", "run"), _ENDING)
START_PAGES = Table("start_pages", ("job", "url"), ("product_url", "variant", "gone_at"))
WATCH_LISTS = Table(
    "watch_lists", ("job", "name", "row_number", "place"), ("column_name", "url", "cells", "read_at")
)
ANNOUNCEMENTS = Table("announcements", ("job", "destination", "run", "change"), ())
COMMENT_COUNTS = Table(
    "comment_counts",
    ("product_url",),
    # The total is in hundredths of a star, so that adding to it is exact.
    (
        "comments",
        *(f"with_{field}" for field in COMMENT_FIELDS),
        "rating_total",
        "latest_day",
        "on_latest_day",
    ),
)
_ANSWER = ("status", "error", "skipped", "depth", "title", "content_type", "seconds")
PAGES = Table("pages", ("job", "url"), (*_ANSWER, "link_count", "fetched_at", "run"))
LINKS = Table("links", ("job", "source", "position"), ("target", "text", "nofollow"))
GONE_ANSWERS = Table("gone_answers", ("job", "url"), ("run", "first_seen", "fetched_at", "shop_is_well"))
LAYOUTS = Table("layouts", ("shop",), ("layout", "learnt_at"))
META = Table("store_meta", ("name",), ("value",))

READABLE = {
    table.name: table
    for table in (PRODUCTS, OFFERS, COMMENTS, PRICE_HISTORY, OFFER_HISTORY, JOB_PRODUCTS, RUNS, PAGES, LINKS)
}
