"""The tables as they are today. How a database gets there is in migrations/."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    name: str
    key: tuple[str, ...]
    values: tuple[str, ...]
    internal: tuple[str, ...] = ()  # the store's own bookkeeping, which readers are not shown

    @property
    def public(self) -> tuple[str, ...]:
        return self.key + self.values

    @property
    def columns(self) -> tuple[str, ...]:
        return self.key + self.values + self.internal


# What a page can say, and so what has a fill rate.
PRODUCT_FIELDS = (
    *("name", "sku", "price", "currency", "availability", "description", "seller", "brand"),
    *("images", "rating", "review_count", "offers"),
)
COMMENT_FIELDS = ("author", "rating", "title", "body", "published", "verified", "reply", "review_id")
SEARCH_POSITION = ("search_url", "search_page", "search_rank")
JSON_COLUMNS = frozenset({"images", "offers", "sources", "extra", "earlier"})

PRODUCTS = Table(
    "products",
    ("url",),
    (*PRODUCT_FIELDS, "sources", *SEARCH_POSITION, "fetched_at", "first_seen", "extra"),
    ("filled",),
)
COMMENTS = Table(
    "comments",
    ("product_url", "id"),
    (*COMMENT_FIELDS, "fetched_at", "first_seen", "extra"),
    ("earlier", "text_key", "id_key"),
)
COMMENT_TIMES = Table("comments", COMMENTS.key, ("fetched_at",))  # all that most later runs change
PRICE_HISTORY = Table("price_history", ("product_url", "seen_at"), ("price", "currency", "availability"))
JOB_PRODUCTS = Table("job_products", ("job", "product_url"), ("first_run", "last_run"))
RUNS = Table("runs", ("job", "run"), ("first_fetch", "last_fetch", "outcome", "scope"))
COMMENT_COUNTS = Table(
    "comment_counts", ("product_url",), ("comments", *(f"with_{field}" for field in COMMENT_FIELDS))
)
PAGES = Table(
    "pages",
    ("job", "url"),
    (
        "status",
        "error",
        "skipped",
        "depth",
        "title",
        "content_type",
        "seconds",
        "link_count",
        "fetched_at",
        "run",
    ),
)
LINKS = Table("links", ("job", "source", "position"), ("target", "text", "nofollow"))
META = Table("store_meta", ("name",), ("value",))

READABLE = {
    table.name: table for table in (PRODUCTS, COMMENTS, PRICE_HISTORY, JOB_PRODUCTS, RUNS, PAGES, LINKS)
}
