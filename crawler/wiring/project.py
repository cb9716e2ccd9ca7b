"""Wires this project's own components. As an add-on, so that a user's ITEM_PIPELINES adds to them."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from crawler.data_folder import private_folder
from crawler.errors import CannotRun, WrongUsage
from crawler.frontier.role import role_of
from crawler.monitor.logs.formatting import log_without_secrets
from crawler.shops.access.options import check_secrets
from crawler.wiring.components import add_component, exit_with, is_trial, replace_component
from crawler.wiring.profiles import apply_profiles

_STOCK = "scrapy.downloadermiddlewares"
_ACCESS = "crawler.shops.access"
_DEFAULT_HEADERS = f"{_STOCK}.defaultheaders.DefaultHeadersMiddleware"
_PIPELINES = {"PoolSteps": 10, "ThreadSteps": 20, "ToStore": 2000, "DropRepeats": 2010}


class Project:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        try:
            apply_profiles(settings)
        except WrongUsage as error:
            exit_with(error)
        log_without_secrets(settings)

    def update_settings(self, settings: BaseSettings) -> None:
        log_without_secrets(settings)  # again, for a login that the spider has moved out of its start URL
        if is_trial(self._crawler):
            self._wire_for_trial(settings)
            return
        self._prepare(settings)
        self._drop_needless_middlewares(settings)
        add_component(settings, "EXTENSIONS", "crawler.dispatch.Dispatch", 50)
        for name, order in _PIPELINES.items():
            add_component(settings, "ITEM_PIPELINES", f"crawler.pipelines.builtin.{name}", order)
        add_component(settings, "EXTENSIONS", "crawler.store.writer.extension.WriterExtension", 100)
        add_component(settings, "EXTENSIONS", "crawler.monitor.reporter.Reporter", 200)
        add_component(
            settings, "DOWNLOADER_MIDDLEWARES", "crawler.fetch.rendering.middleware.RenderMiddleware", 950
        )
        add_component(
            settings, "SPIDER_MIDDLEWARES", "crawler.spiders.incremental.IncrementalMiddleware", 2010
        )
        add_component(
            settings, "DOWNLOADER_MIDDLEWARES", f"{_ACCESS}.middlewares.SessionCheckMiddleware", 960
        )
        add_component(settings, "DOWNLOADER_MIDDLEWARES", "crawler.fetch.ahead.AheadMiddleware", 880)
        for stock, ours in {
            _DEFAULT_HEADERS: f"{_ACCESS}.middlewares.AccessMiddleware",
            f"{_STOCK}.httpcache.HttpCacheMiddleware": "crawler.fetch.cache.CacheMiddleware",
            f"{_STOCK}.cookies.CookiesMiddleware": "crawler.fetch.sessions.cookies.CookiesMiddleware",
            f"{_STOCK}.redirect.MetaRefreshMiddleware": "crawler.fetch.meta_refresh.MetaRefreshMiddleware",
        }.items():
            replace_component(settings, "DOWNLOADER_MIDDLEWARES", stock, ours)
        # Loading this error of Twisted's client, which we do not use, takes a third of a second.
        retried = [name for name in settings.getlist("RETRY_EXCEPTIONS") if "TunnelError" not in str(name)]
        settings.set("RETRY_EXCEPTIONS", retried, "addon")
        settings.set("DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS", True, "addon")
        # A worker's leases bound its memory. Scrapy's limit also counts responses that await the collector.
        settings.set("RESPONSE_MAX_ACTIVE_SIZE", 0, "addon")
        guarded = "crawler.fetch.handler.GuardedHandler"
        handlers = {"http": guarded, "https": guarded} | dict.fromkeys(("data", "file", "ftp", "s3"))
        settings["DOWNLOAD_HANDLERS_BASE"].update(handlers)
        settings.set("REQUEST_FINGERPRINTER_CLASS", "crawler.fetch.fingerprint.Fingerprinter", "addon")
        settings.set("LOG_FORMATTER", "crawler.monitor.log_formatter.LogFormatter", "addon")

    def _drop_needless_middlewares(self, settings: BaseSettings) -> None:
        """Our spiders give these nothing to do, and each costs time on every page."""
        for name in ("metacopy.MetaCopyDetectionMiddleware", "start.StartSpiderMiddleware"):
            replace_component(settings, "SPIDER_MIDDLEWARES", f"scrapy.spidermiddlewares.{name}", None)
        replace_component(
            settings, "DOWNLOADER_MIDDLEWARES", f"{_STOCK}.uriuserinfo.UriUserInfoMiddleware", None
        )
        if (
            (spider := self._crawler.spider)
            and role_of(spider).joins
            and not hasattr(spider, "allowed_domains")
        ):
            replace_component(settings, "DOWNLOADER_MIDDLEWARES", f"{_STOCK}.offsite.OffsiteMiddleware", None)

    def _wire_for_trial(self, settings: BaseSettings) -> None:
        """Scrapy's own parts serve, since ours need a job."""
        if self._crawler.spider and role_of(self._crawler.spider).joins:
            exit_with(WrongUsage("this spider works only in a job; `extract URL` shows what a page yields"))
        middlewares = "DOWNLOADER_MIDDLEWARES"
        replace_component(settings, middlewares, f"{_STOCK}.httpcache.HttpCacheMiddleware", None)
        cookies = "crawler.fetch.sessions.cookies.LocalCookiesMiddleware"
        replace_component(settings, middlewares, f"{_STOCK}.cookies.CookiesMiddleware", cookies)
        headers = f"{_ACCESS}.default_headers.FirstShopHeadersMiddleware"
        replace_component(settings, middlewares, _DEFAULT_HEADERS, headers)

    def _prepare(self, settings: BaseSettings) -> None:
        try:
            if arguments := getattr(self._crawler.spider, "arguments", None):
                check_secrets(arguments.options, arguments.start_urls())
            if settings.getbool("CRAWLER_WRITER") and not settings["STORE_URL"]:
                private_folder(settings)  # before the database can make it
        except CannotRun as error:
            exit_with(error)
