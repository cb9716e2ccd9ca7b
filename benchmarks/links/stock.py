"""The baseline: a CrawlSpider on scrapy-redis's scheduler that writes each page's links to a file."""

from typing import Any
from urllib.parse import urlsplit

from scrapy.http import TextResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class StockSpider(CrawlSpider):
    name = "stock"
    rules = (Rule(LinkExtractor(), callback="parse_start_url", follow=True),)
    custom_settings = {
        "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
        "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
        # As in our `fast` profile.
        "CONCURRENT_REQUESTS": 96,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 64,
        "DOWNLOAD_DELAY": 0,
        "ROBOTSTXT_OBEY": True,
        "LOG_LEVEL": "WARNING",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }

    def __init__(self, url: str, **given: Any) -> None:
        super().__init__(start_urls=[url], allowed_domains=[urlsplit(url).hostname], **given)

    def parse_start_url(self, response: TextResponse, **_: Any) -> Any:  # type: ignore[override]
        links = [response.urljoin(href) for href in response.xpath("//a/@href").getall()]
        yield {"url": response.url, "title": response.xpath("//title/text()").get(), "links": links}
