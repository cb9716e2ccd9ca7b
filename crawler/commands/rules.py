import argparse

from crawler.cli.command import one_line_errors, refuse_extras
from crawler.cli.sampling import SamplingSpider
from crawler.commands import crawl, extract
from crawler.errors import Incomplete, WrongUsage
from crawler.urls import without_secrets


class Command(extract.Command):
    def syntax(self) -> str:
        return "URL [-a site=RULES]"

    def short_desc(self) -> str:
        return "Print a shop's selectors as a rules file to correct, from a search or category page"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        crawl.Command.add_options(self, parser)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        with one_line_errors():
            if not args or "://" not in args[0]:
                raise WrongUsage("give the URL of a search, a category or a product")
            refuse_extras(args[1:])
            print(self._rules_of(args[0], opts), end="")

    def _rules_of(self, url: str, opts: argparse.Namespace) -> str:
        # The readers are slow to import, and Scrapy imports every command.
        from crawler.extract.document import Document
        from crawler.extract.rules.learnt import rules_file

        spider = self.run_spider(SamplingSpider, opts.spargs | {"url": url}).spider
        assert isinstance(spider, SamplingSpider)
        if spider.worker.error:
            raise spider.worker.error
        if spider.page is None:
            raise Incomplete(f"{without_secrets(url)}: {spider.problem or 'stopped'}")
        documents = [
            Document(html, address, expect="product" if is_product else None)
            for address, (html, is_product) in sorted(spider.samples.items())
        ]
        if text := documents and rules_file(documents):
            return text
        if spider.was_rendered:
            raise Incomplete("selectors are not learnt from pages that need a browser")
        raise Incomplete("no selector gives the same as the crawler's own reading on these pages")
