import argparse
import gzip
from dataclasses import asdict
from pathlib import Path

from scrapy.http import Response

from crawler.cli.command import add_json_option, refuse_extras, say
from crawler.cli.output import print_json
from crawler.cli.preview import PreviewCommand
from crawler.errors import Incomplete, WrongUsage
from crawler.fetch.cache import keep_out_of_cache
from crawler.items import shop_of
from crawler.parsing import entry_points
from crawler.parsing.reading import Body, Purpose, Reading
from crawler.preview.page_lines import page_lines
from crawler.seeds.arguments import Arguments
from crawler.spiders.tasks.visit import Visit
from crawler.urls import start_url


class Command(PreviewCommand):
    summary = "Show what one page is read as, and where each value came from"
    usage = "URL_OR_FILE [--url URL] [--json] [-a site=RULES] [-a render=MODE]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--url", default="https://shop.example/page", help="where a saved page came from")
        add_json_option(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if not args:
            raise WrongUsage("give a URL or a saved page")
        refuse_extras(args[1:])
        self._layouts = self.stored_layouts()
        reading = self.look(args[0], self._read) if "://" in args[0] else self._open(Path(args[0]), opts.url)
        page = reading.page
        if opts.json:
            print_json(asdict(page))
        else:
            say(*page_lines(page, was_rendered=reading.was_rendered))
        if problem := page.obstacle or reading.shortfall:
            raise Incomplete(problem)
        if not (page.product or page.product_urls or page.comments):
            raise Incomplete("no product, product link or review was found on the page")

    async def _read(self, visit: Visit, response: Response) -> Reading:
        reading = await visit.reader.read(response, Purpose("start", layout=self._layout(response.url)))
        if reading.page.obstacle:
            keep_out_of_cache(response)
        return reading

    def _layout(self, url: str) -> bytes | None:
        return self._layouts.get(shop_of(url))

    def _open(self, path: Path, url: str) -> Reading:
        site = Arguments.parse(self.arguments).options.get("site")
        limit = self.settings.getint("DOWNLOAD_MAXSIZE")
        try:
            with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
                data = file.read(limit + 1 if limit else -1)
        except (OSError, EOFError) as error:
            raise WrongUsage(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
        if limit and len(data) > limit:
            raise WrongUsage(f"{path} is larger than DOWNLOAD_MAXSIZE ({limit:,} bytes)")
        body = Body(start_url(url), "", data)
        return entry_points.read(body, Purpose("start", site, layout=self._layout(body.url)))
