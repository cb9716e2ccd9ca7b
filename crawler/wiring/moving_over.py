"""What a project that was written for scrapy-redis, or for Scrapy's own scheduler, takes for granted."""

import logging
import os

from scrapy import Spider
from scrapy.settings import BaseSettings
from scrapy_redis import connection, defaults
from scrapy_redis.spiders import RedisMixin

from crawler.frontier.redis.client import RedisClient
from crawler.frontier.role import role_of

logger = logging.getLogger(__name__)

# The frontier stands in for these with no change of meaning.
_REPLACED = {
    "SCHEDULER": ("scrapy.core.scheduler", "scrapy_redis.scheduler", "crawler.frontier.scheduler"),
    "DUPEFILTER_CLASS": ("scrapy.dupefilters.RFPDupeFilter", "scrapy_redis.dupefilter.RFPDupeFilter"),
}


def choose_redis(settings: BaseSettings, spider: Spider) -> None:
    """Where the settings name no server, scrapy-redis means localhost, and the frontier a private one."""
    parameters = settings.getdict("REDIS_PARAMS")
    if settings["REDIS_URL"] or settings["REDIS_HOST"] or settings["REDIS_PORT"]:
        return
    if parameters.keys() & {"url", "host", "port", "unix_socket_path"} or role_of(spider).joins:
        return
    if url := os.environ.get("REDIS_URL"):
        settings.set("REDIS_URL", url, settings.getpriority("REDIS_URL") or 0)
        if isinstance(spider, RedisMixin):  # it made its client before any add-on was asked
            spider.server = connection.from_settings(settings)
    elif isinstance(spider, RedisMixin) or _path(settings["SCHEDULER"]).startswith("scrapy_redis."):
        settings.set("REDIS_HOST", "localhost", settings.getpriority("REDIS_HOST") or 0)


def warn_of_unused_classes(settings: BaseSettings) -> None:
    for name, usual in _REPLACED.items():
        if settings[name] and not (path := _path(settings[name])).startswith(usual):
            logger.warning("%s = %s has no effect: the frontier queues and filters requests", name, path)


async def warn_of_old_queue(redis: RedisClient, spider: Spider) -> None:
    template = spider.settings.get("SCHEDULER_QUEUE_KEY", defaults.SCHEDULER_QUEUE_KEY)
    key = template % {"spider": spider.name}
    if await redis.command("EXISTS", key):
        logger.warning(
            "scrapy-redis left requests in %r, which the frontier does not read;"
            " docs/scrapy-projects.md says how to bring them over",
            key,
        )


def _path(component: str | type) -> str:
    return component if isinstance(component, str) else f"{component.__module__}.{component.__qualname__}"
