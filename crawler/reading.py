"""What the pool's children do with a response: decode it, parse it once, and send back plain results."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from w3lib.encoding import html_to_unicode

from crawler import extract, page_controls
from crawler.extract import Document, Page, sources
from crawler.extract.page import Route
from crawler.extract.search_form import search_url
from crawler.items import Comment
from crawler.snapshots import Sight, Snapshot

if TYPE_CHECKING:
    from crawler.extract.rules import Rules


class Body(NamedTuple):
    url: str
    content_type: str
    data: bytes

    @property
    def html(self) -> str:
        # Web pages that name no encoding are UTF-8 far more often than not.
        return html_to_unicode(self.content_type, self.data, default_encoding="utf-8")[1]


class Purpose(NamedTuple):
    """Why a page was fetched."""

    kind: Literal["start", "listing", "product", "route"]
    site: str | None = None  # the text of a rules file
    query: str | None = None  # of a start page: it is wanted only for its search form
    source: str = "html"  # of a route
    product_url: str = ""  # of a route


@dataclass(slots=True)
class Reading:
    page: Page  # of a route, `review_routes` is what to fetch next
    declared: int | None = None  # the number of reviews that a route states
    search_url: str | None = None
    catalogue: Route | None = None
    may_hide_reviews: bool = False  # it declares more than it shows or leads to, and has scripts

    @property
    def is_empty(self) -> bool:
        page = self.page
        return not (page.product or page.product_urls or page.comments or self.search_url)

    @property
    def found(self) -> frozenset[Hashable]:
        """Stands for everything of value, so that two readings of one page can be compared."""
        page, product = self.page, self.page.product
        parts = {
            "product": product,
            "price": product and product.price is not None,
            "next": page.next_url and page.product_urls,
            "routes": page.review_routes,
            "search": self.search_url,
        }
        reviews = (key for key, _ in keyed(page.comments))
        return frozenset([*(name for name, part in parts.items() if part), *page.product_urls, *reviews])

    def take_in(self, later: "Reading") -> None:
        """Adds a later state of the same page."""
        page = self.page
        page.product = page.product or later.page.product
        page.product_urls = list(dict.fromkeys(page.product_urls + later.page.product_urls))
        page.comments = list((dict(keyed(page.comments)) | dict(keyed(later.page.comments))).values())
        page.next_url, page.review_routes = later.page.next_url, later.page.review_routes
        if page.product:  # a scripted pager may change the page's address
            for comment in page.comments:
                comment.product_url = page.product.url


def keyed(comments: list[Comment]) -> Iterator[tuple[Hashable, Comment]]:
    """A review keeps its key when its text is unfolded, and look-alikes have one each."""
    seen: Counter[Hashable] = Counter()
    for comment in comments:
        key = (comment.author, comment.published, comment.rating, comment.title, (comment.body or "")[:40])
        seen[key] += 1
        yield (*key, seen[key]), comment


def read(body: Body | Snapshot, purpose: Purpose) -> Reading:
    html = body.html
    if purpose.kind == "route":
        return _read_route(html, body.url, purpose)
    return _read_page(Document(html, body.url), purpose)


def look(snapshot: Snapshot, purpose: Purpose) -> Sight:
    """Tells a browser what a page has shown so far, and how to go on."""
    document = Document(snapshot.html, snapshot.url)
    reading = read(snapshot, purpose) if purpose.kind == "route" else _read_page(document, purpose)
    page = reading.page
    if page.obstacle:
        return Sight(frozenset(), obstacle=page.obstacle)
    if reading.is_empty or (purpose.kind == "product" and not page.product):
        return Sight(frozenset(), is_shell=page.needs_rendering, wants_more=page.needs_rendering)
    if purpose.query:
        return Sight(reading.found)
    if page.product_urls:
        controls = page_controls.for_results(document)
        promises = bool(controls) or page.needs_rendering
        return Sight(reading.found, False, not page.next_url, promises, page_controls.numbers(controls))
    declared = page.product.review_count if page.product else reading.declared
    is_short = declared is not None and len(page.comments) < declared
    is_unpriced = bool(page.product and page.product.price is None)
    if page.review_routes or (declared is not None and not is_short):
        return Sight(reading.found, wants_more=is_unpriced)
    controls = page_controls.for_reviews(document)
    numbers = page_controls.numbers(controls or page_controls.review_openers(document))
    return Sight(reading.found, False, True, bool(controls) or (is_short and not page.comments), numbers)


def _read_page(document: Document, purpose: Purpose) -> Reading:
    if purpose.site:
        expected = purpose.kind if purpose.kind in ("listing", "product") else None
        page = _rules(purpose.site).read(document, expected)
    else:
        page = extract.read(document)
    if purpose.query:
        url = search_url(document, purpose.query)
        # A form that only a script can draw is worth a browser, whatever else the page shows.
        wanted = Page(obstacle=page.obstacle, needs_rendering=not url and _has_scripts(document.html))
        return Reading(wanted, search_url=url)
    reading = Reading(page, catalogue=sources.catalogue_route(document) if purpose.kind == "start" else None)
    if page.product and not page.review_routes and _has_scripts(document.html):
        declared, shown = page.product.review_count, len(page.comments)
        reading.may_hide_reviews = shown < (declared or 0)
        if shown and (declared is None or shown < declared):
            page.needs_rendering |= bool(page_controls.for_reviews(document))
    return reading


def _read_route(text: str, url: str, purpose: Purpose) -> Reading:
    read_route = _rules(purpose.site).read_route if purpose.site else sources.read_route
    answer = read_route(Route(purpose.source, url), text, purpose.product_url)
    page = Page(
        comments=answer.comments,
        product_urls=answer.product_urls,
        review_routes=answer.routes,
        obstacle=answer.obstacle,
        needs_rendering=answer.needs_rendering,
    )
    is_last_page = purpose.source.startswith("html") and answer.comments and not answer.routes
    if is_last_page and len(answer.comments) != answer.declared and _has_scripts(text):
        page.needs_rendering |= bool(page_controls.for_reviews(Document(text, url)))
    return Reading(page, answer.declared)


def _has_scripts(html: str) -> bool:
    return html.count("<script") > html.count("application/ld+json")


def _rules(site: str) -> "Rules":
    from crawler.extract import rules  # its selector engines are slow to import, and most jobs have no rules

    return rules.parse(site)
