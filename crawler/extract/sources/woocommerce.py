"""WooCommerce's Store API, which needs no key."""

import re

from crawler.extract.document import Document
from crawler.extract.page import Answer, Route
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.records import flag, long_text, short_text
from crawler.extract.reviews.stars import out_of_five
from crawler.extract.sources.answer import Fetched, rows_at
from crawler.extract.sources.clues import attribute
from crawler.extract.sources.pager import pager_route
from crawler.items import Comment

MARKER = "body.single-product"
PAGE_SIZE = 100


def routes(document: Document) -> list[Route]:
    root = document.absolute(attribute(document, 'link[rel="https://api.w.org/"]', "href"))
    post = re.search(r"\bpostid-(\d+)", attribute(document, "body", "class") or "")
    if document.tree.css_first(".woocommerce-noreviews"):
        return []
    # The shop's own pages come first, since only they show its replies.
    section = document.tree.css_first("#reviews")
    found = [route] if section and (route := pager_route(document, [section])) else []
    if root and post:
        # Oldest first, so that a new review does not shift the pages.
        query = f"product_id={post[1]}&orderby=id&order=asc&per_page={PAGE_SIZE}&page=1"
        url = f"{root.rstrip('/')}/wc/store/v1/products/reviews{'&' if '?' in root else '?'}{query}"
        found.append(Route("woocommerce", url, is_guess=True))
    return found


def read(fetched: Fetched) -> Answer:
    rows = rows_at(fetched.json(), "", "id", "review", "rating")
    comments = [
        Comment(
            product_url=fetched.product_url,
            author=short_text(row.get("reviewer")),
            rating=out_of_five(row["rating"]),
            body=long_text(row["review"]),
            published=read_date(row.get("date_created") or row.get("date_created_gmt"), None),
            verified=flag(row.get("verified")),
            review_id=short_text(row["id"]),
        )
        for row in rows
    ]
    is_full = len(rows) >= fetched.number("per_page", PAGE_SIZE)
    routes = fetched.then({"page": fetched.number("page", 1) + 1}, is_guess=True) if is_full else []
    return Answer(comments=comments, routes=routes)
