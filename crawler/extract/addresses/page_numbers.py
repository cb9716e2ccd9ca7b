"""What a URL says about its place in a run of pages."""

import re
from functools import lru_cache
from urllib.parse import unquote, urlencode

from crawler.extract.addresses import url_parts
from crawler.extract.words import any_word

_PAGE = re.compile(
    rf"(?:[?&;]{any_word('urls.page_parameter', 'urls.page')}="
    rf"|[/_,-](?:cpage|{any_word('urls.page')})[/_=:,-]?"
    r"|/p(?=\d{1,3}(?!\d)))(\d{1,5})(?!\d)"
)
_PAGE_IN_PATH = re.compile(r"(?i)(page[/_-]?)\d+")
_OFFSET = re.compile(rf"[?&;]{any_word('urls.offset')}=(\d{{1,7}})")
_CURSOR = re.compile(rf"[?&;]\w{{0,20}}{any_word('urls.cursor')}=")


# The caches are for one page, whose pager asks about the same few addresses many times.
@lru_cache(maxsize=64)
def page_number(url: str) -> int | None:
    found = _PAGE.findall(unquote(url).lower())
    return int(found[-1]) if found else None


@lru_cache(maxsize=64)
def offset(url: str) -> int | None:
    found = _OFFSET.search(url.lower())
    return int(found[1]) if found else None


def is_paged(url: str) -> bool:
    return page_number(url) is not None or offset(url) is not None or bool(_CURSOR.search(url.lower()))


def goes_back(url: str, here: str) -> bool:
    for position in (page_number, offset):
        there, now = position(url), position(here)
        if there is not None and now is not None and there != now:
            return there < now
    return False


def same_run(url: str, here: str) -> bool:
    """Whether two URLs have the same path once page numbers are left out."""
    return _stem(url) == _stem(here)


@lru_cache(maxsize=64)
def _stem(url: str) -> str:
    path = unquote(url).lower().partition("#")[0].partition("?")[0].partition("://")[2].partition("/")[2]
    path = re.sub(r"(?:index)?\.(?:html?|php|aspx?)$", "", _PAGE.sub("", f"/{path}"))
    return re.sub(r"[/_-]\d{1,3}$", "", path.rstrip("/"))


def first_page(url: str) -> str:
    values = url_parts.parameters(url)
    first = url_parts.without(url, lambda name: page_number(f"?{name}={values[name]}"))
    return first if page_number(first) is None else _PAGE_IN_PATH.sub(r"\g<1>1", first)


def with_parameter(url: str, name: str, value: str) -> str:
    address, _, query = url.partition("#")[0].partition("?")
    # The others stay as they are written, since their encoding may not be UTF-8.
    kept = [pair for pair in query.split("&") if pair and unquote(pair.partition("=")[0]) != name]
    return f"{address}?{'&'.join([*kept, urlencode({name: value})])}"


def one_page_on(url: str) -> str | None:
    """The same address with the next page number, if it has one."""
    if not (found := list(_PAGE.finditer(url.lower()))):
        return None
    start, end = found[-1].span(1)
    return f"{url[:start]}{int(url[start:end]) + 1}{url[end:]}"


def further_on(url: str, results: int) -> str | None:
    """The same address with its offset raised, if it has one."""
    if not (found := _OFFSET.search(url.lower())):
        return None
    return f"{url[: found.start(1)]}{int(found[1]) + results}{url[found.end(1) :]}"


def on_page_one(url: str) -> str:
    found = list(_PAGE.finditer(url.lower()))
    return f"{url[: found[-1].start(1)]}1{url[found[-1].end(1) :]}" if found else url
