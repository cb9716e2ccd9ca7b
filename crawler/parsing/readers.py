"""Chooses which of the extractor's readers a page gets, for each purpose. It runs in the pool."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from w3lib.encoding import html_to_unicode

from crawler import extract
from crawler.extract import Document, Page, layout, sources
from crawler.extract.addresses.page_numbers import is_paged
from crawler.extract.addresses.paths import is_home
from crawler.extract.addresses.url_parts import chooses_page, parameters, same_page
from crawler.extract.context import Expected, Facts
from crawler.extract.discovery.navigation import Navigation
from crawler.extract.finish import finish_page
from crawler.extract.kinds.gist import Gist, read_gist
from crawler.extract.kinds.obstacles import find_obstacle
from crawler.extract.kinds.rendering import may_scroll_on, waits_for_results, waits_for_reviews
from crawler.extract.page import Route, UnexpectedAnswer
from crawler.extract.product.frame import trim
from crawler.extract.search_form import find_search, scripted_box
from crawler.extract.sources.answer import Fetched
from crawler.fetch.rendering.snapshots import Progress, Snapshot, Typing
from crawler.items import Product
from crawler.parsing import page_controls
from crawler.parsing.reading import Body, ListingDetails, Purpose, Reading
from crawler.parsing.results import read_results
from crawler.platforms import all_platforms
from crawler.urls import without_tracking

if TYPE_CHECKING:
    from crawler.extract.rules import Rules

_SCRIPT = re.compile(r"<script(?![^<>]*application/ld\+json)")
_YEAR = re.compile(r"\d{4}")  # which a date such as "a year ago" lacks


def read(body: Body | Snapshot, purpose: Purpose) -> Reading:
    if isinstance(body, Body):
        encoding, text = html_to_unicode(body.content_type, body.data, url=body.url)
    else:
        encoding, text = "utf-8", body.html
    url, facts = body.url, Facts(purpose.facts)
    if purpose.kind == "route":
        reading = _read_route(text, url, purpose, facts)
    elif purpose.kind == "catalogue":
        reading = _read_catalogue(text, url, purpose, body.headers if isinstance(body, Body) else {})
    else:
        with _document(text, url, purpose, facts, encoding) as document:
            if purpose.kind == "product" and not purpose.site:
                trim(document, is_in_the_sample=purpose.wants_observation)
            reading = _read_page(document, purpose)
    finish_page(reading.page, purpose.fetched_at)
    reading.settled, reading.assumed = facts.settled, facts.assumed
    return reading


def look(snapshot: Snapshot, purpose: Purpose) -> Progress:
    """Tells a browser what a page has shown so far, and how to go on."""
    document = _document(snapshot.html, snapshot.url, purpose, Facts(purpose.facts))
    reading = read(snapshot, purpose) if purpose.kind == "route" else _read_page(document, purpose)
    page = reading.page
    if page.obstacle:
        return Progress(frozenset(), obstacle=page.obstacle)
    if purpose.query and not reading.search and (box := scripted_box(document)):
        return Progress(frozenset(), typing=Typing(box, purpose.query))
    if reading.is_empty or (purpose.kind == "product" and not page.product):
        return Progress(frozenset(), is_shell=page.needs_rendering, wants_more=page.needs_rendering)
    if purpose.query:
        return Progress(reading.found)
    if page.product_urls:
        controls = page_controls.for_results(document)
        promises = bool(controls) or page.needs_rendering
        wants_more = not page.next_url and not (page.total and page.total.ends_with(len(page.product_urls)))
        return Progress(
            reading.found,
            wants_more=wants_more,
            promises_more=promises,
            controls=page_controls.numbers(controls),
        )
    declared = page.product.review_count if page.product else reading.declared
    is_short = declared is not None and len(page.comments) < declared
    is_unpriced = bool(page.product and page.product.price is None)
    if page.review_routes or (declared is not None and not is_short):
        return Progress(reading.found, wants_more=is_unpriced)
    controls = page_controls.for_reviews(document)
    numbers = page_controls.numbers(controls or page_controls.review_openers(document))
    promises = bool(controls) or (is_short and not page.comments)
    return Progress(reading.found, wants_more=True, promises_more=promises, controls=numbers)


def learn(observations: list[bytes], kept: bytes | None) -> bytes | None:
    """The parts of `kept` stay as they are, so that one day reads like the next."""
    learnt = layout.learn(filter(None, map(layout.Observation.loads, observations)))
    if not learnt:
        return kept
    parts = vars(_layout(kept) or learnt)
    return replace(learnt, **{name: part for name, part in parts.items() if part}).dumps()


def _document(html: str, url: str, purpose: Purpose, facts: Facts, encoding: str = "utf-8") -> Document:
    expect: Expected | None = (
        "product" if purpose.is_promised else "listing" if purpose.kind == "listing" else None
    )
    return Document(
        html,
        url,
        expect=expect,
        card=purpose.card,
        listed=purpose.listed,
        layout=_layout(purpose.layout),
        facts=facts,
        encoding=encoding,
    )


@lru_cache(maxsize=256)
def _layout(packed: bytes | None) -> layout.Layout | None:
    return layout.Layout.loads(packed) if packed else None


def _read_page(document: Document, purpose: Purpose) -> Reading:
    document.listed = _unless_contradicted(document, document.listed) if document.listed else None
    observation = layout.observe(document).dumps() if purpose.wants_observation else None
    if purpose.site:
        expected = purpose.kind if purpose.kind in ("listing", "product") else None
        page = _rules(purpose.site, document.url).read(document, expected)
    else:
        page = document.shared(extract.read)
    if purpose.query:
        search = None if purpose.must_type else find_search(document, purpose.query)
        # A box that only a script can draw or send is worth a browser, whatever else the page shows.
        wanted = Page(obstacle=page.obstacle, needs_rendering=not search and _has_scripts(document.html))
        return Reading(wanted, search=search)
    gist = Gist() if page.product or purpose.kind == "listing" else read_gist(document, page)
    reading = Reading(page, gist=gist, observation=observation)
    if page.product:
        canonical = without_tracking(document.canonical or "")
        reading.has_canonical = bool(canonical) and same_page(page.product.url) == same_page(canonical)
        if purpose.wants_breadcrumb:
            reading.results.breadcrumb = Navigation(document).breadcrumb
    if purpose.kind != "product":
        _add_results(document, reading, purpose)
    if not purpose.wants_reviews:
        page.comments, page.review_routes = [], []
    elif page.product:
        _weigh_reviews(document, reading, purpose)
    return reading


def _add_results(document: Document, reading: Reading, purpose: Purpose) -> None:
    """What a page that may be a listing leads to."""
    page = reading.page
    if not page.obstacle and (not page.product or is_home(document.url)):
        reading.results = read_results(document, page, purpose)
        if purpose.kind == "category" and not page.product_urls and document.view.heading:
            # Most links of a menu that list nothing are short pages of text, and no shells.
            page.needs_rendering &= waits_for_results(document)
    results = reading.results
    if purpose.wants_catalogues:
        _find_catalogues(document, results)
        page.needs_rendering &= not (purpose.prefers_list and results.own_catalogue(document.url))
    if purpose.kind == "start" and not (results.is_home or results.category_catalogue):
        reading.may_hide_more = may_scroll_on(document, page)


def _unless_contradicted(document: Document, listed: Product) -> Product | None:
    """None if the page prints prices, and not the list's. The sample cannot vouch for every tax rate."""
    printed = {price.amount for price in document.view.prices}
    own = {listed.price, *(offer.price for offer in listed.offers)}
    return None if printed and listed.price and printed.isdisjoint(own) else listed


