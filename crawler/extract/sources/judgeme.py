"""Judge.me's widget endpoint, which answers with either HTML or records."""

from typing import Any

from crawler.extract.document import Document
from crawler.extract.page import Answer, Route
from crawler.extract.reviews.belonging import is_another_product
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.records import flag, long_text, short_text
from crawler.extract.reviews.stars import out_of_five
from crawler.extract.sources.answer import Fetched, at, count, rows_at, with_query
from crawler.extract.sources.clues import attribute, shopify_domain
from crawler.extract.sources.html import comments_in
from crawler.items import Comment

MARKER = "#judgeme_product_reviews, .jdgm-review-widget"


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
    url = named or "https://api.judge.me/reviews/reviews_for_widget"
    return [Route("judgeme", with_query(url, {**query, "per_page": 25, "page": 1}))]


def read(fetched: Fetched) -> Answer:
    data = fetched.json()
    total = count(at(data, "number_of_reviews") or at(data, "total_count"))
    if isinstance(markup := at(data, "html"), str):
        document = fetched.document(markup)
        comments, rows = comments_in(document, fetched), len(document.tree.css(".jdgm-rev"))
    else:
        records = rows_at(data, "reviews", "uuid", "rating")
        ours = [
            row
            for row in records
            if not is_another_product(str(row.get("product_url") or ""), fetched.product_url)
        ]
        comments, rows = [_comment(row, fetched) for row in ours], len(records)
    return Answer(comments=comments, routes=fetched.next_page(rows, total, "per_page"), declared=total)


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
    )
