"""Names, at the start, each of the user's Scrapy and scrapy-redis settings that will have no effect."""

import logging
from collections.abc import Iterator

from scrapy import Spider
from scrapy.settings import BaseSettings, default_settings
from scrapy.utils.misc import load_object
from scrapy_redis.spiders import RedisMixin

from crawler.frontier.role import role_of

logger = logging.getLogger(__name__)

_UNUSED = {
    "the frontier queues and filters requests": (
        *("SCHEDULER", "SCHEDULER_DEBUG", "SCHEDULER_SERIALIZER", "SCHEDULER_IDLE_BEFORE_CLOSE"),
        *("DUPEFILTER_CLASS", "DUPEFILTER_DEBUG", "SCHEDULER_DUPEFILTER_KEY", "SCHEDULER_QUEUE_KEY"),
    ),
    "requests go by priority, and then oldest first": (
        *(
            "SCHEDULER_QUEUE_CLASS",
            "SCHEDULER_PRIORITY_QUEUE",
            "SCHEDULER_DISK_QUEUE",
            "SCHEDULER_MEMORY_QUEUE",
        ),
        *("SCHEDULER_START_DISK_QUEUE", "SCHEDULER_START_MEMORY_QUEUE"),
    ),
    "a retry waits for CRAWLER_RETRY_BACKOFF, and keeps its priority": ("RETRY_PRIORITY_ADJUST",),
    "a redirect is followed at once": ("REDIRECT_PRIORITY_ADJUST",),
    "the pace is kept for each host name": ("CONCURRENT_REQUESTS_PER_IP",),
    "`crawler status` shows each host's pace": ("AUTOTHROTTLE_DEBUG",),
}
_UNUSED_BY_OUR_SPIDERS = {
    "pages are fetched with aiohttp, and names resolved by the address guard": (
        *("DOWNLOADER_CLIENTCONTEXTFACTORY", "DOWNLOADER_CLIENT_TLS_METHOD"),
        *("DNS_RESOLVER", "TWISTED_DNS_RESOLVER", "DNS_TIMEOUT", "DNSCACHE_ENABLED", "DNSCACHE_SIZE"),
    ),
}
_OF_OUR_CACHE = {"HTTPCACHE_STORAGE names another storage": ("HTTPCACHE_MAX_MB", "HTTPCACHE_REDIS_URL")}
_OF_SCRAPYS_CACHE = {
    "it is for a storage named in HTTPCACHE_STORAGE": ("HTTPCACHE_GZIP", "HTTPCACHE_DBM_MODULE")
}
# The frontier stands in for these classes with no change of meaning.
_EQUIVALENT = (
    *("scrapy_redis.scheduler.", "crawler.frontier.scheduler.", "scrapy_redis.dupefilter.RFPDupeFilter"),
    *("scrapy_redis.queue.PriorityQueue", "scrapy_redis.queue.SpiderPriorityQueue"),
    *("scrapy.core.scheduler.", "scrapy.dupefilters.RFPDupeFilter", "scrapy.squeues.FifoMemoryQueue"),
    *("scrapy.squeues.PickleFifoDiskQueue", "scrapy.pqueues.DownloaderAwarePriorityQueue"),
)


def warn_of_unused_settings(settings: BaseSettings, spider: Spider) -> None:
    """Call before the add-on changes any."""
    for line in (*_unused(settings, spider), *_partly_used(settings, spider)):
        logger.warning("%s", line)


def class_path(component: object) -> str:
    return (
        f"{component.__module__}.{component.__qualname__}" if isinstance(component, type) else str(component)
    )


def _unused(settings: BaseSettings, spider: Spider) -> Iterator[str]:
    unused: dict[str, tuple[str, ...]] = dict(_UNUSED)
    usual = vars(default_settings)
    if role_of(spider).joins:
        from settings_profiles import default

        usual = usual | vars(default)
        has_own_storage = bool(settings.getpriority("HTTPCACHE_STORAGE"))
        unused |= _UNUSED_BY_OUR_SPIDERS | (_OF_OUR_CACHE if has_own_storage else _OF_SCRAPYS_CACHE)
    for reason, names in unused.items():
        for name in names:
            is_changed = settings.getpriority(name) and str(settings[name]) != str(usual.get(name))
            if is_changed and not class_path(settings[name]).startswith(_EQUIVALENT):
                yield f"{name} has no effect: {reason}"


def _partly_used(settings: BaseSettings, spider: Spider) -> Iterator[str]:
    if settings["JOBDIR"]:
        yield "JOBDIR keeps only spider.state: the queue and the seen-set are in Redis"
    if isinstance(spider, RedisMixin) and type(spider).redis_batch_size:
        yield "redis_batch_size has no effect: entries are taken from the feed as workers have room"
    for name, order in settings.getdict("DOWNLOADER_MIDDLEWARES").items():
        if order is None or class_path(name).startswith(("scrapy.", "crawler.")):
            continue
        from scrapy.downloadermiddlewares.cookies import CookiesMiddleware  # slow to import

        if isinstance(component := load_object(name), type) and issubclass(component, CookiesMiddleware):
            yield f"{class_path(name)} keeps its cookies in this worker; others and a restart lack them"
