import argparse
import tomllib

from crawler.cli.command import add_json_option, refuse_extras
from crawler.cli.output import print_json
from crawler.cli.preview import PreviewCommand
from crawler.errors import Incomplete, WrongUsage


class Command(PreviewCommand):
    summary = "Print a shop's selectors as a rules file to correct, from a search or category page"
    usage = "URL [-a site=RULES]"
    finds_way = True

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_json_option(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawler.extract.rules.teaching.draft import draft
        from crawler.preview.specimens import specimens_from
        from crawler.preview.tour import Tour

        if not args or "://" not in args[0]:
            raise WrongUsage("give the URL of a search, a category or a product")
        refuse_extras(args[1:])
        layouts = self.stored_layouts()
        specimens = self.look(args[0], lambda visit, response: specimens_from(Tour(visit, response, layouts)))
        if not (text := draft(specimens)):
            raise Incomplete("no selector gives the same as the crawler's own reading on these pages")
        if opts.json:
            print_json({"text": text, "rules": tomllib.loads(text)})
        else:
            print(text, end="")
