"""What an incremental run can skip: reviews that are all stored, and pages whose card is unchanged."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from crawler.items import BY_LASTMOD, CardRead, shop_of
from crawler.store.backends.backend import Backend, Fields, portions
from crawler.store.products.jobs import job_urls
from crawler.store.reviews.counts import comment_counts, still_shown
from crawler.store.tables import JOB_PRODUCTS, PRODUCTS

_SAMPLED_SHARE = 0.02  # so that every page is read at least once in 50 runs
_LEAST_SAMPLED = 2
# What a product's lastmod did when its price or stock changed. Many shops' never moves, or not for stock.
_MOVED, _STOOD_STILL = "moved", "still"
_MOVES_THAT_PROVE = 3
_COUNT_COLUMNS = ("url", "review_count", "reviews_since")


class StoredCard(NamedTuple):
    url: str  # of its product
    terms: str
    alias: str
    is_sample: bool
    lacks_reviews: bool = False  # if so, its page is skipped only by a run that wants no reviews


class StoredReviews(NamedTuple):
    """What is stored of a product that has all the reviews that it last declared."""

    declared: int
    latest_day: str | None  # None unless each has a date, and there are no more than it declared
    on_latest_day: int


def stored_reviews(backend: Backend, job: str) -> Iterator[dict[str, StoredReviews]]:
    """Yields, in portions, the job's products whose declared reviews are all stored."""
    for urls in job_urls(backend, job):
        counts, whole = comment_counts(backend, urls), {}
        for url, declared, since in backend.find(PRODUCTS, "url", urls, _COUNT_COLUMNS):
            its = counts.get(url)
            if declared and its and still_shown(backend, url, since, its["comments"]) >= declared:
                is_exact = its["comments"] == its["with_published"] == declared
                whole[url] = StoredReviews(
                    declared, its["latest_day"] if is_exact else None, its["on_latest_day"] or 0
                )
        yield whole


def next_card(stored: str | None, read: CardRead) -> str:
    """The column `card` after a page was read: the digests, and what is known of its lastmod."""
    digest, terms, _, *record = (stored or "- - -").split()
    are_dated = digest.startswith(BY_LASTMOD) and read.digest.startswith(BY_LASTMOD)
    if are_dated and terms != read.terms and _STOOD_STILL not in record:
        record = [_STOOD_STILL if digest == read.digest else _MOVED]
    return " ".join([read.digest, read.terms, read.alias, *record])


def stored_cards(backend: Backend, job: str) -> Iterator[dict[str, StoredCard]]:
    """The job's cards by digest, in portions. Each search's stalest few are marked to be fetched anyway."""
    groups: defaultdict[tuple[int, str, bool], list[tuple[str, str, str]]] = defaultdict(list)
    records: Counter[tuple[str, ...]] = Counter()
    for rows in portions(row for row in backend.read(JOB_PRODUCTS, job=[job]) if row["card"]):
        records.update((shop_of(row["product_url"]), *row["card"].split()[3:]) for row in rows)
        for row, read_at, lacks_reviews in _as_last_read(backend, rows):
            url = row["product_url"]
            groups[row["listed_run"], shop_of(url), lacks_reviews].append((read_at, url, row["card"]))
    for (_, shop, lacks_reviews), everything in groups.items():
        trusts_lastmod = records[shop, _MOVED] >= _MOVES_THAT_PROVE and not records[shop, _STOOD_STILL]
        group = [each for each in everything if trusts_lastmod or not each[-1].startswith(BY_LASTMOD)]
        sampled = max(_LEAST_SAMPLED, ceil(_SAMPLED_SHARE * len(group)))
        for portion in portions(enumerate(sorted(group))):
            cards = {}
            for place, (_, url, card) in portion:
                digest, terms, alias = card.split()[:3]
                cards[digest] = StoredCard(url, terms, alias, place < sampled, lacks_reviews)
            yield cards


def _as_last_read(backend: Backend, rows: list[Fields]) -> Iterator[tuple[Fields, str, bool]]:
    """Each row, when its whole page was last read, and whether it is short of reviews."""
    tracked = {row["product_url"]: row for row in rows}
    stored = {url: counts["comments"] for url, counts in comment_counts(backend, list(tracked)).items()}
    for url, declared, since, details_at in backend.find(
        PRODUCTS, "url", tracked, (*_COUNT_COLUMNS, "details_at")
    ):
        row = tracked[url]
        is_short = still_shown(backend, url, since, stored.get(url, 0)) < (declared or 0)
        were_left_out = row["limited_to"] == "products" or not row["reviewed_run"]
        yield row, min(row["fetched_at"], details_at or ""), is_short or were_left_out
