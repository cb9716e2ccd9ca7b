"""Wires this project's own components. As an add-on, so that a user's ITEM_PIPELINES adds to them."""

from collections.abc import Mapping

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from crawler.data_folder import private_folder
from crawler.errors import CannotRun, WrongUsage
from crawler.frontier.per_crawler import Component
from crawler.frontier.role import role_of
from crawler.monitor.logs.formatting import log_without_secrets
from crawler.shops.access.options import check_secrets
from crawler.wiring.components import add_component, exit_with, is_trial, replace_component
from crawler.wiring.profiles import apply_profiles

_ADDED = {
    "EXTENSIONS": {
        "dispatch.Dispatch": 50,
        "store.writer.extension.WriterExtension": 100,
        "monitor.reporter.Reporter": 200,
    },
    "ITEM_PIPELINES": {
        "pipelines.builtin.PoolSteps": 10,
        "pipelines.builtin.ThreadSteps": 20,
        "pipelines.builtin.ToStore": 2000,
        "pipelines.builtin.DropRepeats": 2010,
    },
    "DOWNLOADER_MIDDLEWARES": {
        "fetch.ahead.AheadMiddleware": 880,
        "fetch.rendering.middleware.RenderMiddleware": 950,
        "shops.access.middlewares.SessionCheckMiddleware": 960,
    },
}
# Scrapy's downloader middlewares, and what takes their place.
_REPLACED = {
    "defaultheaders.DefaultHeadersMiddleware": "shops.access.middlewares.AccessMiddleware",
    "httpcache.HttpCacheMiddleware": "fetch.cache.CacheMiddleware",
    "cookies.CookiesMiddleware": "fetch.sessions.cookies.CookiesMiddleware",
    "redirect.MetaRefreshMiddleware": "fetch.meta_refresh.MetaRefreshMiddleware",
}
_REPLACED_IN_A_TRIAL = {
    "defaultheaders.DefaultHeadersMiddleware": "shops.access.default_headers.FirstShopHeadersMiddleware",
    "httpcache.HttpCacheMiddleware": None,
    "cookies.CookiesMiddleware": "fetch.sessions.cookies.LocalCookiesMiddleware",
}


class Project(Component):
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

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
        for kind, components in _ADDED.items():
            for component, order in components.items():
                add_component(settings, kind, f"crawler.{component}", order)
        _replace_middlewares(settings, _REPLACED)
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
        _replace_middlewares(settings, {"uriuserinfo.UriUserInfoMiddleware": None})
        spider = self._crawler.spider
        if spider and role_of(spider).joins and not hasattr(spider, "allowed_domains"):
            _replace_middlewares(settings, {"offsite.OffsiteMiddleware": None})

    def _wire_for_trial(self, settings: BaseSettings) -> None:
        """`shell` and `fetch` have no job, so they use none of our parts that need one."""
        if self._crawler.spider and role_of(self._crawler.spider).joins:
            exit_with(WrongUsage("this spider works only in a job; `extract URL` shows what a page yields"))
        _replace_middlewares(settings, _REPLACED_IN_A_TRIAL)

    def _prepare(self, settings: BaseSettings) -> None:
        try:
            if arguments := getattr(self._crawler.spider, "arguments", None):
                check_secrets(arguments.options, arguments.start_urls())
            if settings.getbool("CRAWLER_WRITER") and not settings["STORE_URL"]:
                private_folder(settings)  # before the database can make it
        except CannotRun as error:
            exit_with(error)


def _replace_middlewares(settings: BaseSettings, replaced: Mapping[str, str | None]) -> None:
    for stock, ours in replaced.items():
        stock_path = f"scrapy.downloadermiddlewares.{stock}"
        replace_component(settings, "DOWNLOADER_MIDDLEWARES", stock_path, ours and f"crawler.{ours}")
