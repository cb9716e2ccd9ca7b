"""One ADDONS line gives any Scrapy project the crash-safe frontier and the fleet's shared pace."""

import os
from typing import Self

from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.utils.misc import load_object
from scrapy_redis.spiders import RedisMixin

from crawler.frontier.role import Role

DEFAULTS = {
    "CRAWLER_DATA_DIR": "crawl-data",
    "CRAWLER_JOB": None,
    "CRAWLER_KEEP_WAITING": False,
    "CRAWLER_LEASE_SECONDS": 20.0,
    "CRAWLER_MAX_BACKLOG": 2000,
    "CRAWLER_PAGE_TIMEOUT": 600.0,
    "CRAWLER_RETRY_BACKOFF": 0.4,
}


class Addon:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def update_settings(self, settings: BaseSettings) -> None:
        for name, value in DEFAULTS.items():
            settings.set(name, os.environ.get(name) or value, "addon")
        if not any(settings[name] for name in ("REDIS_URL", "REDIS_HOST", "REDIS_PORT", "REDIS_PARAMS")):
            if url := os.environ.get("REDIS_URL"):
                settings.set("REDIS_URL", url, "addon")
            elif self._was_on_scrapy_redis(settings):
                settings.set(
                    "REDIS_HOST", "localhost", "addon"
                )  # its default, where ours is a private server
        # Above the project's and the spider's own, which name scrapy-redis's scheduler.
        settings.set("SCHEDULER", "crawler.frontier.scheduler.Scheduler", SETTINGS_PRIORITIES["cmdline"])
        add_component(settings, "DOWNLOADER_MIDDLEWARES", "crawler.fetch.pace.PaceMiddleware", 990)
        replace_component(
            settings,
            "DOWNLOADER_MIDDLEWARES",
            "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware",
            "crawler.fetch.robots.RobotsMiddleware",
        )
        replace_component(settings, "EXTENSIONS", "scrapy.extensions.throttle.AutoThrottle", None)

    def _was_on_scrapy_redis(self, settings: BaseSettings) -> bool:
        spider = self._crawler.spider
        if isinstance(getattr(spider, "role", None), Role):
            return False
        return isinstance(spider, RedisMixin) or "scrapy_redis" in str(settings["SCHEDULER"])


def add_component(settings: BaseSettings, kind: str, component: str, order: int) -> None:
    """Unless the user has placed or disabled it."""
    if not _entries(settings, kind, component):
        _set(settings, kind, component, order)


def replace_component(settings: BaseSettings, kind: str, stock: str, ours: str | None) -> None:
    """Puts ours where Scrapy's stood. If the user has disabled Scrapy's, neither runs."""
    order = settings[f"{kind}_BASE"][stock]
    for name in _entries(settings, kind, stock) or [stock]:
        order = settings.getdict(kind).get(name, order)
        _set(settings, kind, name, None)
    if ours and order is not None:
        add_component(settings, kind, ours, order)


def _entries(settings: BaseSettings, kind: str, component: str) -> list[object]:
    """A component may be named by its path or by its class."""
    return [name for name in settings.getdict(kind) if name in (component, load_object(component))]


def _set(settings: BaseSettings, kind: str, component: object, order: int | None) -> None:
    components = settings.getdict(kind) | {component: order}
    settings.set(kind, components, settings.getpriority(kind) or 0)
