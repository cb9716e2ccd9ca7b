"""PowerReviews' display endpoint, called with the key in the page's configuration."""

from crawler.extract.document import Document
from crawler.extract.page import Answer, Route
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.records import flag, long_text, short_text
from crawler.extract.reviews.stars import out_of_five
from crawler.extract.sources.answer import Fetched, at, count, rows_at, with_query
from crawler.extract.sources.clues import endpoint, setting
from crawler.items import Comment

MARKER = '#pr-reviewdisplay, script[src*="powerreviews"]'


def routes(document: Document) -> list[Route]:
    merchant_at = document.html.find("merchant_id", max(0, document.html.find("POWERREVIEWS") - 2000))
    # Other scripts have an api_key too, so look only around the merchant's id.
    settings = document.html[max(0, merchant_at - 600) : merchant_at + 600]
    key, merchant, product, locale = (
        setting(settings, name) for name in ("api_key", "merchant_id", "page_id", "locale")
    )
    if not (key and merchant and product):
        return []
    root = endpoint(document, "https://display.powerreviews.com", f"/m/{merchant}/l/")
    url = f"{root}{locale or 'en_US'}/product/{product}/reviews"
    return [Route("powerreviews", with_query(url, {"apikey": key, "paging.size": 25, "paging.from": 0}))]


def read(fetched: Fetched) -> Answer:
    data = fetched.json()
    rows = [
        row
        for result in rows_at(data, "results", "reviews")
        for row in rows_at(result, "reviews", "review_id", "details")
    ]
    comments = [
        Comment(
            product_url=fetched.product_url,
            author=short_text(at(row, "details.nickname")),
            rating=out_of_five(at(row, "metrics.rating")),
            title=short_text(at(row, "details.headline")),
            body=long_text(at(row, "details.comments")),
            published=read_date(at(row, "details.created_date"), None),
            verified=flag(at(row, "badges.is_verified_buyer")),
            reply=long_text(at(row, "details.merchant_response")),
            review_id=short_text(row["review_id"]),
        )
        for row in rows
    ]
    total = count(at(data, "paging.total_results"))
    return Answer(
        comments=comments, routes=fetched.next_offset(len(rows), total, "paging.from"), declared=total
    )
