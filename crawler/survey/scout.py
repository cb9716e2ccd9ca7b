"""Fetches and reads pages ahead of their turn, on behalf of the page in hand."""

from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urljoin

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response, TextResponse

from crawler.domains import same_shop
from crawler.fetch.ahead import AHEAD
from crawler.fetch.cache import NOT_BEFORE, keep_out_of_cache
from crawler.fetch.messages import header
from crawler.fetch.pace import HAS_OTHER_WAY
from crawler.fetch.sessions.meta import START
from crawler.fetch.sessions.starts import market_of, start_for
from crawler.frontier.lease import Lease
from crawler.frontier.once import Once
from crawler.frontier.verdicts import GivenUp, GiveUp, Postpone
from crawler.frontier.worker import Worker
from crawler.items import REDIRECTS
from crawler.parsing.page_reader import PageReader
from crawler.parsing.reading import Purpose, Reading

_MOST_REDIRECTS = 5
_RETRIES_OF_A_LIST = 2  # one page of a platform's list can save hundreds of requests
_MOST_REFUSALS = 3  # the pace slows down at each


@dataclass(frozen=True, slots=True)
class Scout:
    """It obeys robots.txt and the pace. It ignores failures, which the crawl meets and reports later."""

    crawler: Crawler
    reader: PageReader
    lease: Lease
    not_before: float = 0  # a response that was fetched earlier will not do
    start: str | None = None  # a value of START, to ask with another start URL's cookies than the lease's

    @property
    def once(self) -> Once:
        return Once.of(self.crawler)

    @property
    def wants_only_prices(self) -> bool:
        return self.lease.options.get("only") == "prices"

    @property
    def market(self) -> str:
        """Part of the name of each finding about prices, since another start URL may see other prices."""
        return market_of(self.lease, self.start)

    def starting_at(self, url: str) -> "Scout":
        return replace(self, start=start_for(self.lease, url))

    async def visit(self, url: str, purpose: Purpose) -> Reading | None:
        """None unless the shop answers with a page of its own."""
        response = await self.fetch(url, purpose)
        return await self.read(response, purpose) if response else None

    async def fetch(self, url: str, purpose: Purpose) -> Response | None:
        """Follows redirects itself, so that each hop is handed to the page's own turn."""
        hops: list[str] = []
        while len(hops) <= _MOST_REDIRECTS and (not hops or same_shop(hops[0], url)):
            response = await self._download(url, purpose, hops)
            if not (response and response.status in REDIRECTS):
                return response
            hops = [*hops, url]
            url = urljoin(url, header(response, "Location"))
        return None

    async def read(self, response: Response, purpose: Purpose) -> Reading | None:
        reading, kind = None, TextResponse if purpose.catalogue else HtmlResponse
        if response.status == 200 and isinstance(response, kind):
            reading = await self._read(response, purpose)
        if reading and not (reading.page.obstacle or reading.is_empty):
            return reading
        if AHEAD in response.meta:
            keep_out_of_cache(response)
        return reading if reading and not reading.page.obstacle else None

    def say(self, line: str) -> None:
        """Adds a line to the run's summary."""
        self.lease.count(f"catalogue: {line}")

    async def _read(self, response: Response, purpose: Purpose) -> Reading | None:
        try:
            return await self.reader.plainly(response, self.reader.informed(response, purpose))
        except Postpone:
            raise
        except Exception:  # one page that cannot be read must not cost the page in hand
            return None

    async def _download(self, url: str, purpose: Purpose, hops: list[str]) -> Response | None:
        assert self.lease.request
        retries = _RETRIES_OF_A_LIST if purpose.catalogue else 0
        headers = dict(purpose.catalogue.headers if purpose.catalogue else ())
        meta: dict[str, Any] = {AHEAD: purpose.kind, NOT_BEFORE: self.not_before, "max_retry_times": retries}
        meta |= {"dont_redirect": True, "dont_retry": not retries} | ({"redirect_urls": hops} if hops else {})
        meta |= {HAS_OTHER_WAY: True}
        meta |= {} if self.start is None else {START: self.start}
        for _ in range(_MOST_REFUSALS):
            if not Worker.of(self.crawler).may_fetch:
                raise Postpone
            self.lease.keep_alive()
            try:
                request = Request(url, meta=meta, headers={"Referer": self.lease.request.url} | headers)
                response = await self.crawler.engine.download_async(request)
            except (Postpone, GiveUp, GivenUp):
                raise
            except Exception:
                return None
            if response.status != 429:
                return response
        return None
