"""An ordinary page of reviews, a fragment of one, or the JSON that a "load more" button fetches."""

import re

from crawler.extract.document import Document
from crawler.extract.page import Route
from crawler.extract.paging import next_url
from crawler.extract.reviews.blocks import VisibleReviews
from crawler.extract.reviews.comments import with_embedded
from crawler.extract.reviews.embedded import reviews_in
from crawler.extract.reviews.merge import merge
from crawler.extract.sources.answer import Answer, Fetched, UnexpectedAnswer, at, count
from crawler.extract.sources.links import load_more
from crawler.items import Comment

_JSON = re.compile(r'\ufeff?\s*(?:\{\s*["}]|\[\s*[{\]])')
_DECLARED = re.compile(r'reviewCount"(?:\s?:\s?"?| content="|>)(\d{1,9})["<,}\s]')
_NEXT_KEYS = ("next", "next_url", "nextUrl", "next_page_url", "nextPageUrl", "links.next")
_MORE_KEYS = ("has_more", "hasMore", "has_next", "hasNext")
_TOTAL_KEYS = ("total", "total_count", "totalCount", "totalResults")


def read(fetched: Fetched) -> Answer:
    if _JSON.match(fetched.text):
        return _read_json(fetched)
    return _read_html(fetched, fetched.text)


def comments_in(document: Document, fetched: Fetched) -> list[Comment]:
    """The reviews of a page or fragment that was fetched for them."""
    language = document.language or fetched.language
    visible = VisibleReviews(document, fetched.product_url, language, expected=True)
    return with_embedded(visible, document, fetched.product_url, language)


def _read_html(fetched: Fetched, markup: str) -> Answer:
    document = Document(markup, fetched.route.url)
    comments = comments_in(document, fetched)
    if not comments:
        return Answer()
    url = next_url(document) or load_more(document)
    declared = _DECLARED.search(markup)
    return Answer(
        comments=comments,
        routes=[Route(fetched.route.source, url)] if url else _next_fragment(fetched, document),
        declared=int(declared[1]) if declared else None,
    )


def _next_fragment(fetched: Fetched, document: Document) -> list[Route]:
    """A bare run of reviews has no pager: its script counts the pages until one is empty."""
    is_bare = not re.search(r"(?i)<(?:html|body|head|!doctype|nav|button)\b", document.html[:200_000])
    return _count_on(fetched) if is_bare else []


def _count_on(fetched: Fetched) -> list[Route]:
    name = next((name for name in ("page", "p") if count(fetched.parameter(name)) is not None), None)
    return fetched.then({name: fetched.number(name, 1) + 1}) if name else []


def _read_json(fetched: Fetched) -> Answer:
    data = fetched.json()
    values = list(data.values()) if isinstance(data, dict) else [data]
    markup = max((value for value in values if isinstance(value, str) and "</" in value), key=len, default="")
    answer = _read_html(fetched, markup) if markup else Answer()
    answer.comments = answer.comments or merge(
        reviews_in(data, fetched.product_url, fetched.language, named=True)
    )
    if not answer.comments:
        if markup or any(value in ("", []) for value in values):
            return answer
        raise UnexpectedAnswer("its JSON holds no reviews")
    answer.declared = next(
        (total for key in _TOTAL_KEYS if (total := count(at(data, key))) is not None), None
    )
    links = [link for key in _NEXT_KEYS if isinstance(link := at(data, key), str) and re.search("[/?]", link)]
    if url := Document("", fetched.route.url).absolute(next(iter(links), None)):
        answer.routes = [Route(fetched.route.source, url)]
    elif isinstance(data, dict) and any(key in data and not data[key] for key in (*_NEXT_KEYS, *_MORE_KEYS)):
        answer.routes = []
    else:
        answer.routes = answer.routes or _count_on(fetched)
    return answer
