"""Bazaarvoice's Conversations API, for pages that hold its passkey.

The current widget calls another endpoint, which checks the caller's Origin. That one is left alone.
"""

import re
from typing import Any

from crawler.extract.document import Document
from crawler.extract.page import ReviewPage, Route, UnexpectedAnswer
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.records import details, long_text, short_text
from crawler.extract.reviews.stars import out_of_five
from crawler.extract.sources.answer import Fetched, at, count, rows_at, with_query
from crawler.items import Comment

MARKER = "[data-bv-product-id], [data-bv-productid]"

PAGE_SIZE = 100
_LONGEST_ERROR = 100
_BEFORE_THE_KEY = 300  # characters within which the vendor must be named
_PASSKEY = re.compile(r"""pass_?key(?:["']? ?[:=] ?["']?|" value=")([a-z0-9]{20,64})\b""", re.IGNORECASE)
_API = re.compile(
    r"https?://[\w.:-]{1,200}/data(?=/reviews\.json)|https://[\w.]{0,20}api\.bazaarvoice\.com/data"
)


def routes(document: Document) -> list[Route]:
    widget = document.tree.css_first(f":is({MARKER})[data-bv-show=reviews]") or document.tree.css_first(
        MARKER
    )
    product = widget and (
        widget.attributes.get("data-bv-product-id") or widget.attributes.get("data-bv-productid")
    )
    key = _passkey(document.html)
    if not (product and key):
        return []
    named = _API.search(document.html)
    url = f"{named[0] if named else 'https://api.bazaarvoice.com/data'}/reviews.json"
    query: dict[str, object] = {"apiversion": "5.4", "passkey": key, "Filter": f"ProductId:{product}"}
    return [
        Route(
            "bazaarvoice",
            with_query(url, {**query, "Sort": "SubmissionTime:asc", "Limit": PAGE_SIZE, "Offset": 0}),
        )
    ]


def _passkey(source: str) -> str | None:
    """Other services have passkeys too, and theirs must not be sent here."""
    for found in _PASSKEY.finditer(source):
        if re.search(
            r"(?i)bazaarvoice|\bbv|reviews\.json",
            source[max(0, found.start() - _BEFORE_THE_KEY) : found.start()],
        ):
            return found[1]
    return None


def read(fetched: Fetched) -> ReviewPage:
    data = fetched.json()
    if at(data, "HasErrors"):
        codes = (short_text(error["Code"]) or "" for error in rows_at(data, "Errors", "Code"))
        raise UnexpectedAnswer(f"it reports the error {' '.join(codes)[:_LONGEST_ERROR]}")
    rows = rows_at(data, "Results", "Id", "Rating")
    product = (fetched.parameter("Filter") or "").partition(":")[2].lower()
    # The answer includes the reviews of the product's siblings.
    comments = [
        _comment(row, fetched) for row in rows if str(row.get("ProductId", product)).lower() == product
    ]
    total = count(data.get("TotalResults"))
    routes = fetched.next_offset(len(rows), total, "Offset")
    return ReviewPage(comments=comments, routes=routes, declared=total, others=len(rows) - len(comments))


def _comment(row: dict[str, Any], fetched: Fetched) -> Comment:
    replies = row.get("ClientResponses")
    return Comment(
        product_url=fetched.product_url,
        author=short_text(row.get("UserNickname")),
        rating=out_of_five(row["Rating"], row.get("RatingRange") or 5),
        title=short_text(row.get("Title")),
        body=long_text(row.get("ReviewText")),
        published=read_date(row.get("SubmissionTime"), None),
        verified=True if at(row, "Badges.verifiedPurchaser") is not None else None,
        reply=long_text(at(replies[0], "Response")) if isinstance(replies, list) and replies else None,
        review_id=short_text(row["Id"]),
        **details(row, fetched.product_url),
    )
