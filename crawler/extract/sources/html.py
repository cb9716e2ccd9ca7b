"""An ordinary page of reviews, a fragment of one, or the JSON that a "load more" button fetches."""

import re
from typing import Any

from selectolax.lexbor import LexborNode

from crawler.extract.addresses.page_numbers import is_paged, page_number, same_run
from crawler.extract.context import DATE_ORDER
from crawler.extract.document import Document
from crawler.extract.kinds.obstacles import find_obstacle
from crawler.extract.kinds.rendering import is_shell
from crawler.extract.page import Obstacle, ReviewPage, Route, UnexpectedAnswer
from crawler.extract.paging import next_by_address, next_link, next_url
from crawler.extract.reviews.addresses import changes_state
from crawler.extract.reviews.blocks import VisibleReviews
from crawler.extract.reviews.comments import with_embedded
from crawler.extract.reviews.date_order import settle_date_order
from crawler.extract.reviews.embedded import reviews_in
from crawler.extract.reviews.merge import merge
from crawler.extract.reviews.words import NONE_YET
from crawler.extract.sources.answer import Fetched, at, count
from crawler.items import Comment

_PAGER_DISTANCE = 10  # steps from the last review, along its siblings and up
_MARKED_NEXT = (
    'a[href]:is([rel="next"], [class*="next"]):not(.disabled, .disabled > *, [aria-disabled="true"])'
)
_DIGITS = re.compile(r"\d+")
_JSON = re.compile(r'\ufeff?\s*(?:\{\s*["}]|\[\s*[{\]])')
_WHOLE_PAGE = re.compile(r"<(?:html|body|head|!doctype|nav)\b", re.IGNORECASE)
_DECLARED = re.compile(r'reviewCount"(?:\s?:\s?"?| content="|>)(\d{1,9})["<,}\s]')
_NEXT_KEYS = ("next", "next_url", "nextUrl", "next_page_url", "nextPageUrl", "links.next")
_MORE_KEYS = ("has_more", "hasMore", "has_next", "hasNext")
_TOTAL_KEYS = ("total", "total_count", "totalCount", "totalResults", "meta.total")


def read(fetched: Fetched) -> ReviewPage:
    document = fetched.document(_without_the_header(fetched.text))
    if _JSON.match(fetched.text) and not document.refusal:
        return _read_json(fetched, document)
    visible = _visible(document, fetched)
    if not visible.found and document.html is not fetched.text:
        document = fetched.document()
        visible = _visible(document, fetched)
    answer = (
        ReviewPage(obstacle=document.refusal) if document.refusal else _answer(visible, document, fetched)
    )
    if answer.comments or answer.others:
        declared = _DECLARED.search(document.html) if "reviewCount" in document.html else None
        answer.declared = int(declared[1]) if declared else None
    return answer


def _without_the_header(html: str) -> str:
    """Its menus are often most of a page, and take longer to parse than the reviews take to read."""
    body, main = html.find("<body"), html.rfind("<main")
    if not 0 <= body < main or _JSON.match(html) or html.rfind("<h1", body, main) >= 0:
        return html
    return html[: html.find(">", body) + 1] + html[main:]


def _answer(visible: VisibleReviews, document: Document, fetched: Fetched) -> ReviewPage:
    comments = with_embedded(visible, document, fetched.product_url, visible.language)
    if not (comments or visible.others):
        # Whether an empty answer is the end of the list depends on what was promised.
        obstacle = None if (found := find_obstacle(document)) == Obstacle.BLANK else found
        return ReviewPage(
            obstacle=obstacle,
            needs_rendering=not obstacle and is_shell(document),
            declared=0 if NONE_YET.search(document.view.flow.text.lower()) else None,
        )
    url = _next_beside(visible, document)
    return ReviewPage(
        comments=comments,
        routes=[Route(fetched.route.source, url)] if url else following(document, fetched.route),
        others=visible.others,
    )


def comments_in(document: Document, fetched: Fetched) -> list[Comment]:
    """The reviews of a page or fragment that was fetched for them."""
    visible = _visible(document, fetched)
    return with_embedded(visible, document, fetched.product_url, visible.language)


def _visible(document: Document, fetched: Fetched) -> VisibleReviews:
    language = document.language or fetched.language
    return VisibleReviews(document, fetched.product_url, language, expected=True)


def following(document: Document, route: Route) -> list[Route]:
    """The route to the next page of a page that has reviews."""
    if (url := next_url(document) or next_by_address(document)) and _leads_on(url, document):
        return [Route(route.source, url)]
    if _WHOLE_PAGE.search(document.html) or any(is_paged(href) for _, href in document.links):
        return []
    # A bare run of reviews has no pager: its script counts the pages until one is empty.
    fetched = Fetched(route, "", "")
    name = next((name for name in ("page", "p") if count(fetched.parameter(name)) is not None), None)
    return fetched.then({name: fetched.number(name, 1) + 1}, is_guess=True) if name else []


def _leads_on(url: str, document: Document) -> bool:
    """A page of reviews may also link to the next product."""
    if _DIGITS.sub("", url) == _DIGITS.sub("", document.url) and is_paged(url):
        return True
    return (is_paged(url) or same_run(url, document.url)) and not changes_state(url, document)


def _next_beside(visible: VisibleReviews, document: Document) -> str | None:
    """The pager is mostly right after the list, which spares weighing every link of the page."""
    element = visible.found[-1][0] if visible.found else None
    for _ in range(_PAGER_DISTANCE):
        if element is None:
            break
        after = element.next
        if after and after.is_element_node and (url := _next_within(after, document)):
            return url if _leads_on(url, document) else None
        element = after or element.parent
    return None


def _next_within(element: LexborNode, document: Document) -> str | None:
    """A link that is marked as next, and whose number is the next, needs no weighing either."""
    link = element.css_first(_MARKED_NEXT)
    url = (link and document.absolute(link.attrs.get("href"))) or ""
    if page_number(url) == (page_number(document.url) or 1) + 1 and document.is_on_site(url):
        return url.partition("#")[0]
    return next_link(document, element)


def _read_json(fetched: Fetched, document: Document) -> ReviewPage:
    """The document holds any HTML that the JSON carries."""
    data = fetched.json()
    has_markup = document.tree.css_first("body *") is not None
    comments = comments_in(document, fetched) if has_markup else []
    if not comments:
        comments = merge(reviews_in(data, fetched.product_url, fetched.language, named=True))
        settle_date_order(comments, fetched.facts, fetched.product_url, f"{DATE_ORDER} json")
    if not comments:
        if has_markup or any(
            value in ("", []) for value in (data.values() if isinstance(data, dict) else [data])
        ):
            return ReviewPage(declared=0)
        raise UnexpectedAnswer("its JSON holds no reviews")
    declared = next((total for key in _TOTAL_KEYS if (total := count(at(data, key))) is not None), None)
    return ReviewPage(
        comments=comments, routes=_following_json(data, document, fetched.route), declared=declared
    )


def _following_json(data: Any, document: Document, route: Route) -> list[Route]:
    for key in _NEXT_KEYS:
        if (
            isinstance(link := at(data, key), str)
            and re.search("[/?]", link)
            and (url := document.absolute(link))
        ):
            return [] if changes_state(url, document) else [Route(route.source, url)]
    holders = [each for each in (data, at(data, "links")) if isinstance(each, dict)]
    is_last = any(key in each and not each[key] for each in holders for key in _NEXT_KEYS + _MORE_KEYS)
    return [] if is_last else following(document, route)
