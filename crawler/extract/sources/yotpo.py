"""Yotpo's public widget endpoint."""

import re
from urllib.parse import quote

from crawler.extract.document import Document
from crawler.extract.page import ReviewPage, Route
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.records import details, flag, long_text, short_text
from crawler.extract.reviews.stars import out_of_five
from crawler.extract.sources.answer import Fetched, at, count, rows_at
from crawler.extract.sources.clues import attribute, endpoint
from crawler.items import Comment

MARKER = "[data-yotpo-product-id], .yotpo-main-widget"
PAGE_SIZE = 150

_KEY = re.compile(r"yotpo\.com\\?/(?:v1\\?/loader\\?/([\w-]{8,64})|([\w-]{8,64})\\?/widget\.js)")


def routes(document: Document) -> list[Route]:
    product = (
        attribute(document, ".yotpo-main-widget", "data-product-id")
        # Star badges on other products' cards have the same attribute, but no URL of their own.
        or attribute(document, "[data-yotpo-product-id][data-yotpo-url]", "data-yotpo-product-id")
        or attribute(document, "[data-yotpo-product-id]", "data-yotpo-product-id")
    )
    if not product:
        return []
    root = endpoint(document, "https://api-cdn.yotpo.com", "/v1/widget/")
    # Yotpo's loyalty programme has a loader too, with a shorter key.
    keys = sorted(
        dict.fromkeys(new or old for new, old in _KEY.findall(document.html)), key=len, reverse=True
    )
    path = f"products/{quote(product, safe='')}/reviews.json?per_page={PAGE_SIZE}&page=1"
    return [Route("yotpo", f"{root}{key}/{path}") for key in keys[:2]]


def read(fetched: Fetched) -> ReviewPage:
    data = fetched.json()
    rows = rows_at(data, "response.reviews", "id", "score")
    comments = [
        Comment(
            product_url=fetched.product_url,
            author=short_text(at(row, "user.display_name")),
            rating=out_of_five(row["score"]),
            title=short_text(row.get("title")),
            body=long_text(row.get("content")),
            published=read_date(row.get("created_at"), None),
            verified=flag(row.get("verified_buyer")),
            reply=long_text(at(row, "comment.content")),
            review_id=short_text(row["id"]),
            **details(row, fetched.product_url),
        )
        for row in rows
    ]
    # The bottom line's total can be larger than what the pages hold.
    total = count(at(data, "response.pagination.total"))
    return ReviewPage(
        comments=comments, routes=fetched.next_page(len(rows), total, "per_page"), declared=total
    )
