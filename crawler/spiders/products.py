"""Product pages."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from scrapy.http import Response

from crawler.fetch.cache import keep_in_cache
from crawler.frontier.verdicts import Skip
from crawler.parsing.page_reader import Result
from crawler.parsing.reading import Purpose
from crawler.shops.skips import NothingThere
from crawler.spiders.pages import leads_home, stamped
from crawler.spiders.reviews import ReviewPages

SearchPosition = tuple[str, int, int]  # where a search listed a product: the search's URL, the page, the rank


class ProductPages(ReviewPages):
    async def parse_product(
        self, response: Response, found: SearchPosition | None = None
    ) -> AsyncIterator[Any]:
        if leads_home(response):  # which may feature some other product
            raise Skip(NothingThere.LEADS_HOME)
        result = await self.read(response, Purpose("product"))
        page = result.reading.page
        outputs = self.product_output(response, result, found) if page.product else ()
        for output in await self.shortcut.take_reviews(outputs):
            yield output
        self.conclude(result)
        if page.product is None:
            keep_in_cache()  # rules may find one
            if page.needs_rendering:
                raise Skip("it needs a browser, and render is never")
            moved = "redirect_urls" in response.meta
            raise Skip(NothingThere.MOVED if moved else NothingThere.NO_PRODUCT)

    async def parse_comments(self, response: Response, **context: Any) -> AsyncIterator[Any]:
        outputs = self.parse_reviews(response, **context) if context else self._start_page(response)
        async for output in outputs:
            yield output

    async def _start_page(self, response: Response) -> AsyncIterator[Any]:
        if leads_home(response):
            raise Skip(NothingThere.LEADS_HOME)
        result = await self.read(response, Purpose("start"))
        for output in self.product_output(response, result):
            yield output
        self.conclude(result)

    def product_output(
        self, response: Response, result: Result, found: SearchPosition | None = None
    ) -> Iterator[Any]:
        page = result.reading.page
        if product := page.product:
            product.search_url, product.search_page, product.search_rank = found or (None, None, None)
            stamped([product], result)
        reviews = list(self.review_output(response, result))  # before a pipeline can change the product
        if product:
            yield product
        yield from reviews
