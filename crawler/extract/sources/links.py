"""Ordinary links to more reviews: "see all reviews", a pager under the reviews, "load more"."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.page import Route
from crawler.extract.paging import next_url
from crawler.extract.paging.addresses import page_number
from crawler.extract.reviews.belonging import Surroundings
from crawler.extract.reviews.sections import review_sections
from crawler.extract.reviews.words import OTHER_TOPIC, mentions_reviews
from crawler.extract.sources.addresses import (
    NOT_FOR_READING,
    Subject,
    is_filtered,
    names_reviews,
    subject,
    usable,
)
from crawler.extract.sources.clues import in_language
from crawler.extract.text import text_of

MAX_LINKS = 5000

_URL_ATTRIBUTES = ("data-next-url", "data-next", "data-reviews-url", "data-url", "data-href", "hx-get")
_LOADERS = ", ".join(f"[{name}]" for name in _URL_ATTRIBUTES)
_ALL = re.compile(r"(?i)\b(?:all[ea]?|tou(?:s|tes)|tod[ao]s|tutt[ei]|wszystkie|все|všechny)\b|すべて|全部")
_MORE = re.compile(
    r"(?i)\b(?:more|older|next|mehr|weitere|plus|m[áa]i?s|altr[ei]|più|meer|więcej|fler)\b|もっと|更多"
)
_ENDS_IN_REVIEWS = re.compile(r"reviews/?(?:$|#)")
_PAGED = re.compile(r"(?i)(?:pag[ei]\w{0,9}|seite|\bp|offset|start|cursor|after)[=/_-]\w")
# Most of a page's links are menus, which are the same all over a site.
_is_about_reviews = lru_cache(maxsize=8192)(mentions_reviews)


def html_routes(document: Document) -> list[Route]:
    """A page of all the reviews is preferred to the product page's own pager, which repeats the product."""
    sections = review_sections(document, document.tree.css('[class*="review" i]')[:MAX_LINKS])
    routes = [
        Route("html", url) for url in (_all_reviews(document, sections), _pager(document, sections)) if url
    ]
    if url := _loader(document, sections):
        routes.append(Route(in_language("html", document), url))
    return list({route.url: route for route in routes}.values())


def _all_reviews(document: Document, sections: list[LexborNode]) -> str | None:
    surroundings = Surroundings()
    in_section = {link.mem_id for section in sections for link in section.css("a")}
    scores: dict[str, int] = {}
    for link, href in document.links[:MAX_LINKS]:
        if len(text := link.text(strip=True, separator=" ")) > 90:
            continue
        is_inside = link.mem_id in in_section
        if not (_is_about_reviews(text) or _ENDS_IN_REVIEWS.search(href) or (is_inside and _says_all(text))):
            continue
        url = usable(document, href)
        score = _score(text, url, document, is_inside=is_inside) if url else 0
        if url and score and surroundings.about_reviews(link) is not False:
            scores[url] = max(score, scores.get(url, 0))
    return max(scores, key=scores.__getitem__, default=None)


def _says_all(text: str) -> bool:
    return bool(_ALL.search(text))


def _score(text: str, url: str, document: Document, *, is_inside: bool) -> int:
    if NOT_FOR_READING.search(text) or OTHER_TOPIC.search(text.lower()) or is_filtered(url):
        return 0
    if (page_number(url) or 1) > 1:
        return 0  # a pager's link, which may skip pages
    about, is_named = subject(url, document), names_reviews(url, document)
    is_all = _says_all(text) or bool(_MORE.search(text))
    if about is Subject.THIS:
        is_likely = is_named or is_all or is_inside
    else:
        is_likely = about is Subject.SOME and is_named and (is_all or bool(re.search(r"\d", text)))
    return 4 * about + 2 * is_all + is_named if is_likely else 0


def _pager(document: Document, sections: list[LexborNode]) -> str | None:
    """The next page of the reviews that the product page itself shows."""
    for section in sections:
        url = usable(document, next_url(document, section)) if section.css_first("a[href]") else None
        if url and _is_for_this_product(url, document):
            return url
    return None


def _is_for_this_product(url: str, document: Document) -> bool:
    about = subject(url, document)
    return about is Subject.THIS or (about is Subject.SOME and names_reviews(url, document))


def _loader(document: Document, sections: list[LexborNode]) -> str | None:
    """A button that loads more reviews, or an empty list that a script fills."""
    for element in (each for section in sections for each in section.css(_LOADERS)[:200]):
        url = _loader_url(document, element)
        if not url or is_filtered(url) or not _is_for_this_product(url, document):
            continue
        is_list = element.tag in ("div", "section", "ul", "ol") and names_reviews(url, document)
        if is_list or (_says_more(element) and (_PAGED.search(url) or names_reviews(url, document))):
            return url
    return None


def _loader_url(document: Document, element: LexborNode) -> str | None:
    links = (element.attributes.get(name) or "" for name in _URL_ATTRIBUTES)
    return usable(document, next((link for link in links if "/" in link or "?" in link), None))


def _says_more(element: LexborNode) -> bool:
    text = text_of(element)
    return len(text) < 60 and bool(_MORE.search(f"{text} {element.attributes.get('class')}"))
