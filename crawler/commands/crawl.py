import argparse
import logging
import os
import sys
from contextlib import redirect_stdout

from scrapy.commands import ScrapyHelpFormatter, crawl

from crawler.cli.command import SpiderCommand, add_json_option, one_line_errors, refuse_extras
from crawler.cli.output import print_json
from crawler.errors import INTERRUPTED, WrongUsage
from crawler.monitor.reporter import Reporter
from crawler.monitor.summary import Summary
from crawler.seeds.arguments import MEANINGS

_SPIDERS = """\
Spiders
=======
  shop                  a shop's products and reviews
  search, product, comments
                        one stage of that each
  links                 a map of a site's links

Their arguments, each given as -a NAME=VALUE
============================================
"""


class _Formatter(ScrapyHelpFormatter, argparse.RawDescriptionHelpFormatter):
    """Keeps the lines of the list of arguments."""


class Command(crawl.Command, SpiderCommand):
    """Scrapy's `crawl`, with one-line errors and an exit status that says how the run went."""

    def syntax(self) -> str:
        return "SPIDER [-a NAME=VALUE]... [options]"

    def short_desc(self) -> str:
        return "Store a shop's products and reviews, as in: crawl shop -a url=URL"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_json_option(parser)
        parser.formatter_class = _Formatter
        parser.epilog = _SPIDERS + "\n".join(f"  {name:<21} {meaning}" for name, meaning in MEANINGS.items())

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
            self.crawl(args[0], opts.spargs, as_json=opts.json)

    def crawl(self, spider: str, arguments: dict[str, str], *, as_json: bool) -> None:
        assert self.settings is not None
        if as_json and "stdout:" in self.settings.getdict("FEEDS"):
            raise WrongUsage("--json and -o - would both write to standard output; choose one")
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            reporter = self.run_spider(spider, arguments).get_extension(Reporter)
        summary = (reporter.summary or Summary(INTERRUPTED)) if reporter else Summary()
        self.exitcode = summary.exit_status
        if as_json:
            status = summary.status and summary.status.as_json()
            print_json({"exit_status": summary.exit_status, "cause": summary.cause, "status": status})
        if self.exitcode == INTERRUPTED:
            _exit_without_waiting_for_threads()


def _exit_without_waiting_for_threads() -> None:
    """A step or a DNS lookup may block a thread for minutes. Its page is already back in the queue."""
    logging.shutdown()
    sys.stdout.flush()
    os._exit(INTERRUPTED)
