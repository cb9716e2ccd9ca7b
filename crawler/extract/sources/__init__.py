"""Every way of getting more reviews, behind one interface.

A source is a module with `read(fetched) -> Answer`. A platform's or a widget's also has `MARKER`, a selector
for the pages that use it, and `routes(document)`, which gives nothing unless the page has all that it needs.
"""

from collections.abc import Callable
from typing import Protocol

from crawler.extract.context import Facts
from crawler.extract.document import Document
from crawler.extract.obstacles import find_obstacle
from crawler.extract.page import Answer, Route, UnexpectedAnswer
from crawler.extract.sources import (
    bazaarvoice,
    html,
    judgeme,
    magento,
    okendo,
    powerreviews,
    prestashop,
    shopware,
    stamped,
    whole_text,
    woocommerce,
    yotpo,
)
from crawler.extract.sources.answer import Fetched
from crawler.extract.sources.links import html_routes

__all__ = ["Answer", "UnexpectedAnswer", "read_route", "review_routes"]


class _Platform(Protocol):
    MARKER: str

    def routes(self, document: Document) -> list[Route]: ...

    def read(self, fetched: Fetched) -> Answer: ...


# Widgets come first: a shop that installs one stops collecting reviews in its platform.
_PLATFORMS: dict[str, _Platform] = {
    "judgeme": judgeme,
    "okendo": okendo,
    "yotpo": yotpo,
    "stamped": stamped,
    "powerreviews": powerreviews,
    "bazaarvoice": bazaarvoice,
    "woocommerce": woocommerce,
    "magento": magento,
    "prestashop": prestashop,
    "shopware": shopware,
}
_READERS: dict[str, Callable[[Fetched], Answer]] = {
    "html": html.read,
    "whole": whole_text.read,
    **{name: platform.read for name, platform in _PLATFORMS.items()},
}
_MOST_MARKERS = 50  # star badges on other products' cards repeat them
_ANY_MARKER = ", ".join(platform.MARKER for platform in _PLATFORMS.values())


def review_routes(document: Document) -> list[Route]:
    """The routes that a product page offers: first APIs, whose pages are large, and then links."""
    markers = document.tree.css(_ANY_MARKER)[:_MOST_MARKERS]
    routes = [
        route
        for platform in _PLATFORMS.values()
        if any(marker.css_matches(platform.MARKER) for marker in markers)
        for route in platform.routes(document)
    ]
    known = {route.url for route in routes}
    return routes + [route for route in html_routes(document) if route.url not in known]


def read_route(route: Route, text: str, product_url: str, *, facts: Facts | None = None) -> Answer:
    """What the text that was fetched from a route holds, and what to fetch next."""
    name = route.source.partition(":")[0]
    if name not in _READERS:
        raise UnexpectedAnswer(f"this version has no source named {name!r}")
    try:
        return _READERS[name](Fetched(route, text, product_url, facts or Facts()))
    except UnexpectedAnswer as error:
        document = Document(text, route.url)
        if obstacle := document.refusal or (text.lstrip().startswith("<") and find_obstacle(document)):
            return Answer(obstacle=obstacle)
        raise UnexpectedAnswer(f"unexpected answer from the {name} source: {error}") from None
