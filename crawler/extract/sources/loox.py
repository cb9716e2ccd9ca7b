"""Loox's widget, an HTML page that the shop shows in a frame."""

import re
from urllib.parse import quote

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.page import Answer, Route, UnexpectedAnswer
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.prose import paragraphs
from crawler.extract.reviews.stars import out_of_five
from crawler.extract.sources.answer import Fetched
from crawler.extract.sources.clues import attribute
from crawler.items import Comment

MARKER = "#looxReviews"
PAGE_SIZE = 20

_WIDGET = re.compile(r"(https?:)?(//[\w.:-]{1,200}/widget/[\w-]{1,64})/(?:loox\.|reviews/)")


def routes(document: Document) -> list[Route]:
    product = attribute(document, MARKER, "data-product-id")
    widget = _WIDGET.search(document.html.replace("\\/", "/"))
    if not (product and widget):
        return []
    return [Route("loox", f"{widget[1] or 'https:'}{widget[2]}/reviews/{quote(product, safe='')}?page=1")]


def read(fetched: Fetched) -> Answer:
    tree = Document(fetched.text, fetched.route.url).tree
    page = fetched.number("page", 1)
    items = tree.css(".grid-item:has(.main-text, .title)")
    if not items and page == 1 and "loox" not in fetched.text.lower() and tree.text().strip():
        raise UnexpectedAnswer("it is not a grid of reviews")
    return Answer(
        comments=[_comment(item, fetched) for item in items],
        routes=fetched.then({"page": page + 1}) if len(items) >= PAGE_SIZE else [],
    )


def _comment(item: LexborNode, fetched: Fetched) -> Comment:
    author, body, time = (item.css_first(selector) for selector in (".title", ".main-text", "[data-time]"))
    return Comment(
        product_url=fetched.product_url,
        author=(paragraphs(author).partition("\n")[0] or None) if author else None,
        rating=out_of_five(len(item.css("svg[data-lx-fill=full]"))),
        body=(paragraphs(body) or None) if body else None,
        published=read_date(time.attributes["data-time"], None) if time else None,
    )
