"""Shopify's catalogue: the products of a whole shop, or of one collection."""

import re
from urllib.parse import quote

from crawler.extract.document import Document
from crawler.extract.page import Answer, Route
from crawler.extract.reviews.records import short_text
from crawler.extract.sources.answer import Fetched, rows_at
from crawler.extract.sources.clues import shopify_domain
from crawler.urls import without_tracking

_CATALOGUE_PAGE = re.compile(r"(https?://[^/?]+(?:/[a-z]{2}(?:-[A-Za-z]{2})?)?)(/collections/[^/?]+)?/?")


def catalogue_route(document: Document) -> Route | None:
    """For a home page or a collection, unless its URL has a filter, tag or order: the API knows none."""
    page = _CATALOGUE_PAGE.fullmatch(without_tracking(document.url))
    if not page or not shopify_domain(document):
        return None
    return Route("shopify", f"{page[1]}{page[2] or ''}/products.json?limit=250&page=1")


def read(fetched: Fetched) -> Answer:
    rows = rows_at(fetched.json(), "products", "handle")
    root = re.sub(r"(/collections/[^/]+)?/products\.json.*", "", fetched.route.url)
    handles = [handle for row in rows if (handle := short_text(row["handle"]))]
    # Only an empty page ends the list. Past 25,000 products the shop refuses, and that must be seen to fail.
    return Answer(
        product_urls=[f"{root}/products/{quote(handle, safe='')}" for handle in handles],
        routes=fetched.then({"page": fetched.number("page", 1) + 1}) if rows else [],
    )
