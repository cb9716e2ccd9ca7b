"""Bare aiohttp and selectolax with batched SQLite: no queue, cache, retry or robots.txt. The limit."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import closing
from urllib.parse import urljoin

from aiohttp import ClientSession, TCPConnector
from selectolax.lexbor import LexborHTMLParser, LexborNode

from benchmarks.contestants import CONCURRENCY
from benchmarks.contestants.records import Database, Row, product_row


async def fetch(session: ClientSession, url: str) -> LexborHTMLParser:
    async with session.get(url) as response:
        return LexborHTMLParser(await response.read())


async def pages_from(session: ClientSession, url: str | None) -> AsyncIterator[LexborHTMLParser]:
    while url:
        page = await fetch(session, url)
        yield page
        link = page.head.css_first("link[rel=next]")
        url = urljoin(url, link.attrs["href"]) if link else None


def review_row(review: LexborNode, product_url: str) -> Row:
    def text(selector: str) -> str | None:
        node = review.css_first(selector)
        return node.text() if node else None

    return {
        "product_url": product_url,
        "author": text("[itemprop=author] span"),
        "rating": float(review.css_first("[itemprop=ratingValue]").attrs["content"]),
        "title": text("h3"),
        "body": text(".review__body"),
        "published": review.css_first("time").attrs["datetime"],
        "verified": bool(review.css_first(".review__badge")) or None,
        "reply": text(".review__reply p"),
    }


async def crawl_product(session: ClientSession, url: str, database: Database) -> None:
    product = product_row((await fetch(session, url)).css_first('script[type="application/ld+json"]').text())
    database.add(product)
    async for page in pages_from(session, f"{product['url']}/reviews"):
        for review in page.css("article.review"):
            database.add(review_row(review, product["url"]))


async def crawl(search_url: str, database: Database) -> None:
    connector = TCPConnector(limit=CONCURRENCY)
    async with (
        ClientSession(connector=connector, raise_for_status=True) as session,
        asyncio.TaskGroup() as tasks,
    ):
        async for page in pages_from(session, search_url):
            for link in page.css(".card__title a"):
                tasks.create_task(crawl_product(session, urljoin(search_url, link.attrs["href"]), database))


if __name__ == "__main__":
    with closing(Database(sys.argv[2])) as opened:
        asyncio.run(crawl(sys.argv[1], opened))
