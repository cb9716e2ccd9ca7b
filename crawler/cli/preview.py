"""The base of the commands that look at a shop and store nothing."""

import argparse
import shutil
import sys
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from scrapy.commands import ScrapyCommand
from scrapy.http import Response
from scrapy.settings import Settings

from crawler.cli.command import (
    Described,
    SpiderCommand,
    add_spider_arguments,
    one_line_errors,
    spider_arguments,
)
from crawler.errors import CannotRun, Incomplete, WrongUsage
from crawler.preview.spider import PreviewSpider
from crawler.spiders.tasks.visit import Visit
from crawler.store.store import layouts_in
from crawler.store.writer.loop import store_url
from crawler.urls import without_secrets
from crawler.wiring.profiles import apply_profiles

if TYPE_CHECKING:
    from rich.console import RenderableType

T = TypeVar("T")

_QUIET = {
    "CRAWLER_WRITER": False,
    "CRAWLER_KEEP_WAITING": False,
    "CRAWLER_POOL_SIZE": 0,
    "EXTENSIONS": {"crawler.monitor.reporter.Reporter": None},
}
_WIDTH_OF_A_FILE = 200


class PreviewCommand(Described, SpiderCommand):
    """Scrapy imports every command, so these import the readers only when they run."""

    requires_project = True
    finds_way = False  # its URL is where a crawl would start, and not one page
    settings: Settings
    arguments: dict[str, str]

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        ScrapyCommand.add_options(self, parser)  # less a crawl's -o and -O
        add_spider_arguments(parser, "an argument of the crawl, such as site=RULES or render=never")

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        ScrapyCommand.process_options(self, args, opts)
        self.settings.setdict(_QUIET, "cmdline")
        self.settings.set("LOG_LEVEL", "ERROR", "project")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        with one_line_errors():
            self.arguments = spider_arguments(opts)
            if "urls" in self.arguments:
                raise WrongUsage("this command looks at one shop; give its URL, and not a list")
            self.execute(args, opts)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        raise NotImplementedError

    def look(self, url: str, work: Callable[[Visit, Response], Awaitable[T]]) -> T:
        """Fetches the page at this address, and returns what `work` makes of it."""
        results: list[T] = []

        async def keep(visit: Visit, response: Response) -> None:
            results.append(await work(visit, response))

        spider = self.run_spider(
            PreviewSpider, self.arguments | {"url": url, "work": keep, "finds_way": self.finds_way}
        ).spider
        assert isinstance(spider, PreviewSpider)
        if spider.worker.error:
            raise spider.worker.error
        if not results:
            if not spider.problem:
                raise KeyboardInterrupt
            raise Incomplete(f"{without_secrets(url)}: {spider.problem}")
        return results[0]

    def stored_layouts(self) -> dict[str, bytes]:
        """The stored layouts by shop. If the database cannot be opened there are none."""
        settings = self.settings.copy()
        apply_profiles(settings)
        with suppress(CannotRun):
            if settings.getbool("CRAWLER_TEMPLATES"):
                return {shop: layout.encode() for shop, layout in layouts_in(store_url(settings)).items()}
        return {}


def output_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH_OF_A_FILE


def draw(parts: Iterable["RenderableType"]) -> None:
    """A line stays whole, so that an address or a command in it can be copied."""
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False, width=output_width())
    for part in parts:
        console.print(part, soft_wrap=isinstance(part, Text))
