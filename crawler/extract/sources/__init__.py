"""Every way of getting more reviews, behind one interface.

A source is a module with `read(fetched)`. A widget's also has `MARKER`, a selector for the pages
that use it, and `routes(document)`, which gives nothing unless the page has all that it needs. A shop
platform's own reviews are in its file under platforms/.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from crawler.extract.context import Facts
from crawler.extract.document import Document
from crawler.extract.kinds.obstacles import find_obstacle
from crawler.extract.page import ReviewPage, Route, UnexpectedAnswer
from crawler.extract.sources import (
    bazaarvoice,
    html,
    judgeme,
    okendo,
    powerreviews,
    stamped,
    whole_text,
    yotpo,
)
from crawler.extract.sources.answer import Fetched
from crawler.extract.sources.links import html_routes
from crawler.platforms import all_platforms

__all__ = ["ReviewPage", "UnexpectedAnswer", "any_marker", "read_route", "review_routes"]

_WIDGETS = (judgeme, okendo, yotpo, stamped, powerreviews, bazaarvoice)


class _Source(NamedTuple):
    marker: str
    routes: Callable[[Document], list[Route]]
    read: Callable[[Fetched], ReviewPage]


@cache
def _sources() -> dict[str, _Source]:
    """Widgets come first: a shop that installs one stops collecting reviews in its platform."""
    widgets = {
        widget.__name__.rpartition(".")[2]: _Source(widget.MARKER, widget.routes, widget.read)
        for widget in _WIDGETS
    }
    return widgets | {
        name: _Source(platform.review_marker, platform.review_routes, platform.read_reviews)
        for name, platform in all_platforms().items()
        if platform.review_marker
    }


@cache
def any_marker() -> str:
    """Selects what shows that a page uses one of the sources."""
    return ", ".join(source.marker for source in _sources().values())


def review_routes(document: Document) -> list[Route]:
    """The routes that a product page offers: first APIs, whose pages are large, and then links."""
    used = (source for source in _sources().values() if document.tree.css_first(source.marker))
    routes = [route for source in used for route in source.routes(document)]
    known = {route.url for route in routes}
    return routes + [route for route in html_routes(document) if route.url not in known]


def read_route(route: Route, text: str, product_url: str, *, facts: Facts | None = None) -> ReviewPage:
    """What the text that was fetched from a route holds, and what to fetch next."""
    name = route.source.partition(":")[0]
    source = _sources().get(name)
    if not (read := source.read if source else {"html": html.read, "whole": whole_text.read}.get(name)):
        raise UnexpectedAnswer(f"this version has no source named {name!r}")
    try:
        return read(Fetched(route, text, product_url, facts or Facts()))
    except UnexpectedAnswer as error:
        document = Document(text, route.url)
        if obstacle := document.refusal or (text.lstrip().startswith("<") and find_obstacle(document)):
            return ReviewPage(obstacle=obstacle)
        raise UnexpectedAnswer(f"unexpected answer from the {name} source: {error}") from None
