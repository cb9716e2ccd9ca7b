"""Which links the link map follows, and how they enter the queue."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Final

from scrapy import Request

from crawler.errors import WrongUsage
from crawler.frontier import entries
from crawler.frontier.entries import QueueEntry
from crawler.urls import page_address, site_of

STAGE: Final = "links"
WHOLE_WEB: Final = "*"

_LONGEST_URL = 2000  # PostgreSQL cannot index much more


class Scope:
    """A page's own site, and the run's `domains` with their subdomains."""

    def __init__(self, options: Mapping[str, str], page: str) -> None:
        domains = options.get("domains", "").split(",")
        self._anywhere = WHOLE_WEB in domains
        self._endings = tuple(f".{domain}" for domain in domains if domain)
        self._site = site_of(page)

    def __contains__(self, url: str) -> bool:
        if len(url) > _LONGEST_URL:
            return False
        site = site_of(url)
        if self._anywhere or site == self._site:
            return True
        return f".{site}".endswith(self._endings) or f".{site.partition(':')[0]}".endswith(self._endings)


def parse_domains(text: str) -> str:
    """The `domains` argument as the run keeps it."""
    domains = []
    for name in re.findall(r"[^\s,;]+", text) or [""]:
        url = page_address(name if "://" in name else f"http://{name.removeprefix('*.').lstrip('.')}")
        if name == WHOLE_WEB:
            domains.append(name)
        elif url and re.fullmatch(r"https?://[\w.:\[\]-]+/", url):
            domains.append(site_of(url))
        else:
            raise WrongUsage(f"domains takes names such as example.org,example.com, or *; not {name!r}")
    return ",".join(domains)


@lru_cache(maxsize=50_000)
def queue_entry(url: str) -> QueueEntry:
    """For a start page. Only the map's own spelling decides whether two URLs are one page."""
    fingerprint = entries.short_fingerprint((page_address(url) or url).encode(), STAGE)
    return entries.from_request(Request(url), STAGE, fingerprint)
