"""Parts that all of a crawler's components share."""

from typing import Self

from scrapy.crawler import Crawler


class Component:
    """A middleware or an extension whose constructor takes the crawler."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)  # type: ignore[call-arg]


class PerCrawler(Component):
    """Made by whoever asks first: Scrapy's extensions cannot reach each other while they are being built."""

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        parts: dict[type, Self] = vars(crawler).setdefault("shared_parts", {})
        if cls not in parts:
            parts[cls] = cls.from_crawler(crawler)
        return parts[cls]
