"""Product pages, and the routes to their reviews."""

from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, Concatenate, ParamSpec, TypeVar
from zlib import crc32

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from crawler import reading
from crawler.extract import Page
from crawler.extract.page import Route
from crawler.extract.sources import Answer, UnexpectedAnswer
from crawler.fetch.cache import fetched_at
from crawler.frontier.lease import CURRENT
from crawler.frontier.verdicts import Fail, Skip
from crawler.items import Record
from crawler.pool import Pool
from crawler.spiders.base import StageSpider, request_for

P = ParamSpec("P")
T = TypeVar("T")

Found = tuple[str, int, int]  # where a search listed a product: the search's URL, the page, the rank
Routes = Sequence[Sequence[str]]  # [source, url] pairs, the best first

# Past its last page, a shop may send that page again for ever. But a page also comes twice when
# a whole page of new reviews pushes the rest along, so one repeat is not yet the end.
_REPEATS_AT_THE_END = 2


class ProductPages(StageSpider):
    async def start(self) -> AsyncIterator[Any]:
        Pool.of(self.crawler).warm_up(reading.__name__)
        async for request in super().start():
            yield request

    async def parse_product(self, response: Response, found: Found | None = None) -> AsyncIterator[Any]:
        page = await self.read_page(response)
        refuse(page.obstacle)
        if page.product is None:
            raise Skip("no product on the page")
        for output in self.product_output(response, page, found):
            yield output

    async def parse_comments(
        self,
        response: Response,
        product: str | None = None,
        source: str = "html",
        fallbacks: Routes = (),
        before: int = 0,
        repeats: int = 0,
    ) -> AsyncIterator[Any]:
        if product is None:  # a start page
            page = await self.read_page(response)
            refuse(page.obstacle)
            for output in self.product_output(response, page):
                yield output
            return
        answer = await self.read_route(response, source, product)
        for comment in stamped(answer.comments, response):
            yield comment
        said = [
            (comment.review_id, comment.author, comment.body, comment.published)
            for comment in answer.comments
        ]
        digest = crc32(ascii(said).encode())
        repeats = repeats + 1 if digest == before else 0
        if repeats < _REPEATS_AT_THE_END:
            for route in answer.routes:
                yield route_request(
                    "comments", route, fallbacks, product=product, before=digest, repeats=repeats
                )

    def product_output(self, response: Response, page: Page, found: Found | None = None) -> Iterator[Any]:
        if product := page.product:
            product.search_url, product.search_page, product.search_rank = found or (None, None, None)
            yield from stamped([product], response)
        yield from stamped(page.comments, response)
        if page.review_routes:
            best, *others = page.review_routes
            fallbacks = [[route.source, route.url] for route in others]
            yield route_request("comments", best, fallbacks, product=product.url if product else response.url)

    def on_failure(self, failure: Failure) -> Any:
        return self._fallback(failure.request) or failure  # type: ignore[attr-defined]

    async def read(
        self,
        reader: Callable[Concatenate[reading.Body, str | None, P], T],
        response: Response,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
        body = reading.Body(response.url, content_type, response.body)
        return await Pool.of(self.crawler).run(reader, body, self.worker.options.get("site"), *args, **kwargs)

    async def read_page(self, response: Response) -> Page:
        return await self.read(reading.read_page, response)

    async def read_route(self, response: Response, source: str, product: str) -> Answer:
        """If the answer is of no use the page fails, so that users see it, and the next best route is taken."""
        try:
            answer = await self.read(reading.read_route, response, source, product)
            refuse(answer.obstacle)
        except (UnexpectedAnswer, Fail) as error:
            for request in self._fallback(response.request):
                self.crawler.engine.crawl(request)
            raise Fail(str(error)) from None
        return answer

    @staticmethod
    def _fallback(request: Request | None) -> list[Request]:
        lease = CURRENT.get()
        if not (request and lease and (fallbacks := request.cb_kwargs.get("fallbacks"))):
            return []
        route = Route(*fallbacks[0])
        return [route_request(lease.stage, route, fallbacks[1:], product=request.cb_kwargs.get("product"))]


def route_request(stage: str, route: Route, fallbacks: Routes, **context: Any) -> Request:
    source = None if route.source == "html" else route.source
    return request_for(stage, route.url, source=source, fallbacks=fallbacks, **context)


def refuse(obstacle: str | None) -> None:
    if obstacle:
        raise Fail(obstacle)


def stamped(records: Sequence[Record], response: Response) -> Sequence[Record]:
    moment = datetime.fromtimestamp(fetched_at(response), UTC).isoformat(timespec="milliseconds")
    for record in records:
        record.fetched_at = moment
    return records
