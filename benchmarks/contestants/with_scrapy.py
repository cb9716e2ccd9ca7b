"""Stock Scrapy with scrapy-redis, the file cache and batched SQLite. REDIS_URL is in the environment."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import TextResponse

from benchmarks.contestants import CONCURRENCY, selectors
from benchmarks.contestants.records import Database, Row


class ShopSpider(Spider):
    name = "shop"

    def parse(self, response: TextResponse) -> Iterator[Any]:
        yield from response.follow_all(css=selectors.PRODUCT_LINKS, callback=self.parse_product)
        yield from response.follow_all(css=selectors.NEXT_PAGE)

    def parse_product(self, response: TextResponse) -> Iterator[Any]:
        product = selectors.product(response.selector)
        yield product
        url = product["url"]
        if product["review_count"]:
            yield response.follow(f"{url}/reviews", self.parse_reviews, cb_kwargs={"product_url": url})

    def parse_reviews(self, response: TextResponse, product_url: str) -> Iterator[Any]:
        yield from selectors.reviews(response.selector, product_url)
        yield from response.follow_all(
            css=selectors.NEXT_PAGE, callback=self.parse_reviews, cb_kwargs={"product_url": product_url}
        )


class ToSqlite:
    def open_spider(self) -> None:
        self._database = Database(sys.argv[2])

    def process_item(self, item: Row) -> Row:
        self._database.add(item)
        return item

    def close_spider(self) -> None:
        self._database.close()


if __name__ == "__main__":
    process = AsyncCrawlerProcess(
        {
            "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
            "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
            "REDIS_URL": os.environ["REDIS_URL"],
            "ITEM_PIPELINES": {ToSqlite: 300},
            "HTTPCACHE_ENABLED": True,
            "HTTPCACHE_DIR": str(Path("cache").absolute()),
            "ROBOTSTXT_OBEY": True,
            "CONCURRENT_REQUESTS": CONCURRENCY,
            "CONCURRENT_REQUESTS_PER_DOMAIN": CONCURRENCY,
            "DOWNLOAD_DELAY": 0,
            "LOG_LEVEL": "WARNING",
            "TELNETCONSOLE_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
        }
    )
    process.crawl(ShopSpider, start_urls=[sys.argv[1]])
    process.start()
