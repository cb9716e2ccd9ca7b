"""What the `pool` and `options` benchmarks put inside a crawl, through settings, as a user would."""

import asyncio
import time
from pathlib import Path
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from crawler.items import Comment, Product

STEP_SECONDS = 0.5
STALL_FILE = "longest-stall"

_TICK_SECONDS = 0.005


def heavy_step(record: object) -> None:
    """Counts CPU time, so that it takes longer when it has to share a core."""
    until = time.thread_time() + STEP_SECONDS
    while time.thread_time() < until:
        sum(range(10_000))


def light_step(record: Product | Comment) -> None:
    record.extra["seen"] = True


class LightPipeline:
    def process_item(self, item: Product | Comment) -> Product | Comment:
        light_step(item)
        return item


class StallWatch:
    """Notes the most that a timer was late, from the first download until the spider closes."""

    def __init__(self) -> None:
        self._longest = 0.0
        self._due: float | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        watch = cls()
        crawler.signals.connect(watch._start, signals.request_reached_downloader)
        crawler.signals.connect(watch._report, signals.spider_closed)
        return watch

    def _start(self) -> None:
        if self._due is None:
            self._tick()

    def _tick(self) -> None:
        now = time.monotonic()
        self._longest = max(self._longest, now - (self._due or now))
        self._due = now + _TICK_SECONDS
        asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)

    def _report(self) -> None:
        assert self._due, "the watch never started"
        Path(STALL_FILE).write_text(str(self._longest))
