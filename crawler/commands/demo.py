import argparse
import sys
import threading

from scrapy.settings import SETTINGS_PRIORITIES, Settings

from crawler import demo
from crawler.cli.command import one_line_errors, refuse_extras
from crawler.commands import crawl
from crawler.data_folder import data_folder
from crawler.wiring.profiles import apply_profiles


class Command(crawl.Command):
    settings: Settings

    def syntax(self) -> str:
        return "[options]"

    def short_desc(self) -> str:
        return "Start a made-up shop on this machine, and crawl it"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        demo.add_arguments(parser)
        parser.add_argument("--port", type=int, default=0, metavar="N", help="the shop's port (default: any)")
        parser.add_argument("--serve", action="store_true", help="only serve the shop, until Ctrl-C")

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        settings = self.settings
        settings.set("CRAWLER_PROFILE", "fast", "project")
        # An interrupted demo cannot be resumed, because its shop is gone.
        settings.set("SCHEDULER_FLUSH_ON_START", "job" not in opts.spargs, "project")
        with one_line_errors():
            apply_profiles(settings)
        chosen = (settings.getpriority(name) or 0 for name in ("STORE_URL", "CRAWLER_DATA_DIR"))
        if max(chosen) <= SETTINGS_PRIORITIES["project"] and not opts.serve:
            # Made-up products stay out of the database of real ones.
            settings.set("STORE_URL", str(data_folder(settings) / "demo.db"), "project")
            for file in data_folder(settings).glob("demo.db*"):
                file.unlink()

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        with one_line_errors():
            refuse_extras(args)
            with demo.DemoShop(demo.from_arguments(opts), port=opts.port, log=False) as shop:
                stream = sys.stderr if opts.json else sys.stdout
                print(f"The demo shop is at {shop.search_url}", file=stream, flush=True)
                if opts.serve:
                    threading.Event().wait()
                self.crawl("shop", {"url": shop.search_url, "job": "demo"} | opts.spargs, as_json=opts.json)
