"""Magento 2's list of reviews, a fragment that the product page loads by script."""

import re

from crawler.extract.document import Document
from crawler.extract.page import Answer, Route, UnexpectedAnswer
from crawler.extract.sources.answer import Fetched, with_query
from crawler.extract.sources.clues import in_language
from crawler.extract.sources.html import comments_in

MARKER = "#product-review-container"
PAGE_SIZE = 50  # the largest that its pager offers


def routes(document: Document) -> list[Route]:
    found = re.search(r'productReviewUrl"\s*:\s*"([^"]{1,2000})"', document.html)
    escaped = found[1].replace("\\/", "/") if found else ""
    url = document.absolute(
        re.sub(r"\\(?:u00|x)([0-9a-fA-F]{2})", lambda code: chr(int(code[1], 16)), escaped)
    )
    return (
        [Route(in_language("magento", document), with_query(url, {"limit": PAGE_SIZE, "p": 1}))]
        if url
        else []
    )


def read(fetched: Fetched) -> Answer:
    document = fetched.document()
    comments = comments_in(document, fetched)
    if not comments and document.tree.text().strip():
        raise UnexpectedAnswer("it is not a list of reviews")
    # A page past the end repeats the last one, so only the pager can say that there is more.
    has_next = document.tree.css_first(".pages-item-next a")
    return Answer(
        comments=comments, routes=fetched.then({"p": fetched.number("p", 1) + 1}) if has_next else []
    )
