"""Settles, as start pages are queued, which shops a command's rules and headers are meant for."""

import logging
from collections.abc import Callable, Iterable, Mapping

import orjson
from scrapy.settings import BaseSettings

from crawler.errors import WrongUsage
from crawler.items import shop_of
from crawler.shops.access.settings import rules_file, settings_for
from crawler.urls import is_secret_name

logger = logging.getLogger(__name__)


def chosen_headers(settings: BaseSettings) -> dict[str, str]:
    """DEFAULT_REQUEST_HEADERS, less Accept, which every worker has of its own."""
    headers = settings.getdict("DEFAULT_REQUEST_HEADERS").items()
    return {str(name): str(value) for name, value in headers if value is not None and name != "Accept"}


def which_shop(headers: Iterable[str], shops: Iterable[str]) -> WrongUsage:
    """The error for a secret header that could be meant for any of several shops."""
    name = next(filter(is_secret_name, headers))
    first, *others = sorted(shops)
    return WrongUsage(
        f"{name} in DEFAULT_REQUEST_HEADERS may be meant for {first} or for {others[0]}; name its shop in a"
        f' rules file (-a site=FILE): [shop."{first}".headers] {name} = {{ env = "VARIABLE" }}'
    )


def first_urls(start_urls: Iterable[str]) -> dict[str, str]:
    """Each shop's first start URL. A list's bad lines are reported only when it is queued."""
    firsts: dict[str, str] = {}
    level = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        for url in start_urls:
            firsts.setdefault(shop_of(url), url)
    finally:
        logging.disable(level)
    return firsts


def shop_options(
    options: Mapping[str, str], start_urls: Callable[[], Iterable[str]], settings: BaseSettings
) -> dict[str, str]:
    """Options to lay over a command's own. Raises WrongUsage if it is unclear whom a secret is for."""
    added = {}
    headers = chosen_headers(settings)
    has_secret = any(map(is_secret_name, headers))
    shops = first_urls(start_urls()) if has_secret or "site" in options else {}
    if has_secret and len(shops) > 1:
        raise which_shop(headers, shops)
    if headers:  # so that every worker, a resumed run and `failed --retry` ask for the same pages
        added["headers"] = orjson.dumps(headers).decode()
    if settings["HTTPAUTH_USER"] and settings["HTTPAUTH_DOMAIN"]:
        added["http_auth"] = str(settings["HTTPAUTH_DOMAIN"]).lower()
    if text := options.get("site"):
        from crawler.extract.rules.file import GUESS_ON_MISS

        file = rules_file(text)
        if len(shops) > 1 and file.has_common_rules and file.on_miss is None:
            added["site"] = GUESS_ON_MISS + text
        if file.rules and shops and not any(map(file.section_for, shops.values())):
            logger.warning(
                "The rules file has no section for %s, only for %s", next(iter(shops)), ", ".join(file.rules)
            )
    return added


def check_secrets(options: Mapping[str, str], start_urls: Iterable[str]) -> None:
    """For a process that is about to crawl these, so that a missing secret stops it before it queues any."""
    if "site" in options and rules_file(options["site"]).access:
        for url in first_urls(start_urls).values():
            settings_for(options, url)
