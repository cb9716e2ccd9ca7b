"""What a project that was written for scrapy-redis, or for Scrapy's own scheduler, takes for granted."""

import logging
import os
from collections.abc import Iterable

from scrapy import Spider
from scrapy.settings import BaseSettings
from scrapy_redis import connection, defaults
from scrapy_redis.spiders import RedisMixin

from crawler.frontier.redis.client import RedisClient
from crawler.wiring.unused_settings import class_path

logger = logging.getLogger(__name__)


def default_redis(settings: BaseSettings, spiders: Iterable[type]) -> dict[str, str]:
    """What to add to settings that name no server: scrapy-redis means localhost, and we a private one."""
    if settings["REDIS_URL"] or settings["REDIS_HOST"] or settings["REDIS_PORT"]:
        return {}
    if settings.getdict("REDIS_PARAMS").keys() & {"url", "host", "port", "unix_socket_path"}:
        return {}
    if url := os.environ.get("REDIS_URL"):
        return {"REDIS_URL": url}
    has_feed = any(issubclass(spider, RedisMixin) for spider in spiders)
    uses_scrapy_redis = has_feed or class_path(settings["SCHEDULER"]).startswith("scrapy_redis.")
    return {"REDIS_HOST": "localhost"} if uses_scrapy_redis else {}


def choose_redis(settings: BaseSettings, spider: Spider) -> None:
    for name, value in default_redis(settings, [type(spider)]).items():
        settings.set(name, value, settings.getpriority(name) or 0)
        if isinstance(spider, RedisMixin):  # it made its client before any add-on was asked
            spider.server = connection.from_settings(settings)


async def warn_of_old_queue(redis: RedisClient, spider: Spider) -> None:
    template = spider.settings.get("SCHEDULER_QUEUE_KEY", defaults.SCHEDULER_QUEUE_KEY)
    key = template % {"spider": spider.name}
    if await redis.command("EXISTS", key):
        logger.warning(
            "scrapy-redis left requests in %r, which the frontier does not read;"
            " docs/scrapy-projects.md says how to bring them over",
            key,
        )
