"""A page of a platform's list of its products."""

from collections.abc import AsyncIterator
from typing import Any

from msgspec.structs import replace
from scrapy import Request
from scrapy.http import Response

from crawler.extract.matching import home_of
from crawler.frontier.entries import NEWS
from crawler.frontier.verdicts import Skip, TryAgain
from crawler.parsing.reading import Purpose
from crawler.shops.skips import NothingThere
from crawler.spiders.tasks.category import MenuTask
from crawler.spiders.tasks.product import unranked_request
from crawler.spiders.tasks.selection import SelectionTask
from crawler.spiders.tasks.sitemap import note_cut_off
from crawler.spiders.tasks.visit import Visit


class CatalogueTask(SelectionTask, frozen=True, tag="catalogue"):
    home: str = ""  # whose menu is followed if the list fails
    is_later: bool = False  # than the list's first page

    async def run(self, visit: Visit, response: Response) -> AsyncIterator[Any]:
        try:
            reading = (await visit.read(response, Purpose("catalogue", words=self.selection.words))).reading
        except TryAgain:
            if not (visit.lease.is_last_try and visit.fall_back()):
                raise
            raise Skip(NothingThere.NO_CATALOGUE) from None
        for entry in reading.results.entries.values():
            if entry.is_match:
                yield unranked_request(entry, self.selection)
        if reading.page.next_url:
            # This ends a pager that goes round.
            news = [f"{self.selection.start} {url}" for url in reading.page.product_urls]
            yield replace(self, is_later=True).request(reading.page.next_url, {NEWS: news})

    def fallback(self, visit: Visit) -> Request:
        if self.is_later:
            note_cut_off(visit)
        return MenuTask(self.selection).request(self.home or home_of(visit.request.url))
