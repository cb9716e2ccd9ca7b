"""Wires this project's own components. As an add-on, so that a user's ITEM_PIPELINES adds to them."""

import sys

from scrapy.settings import BaseSettings

from crawler.addon import add_component, replace_component
from crawler.errors import WrongUsage
from crawler.profiles import apply_profiles

_STOCK = "scrapy.downloadermiddlewares"
_PIPELINES = {"PoolSteps": 10, "ThreadSteps": 20, "ToStore": 2000, "DropRepeats": 2010}


class Project:
    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        try:
            apply_profiles(settings)
        except WrongUsage as error:  # Scrapy's own commands would show a traceback
            print(f"error: {error}", file=sys.stderr)
            raise SystemExit(error.exit_status) from None

    def update_settings(self, settings: BaseSettings) -> None:
        for name, order in _PIPELINES.items():
            add_component(settings, "ITEM_PIPELINES", f"crawler.pipelines.{name}", order)
        add_component(settings, "EXTENSIONS", "crawler.store.extension.WriterExtension", 100)
        add_component(settings, "EXTENSIONS", "crawler.monitor.reporter.Reporter", 200)
        for stock, ours in {
            f"{_STOCK}.httpcache.HttpCacheMiddleware": "crawler.fetch.cache.CacheMiddleware",
            f"{_STOCK}.cookies.CookiesMiddleware": "crawler.fetch.cookies.CookiesMiddleware",
        }.items():
            replace_component(settings, "DOWNLOADER_MIDDLEWARES", stock, ours)
        guarded = "crawler.fetch.handler.GuardedHandler"
        handlers = {"http": guarded, "https": guarded} | dict.fromkeys(("data", "file", "ftp", "s3"))
        settings["DOWNLOAD_HANDLERS_BASE"].update(handlers)
        settings.set("REQUEST_FINGERPRINTER_CLASS", "crawler.fetch.fingerprint.Fingerprinter", "addon")
        settings.set("LOG_FORMATTER", "crawler.monitor.log_formatter.LogFormatter", "addon")
