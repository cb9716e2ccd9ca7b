"""Chooses which of the extractor's readers a page gets, for each purpose. It runs in the pool."""

from typing import TYPE_CHECKING

from crawler import extract
from crawler.extract import Document, Page, sources
from crawler.extract.page import Route
from crawler.extract.search_form import search_url
from crawler.fetch.rendering.snapshots import Progress, Snapshot
from crawler.parsing import page_controls
from crawler.parsing.reading import Body, Purpose, Reading

if TYPE_CHECKING:
    from crawler.extract.rules import Rules


def read(body: Body | Snapshot, purpose: Purpose) -> Reading:
    html = body.html
    if purpose.kind == "route":
        return _read_route(html, body.url, purpose)
    return _read_page(Document(html, body.url), purpose)


def look(snapshot: Snapshot, purpose: Purpose) -> Progress:
    """Tells a browser what a page has shown so far, and how to go on."""
    document = Document(snapshot.html, snapshot.url)
    reading = read(snapshot, purpose) if purpose.kind == "route" else _read_page(document, purpose)
    page = reading.page
    if page.obstacle:
        return Progress(frozenset(), obstacle=page.obstacle)
    if reading.is_empty or (purpose.kind == "product" and not page.product):
        return Progress(frozenset(), is_shell=page.needs_rendering, wants_more=page.needs_rendering)
    if purpose.query:
        return Progress(reading.found)
    if page.product_urls:
        controls = page_controls.for_results(document)
        promises = bool(controls) or page.needs_rendering
        return Progress(reading.found, False, not page.next_url, promises, page_controls.numbers(controls))
    declared = page.product.review_count if page.product else reading.declared
    is_short = declared is not None and len(page.comments) < declared
    is_unpriced = bool(page.product and page.product.price is None)
    if page.review_routes or (declared is not None and not is_short):
        return Progress(reading.found, wants_more=is_unpriced)
    controls = page_controls.for_reviews(document)
    numbers = page_controls.numbers(controls or page_controls.review_openers(document))
    return Progress(reading.found, False, True, bool(controls) or (is_short and not page.comments), numbers)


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
    return Reading(page, answer.declared, others=answer.others, limit=answer.limit)


def _has_scripts(html: str) -> bool:
    return html.count("<script") > html.count("application/ld+json")


def _rules(site: str) -> "Rules":
    from crawler.extract import rules  # its selector engines are slow to import, and most jobs have no rules

    return rules.parse(site)
