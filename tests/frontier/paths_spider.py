"""Sends one request down each way through Scrapy, and writes down how the frontier ended it."""

import asyncio
import json
from pathlib import Path

from scrapy import Request, Spider, signals
from scrapy.exceptions import CloseSpider, DropItem, IgnoreRequest
from scrapy.http import Response

from crawler.frontier import entries
from crawler.frontier.worker import Worker


class Meddler:
    def process_request(self, request):
        if request.url.endswith("/ignored"):
            raise IgnoreRequest("not wanted")

    def process_exception(self, request, exception):
        if request.url.endswith("/recovered"):
            return Response(request.url)
        return None


class Pipeline:
    async def process_item(self, item):
        await asyncio.sleep(0.01)
        if item["page"] == "dropped":
            raise DropItem("not wanted")
        if item["page"] == "pipeline-raises":
            raise OSError("disk full")
        return item


class PathsSpider(Spider):
    name = "paths"
    allowed_domains = ["127.0.0.1"]
    custom_settings = {
        "ADDONS": {"crawler.addon.Addon": 0},
        "DOWNLOADER_MIDDLEWARES": {Meddler: 10},
        "ITEM_PIPELINES": {Pipeline: 10},
        "ROBOTSTXT_OBEY": True,
        "REDIRECT_MAX_TIMES": 3,
        "RETRY_TIMES": 2,
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }

    @classmethod
    def from_crawler(cls, crawler, **arguments):
        spider = super().from_crawler(crawler, **arguments)
        crawler.signals.connect(spider.watch, signals.spider_opened)
        return spider

    def watch(self):
        self.endings = {}
        held = Worker.of(self.crawler).held
        end = held.end

        def note(ending):
            lease = ending.lease
            found = [last_part(entries.url_of(page.body)) for page in ending.for_commit()["found"]]
            story = self.endings.setdefault(last_part(entries.url_of(lease.body)), [])
            story.append([ending.outcome, ending.reason, found, lease.items])
            end(ending)

        held.end = note

    def closed(self, reason):
        Path("endings.json").write_text(json.dumps(self.endings))

    async def start(self):
        for url in self.pages.split():
            errback = self.recover if "+errback" in url else self.explode if "errback-raises" in url else None
            yield Request(url, errback=errback, meta={"name": last_part(url)})

    async def parse(self, response):
        name = response.meta["name"]
        if name.startswith("child"):
            return
        if name == "raises-before":
            raise ValueError("early")
        if name == "closes":
            raise CloseSpider("enough")
        await asyncio.sleep(0.01)  # so that pages interleave
        yield {"page": name}
        meta = response.meta if name == "copied-meta" else {}
        yield Request(f"{self.site}/child-of-{name}", meta=meta | {"name": "child"})
        if name == "raises-after":
            raise ValueError("late")
        if name == "unqueueable":
            yield Request(f"{self.site}/never", meta={"socket": object()})
        if name == "background":
            self.task = asyncio.create_task(self.later())

    async def later(self):
        await asyncio.sleep(0.2)
        self.crawler.engine.crawl(Request(f"{self.site}/child-of-a-task", meta={"name": "child"}))

    def recover(self, failure):
        name = failure.request.meta["name"]
        yield Request(f"{self.site}/child-of-{name}", meta={"name": "child"})

    def explode(self, failure):
        raise KeyError("errback")


def last_part(url):
    return url.rpartition("/")[2]
