"""In an incremental run, drops the requests for what is already stored.

That is the reviews of a product whose declared count is unchanged, and with `incremental=cards` also
the page of a product whose card is unchanged. Every run notes the cards, so that the next one can tell.
"""

from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.fetch.cache import NOT_BEFORE, fetched_at
from crawler.frontier.entries import STAGE
from crawler.frontier.lease import Lease, current_lease
from crawler.items import BY_LASTMOD, CardRead, Product, SeenOnCard, shop_of
from crawler.shops import aliases
from crawler.spiders.tasks import new_reviews, task_of
from crawler.spiders.tasks.digests import contradicts, terms_digest
from crawler.spiders.tasks.product import ProductTask
from crawler.spiders.tasks.reviews import ReviewsTask
from crawler.store.runs.incremental import StoredCard
from crawler.store.writer import stream
from crawler.store.writer.known import HandOver
from crawler.urls import without_secrets

_SAMPLE = "crawler_sample"  # in a request's meta: the terms that its page should still have


class IncrementalMiddleware:
    ignores_reviews = True  # see dispatch/bundles.py

    def __init__(self, crawler: Crawler) -> None:
        self._hand_over = HandOver.of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        if response and (lease := current_lease()):  # there is none after a failed download
            if lease.stage == "product" and response.request:
                task = _product_task(response.request)
                if task.digest:
                    result = _noting_the_card(result, response.request, task, lease)
                elif lease.options.get("incremental") == "cards" and response.cb_kwargs:
                    lease.count("cards_without_price")
            if lease.options.get("incremental", "0") != "0":
                result = self._less_what_is_stored(result, response, lease)
        async for output in result:
            yield output

    async def _less_what_is_stored(
        self, result: AsyncIterator[Any], response: Response, lease: Lease
    ) -> AsyncIterator[Any]:
        by_cards = lease.options["incremental"] == "cards" and lease.stage == "search"
        routes: list[Request] = []
        pages: list[Request] = []
        count: tuple[str, int] | None = None
        error: Exception | None = None
        try:
            async for output in result:
                stage = output.meta.get(STAGE) if isinstance(output, Request) else None
                if stage == "comments" or (stage == "product" and by_cards):
                    (routes if stage == "comments" else pages).append(output)
                    continue
                if isinstance(output, Product) and output.review_count:
                    count = (output.url, output.review_count)
                yield output
        except Exception as raised:  # a page that fails still gives what it found
            error = raised
        if routes and count:
            routes = await self._less_stored_reviews(routes, *count, lease)
        for request in (*routes, *await self._less_unchanged(pages, response, lease)):
            yield request
        if error:
            raise error

    async def _less_stored_reviews(
        self, routes: list[Request], url: str, declared: int, lease: Lease
    ) -> list[Request]:
        stored = await (await self._hand_over.known(lease.run)).reviews(url)
        if stored and stored.declared == declared:
            lease.count("reviews_unchanged")
            return []
        if stored and stored.latest_day and stored.declared < declared:
            before = new_reviews.Stored(stored.declared, stored.latest_day, stored.on_latest_day)
            return [request for route in routes if (request := _only_new(route, before))]
        return routes

    async def _less_unchanged(self, pages: list[Request], listing: Response, lease: Lease) -> list[Request]:
        if not pages:
            return []
        known = await self._hand_over.known(lease.run)
        tasks = [_product_task(page) for page in pages]
        cards = await known.cards([task.digest for task in tasks if task.digest])
        return [
            page
            for page, task in zip(pages, tasks, strict=True)
            if not task.digest or _must_be_fetched(page, task, cards.get(task.digest), listing, lease)
        ]


def _only_new(request: Request, stored: new_reviews.Stored) -> Request | None:
    task = task_of("comments", request.cb_kwargs)
    if not isinstance(task, ReviewsTask):
        return request
    shortened = task.only_new(stored)
    return shortened.request(request.url) if shortened else None


def _must_be_fetched(
    page: Request, task: ProductTask, card: StoredCard | None, listing: Response, lease: Lease
) -> bool:
    page.meta[NOT_BEFORE] = fetched_at(listing)  # or the cache may answer from before the card's change
    if card and card.is_sample:
        page.meta[_SAMPLE] = card.terms
    elif card:
        _confirm_by_card(page, task, card, listing, lease)
        return False
    return True


def _confirm_by_card(
    page: Request, task: ProductTask, card: StoredCard, listing: Response, lease: Lease
) -> None:
    search, number, rank = task.found or (None, None, None)
    seen = SeenOnCard(
        url=card.url,
        confirmed_by="sitemap" if (task.digest or "").startswith(BY_LASTMOD) else "card",
        search_url=search and without_secrets(search),
        search_page=number,
        search_rank=rank,
        fetched_at=datetime.fromtimestamp(fetched_at(listing), UTC).isoformat(timespec="milliseconds"),
    )
    lease.add_record(stream.encode(seen))
    aliases.note_address(card.url, card.alias)
    lease.add_alias(page)  # or a sitemap, or another listing's card, would have it fetched after all
    lease.when_noted(_unreliable(page.url), page)


async def _noting_the_card(
    result: AsyncIterator[Any], request: Request, task: ProductTask, lease: Lease
) -> AsyncIterator[Any]:
    async for output in result:
        if isinstance(output, Product) and task.digest:
            terms = terms_digest(output)
            if not contradicts(task.card, output):  # or a stale page's price would stand for good
                card = CardRead(url=output.url, digest=task.digest, terms=terms, alias=aliases.digest(output))
                lease.add_record(stream.encode(card))
            if expected := request.meta.get(_SAMPLE):
                lease.count("cards_sampled")
                if terms != expected:
                    asked = request.meta.get("redirect_urls", [request.url])[0]
                    lease.count(f"cards_unreliable: {shop_of(asked)}")
                    lease.note(_unreliable(asked), "yes", most=1)
        yield output


def _product_task(request: Request) -> ProductTask:
    task = task_of("product", request.cb_kwargs)
    assert isinstance(task, ProductTask)
    return task


def _unreliable(url: str) -> str:
    """The note that lets loose the pages which a shop's cards were taken to stand for."""
    return f"cards unreliable {shop_of(url)}"
