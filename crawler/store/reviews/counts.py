"""A summary of each product's reviews, kept as they are written, so that nothing need read them all."""

from collections.abc import Sequence

from crawler.fields import COMMENT_FIELDS
from crawler.store.backends.backend import Backend, Fields, Row
from crawler.store.reviews.row import NO_IMAGES
from crawler.store.tables import COMMENT_COUNTS, COMMENTS
from crawler.store.values import run_start

# A summary is a row of comment_counts less its key: totals, then the latest day and its number of reviews.
NO_REVIEWS: Row = (*[0] * (len(COMMENT_COUNTS.values) - 2), "", 0)
UNKNOWN: Row = (None,) * len(COMMENT_COUNTS.values)

_COUNTED = [
    (COMMENTS.columns.index(name), NO_IMAGES if name == "images" else None) for name in COMMENT_FIELDS
]
_RATING, _PUBLISHED = map(COMMENTS.columns.index, ("rating", "published"))


def summary_of(rows: Sequence[Row]) -> Row:
    if not rows:
        return NO_REVIEWS
    columns = list(zip(*rows, strict=True))
    filled = (len(rows) - columns[place].count(blank) for place, blank in _COUNTED)
    rating_total = round(100 * sum(filter(None, columns[_RATING])))
    days = [published[:10] for published in columns[_PUBLISHED] if published]
    latest = max(days, default="")
    return (len(rows), *filled, rating_total, latest, days.count(latest))


def combined(a: Row, b: Row) -> Row:
    day = max(a[-2], b[-2])
    on_that_day = sum(each[-1] for each in (a, b) if each[-2] == day)
    return (*(x + y for x, y in zip(a[:-2], b[:-2], strict=True)), day, on_that_day)


def count_afresh(backend: Backend, url: str) -> Row:
    return summary_of(list(backend.scan(COMMENTS, {"product_url": [url]})))


def fetched_since(backend: Backend, url: str, time: str) -> int:
    return sum(each >= time for (each,) in backend.find(COMMENTS, "product_url", [url], ["fetched_at"]))


def still_shown(backend: Backend, url: str, since: str | None, stored: int) -> int:
    """How many of a product's stored reviews the shop is known to have. `since` is its `reviews_since`."""
    return fetched_since(backend, url, since) if since and stored else stored


def reviews_since(backend: Backend, was: Fields, now: Fields, run: int) -> str | None:
    """That column of a product's new row. Reviews that have left the shop keep their rows.

    When the declared count shows that some have, any may be among them, so each counts once it is seen again.
    """
    url, declared = now["url"], now["review_count"]
    since: str | None = was["reviews_since"]
    if declared is None or declared == was["review_count"]:
        return since
    fewest = declared if was["review_count"] is None else min(declared, was["review_count"])
    has_lost_some = fetched_since(backend, url, since or "") > fewest
    return min(run_start(run), now["fetched_at"]) if has_lost_some else since


def comment_counts(backend: Backend, urls: list[str]) -> dict[str, Fields]:
    """By product. What format 2 added is None until a product's reviews are next written."""
    return {
        url: dict(
            zip(COMMENT_COUNTS.values, count_afresh(backend, url) if its[0] is None else its, strict=True)
        )
        for url, *its in backend.find(COMMENT_COUNTS, "product_url", urls)
    }
