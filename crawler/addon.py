"""One ADDONS line gives any Scrapy project the crash-safe frontier and the fleet's shared pace."""

import os
import warnings

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings
from scrapy.utils.asyncio import is_asyncio_available
from scrapy.utils.reactor import is_reactor_installed
from scrapy_redis.spiders import RedisMixin

from crawler.errors import WrongUsage
from crawler.frontier.engine_hooks import arguments_of_crawl
from crawler.frontier.per_crawler import Component
from crawler.frontier.role import role_of
from crawler.frontier.spider_arguments import SpiderArguments
from crawler.frontier.worker import Worker
from crawler.wiring import moving_over
from crawler.wiring.components import add_component, exit_with, is_trial, replace_component
from crawler.wiring.defaults import DEFAULTS
from crawler.wiring.feed_files import flush_feeds_before_commits
from crawler.wiring.liveness import keep_touching
from crawler.wiring.unused_settings import warn_of_unused_settings

# Above the project's settings and the spider's, which may name scrapy-redis's classes.
_OVERRIDE = SETTINGS_PRIORITIES["cmdline"]


class Addon(Component):
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._arguments: SpiderArguments | None = None

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        try:
            _require_asyncio(settings)
        except WrongUsage as error:
            exit_with(error)

    def update_settings(self, settings: BaseSettings) -> None:
        for name, value in DEFAULTS.items():
            settings.set(name, os.environ.get(name) or value, "addon")
        spider = self._crawler.spider
        if spider is None or is_trial(self._crawler):
            self._stay_out_of_the_job(settings)
            return
        _require_asyncio(settings)  # again, for the spider's custom_settings
        if not role_of(spider).joins:
            moving_over.choose_redis(settings, spider)
            self._arguments = SpiderArguments.of(spider, *arguments_of_crawl(self._crawler))
        warn_of_unused_settings(settings, spider)
        settings.set("SCHEDULER", "crawler.frontier.scheduler.Scheduler", _OVERRIDE)
        add_component(settings, "DOWNLOADER_MIDDLEWARES", "crawler.fetch.pace.PaceMiddleware", 990)
        # Scrapy asks users to review a middleware that raises on a response. Ours works either way.
        warnings.filterwarnings("ignore", r"crawler\.\S+\.process_response raised")
        replace_component(
            settings,
            "DOWNLOADER_MIDDLEWARES",
            "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware",
            "crawler.fetch.robots.RobotsMiddleware",
        )
        replace_component(
            settings,
            "DOWNLOADER_MIDDLEWARES",
            "scrapy.downloadermiddlewares.cookies.CookiesMiddleware",
            "crawler.fetch.sessions.cookies.CookiesMiddleware",
        )
        add_component(settings, "EXTENSIONS", "crawler.monitor.logs.shipper.LogShipper", 300)
        replace_component(settings, "EXTENSIONS", "scrapy.extensions.throttle.AutoThrottle", None)
        self._crawler.signals.connect(self._opened, signals.spider_opened)

    def _stay_out_of_the_job(self, settings: BaseSettings) -> None:
        settings.set("SCHEDULER", default_settings.SCHEDULER, _OVERRIDE)
        if "scrapy_redis" in str(settings["DUPEFILTER_CLASS"]):
            settings.set("DUPEFILTER_CLASS", "scrapy.dupefilters.BaseDupeFilter", _OVERRIDE)
        self._crawler.signals.connect(self._leave_the_feed_alone, signals.spider_opened)

    def _leave_the_feed_alone(self, spider: Spider) -> None:
        if isinstance(spider, RedisMixin) and spider.server:
            self._crawler.signals.disconnect(spider.spider_idle, signals.spider_idle)

    def _opened(self, spider: Spider) -> None:
        worker = Worker.of(self._crawler)

        worker.arguments = self._arguments
        flush_feeds_before_commits(self._crawler)

        async def joining() -> None:
            keep_touching(spider.settings)
            if not worker.role.joins:
                await moving_over.warn_of_old_queue(worker.job.redis, spider)

        worker.on_join.append(joining)
        self._crawler.signals.connect(self._stopped, signals.engine_stopped)

    def _stopped(self) -> None:
        worker = Worker.of(self._crawler)
        if worker.error and not worker.role.joins:
            # Short of a traceback, this is the only way to have Scrapy's own commands exit with 1.
            self._crawler.spider = None


def _require_asyncio(settings: BaseSettings) -> None:
    if not settings.getbool("TWISTED_REACTOR_ENABLED"):
        return
    if reactor := settings["TWISTED_REACTOR"]:
        fits = reactor == default_settings.TWISTED_REACTOR
    else:
        fits = is_reactor_installed() and is_asyncio_available()
    if not fits:
        raise WrongUsage(
            f"crawler.addon.Addon needs the asyncio reactor, which is Scrapy's default;"
            f" remove the setting TWISTED_REACTOR = {reactor!r}"
        )
