import argparse

from crawler.cli.command import add_json_option, refuse_extras
from crawler.cli.output import print_json
from crawler.cli.preview import PreviewCommand, draw, output_width
from crawler.errors import Incomplete, WrongUsage

_RENDER_STEPS = 2  # a "load more" button is not followed to its end


class Command(PreviewCommand):
    summary = "Show a sample of what a crawl would store, and about how long it would take"
    usage = "URL [--json] [-a site=RULES] [-a query=WORDS]"
    finds_way = True

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_json_option(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawler.preview.shop import preview_of
        from crawler.preview.shop_lines import as_json, shop_lines
        from crawler.preview.tour import Tour

        if not args:
            raise WrongUsage("give the URL that a crawl would start from")
        refuse_extras(args[1:])
        self.arguments.pop("only", None)  # both ways are estimated
        self.settings.set("CRAWLER_RENDER_STEPS", _RENDER_STEPS, "cmdline")
        layouts = self.stored_layouts()
        preview = self.look(
            args[0], lambda visit, response: preview_of(visit, Tour(visit, response, layouts))
        )
        if opts.json:
            print_json(as_json(preview))
        else:
            draw(shop_lines(preview, output_width()))
        if not preview.products:
            raise Incomplete(
                "no product was found; `teach URL products=LINK` shows the crawler a listing's links"
            )
