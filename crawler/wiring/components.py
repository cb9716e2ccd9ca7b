"""What both add-ons need to put components into Scrapy's settings."""

import sys
from typing import NoReturn

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from crawler.errors import CannotRun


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


def is_trial(crawler: Crawler) -> bool:
    """Whether this is `shell`, `fetch`, `view`, `parse` or `check`, which must not take a job's pages.

    The first has no spider yet, and the others give the spider a start() of their own.
    """
    return crawler.spider is None or crawler.spidercls.start.__module__.startswith("scrapy.commands.")


def exit_with(error: CannotRun) -> NoReturn:
    """For add-ons, whose exceptions Scrapy would show with a traceback."""
    print(f"error: {error}", file=sys.stderr)
    raise SystemExit(error.exit_status) from None
