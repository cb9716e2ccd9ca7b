"""Whether a page gives up its content only to a browser."""

import re

from selectolax.lexbor import LexborNode

from crawler.extract.addresses.page_numbers import is_paged, page_number, same_run
from crawler.extract.document import Document
from crawler.extract.listing import Listing
from crawler.extract.page import Page
from crawler.extract.visible import zones
from crawler.extract.words import any_word, word_list

_SCRIPTS = 'script:not([type]), script[type*="javascript" i], script[type="module"]'
_MOUNTS = ", ".join(word_list("selectors.mounts"))
_PLACEHOLDERS = (
    '[class*="skeleton" i], [aria-busy="true"], '
    ':is(div, ul, section):is([id*="results" i], [id*="products" i], [class*="product-grid"], '
    '[class*="product-list"], [class*="search-results"])'
)
_REVIEW_PLACES = ", ".join(word_list("selectors.review_place"))
_WAITING = re.compile(any_word("obstacles.waiting"), re.M)
_PAGE_SIZE = re.compile(r"^data-.*(?:per-?page|page-?size|limit)$")
_USUAL_SIZES = frozenset([10, 12, 15, 16, 18, 20, 24, 25, 30, 32, 36, 40, 48, 50, 60, 72, 96, 100])
# Lengths of text, in characters.
_MORE_THAN_A_SHELL = 2_000
_A_NOTICE = 600
_ALMOST_NOTHING = 100
_AN_EMPTY_PLACE = 30  # room for "Loading"
_AFTER_THE_CARDS = 200
_NOT_THE_RESULTS = (
    zones.NAVIGATION | zones.FILTERS | zones.HIDDEN | zones.OVERLAY | zones.RELATED | zones.REVIEWS
)


def is_shell(document: Document, *, expects_results: bool = False) -> bool:
    """Ask only of a page on which nothing was found: does it wait for a script to fill it?"""
    if not document.tree.css_first(_SCRIPTS):
        return False
    if expects_results:
        return True
    view = document.view
    length = len(view.opening)
    if length > _MORE_THAN_A_SHELL:
        return False
    return length < _ALMOST_NOTHING or waits_for_results(document)


def waits_for_results(document: Document) -> bool:
    """Whether the page says that it is loading, or keeps an empty place for a script to fill."""
    view = document.view
    if len(view.opening) < _A_NOTICE and _WAITING.search(view.opening):
        return True
    if any(len(view.flow.text_in(mount)) < _AN_EMPTY_PLACE for mount in document.tree.css(_MOUNTS)[:20]):
        return True
    places = (place for place in document.tree.css(_PLACEHOLDERS)[:50] if not place.css_first("h1, h2"))
    return any(
        len(view.flow.text_in(place)) < _AN_EMPTY_PLACE and not view.zones.of(place) & _NOT_THE_RESULTS
        for place in places
    )


def has_scripted_paging(document: Document, listing: Listing, controls: list[LexborNode]) -> bool:
    """Ask only of a listing with no next address: does a button or a sentinel follow its last card?"""
    if not listing.cards or not document.tree.css_first(_SCRIPTS):
        return False
    view = document.view
    last = listing.cards[-1].span[1]
    if _fills_a_scripted_page(listing) and not is_paged(document.url):
        return True
    if _links_back(document, last):  # a pager of links that leads back and not on has ended
        controls = [control for control in controls if control.tag == "button"]
    for control in controls:
        start, end = view.flow.span(control)
        follows = last <= start <= last + _AFTER_THE_CARDS or (
            start < last <= end and "infinite" in (control.html or "")[:300]
        )
        # A link with an address has been judged already, and leads to no next page.
        is_link = control.tag == "a" and len(control.attributes.get("href") or "") > 1
        scripted = not is_link or (control.attributes.get("href") or "").startswith(("#", "javascript"))
        if follows and scripted and not view.zones.of(control) & (_NOT_THE_RESULTS ^ zones.NAVIGATION):
            return True
    return False


def _fills_a_scripted_page(listing: Listing) -> bool:
    """Whether the grid tells a script the size of a page, and has just so many cards."""
    wrappers = zones.ancestors(listing.cards[0].box, zones.IN_ITS_BLOCK + 1)
    sizes = (value for each in wrappers for name, value in each.attributes.items() if _PAGE_SIZE.search(name))
    return str(len(listing.urls)) in sizes


def may_scroll_on(document: Document, page: Page) -> bool:
    """Whether a listing has as many cards as a page usually does, and nothing says that they are all."""
    is_open = not (page.next_url or page.total or is_paged(document.url))
    return is_open and len(page.product_urls) in _USUAL_SIZES and bool(document.tree.css_first(_SCRIPTS))


def _links_back(document: Document, last_card: int) -> bool:
    before, start = (page_number(document.url) or 1) - 1, document.view.flow.start
    hrefs = (href for link, href in document.links if 0 <= start(link) - last_card <= _AFTER_THE_CARDS)
    urls = filter(None, map(document.absolute, hrefs))
    return any((page_number(url) or 1) == before and same_run(url, document.url) for url in urls)


def waits_for_reviews(document: Document) -> bool:
    """Whether the page keeps an empty place for a list of reviews, with the data that a script would need."""
    view = document.view
    return any(
        any(name.startswith("data-") and name.endswith("id") for name in place.attributes)
        and next(place.iter(), None) is None
        and not view.flow.text_in(place)
        and not view.zones.of(place) & (zones.NAVIGATION | zones.RELATED)
        for place in document.tree.css(_REVIEW_PLACES)[:50]
    )
