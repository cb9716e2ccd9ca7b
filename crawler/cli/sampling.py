"""Some of a shop's pages of each kind, for `rules`."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from scrapy import Request
from scrapy.http import Response, TextResponse

from crawler.cli.preview import PreviewSpider
from crawler.extract import Page
from crawler.frontier.verdicts import Fail
from crawler.parsing.reading import Purpose

# Enough to meet a shop's layouts for a sale, for variants and for what is sold out.
_PRODUCTS = 20
_REVIEW_PAGES = 3


class SamplingSpider(PreviewSpider):
    """From a listing: its next page, products from all along it, and a few pages of their reviews."""

    name = "rules"

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        self.samples: dict[str, tuple[str, bool]] = {}  # by URL: the HTML, and whether a card led there
        self._review_pages = 0

    async def on_response(self, response: Response, **context: Any) -> AsyncIterator[Any]:
        step = context.get("step")
        result = await self.reader.read(response, Purpose("product" if step == "product" else "start"))
        page = result.reading.page
        if page.obstacle:
            raise Fail(page.obstacle)
        self.page = self.page or page
        self.was_rendered = self.was_rendered or result.was_rendered
        if isinstance(response, TextResponse) and not result.was_rendered:
            self.samples[response.url] = response.text, bool(step == "product" and page.product)
        for request in self._onward(page, step):
            yield request

    def _onward(self, page: Page, step: str | None) -> Iterator[Request]:
        if step is None and (urls := page.product_urls):
            spread = (urls[place * len(urls) // _PRODUCTS] for place in range(_PRODUCTS))
            yield from (Request(url, cb_kwargs={"step": "product"}) for url in dict.fromkeys(spread))
            if page.next_url:
                yield Request(page.next_url, cb_kwargs={"step": "listing"})
        routes = [route for route in page.review_routes if route.source == "html" and not route.is_guess]
        if page.product and routes and step != "reviews" and self._review_pages < _REVIEW_PAGES:
            self._review_pages += 1
            yield Request(routes[0].url, cb_kwargs={"step": "reviews"})
