"""Ordinary ways to more reviews: "see all reviews", a pager under the reviews, "load more"."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from crawler.extract.addresses.page_numbers import first_page, page_number
from crawler.extract.document import Document
from crawler.extract.page import Route
from crawler.extract.reviews.addresses import (
    ALL,
    MORE,
    NOT_FOR_READING,
    Subject,
    is_filtered,
    is_one_review,
    names_reviews,
    subject,
    usable,
)
from crawler.extract.reviews.belonging import Surroundings
from crawler.extract.reviews.sections import review_sections
from crawler.extract.reviews.words import OTHER_TOPIC, mentions_reviews
from crawler.extract.sources.loaders import loader_route
from crawler.extract.sources.pager import pager_route, rewound_route

_MOST_ELEMENTS = 5000
_LONGEST_LABEL = 90
_ENDS_IN_REVIEWS = re.compile(r"reviews/?(?:$|#)")
# Most of a page's links are menus, which are the same all over a site.
_is_about_reviews = lru_cache(maxsize=8192)(mentions_reviews)

# Links are compared by which product they are about, then by saying "all", then by naming reviews.
Rank = tuple[Subject, bool, bool]


def html_routes(document: Document) -> list[Route]:
    """A page of all the reviews is preferred to the product page's own pager, which repeats the product."""
    sections = document.lasting(review_sections)
    routes = (
        _all_reviews(document, sections),
        pager_route(document, sections),
        loader_route(document, sections),
        rewound_route(document),
    )
    unique: dict[str, Route] = {}
    for route in filter(None, routes):
        unique.setdefault(route.url, route)
    return list(unique.values())


def _all_reviews(document: Document, sections: list[LexborNode]) -> Route | None:
    surroundings = Surroundings()
    in_section = {link.mem_id for section in sections for link in section.css("a")}
    best: tuple[Rank, str] | None = None
    for link, href in document.links[:_MOST_ELEMENTS]:
        if len(text := link.text(strip=True, separator=" ").lower()) > _LONGEST_LABEL:
            continue
        if not text and _is_about_reviews(href) and (image := link.css_first("img[alt]")):
            text = (image.attributes["alt"] or "").lower()
        is_inside = link.mem_id in in_section
        if not (_is_about_reviews(text) or _ENDS_IN_REVIEWS.search(href) or (is_inside and ALL.search(text))):
            continue
        url = usable(document, href)
        if url and (page_number(url) or 1) > 1:
            # The product's own page number may be handed on. Any other is a pager's, and may skip pages.
            url = usable(document, first_page(url)) if page_number(url) == page_number(document.url) else None
        rank = _rank(text, url, document, is_inside=is_inside) if url else None
        if url and rank and (not best or rank > best[0]) and surroundings.about_reviews(link) is not False:
            best = rank, url
    return Route("html", best[1]) if best else None


def _rank(text: str, url: str, document: Document, *, is_inside: bool) -> Rank | None:
    if (
        NOT_FOR_READING.search(text)
        or OTHER_TOPIC.search(text)
        or is_filtered(url)
        or is_one_review(url, document)
    ):
        return None
    about, is_named = subject(url, document), names_reviews(url, document)
    is_all = bool(ALL.search(text) or MORE.search(text))
    if about is Subject.THIS:
        is_likely = is_named or is_all or is_inside
    else:
        is_likely = about is Subject.SOME and is_named and (is_all or bool(re.search(r"\d", text)))
    return (about, is_all, is_named) if is_likely else None