def _find_catalogues(document: Document, results: ListingDetails) -> None:
    for platform in all_platforms().values():
        if catalogue := platform.catalogue(document):
            results.catalogue = catalogue
            # A category's list knows nothing of a filter, an order or a later page.
            is_plain = all(map(chooses_page, parameters(without_tracking(document.url))))
            if is_plain and not (results.is_search or is_paged(document.url)):
                results.category_catalogue = platform.category_catalogue(document)
            return


def _weigh_reviews(document: Document, reading: Reading, purpose: Purpose) -> None:
    """Whether a product's page leaves reviews to fetch, or to a browser."""
    page = reading.page
    assert page.product
    if _has_the_rest(purpose, page):
        # The platform has no more of its own, though a widget may. It still has what the page leaves out.
        if all(each.rating and _YEAR.search(each.published or "") for each in page.comments):
            page.review_routes = [each for each in page.review_routes if each.source not in all_platforms()]
    elif not page.review_routes and _has_scripts(document.html):
        declared, shown = page.product.review_count, len(page.comments)
        reading.may_hide_more = (
            shown < declared if declared is not None else not shown and waits_for_reviews(document)
        )
        if shown and (declared is None or shown < declared):
            page.needs_rendering |= bool(page_controls.for_reviews(document))


def _read_catalogue(text: str, url: str, purpose: Purpose, headers: Mapping[str, str]) -> Reading:
    assert purpose.catalogue
    platform = all_platforms()[purpose.catalogue.platform]
    try:
        page = platform.read_catalogue(
            purpose.catalogue, Fetched(Route(platform.name, url), text, ""), headers
        )
    except UnexpectedAnswer as error:
        if text.lstrip().startswith("<") and (obstacle := find_obstacle(Document(text, url))):
            return Reading(Page(obstacle=obstacle))
        raise UnexpectedAnswer(
            f"unexpected answer from {platform.title}'s list of products: {error}"
        ) from None
    for row in page.rows:
        row.product.fetched_at = purpose.fetched_at
    return Reading(Page(), catalogue_page=page)


def _read_route(text: str, url: str, purpose: Purpose, facts: Facts) -> Reading:
    read_route = (
        _rules(purpose.site, purpose.product_url or url).read_route if purpose.site else sources.read_route
    )
    answer = read_route(Route(purpose.source, url), text, purpose.product_url, facts=facts)
    page = Page(
        comments=answer.comments,
        product_urls=answer.product_urls,
        review_routes=answer.routes,
        obstacle=answer.obstacle,
        needs_rendering=answer.needs_rendering,
    )
    is_last_page = purpose.source.startswith("html") and answer.comments and not answer.routes
    is_whole = len(answer.comments) == answer.declared or _has_the_rest(purpose, page)
    if is_last_page and not is_whole and _has_scripts(text):
        page.needs_rendering |= bool(page_controls.for_reviews(Document(text, url)))
    return Reading(page, answer.declared, others=answer.others, limit=answer.limit)


def _has_the_rest(purpose: Purpose, page: Page) -> bool:
    return purpose.reviews_left is not None and purpose.reviews_left <= len(page.comments)


def _has_scripts(html: str) -> bool:
    return bool(_SCRIPT.search(html))


def _rules(site: str, url: str) -> "Rules":
    from crawler.extract import rules  # its selector engines are slow to import, and most jobs have no rules

    return rules.parse(site, url)
