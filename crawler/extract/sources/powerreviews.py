"""PowerReviews' display endpoint, called with the key in the page's configuration."""

import re

from crawler.extract.document import Document
from crawler.extract.page import ReviewPage, Route
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.records import details, flag, long_text, short_text
from crawler.extract.reviews.stars import out_of_five
from crawler.extract.sources.answer import Fetched, at, count, rows_at, with_query
from crawler.extract.sources.clues import endpoint, setting
from crawler.items import Comment

MARKER = '#pr-reviewdisplay, script[src*="powerreviews"]'

PAGE_SIZE = 25
_DEEPEST = 10_000  # an offset and a page size may not add up to more
_LIMIT = f"PowerReviews gives only {_DEEPEST:,} reviews from each end of a product's list"
_MERCHANT = re.compile("merchant(?:_id|Id)")
# Other scripts have a merchant and a key too. These are distances in characters.
_BEFORE_THE_CALL = 2000
_AROUND_THE_MERCHANT = 600


def routes(document: Document) -> list[Route]:
    html = document.html
    call = re.search("POWERREVIEWS", html) or re.search("[pP]ower_?Reviews", html)
    found = _MERCHANT.search(html, max(0, call.start() - _BEFORE_THE_CALL) if call else 0)
    if not found:
        return []
    settings = html[max(0, found.start() - _AROUND_THE_MERCHANT) : found.start() + _AROUND_THE_MERCHANT]
    names = ("api(?:_key|Key)", _MERCHANT.pattern, "page(?:_id|Id)", "locale")
    key, merchant, product, locale = (setting(settings, name) for name in names)
    if not (key and merchant and product):
        return []
    root = endpoint(document, "https://display.powerreviews.com", f"/m/{merchant}/l/")
    url = f"{root}{locale or 'en_US'}/product/{product}/reviews"
    query: dict[str, object] = {"apikey": key, "sort": "Newest", "paging.size": PAGE_SIZE, "paging.from": 0}
    return [Route("powerreviews", with_query(url, query))]


def read(fetched: Fetched) -> ReviewPage:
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
            **details(row | {"helpful": at(row, "metrics.helpful_votes")}, fetched.product_url),
        )
        for row in rows
    ]
    total = count(at(data, "paging.total_results"))
    answer = ReviewPage(
        comments=comments, routes=fetched.next_offset(len(rows), total, "paging.from"), declared=total
    )
    depth = fetched.number("paging.from", 0) + len(rows)
    is_second_pass = fetched.parameter("sort") == "Oldest"
    if is_second_pass and total is not None and depth + _DEEPEST >= total:
        answer.routes = []
    elif answer.routes and depth + PAGE_SIZE > _DEEPEST:
        answer.routes = [] if is_second_pass else fetched.then({"sort": "Oldest", "paging.from": 0})
        answer.limit = _LIMIT if is_second_pass else None
    return answer
