"""Judge.me's widget endpoint, which answers with HTML, with records, or with records sorted by language."""

from typing import Any
from urllib.parse import urlsplit

from crawler.extract.document import Document
from crawler.extract.page import ReviewPage, Route
from crawler.extract.reviews.belonging import is_another_product
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.records import details, flag, long_text, short_text
from crawler.extract.reviews.stars import out_of_five
from crawler.extract.sources.answer import Fetched, at, count, rows_at, with_query
from crawler.extract.sources.clues import attribute, shopify_domain
from crawler.extract.sources.html import comments_in
from crawler.items import Comment

MARKER = "#judgeme_product_reviews, .jdgm-review-widget"

_ENDPOINT = "https://api.judge.me/reviews/reviews_for_widget"
_CLOSED_HOST = "cdn.judge.me"  # its robots.txt forbids everything
PAGE_SIZE = 30
_LANGUAGE_LISTS = ("primary_language", "other_language")
# A list stops somewhere near its thousandth review. The oldest are reached from its other end.
_DEEPEST = 1000
_SURELY_REACHED = 900
_LIMIT = f"Judge.me gives only about {_DEEPEST:,} reviews from each end of a product's list"


def routes(document: Document) -> list[Route]:
    product = attribute(document, f":is({MARKER})[data-id]", "data-id")
    shop = shopify_domain(document)
    if not (product and shop) or attribute(document, ".jdgm-rev-widg", "data-number-of-reviews") == "0":
        return []
    named = document.absolute(attribute(document, ".jdgm-paginate[data-url*=reviews]", "data-url"))
    query: dict[str, object] = {
        "url": shop,
        "shop_domain": shop,
        "platform": "shopify",
        "product_id": product,
    }
    url = named if named and urlsplit(named).hostname != _CLOSED_HOST else _ENDPOINT
    return [Route("judgeme", with_query(url, {**query, "per_page": PAGE_SIZE, "page": 1}))]


def read(fetched: Fetched) -> ReviewPage:
    data = fetched.json()
    total = count(at(data, "number_of_reviews") or at(data, "total_count"))
    if isinstance(markup := at(data, "html"), str):
        document = fetched.document(markup)
        comments, rows = comments_in(document, fetched), len(document.tree.css(".jdgm-rev"))
    else:
        records = _records(data)
        ours = [
            row
            for row in records
            if not is_another_product(str(row.get("product_url") or ""), fetched.product_url)
        ]
        comments, rows = [_comment(row, fetched) for row in ours], len(records)
    answer = ReviewPage(comments=comments, declared=total, others=max(0, rows - len(comments)))
    page = fetched.number("page", 1)
    pages, size = _longest_language_list(data)
    if pages:
        answer.routes = fetched.then({"page": page + 1}) if rows and page < pages else []
    else:
        answer.routes, size = fetched.next_page(rows, total, "per_page"), fetched.number("per_page", size)
    _turn_at_the_limit(answer, fetched, rows=min(rows, size), size=size, length=pages * size or total)
    return answer


def _records(data: Any) -> list[dict[str, Any]]:
    paths = [path for name in _LANGUAGE_LISTS if at(data, path := f"{name}_reviews")]
    if at(data, "reviews") or not paths:
        return rows_at(data, "reviews", "uuid", "rating")
    return [row for path in paths for row in rows_at(data, path, "uuid", "rating")]


def _longest_language_list(data: Any) -> tuple[int, int]:
    """Its number of pages, 0 if there is none, and its page size. One `page` turns the lists together."""
    pagers = [] if at(data, "reviews") else [at(data, f"{name}_pagination") for name in _LANGUAGE_LISTS]
    sizes = [
        (count(at(pager, "total_pages")) or 0, count(at(pager, "per_page")) or PAGE_SIZE) for pager in pagers
    ]
    return max(sizes, default=(0, PAGE_SIZE))


def _turn_at_the_limit(
    answer: ReviewPage, fetched: Fetched, *, rows: int, size: int, length: int | None
) -> None:
    """Begins the oldest-first list where the newest-first one stops, and ends it once they must meet."""
    depth = (fetched.number("page", 1) - 1) * size + rows
    has_more = length is None or depth < length
    is_cut_off = has_more and (depth >= _DEEPEST or (depth >= _SURELY_REACHED and rows < size))
    if fetched.parameter("sort_dir") != "asc":
        if is_cut_off:
            answer.routes = fetched.then({"sort_by": "created_at", "sort_dir": "asc", "page": 1})
    elif is_cut_off or (length and depth + _SURELY_REACHED >= length):
        answer.routes = []
        answer.limit = _LIMIT if is_cut_off and (length or 0) > 2 * depth else None


def _comment(row: dict[str, Any], fetched: Fetched) -> Comment:
    return Comment(
        product_url=fetched.product_url,
        author=short_text(row.get("reviewer_name")),
        rating=out_of_five(row["rating"]),
        title=short_text(row.get("title")),
        body=long_text(row.get("body_html") or row.get("body")),
        published=read_date(row.get("created_at"), None),
        verified=flag(row.get("verified_buyer")),
        reply=long_text(row.get("reply_content")),
        review_id=short_text(row["uuid"]),
        **details(row, fetched.product_url),
    )
