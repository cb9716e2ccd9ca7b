"""What the fleet has learnt about each shop in this run, such as the order of day and month in its dates.

What is stored does not depend on which page came first. Reviews whose dates had to be guessed are held back
until the run has nothing else to do. Any other page that had to guess leaves its request with the fact, and
the frontier queues it again if another page proves the guess wrong.
"""

import asyncio
from collections.abc import Collection, Mapping

from cachetools import FIFOCache
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.extract.addresses import url_parts
from crawler.extract.context import DATE_ORDER
from crawler.fetch.cache import FROM_THIS_RUN
from crawler.fetch.messages import first_url
from crawler.frontier.lease import page_lease
from crawler.frontier.per_crawler import PerCrawler
from crawler.frontier.worker import Worker

_MOST_VALUES = 10
_MOST_PARAMETERS = 50
_SHOPS_IN_MEMORY = 10_000


class ShopFacts(PerCrawler):
    def __init__(self, crawler: Crawler) -> None:
        self._worker = Worker.of(crawler)
        self._known: FIFOCache[tuple[int, str], dict[str, str]] = FIFOCache(_SHOPS_IN_MEMORY)

    def known(self, shop: str) -> Mapping[str, str]:
        """As far as this worker has had reason to ask."""
        return self._known.get((page_lease().run, shop), {})

    async def refutes(self, shop: str, assumed: Mapping[str, str]) -> bool:
        """Asks the fleet about the facts that a page guessed, and says whether any guess was wrong."""
        if not assumed:
            return False
        run = page_lease().run
        notes = await asyncio.gather(*(self._worker.job.notes(run, _note(shop, name)) for name in assumed))
        found = {name: min(values) for name, values in zip(assumed, notes, strict=True) if values}
        self._known[run, shop] = {**self.known(shop), **found}
        return any(assumed[name] != value for name, value in found.items())

    def learn(self, shop: str, settled: Mapping[str, str]) -> None:
        for name, value in settled.items():
            page_lease().note(_note(shop, name), value, most=_MOST_VALUES)

    def depend_on(self, shop: str, assumed: Mapping[str, str], response: Response) -> None:
        """Has the page read again if one of its guesses is ever refuted."""
        lease, known = page_lease(), self.known(shop)
        for name, guess in assumed.items():
            if known.get(name) != guess and not _is_worth_waiting_for(name):
                lease.when_noted(_note(shop, name), asked_again(response), other_than=guess)

    def leaves_dates_open(self, shop: str, assumed: Mapping[str, str]) -> bool:
        """Whether a page guessed an order of day and month that a later page may yet settle."""
        return any(_is_worth_waiting_for(name) and name not in self.known(shop) for name in assumed)

    async def ignored_parameters(self, shop: str) -> Collection[str]:
        """Those that make no other page of a product's."""
        return await self._worker.job.notes(page_lease().run, _note(shop, "ignored parameters"))

    def learn_canonical(self, shop: str, asked: str, canonical: str) -> None:
        if url_parts.segments(asked) == url_parts.segments(canonical):
            for name in url_parts.parameters(asked).keys() - url_parts.parameters(canonical).keys():
                page_lease().note(_note(shop, "ignored parameters"), name, most=_MOST_PARAMETERS)


def asked_again(response: Response) -> Request:
    """The request for this page as it was queued, to be answered from the cache where there is one."""
    asked = response.request
    assert asked
    url = first_url(response) if asked.method == "GET" else response.url
    return Request(url, meta={FROM_THIS_RUN: True}, cb_kwargs=asked.cb_kwargs, dont_filter=True)


def _is_worth_waiting_for(name: str) -> bool:
    """Under `max_pages`, a page that is held back might never be read."""
    return name.startswith(DATE_ORDER) and "max_pages" not in page_lease().options


def _note(shop: str, name: str) -> str:
    return f"fact {shop} {name}"
