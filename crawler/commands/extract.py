import argparse
import gzip
import json
import sys
from dataclasses import asdict
from pathlib import Path

from crawler.cli.command import one_line_errors, refuse_extras, say
from crawler.cli.preview import PreviewSpider, page_lines
from crawler.commands import crawl
from crawler.errors import Incomplete, WrongUsage
from crawler.extract import Page
from crawler.monitor.wording import printable_json
from crawler.parsing import entry_points, reading
from crawler.seeds.arguments import Arguments
from crawler.urls import start_url, without_secrets


class Command(crawl.Command):
    def syntax(self) -> str:
        return "URL_OR_FILE [--url URL] [--json] [-a site=RULES] [-a render=MODE]"

    def short_desc(self) -> str:
        return "Show what one page is read as, and where each value came from"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--url", default="https://shop.example/page", help="where a saved page came from")
        parser.add_argument("--json", action="store_true", help="print everything, as JSON")

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        quiet = {"CRAWLER_WRITER": False, "CRAWLER_KEEP_WAITING": False, "CRAWLER_POOL_SIZE": 0}
        self.settings.setdict(quiet | {"EXTENSIONS": {"crawler.monitor.reporter.Reporter": None}}, "cmdline")
        self.settings.set("LOG_LEVEL", "ERROR", "project")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        with one_line_errors():
            if not args:
                raise WrongUsage("give a URL or a saved page")
            refuse_extras(args[1:])
            spider = self._fetch(args[0], opts) if "://" in args[0] else None
            page = spider.page if spider and spider.page else self._open(Path(args[0]), opts)
            if opts.json:
                is_utf8 = sys.stdout.encoding.lower() == "utf-8"
                print(
                    printable_json(json.dumps(asdict(page), indent=2, ensure_ascii=not is_utf8, default=str))
                )
            else:
                for line in page_lines(page, was_rendered=bool(spider and spider.was_rendered)):
                    say(line)
            if spider and spider.problem:
                raise Incomplete(spider.problem)
            if not (page.product or page.product_urls or page.comments):
                raise Incomplete(page.obstacle or "no product, product link or review was found on the page")

    def _fetch(self, url: str, opts: argparse.Namespace) -> PreviewSpider:
        spider = self.run_spider(PreviewSpider, opts.spargs | {"url": url}).spider
        assert isinstance(spider, PreviewSpider)
        if spider.worker.error:
            raise spider.worker.error
        if spider.page is None:
            raise Incomplete(f"{without_secrets(url)}: {spider.problem or 'stopped'}")
        return spider

    def _open(self, path: Path, opts: argparse.Namespace) -> Page:
        assert self.settings is not None
        site = Arguments.parse(opts.spargs).options.get("site")
        limit = self.settings.getint("DOWNLOAD_MAXSIZE")
        try:
            with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
                data = file.read(limit + 1 if limit else -1)
        except (OSError, EOFError) as error:
            raise WrongUsage(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
        if limit and len(data) > limit:
            raise WrongUsage(f"{path} is larger than DOWNLOAD_MAXSIZE ({limit:,} bytes)")
        body = reading.Body(start_url(opts.url), "", data)
        return entry_points.read(body, reading.Purpose("start", site)).page
