import argparse
import logging
import os
import sys

from scrapy.commands import crawl

from crawler.cli.command import SpiderCommand, one_line_errors, refuse_extras
from crawler.errors import WrongUsage
from crawler.monitor.reporter import Reporter
from crawler.monitor.summary import INTERRUPTED


class Command(crawl.Command, SpiderCommand):
    """Scrapy's own, with one line of cause for a mistake and an exit status that says how the run went."""

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.crawler_process
        with one_line_errors():
            names = sorted(self.crawler_process.spider_loader.list())
            if not args or args[0] not in names:
                unknown = f"there is no spider {args[0]!r}" if args else "name a spider"
                raise WrongUsage(f"{unknown}; choose from {', '.join(names)}")
            if args[1:] and "://" in args[1]:
                raise WrongUsage("a URL is given as -a url=URL")
            refuse_extras(args[1:])
            self.crawl(args[0], opts.spargs)

    def crawl(self, spider: str, arguments: dict[str, str]) -> None:
        if reporter := self.run_spider(spider, arguments).get_extension(Reporter):
            self.exitcode = reporter.summary.exit_status if reporter.summary else INTERRUPTED
        if self.exitcode == INTERRUPTED:
            _exit_without_waiting_for_threads()


def _exit_without_waiting_for_threads() -> None:
    """A step or a name lookup may block for minutes, and its page has been given back."""
    logging.shutdown()
    sys.stdout.flush()
    os._exit(INTERRUPTED)
