"""Scrapy's parser of robots.txt, which also obeys a group that names this crawler with a version."""

import re
from typing import Self

from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.robotstxt import ProtegoRobotParser

from crawler.domains import may_hold_sitemap


class RobotsParser(ProtegoRobotParser):
    @classmethod
    def from_crawler(cls, crawler: Crawler, robotstxt_body: bytes) -> Self:
        """Site owners copy `fleet-crawler/1.0` from their logs, and mean every version."""
        agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"] or "*"
        name = re.escape(agent.partition("/")[0].encode())
        versioned = rb"(?i)(user-?agent[ \t]*:[ \t]*%b)[/ ][^\r\n]*" % name
        return super().from_crawler(crawler, re.sub(versioned, rb"\1", robotstxt_body))


def sitemaps_in(robots: Response, shop: str) -> list[str]:
    """Those that can be of the shop at this address."""
    urls = map(robots.urljoin, ProtegoRobotParser(robots.body, None).sitemaps())
    return [url for url in urls if may_hold_sitemap(url, shop)]
