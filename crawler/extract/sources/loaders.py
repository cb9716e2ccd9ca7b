"""Lists of reviews that a script loads, by a plain GET whose address is in the page."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from crawler.extract.addresses.page_numbers import is_paged, offset, page_number
from crawler.extract.document import Document
from crawler.extract.page import Route
from crawler.extract.reviews.addresses import MORE, names_reviews, own_url
from crawler.extract.reviews.words import mentions_reviews
from crawler.extract.sources.clues import in_language
from crawler.extract.values.text import text_of

_URL_ATTRIBUTES = ("data-next-url", "data-next", "data-reviews-url", "data-url", "data-href", "hx-get")
_LOADERS = ", ".join(f"[{name}]" for name in _URL_ATTRIBUTES)
_LISTS = ("div", "section", "ul", "ol")
_MOST_LOADERS = 200
_LONGEST_LABEL = 60
# Only a whole address counts: one that the script adds to is not the one that it asks for.
_REQUEST = re.compile(
    r"""(?:\.load\(|(?:\$|jQuery|axios|http)\.get(?:JSON)?\(|\bfetch\(|\b(?:url|next)["']?\s?:)\s{0,20}"""
    r"""(["'`])([^\s"'`]{5,500})\1(?!\s{0,9}\+)"""
)
_LONGEST_ADDRESS = 500
_LONGEST_CALL = 40
_ENDING = re.compile(rf"""eview[^\s"'`]{{0,{_LONGEST_ADDRESS}}}+["'`]""")
_HAS_PATH = re.compile("[/?]")
# A call that has a method, a body or data for `load` is no plain GET.
_SENDS = re.compile(r"""(?i)["'](?:post|put|patch|delete)["']|\b(?:body|data)\s?:""")
_CALL_REACH = 120  # characters on either side of the address, within which its options stand


def loader_route(document: Document, sections: list[LexborNode]) -> Route | None:
    """A button that loads more reviews, or an empty list that a script fills."""
    source = in_language("html", document)
    for element in (each for section in sections for each in section.css(_LOADERS)[:_MOST_LOADERS]):
        links = (element.attributes.get(name) or "" for name in _URL_ATTRIBUTES)
        url = own_url(document, next((link for link in links if "/" in link or "?" in link), None))
        is_named = bool(url) and names_reviews(url or "", document)
        if url and (
            (element.tag in _LISTS and is_named) or (_says_more(element) and (is_named or is_paged(url)))
        ):
            return Route(source, url, is_guess=True, continues=_is_later_page(url))
    for link in _requested(document):
        if (url := own_url(document, link)) and names_reviews(url, document):
            return Route(source, url, continues=_is_later_page(url))
    return None


def _requested(document: Document) -> Iterator[str]:
    """The addresses about reviews that the page's own scripts ask for."""
    for code in (each.source for each in document.scripts_with("eview") if "json" not in each.type):
        # Scripts run to megabytes, so calls are looked for only around the strings that mention reviews.
        for ending in _ENDING.finditer(code):
            start = code.rfind(ending[0][-1], max(0, ending.start() - _LONGEST_ADDRESS), ending.start())
            if start < 0 or not _HAS_PATH.search(code, start, ending.end()):
                continue
            call = _REQUEST.search(code, max(0, start - _LONGEST_CALL), ending.end() + _LONGEST_CALL)
            if call and call.start(1) == start and mentions_reviews(call[2]) and not _sends(code, call):
                yield call[2].replace("\\/", "/").replace("&amp;", "&")


def _sends(code: str, call: re.Match[str]) -> bool:
    after = code[call.end() : call.end() + _CALL_REACH]
    if call[0].startswith(".load"):
        return not re.match(r"\s*(?:\)|,\s*(?:function|\())", after)
    before = code[max(0, call.start() - _CALL_REACH) : call.start()].rpartition("{")[2]
    is_option = call[0].startswith("url")
    return bool(_SENDS.search((before if is_option else "") + re.split("[;}]", after)[0]))


def _is_later_page(url: str) -> bool:
    return is_paged(url) and page_number(url) not in (0, 1) and offset(url) != 0


def _says_more(element: LexborNode) -> bool:
    text = text_of(element)
    return len(text) < _LONGEST_LABEL and bool(
        MORE.search(f"{text} {element.attributes.get('class')}".lower())
    )
