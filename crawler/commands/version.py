import argparse

import scrapy
from scrapy.commands import version

from crawler import __version__
from crawler.cli.command import add_json_option, tell


class Command(version.Command):
    def syntax(self) -> str:
        return "[-v] [--json]"

    def short_desc(self) -> str:
        return "Print the crawler's version, and Scrapy's"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_json_option(parser)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        tell(opts, {"version": __version__, "scrapy": scrapy.__version__}, f"fleet-crawler {__version__}")
        if not opts.json:
            super().run(args, opts)
