"""A platform's list of all its products. Shopify's needs no key, and its default robots.txt allows it."""

import re
from hashlib import blake2b
from typing import Any, NamedTuple
from urllib.parse import quote

from crawler.extract.document import Document
from crawler.extract.page import Route
from crawler.extract.sources.answer import Fetched, rows_at
from crawler.extract.sources.clues import shopify_domain
from crawler.extract.structured import values
from crawler.extract.text import plain
from crawler.urls import without_tracking

SOURCE = "shopify"

_HOME_PAGE = re.compile(r"(https?://[^/?]+(?:/[a-z]{2}(?:-[A-Za-z]{2})?)?)/?")
_TERMS = ("id", "price", "compare_at_price", "available")
_SEARCHED = ("title", "handle", "vendor", "product_type", "tags", "body_html")


class Described(NamedTuple):
    words: str  # that a search would look through
    state: str  # changes with the price or the stock of any variant


def catalogue_route(document: Document) -> Route | None:
    home = _HOME_PAGE.fullmatch(without_tracking(document.url))
    if not home or not shopify_domain(document):
        return None
    return Route(SOURCE, f"{home[1]}/products.json?limit=250&page=1")


def read_catalogue(url: str, text: str) -> tuple[dict[str, Described], str | None]:
    """The products by their addresses, and the next page. Raises UnexpectedAnswer."""
    fetched = Fetched(Route(SOURCE, url), text, "")
    rows = rows_at(fetched.json(), "products", "handle")
    root = url.partition("/products.json")[0]
    entries = {
        f"{root}/products/{quote(handle, safe='')}": _described(row)
        for row in rows
        if isinstance(handle := row["handle"], str) and handle
    }
    # Only an empty page ends the list. Past 25,000 products the shop refuses, and that must be seen to fail.
    return entries, fetched.then({"page": fetched.number("page", 1) + 1})[0].url if rows else None


def _described(row: dict[str, Any]) -> Described:
    variants = [each for each in values(row.get("variants")) if isinstance(each, dict)]
    terms = [[variant.get(key) for key in _TERMS] for variant in variants]
    words = " ".join(plain(str(row.get(key) or "")) for key in _SEARCHED)
    return Described(words, blake2b(ascii(terms).encode(), digest_size=6).hexdigest())
