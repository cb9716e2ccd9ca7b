"""Start URLs and their choices. One that chooses a currency or a country must not choose it for the others.

Each start URL has cookies of its own, which the pages that it leads to inherit.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Self
from urllib.parse import urlencode, urlsplit

from msgspec import Struct
from scrapy import Request
from w3lib.url import safe_url_string

from crawler.extract.addresses.paths import PRODUCT_PATH
from crawler.extract.addresses.url_parts import LOCALE, QUERY, language_of, parameters, without
from crawler.fetch.sessions.meta import START
from crawler.frontier.entries import EDITION
from crawler.frontier.lease import Lease
from crawler.frontier.once import Once
from crawler.items import shop_of
from crawler.urls import without_tracking

_LANGUAGE = re.compile("lang|locale", re.IGNORECASE)
_SHOP_STAGES = ("search", "product", "comments")
_SAMPLED_STARTS = 20
_STARTS_IN_MEMORY = 1024


class Starts(Struct):
    """A shop's start URLs, as far as they are in the first batch of a command that has any."""

    first: list[str] = []  # those that a sample may take
    count: int = 0
    editions: set[str] = set()  # those that they name, and "" if one is also listed without its own

    @classmethod
    async def of(cls, once: Once, lease: Lease, url: str) -> Self:
        return await once.get(lease, f"starts {shop_of(url)}", cls) or cls()


def first_starts(urls: Sequence[str]) -> dict[str, Starts]:
    """The values for `Starts.of`, which are stored as the URLs are seeded."""
    shops: defaultdict[str, Starts] = defaultdict(Starts)
    listed = set(urls)
    for url in urls:
        starts = shops[f"starts {shop_of(url)}"]
        starts.count += 1
        if edition := _edition_in(url):
            starts.editions |= {edition, ""} if without(url, _chooses_prices) in listed else {edition}
        if len(starts.first) < _SAMPLED_STARTS:
            starts.first.append(safe_url_string(url))  # as its request will have it
    return shops


async def hand_down_start(once: Once, lease: Lease, request: Request) -> None:
    """Has the leased page, and every page that it leads to, name the start URL that they descend from."""
    if is_start_page(lease) and "redirect_urls" not in request.meta:
        start = request.meta.setdefault(START, start_for(lease, request.url))
        edition = _edition_in(request.url) or _edition_in(start)
        # A shop that is watched in only one currency keeps its plain addresses.
        if edition and (await Starts.of(once, lease, request.url)).editions - {edition}:
            request.meta.setdefault(EDITION, edition)
    lease.inherited |= {name: request.meta[name] for name in (START, EDITION) if name in request.meta}


def in_edition(lease: Lease, url: str) -> str:
    """A product's address with its start URL's choice, so that each currency has a row of its own."""
    edition = lease.inherited.get(EDITION)
    if not edition or _edition_in(url) == edition:
        return url
    plain = without(url, _chooses_prices)
    return f"{plain}{'&' if '?' in plain else '?'}{edition}"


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
    """Names a start URL's cookie jar.

    Products in one folder, such as /p/kettle and /p/toaster, share a jar: a product's name chooses nothing,
    and a long watch list should not open a session for each row. Any other name may, as /store/leeds does.
    """
    parts = urlsplit(without_tracking(start))
    folder, _, name = parts.path.rstrip("/").rpartition("/")
    path = folder if PRODUCT_PATH.search(f"{folder}/name") else f"{folder}/{name}"
    return f"{parts.netloc}{path}?{parts.query}"


@lru_cache(maxsize=_STARTS_IN_MEMORY)
def choice_in(start: str) -> str:
    """The currency, language or country that a start URL names. Each such choice has a login of its own."""
    chosen = sorted(f"{name}={value}" for name, value in parameters(start).items() if LOCALE.fullmatch(name))
    return " ".join(filter(None, (language_of(start), *chosen)))


def _edition_in(url: str) -> str:
    """The parameters that choose a currency, a country or a store, such as `currency=GBP`."""
    return urlencode(sorted(pair for pair in parameters(url).items() if _chooses_prices(pair[0])))


def _chooses_prices(name: str) -> bool:
    return bool(LOCALE.fullmatch(name)) and not _LANGUAGE.search(name)
