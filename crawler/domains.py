"""What belongs to a shop. Cards, redirects and sitemaps all ask here, and the public suffix list decides."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tldextract import TLDExtract

_HOST = re.compile(r"https?://(?:[^/?#@]*@)?(?:www\d?\.)?(\[[^\]/]*\]|[^/?#:]*)(?::(\d*))?", re.IGNORECASE)
_COUNTRY = re.compile(r"[a-z]{2}(?:-[a-z]{2})?")
_FILE_STORE = re.compile(r"(?:^|[.-])(?:cdn\d*|cloudfront|s3|storage|blob|static|assets|sitemaps?)[.-]")
_HOSTS_IN_MEMORY = 10_000
_ADDRESSES_IN_MEMORY = 2048  # a menu's links are on every page


class _Host(NamedTuple):
    name: str  # less www
    port: str  # empty for the usual ones


def same_shop(url: str, other: str) -> bool:
    """Whether two addresses are one shop's, as search.abc.de and www.abc.de are.

    a.myshopify.com and b.myshopify.com are two shops, and so are de.abc.com and fr.abc.com.
    """
    host, other_host = _host(url), _host(other)
    if host == other_host:
        return bool(host.name)
    if host.port != other_host.port or _ending(host.name) != _ending(other_host.name):
        return False
    if registered_domain(host.name) != registered_domain(other_host.name):
        return False
    return len({_without_country(each.name)[0] for each in (host, other_host)} - {""}) < 2


def same_edition(url: str, other: str) -> bool:
    """As `same_shop`, but de.abc.com is not abc.com either: a sitemap often lists every country's pages."""
    if _host(url) == _host(other):
        return True
    (_, rest), (_, other_rest) = _without_country(_host(url).name), _without_country(_host(other).name)
    return same_shop(url, other) and rest != other_rest


def may_hold_sitemap(url: str, shop: str) -> bool:
    """Whether a sitemap at this address can be the shop's. Some shops keep theirs in a store of files."""
    return same_edition(url, shop) or bool(_FILE_STORE.search(_host(url).name))


@lru_cache(maxsize=_HOSTS_IN_MEMORY)
def registered_domain(hostname: str) -> str:
    """The part of a host's name that has one owner, such as abc.co.uk. An IP address is its own."""
    parts = suffix_list()(hostname)
    if parts.ipv4 or ":" in hostname:
        return hostname
    return parts.top_domain_under_public_suffix or ".".join(hostname.split(".")[-2:])


@lru_cache(maxsize=_ADDRESSES_IN_MEMORY)
def _host(url: str) -> _Host:
    name, port = found.groups("") if (found := _HOST.match(url)) else ("", "")
    return _Host(name.lower(), "" if port in ("80", "443") else port)


def _ending(hostname: str) -> list[str]:
    """Hosts that differ here have different owners, which can be told without loading the list."""
    return hostname.rstrip(".").split(".")[-2:]


def _without_country(hostname: str) -> tuple[str, str]:
    """The `de` of de.abc.com, if there is one, and the rest."""
    first, _, rest = hostname.partition(".")
    is_country = _COUNTRY.fullmatch(first) and hostname != registered_domain(hostname)
    return (first, rest) if is_country else ("", hostname)


@cache
def suffix_list() -> "TLDExtract":
    """The list that tldextract ships with, so that nothing is fetched."""
    from tldextract import TLDExtract  # slow to import, and most pages link only to their own host

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
