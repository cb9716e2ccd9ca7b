"""What a link's address alone says about its leading to one of the shop's categories."""

import re

from crawler.extract.addresses import url_parts
from crawler.extract.addresses.page_numbers import offset, page_number
from crawler.extract.addresses.paths import LISTING_PATH
from crawler.extract.addresses.url_parts import is_below, parameters, remembered, same_page, segments
from crawler.extract.words import any_word
from crawler.urls import page_address

_OTHER_SECTION = re.compile(any_word("urls.no_catalogue"), re.IGNORECASE)
_PERSONAL = re.compile(any_word("urls.account", "urls.basket", "urls.search"), re.IGNORECASE)
_SEARCH = re.compile(any_word("urls.search"), re.IGNORECASE)
_NOT_A_PAGE = re.compile(r"\.(?!html?$|php$|aspx?$|jsp$|cfm$|cgi$)[a-z]{2,4}$", re.IGNORECASE)
_CALENDAR = re.compile(r"(?i)(?<!\d)(?:19|20)\d\d[/-][01]?\d(?!\d)|[?&](?:month|year|date|day|week|m)=")
_CURRENCY_CODE = re.compile(r"[A-Z]{3}")


@remembered
def catalogue_address(written: str) -> str | None:
    """A link's address as it is fetched. None if it is plainly no page of a shop's catalogue."""
    url = page_address(written)
    if not url or url_parts.changes_state(url) or _names_a_currency(url):
        return None
    if _CALENDAR.search(url) or _NOT_A_PAGE.search(url.partition("?")[0][8:]):
        return None
    # Some shops show a category as a search with no words.
    is_category = any(map(url_parts.CATEGORY.fullmatch, parameters(url))) and any(
        map(_SEARCH.fullmatch, url_parts.route_words(url))
    )
    return url if is_category or LISTING_PATH.search(url) or not _names_another_section(url) else None


@remembered
def is_a_search_or_later_page(url: str) -> bool:
    named = parameters(url_parts.plain_listing(url))
    return bool((page_number(url) or 1) > 1 or offset(url) or any(map(url_parts.QUERY.fullmatch, named)))


def is_above(url: str, here: str) -> bool:
    """Whether it is this page's address with less in it, as /list is to /list?category=7."""
    return is_below(here, url) or (
        parameters(url).items() < parameters(here).items() and segments(url) == segments(here)
    )


def _names_a_currency(url: str) -> bool:
    """`cat=DVD` does not."""
    named = parameters(url).items()
    return any(
        _CURRENCY_CODE.fullmatch(value) and not url_parts.CATEGORY.fullmatch(name) for name, value in named
    )


def names_the_page(name: str) -> bool:
    is_paging = page_number(f"?{name}=2") or offset(f"?{name}=2")
    return bool(
        is_paging or url_parts.chooses_page(name) or url_parts.is_id(name) or url_parts.QUERY.fullmatch(name)
    )


@remembered
def product_key(url: str) -> str:
    """The same for a card's link and for those of its swatches."""
    return same_page(url) if url_parts.is_scripted(url) else "/".join(segments(url))


def _names_another_section(url: str) -> bool:
    """A last segment is not enough, since /feed and /calendar are also things that shops sell."""
    is_personal = any(map(_PERSONAL.fullmatch, url_parts.route_words(url)))
    return is_personal or any(map(_OTHER_SECTION.fullmatch, url_parts.sections(url)))
