"""Okendo's storefront endpoint, each of whose answers names the next."""

from urllib.parse import quote

from crawler.extract.document import Document
from crawler.extract.page import ReviewPage, Route, UnexpectedAnswer
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.records import details, flag, long_text, short_text
from crawler.extract.reviews.stars import out_of_five
from crawler.extract.sources.answer import Fetched, at, rows_at
from crawler.extract.sources.clues import attribute, endpoint, setting
from crawler.items import Comment

MARKER = "[data-oke-reviews-product-id]"
PAGE_SIZE = 100


def routes(document: Document) -> list[Route]:
    name = "data-oke-reviews-product-id"
    widget = f"{MARKER}:is([data-oke-widget], [data-oke-reviews-widget-holder])"
    product = attribute(document, widget, name) or attribute(document, MARKER, name)
    store = setting(document.html, "subscriberId") or attribute(
        document, 'meta[name="oke:subscriber_id"]', "content"
    )
    if not (product and store):
        return []
    root = endpoint(document, "https://api.okendo.io", "/v1/stores/")
    path = f"{quote(store, safe='')}/products/{quote(product, safe='')}/reviews"
    return [Route("okendo", f"{root}{path}?limit={PAGE_SIZE}&orderBy=date%20desc")]


def read(fetched: Fetched) -> ReviewPage:
    data = fetched.json()
    rows = rows_at(data, "reviews", "reviewId", "rating")
    comments = [
        Comment(
            product_url=fetched.product_url,
            author=short_text(at(row, "reviewer.displayName")),
            rating=out_of_five(row["rating"]),
            title=short_text(row.get("title")),
            body=long_text(row.get("body")),
            published=read_date(row.get("dateCreated"), None),
            verified=flag(at(row, "reviewer.isVerified")),
            reply=long_text(at(row, "reply.body")),
            review_id=short_text(row["reviewId"]),
            **details(row, fetched.product_url),
        )
        for row in rows
    ]
    following = data.get("nextUrl")
    if not (rows and following):
        return ReviewPage(comments=comments)
    if not isinstance(following, str) or "/stores/" not in following:
        raise UnexpectedAnswer("its nextUrl is not a list of reviews")
    url = fetched.route.url.partition("/stores/")[0] + following[following.index("/stores/") :]
    return ReviewPage(comments=comments, routes=[Route("okendo", url)])
