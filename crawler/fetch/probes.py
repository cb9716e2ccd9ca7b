"""Asks a host again for a page that it has served well, a canary, to tell its outage from a page's fault."""

import time
from typing import Any, Final, NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.response import response_status_message
from w3lib.url import add_or_replace_parameter

from crawler.fetch.sessions.meta import START

PROBE: Final = "crawler_probe"  # meta key: a list, to which each answer is added as it came over the wire

# An error page may quote the address or the time, so two of them are alike within this share and these bytes.
_ALIKE_SHARE, _ALIKE_BYTES = 0.1, 200


class Reply(NamedTuple):
    status: int
    size: int

    @classmethod
    def of(cls, response: Response) -> "Reply":
        return cls(response.status, len(response.body))

    @property
    def is_server_error(self) -> bool:
        return self.status >= 500 or self.status == 408

    @property
    def is_redirect(self) -> bool:
        return 300 <= self.status < 400

    def __str__(self) -> str:
        return f"HTTP {response_status_message(self.status)}"


class Canary(NamedTuple):
    url: str
    size: int
    start: str | None = None  # whose cookies it was asked with

    def has_turned_into(self, bad: Reply, answer: Reply) -> bool:
        """Whether it is now answered as the failing pages are. With status 200, only the size can tell."""
        if self.url.endswith("/robots.txt") and answer.status == 404:  # as it may always have been
            return False
        if answer.status != bad.status or bad.status != 200:
            return answer.status == bad.status
        gap = abs(answer.size - bad.size)
        has_changed = abs(answer.size - self.size) > max(gap, self.size * _ALIKE_SHARE)
        return has_changed and gap <= bad.size * _ALIKE_SHARE + _ALIKE_BYTES


async def probe(crawler: Crawler, canary: Canary, meta: dict[str, Any]) -> Reply:
    """It keeps the host's pace, but passes the pause of an outage."""

    async def ask(url: str) -> tuple[Reply, bool]:
        answers: list[Reply] = []
        request = Request(url, meta=meta | {PROBE: answers, START: canary.start})
        response = await crawler.engine.download_async(request)
        return answers[-1] if answers else Reply.of(response), is_from_a_cache(response)

    new = str(time.time_ns())
    for url in (canary.url, add_or_replace_parameter(canary.url, "_", new)):
        answer, is_cached = await ask(url)
        if not (is_cached and answer.status == 200):
            return answer
    # This cache ignores the query, but it must ask the shop for a path that it has never seen.
    unseen, _ = await ask(f"{canary.url.partition('?')[0].rstrip('/')}/{new}")
    return unseen if unseen.is_server_error or unseen.status == 200 else answer


def is_from_a_cache(response: Response) -> bool:
    """A CDN goes on serving the pages that it has while the shop behind it is down."""
    said = " ".join(value for name, value in response.headers.to_tuple_list() if "cache" in name.lower())
    return "hit" in said.lower() or response.headers.get("Age", "0") != b"0"
