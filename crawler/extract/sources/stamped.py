"""Stamped's widget endpoint, called with the public key that the page holds."""

import re

from crawler.extract.document import Document
from crawler.extract.page import ReviewPage, Route
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.records import details, long_text, short_text
from crawler.extract.reviews.stars import out_of_five
from crawler.extract.sources.answer import Fetched, count, rows_at, with_query
from crawler.extract.sources.clues import attribute, endpoint, setting, shopify_domain
from crawler.items import Comment

MARKER = "#stamped-main-widget"
PAGE_SIZE = 100
_PHOTOS = "https://cdn.stamped.io/uploads/photos/"


def routes(document: Document) -> list[Route]:
    product = attribute(document, MARKER, "data-product-id")
    call = re.search(r"StampedFn\.init\([^)]{0,500}", document.html)
    settings = call[0] if call else ""
    key = setting(settings, "apiKey") or attribute(
        document, "script[src*=stamped][data-api-key]", "data-api-key"
    )
    store = setting(settings, "storeUrl") or shopify_domain(document) or setting(settings, "sId")
    if not (product and key and store):
        return []
    url = endpoint(document, "https://stamped.io", "/api/widget/reviews")
    # Without minRating, only five-star reviews are said to come back.
    query: dict[str, object] = {"apiKey": key, "storeUrl": store, "productId": product, "minRating": 1}
    return [Route("stamped", with_query(url, {**query, "take": PAGE_SIZE, "page": 1}))]


def read(fetched: Fetched) -> ReviewPage:
    data = fetched.json()
    rows = rows_at(data, "data", "id", "reviewRating")
    comments = [
        Comment(
            product_url=fetched.product_url,
            author=short_text(row.get("author")),
            rating=out_of_five(row["reviewRating"]),
            title=short_text(row.get("reviewTitle")),
            body=long_text(row.get("reviewMessage")),
            published=read_date(row.get("dateCreated"), "en-US"),
            verified=None if (kind := count(row.get("reviewVerifiedType"))) is None else kind > 0,
            reply=long_text(row.get("reviewReply")),
            review_id=short_text(row["id"]),
            **details(row | {"photos": _photos(row.get("reviewUserPhotos"))}, fetched.product_url),
        )
        for row in rows
    ]
    total = count(data.get("total"))
    return ReviewPage(comments=comments, routes=fetched.next_page(len(rows), total, "take"), declared=total)


def _photos(names: object) -> list[str]:
    """They come as one text of files' names."""
    each = map(str.strip, names.split(",")) if isinstance(names, str) else ()
    return [name if name.startswith("http") else _PHOTOS + name for name in each if name]
