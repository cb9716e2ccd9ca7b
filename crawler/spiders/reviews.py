"""The routes to a product's reviews, and the pages that they lead to."""

from collections.abc import AsyncIterator, Iterator
from copy import deepcopy
from functools import cached_property
from typing import Any
from zlib import crc32

from scrapy.http import Response

from crawler.frontier.entries import NEWS
from crawler.frontier.verdicts import Skip
from crawler.items import Product
from crawler.parsing.page_reader import Result
from crawler.parsing.reading import Purpose
from crawler.pipelines.shortcut import Shortcut
from crawler.shops.skips import NothingThere
from crawler.spiders.pages import PageSpider, Routes, leads_home, route_request, stamped

# Past its last page, a shop may send that page again for ever. But a page also comes twice when
# a whole page of new reviews pushes the rest along, so one repeat is not yet the end.
_REPEATS_AT_THE_END = 2


class ReviewPages(PageSpider):
    @cached_property
    def shortcut(self) -> Shortcut:
        return Shortcut(self.crawler)

    async def parse_reviews(
        self,
        response: Response,
        product: str,
        source: str = "html",
        fallbacks: Routes = (),
        before: int = 0,
        repeats: int = 0,
        uncounted: Product | None = None,
    ) -> AsyncIterator[Any]:
        """`before` is a digest of the previous page. `uncounted` is the product, if it declared no total."""
        if leads_home(response):  # whose testimonials are not this product's reviews
            self.fall_back(response.request)
            raise Skip(NothingThere.LEADS_HOME)
        result = await self.read(response, Purpose("route", source=source, product_url=product))
        page = result.reading.page
        if uncounted and result.reading.declared:
            uncounted.review_count = result.reading.declared
            uncounted.sources["review_count"] = "reviews"
            yield uncounted
        for comment in await self.shortcut.take_reviews(stamped(page.comments, result)):
            yield comment
        if not (page.comments or before):  # such as a widget that the shop has stopped using
            self.fall_back(response.request)
        said = (f"{c.review_id} {c.author} {c.published} {c.rating} {c.body}" for c in page.comments)
        digest = crc32("".join(said).encode(errors="replace"))
        repeats = repeats + 1 if digest == before else 0
        news = {NEWS: [f"{product} {source} {digest} {repeats}"]}  # ends a pager that goes round
        for route in page.review_routes if repeats < _REPEATS_AT_THE_END else ():
            yield route_request(
                "comments", route, fallbacks, news, product=product, before=digest, repeats=repeats
            )
        self.conclude(result)

    def review_output(self, response: Response, result: Result) -> Iterator[Any]:
        """The reviews on a product's page, and the request for the rest."""
        page = result.reading.page
        product = page.product
        if page.review_routes:
            best, *others = page.review_routes
            yield route_request(
                "comments",
                best,
                [[route.source, route.url] for route in others],
                product=product.url if product else response.url,
                uncounted=deepcopy(product) if product and not product.review_count else None,
            )
        yield from stamped(page.comments, result)
