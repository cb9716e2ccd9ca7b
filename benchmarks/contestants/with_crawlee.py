"""Crawlee with parsel and batched SQLite. Its queue is in memory: its fastest, but lost in a crash."""

import asyncio
import sys
from contextlib import closing
from urllib.parse import urljoin

from crawlee import ConcurrencySettings, Request
from crawlee.crawlers import ParselCrawler, ParselCrawlingContext
from crawlee.storage_clients import MemoryStorageClient

from benchmarks.contestants import CONCURRENCY, selectors
from benchmarks.contestants.records import Database


async def follow(context: ParselCrawlingContext, links: str, label: str | None) -> None:
    urls = [urljoin(context.request.url, href) for href in context.selector.css(links).getall()]
    await context.add_requests([Request.from_url(url, label=label) for url in urls])


async def crawl(search_url: str, database: Database) -> None:
    crawler = ParselCrawler(
        storage_client=MemoryStorageClient(),
        # Fixed, or it would start low and back off when the processor is busy.
        concurrency_settings=ConcurrencySettings(
            min_concurrency=CONCURRENCY, desired_concurrency=CONCURRENCY, max_concurrency=CONCURRENCY
        ),
        respect_robots_txt_file=True,
        configure_logging=False,
    )

    @crawler.router.default_handler
    async def search(context: ParselCrawlingContext) -> None:
        await follow(context, selectors.PRODUCT_LINKS, "product")
        await follow(context, selectors.NEXT_PAGE, None)

    @crawler.router.handler("product")
    async def product(context: ParselCrawlingContext) -> None:
        row = selectors.product(context.selector)
        database.add(row)
        await context.add_requests([Request.from_url(f"{row['url']}/reviews", label="reviews")])

    @crawler.router.handler("reviews")
    async def reviews(context: ParselCrawlingContext) -> None:
        for row in selectors.reviews(context.selector, context.request.url.rpartition("/reviews")[0]):
            database.add(row)
        await follow(context, selectors.NEXT_PAGE, "reviews")

    await crawler.run([search_url])


if __name__ == "__main__":
    with closing(Database(sys.argv[2])) as opened:
        asyncio.run(crawl(sys.argv[1], opened))
