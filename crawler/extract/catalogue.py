"""A platform's list of all its products. Shopify's needs no key, and its default robots.txt allows it."""

import re
from urllib.parse import quote

from crawler.extract.document import Document
from crawler.extract.page import Route
from crawler.extract.sources.answer import Fetched, rows_at
from crawler.extract.sources.clues import shopify_domain
from crawler.extract.text import plain
from crawler.urls import without_tracking

SOURCE = "shopify"

_HOME_PAGE = re.compile(r"(https?://[^/?]+(?:/[a-z]{2}(?:-[A-Za-z]{2})?)?)/?")
_SEARCHED = ("title", "handle", "vendor", "product_type", "tags", "body_html")


def catalogue_route(document: Document) -> Route | None:
    home = _HOME_PAGE.fullmatch(without_tracking(document.url))
    if not home or not shopify_domain(document):
        return None
    return Route(SOURCE, f"{home[1]}/products.json?limit=250&page=1")


def read_catalogue(url: str, text: str) -> tuple[dict[str, str], str | None]:
    """Each product's address with the words that describe it, and the next page. Raises UnexpectedAnswer."""
    fetched = Fetched(Route(SOURCE, url), text, "")
    rows = rows_at(fetched.json(), "products", "handle")
    root = url.partition("/products.json")[0]
    entries = {
        f"{root}/products/{quote(handle, safe='')}": " ".join(
            plain(str(row.get(key) or "")) for key in _SEARCHED
        )
        for row in rows
        if isinstance(handle := row["handle"], str) and handle
    }
    # Only an empty page ends the list. Past 25,000 products the shop refuses, and that must be seen to fail.
    return entries, fetched.then({"page": fetched.number("page", 1) + 1})[0].url if rows else None
