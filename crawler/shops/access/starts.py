"""Which start URLs share cookies. One that chooses a currency or a country must not choose it for others."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

from scrapy import Request

from crawler.extract.addresses.url_parts import LOCALE, QUERY, language_of, parameters, without
from crawler.fetch.sessions.meta import START
from crawler.frontier.lease import Lease
from crawler.urls import without_tracking

_CODE = re.compile(r"[a-z]{2,3}(?:[-_][a-z]{2})?", re.IGNORECASE)  # such as uk, GBP or en-gb
_SHOP_STAGES = ("search", "product", "comments")
_STARTS_IN_MEMORY = 1024


def hand_down_start(lease: Lease, request: Request) -> None:
    """Has the leased page, and every page that it leads to, name the start URL that they descend from."""
    if START not in request.meta and is_start_page(lease):
        request.meta[START] = start_for(lease, request.url)
    if START in request.meta:
        lease.inherited[START] = request.meta[START]


def start_for(lease: Lease, url: str) -> str:
    """The value of START for a start URL of the lease's group."""
    return "" if scope_of(url) == scope_of(lease.options.get("entry", "")) else url


def market_of(lease: Lease, start: str | None) -> str:
    """Names the start URLs that are shown the same prices: those that differ only in their search words."""
    url = lease.inherited.get(START) if start is None else start
    return scope_of(without(url or lease.options.get("entry", ""), QUERY.fullmatch))


def is_start_page(lease: Lease) -> bool:
    request = lease.request
    return bool(
        request and lease.stage in _SHOP_STAGES and not (request.cb_kwargs or request.meta.get("depth"))
    )


@lru_cache(maxsize=_STARTS_IN_MEMORY)
def scope_of(start: str) -> str:
    """Start URLs share cookies if they differ only in their last name, as /p/kettle and /p/toaster do."""
    parts = urlsplit(without_tracking(start))
    folder, _, name = parts.path.rstrip("/").rpartition("/")
    path = folder if folder and not _CODE.fullmatch(name) else f"{folder}/{name}"
    return f"{parts.netloc}{path}?{parts.query}"


@lru_cache(maxsize=_STARTS_IN_MEMORY)
def choice_in(start: str) -> str:
    """The currency, language or country that a start URL names. Each such choice has a login of its own."""
    chosen = sorted(f"{name}={value}" for name, value in parameters(start).items() if LOCALE.fullmatch(name))
    return " ".join(filter(None, (language_of(start), *chosen)))
