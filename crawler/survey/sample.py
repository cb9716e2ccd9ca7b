"""Chooses and reads the sample that a shop's layout is learnt from. It depends only on the start pages.

The crawl would fetch all of its pages anyway, and is given these responses instead; see fetch/ahead.py.
"""

import asyncio
from collections import deque
from collections.abc import Mapping, Sequence
from typing import TypeVar

from scrapy.http import Response

from crawler.extract.addresses.paths import is_home
from crawler.extract.layout import SAMPLE_PRODUCTS
from crawler.extract.page import Kinship
from crawler.items import Product
from crawler.parsing.reading import Entry, Purpose, Reading
from crawler.survey.catalogues import entries_of, listed_results, pages_of
from crawler.survey.scout import Scout

T = TypeVar("T")

FEWEST_PRODUCTS = 4  # too little can be learnt from fewer

_LARGEST_WAVE = 8
_MOST_LINKS_TRIED = 12  # of a menu, in the search for listings


class Sample:
    def __init__(self, scout: Scout, in_hand: Mapping[str, Response], words: str | None) -> None:
        """`in_hand` has the responses that need no fetching, by address. `words` are what we search for."""
        self._scout = scout
        self._in_hand = in_hand
        self._words = words
        self.observations: list[bytes] = []
        self.entries: list[Entry] = []  # the products that the start pages lead to
        self.start_products: list[str] = []  # the start pages that are products themselves
        self.is_from_a_list = False
        self.is_cut_short = False  # by an outage, a block or the like
        self._listings = 0
        self._scouts: dict[str, Scout] = {}  # for each address, with the cookies of the start that led to it

    async def walk(self, starts: Sequence[str], *, most_listings: int, most_products: int) -> None:
        """Reads start pages, and then the listings that they lead to, until it has enough of either kind."""
        links: deque[str] = deque()
        for url in starts:
            self._scouts[url] = self._scout.starting_at(url) if len(starts) > 1 else self._scout
            if reading := await self._observe(url, Purpose("start", words=self._words)):
                self.start_products += [url] * bool(reading.page.product)
                links += await self._take_in(url, reading, is_start=True)
            if self._listings >= most_listings or len(self.start_products) >= most_products:
                return
        tried = set(starts)
        while links and self._listings < most_listings and len(tried) < len(starts) + _MOST_LINKS_TRIED:
            if (url := links.popleft()) not in tried:
                tried.add(url)
                if reading := await self._observe(url, Purpose("category", words=self._words)):
                    links += await self._take_in(url, reading)

    def chosen(self, count: int = SAMPLE_PRODUCTS) -> list[Entry]:
        """Products from all along the listings, so that a sale or a brand does not fill the sample."""
        entries = list({entry.url: entry for entry in self.entries}.values())
        return spread(entries, count - len(self.start_products))

    async def observe_products(self) -> None:
        """It stops at a wave that brings no product, so that a shop in trouble is hardly asked."""
        chosen = self.chosen()
        if len(chosen) + len(self.start_products) < FEWEST_PRODUCTS:
            return
        size = min(self._scout.crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"), _LARGEST_WAVE)
        size = max(size, 2)
        for start in range(0, len(chosen), size):
            wave = chosen[start : start + size]
            visits = (
                self._observe(each.url, Purpose("product", card=each.card, is_promised=True)) for each in wave
            )
            readings = await asyncio.gather(*visits)
            if len(wave) > 1 and not any(reading and reading.page.product for reading in readings):
                self.is_cut_short = not any(readings)
                return

    async def read_products(
        self, entries: Sequence[Entry], layout: bytes | None, listed: Mapping[str, Product] | None = None
    ) -> dict[str, Reading]:
        """These products and the start pages that are products. `listed` has the list's trusted rows."""
        purposes = {url: Purpose("product", is_promised=True) for url in self.start_products}
        for each in entries:
            row = listed.get(each.url) if listed else None
            purposes[each.url] = Purpose("product", card=each.card, is_promised=each.is_promised, listed=row)
        visits = (self._scout_for(url).visit(url, purposes[url]._replace(layout=layout)) for url in purposes)
        readings = zip(purposes, await asyncio.gather(*visits), strict=True)
        return {url: reading for url, reading in readings if reading}

    def _scout_for(self, url: str) -> Scout:
        return self._scouts.get(url, self._scout)

    async def _observe(self, url: str, purpose: Purpose) -> Reading | None:
        scout, purpose = self._scout_for(url), purpose._replace(wants_observation=True)
        response = self._in_hand.get(url)
        reading = await (scout.read(response, purpose) if response else scout.visit(url, purpose))
        # What a script has yet to draw says nothing of the drawn pages.
        if reading and reading.observation and not (reading.page.needs_rendering and reading.is_empty):
            self.observations.append(reading.observation)
        return reading

    async def _take_in(self, url: str, reading: Reading, *, is_start: bool = False) -> list[str]:
        """Notes a page's products, and gives the links that the crawl will follow from it."""
        scout, known = self._scout_for(url), len(self.entries)
        links = await self._products_and_links(scout, reading, url if is_start else None)
        for found in (*links, *(entry.url for entry in self.entries[known:])):
            self._scouts.setdefault(found, scout)
        return links

    async def _products_and_links(self, scout: Scout, reading: Reading, start: str | None) -> list[str]:
        """`start` is the page's address, if it is a start page."""
        results = reading.results
        catalogue = results.own_catalogue(start) if start else None
        if catalogue and (page := await anext(pages_of(scout, catalogue, 1), None)):
            entries = await entries_of(scout, catalogue, page.rows, page.variant_lists, self._words)
            self.entries += [entry for entry in entries if entry.is_match]
            self.is_from_a_list = True
            return []
        if scout.wants_only_prices and (listed := await listed_results(scout, reading)):
            self.entries += listed.values()
            self.is_from_a_list = True
            return []
        promised = [entry for entry in results.entries.values() if entry.is_promised]
        self.entries += [entry for entry in promised if entry.is_match]
        self._listings += bool(promised)
        needed = Kinship.NONE if start and (results.is_home or is_home(start)) else Kinship.SUBCATEGORY
        categories = [link.url for link in results.categories if link.kinship >= needed]
        return [*filter(None, [reading.page.next_url if promised else None]), *categories]


def spread(things: Sequence[T], count: int) -> list[T]:
    """So many of them, evenly spaced."""
    count = min(count, len(things))
    return [things[place * len(things) // count] for place in range(count)]
