import argparse
import asyncio

from crawler.cli import command


class Command(command.Command):
    summary = "Serve a page that starts crawls and shows them, and /metrics for Prometheus"
    usage = "[--host ADDRESS] [--port N]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            metavar="ADDRESS",
            help="where to listen (default: 127.0.0.1); any but loopback needs CRAWLER_DASHBOARD_TOKEN",
        )
        parser.add_argument("--port", type=int, default=8080, metavar="N", help="default: 8080; 0 for any")
        command.add_json_option(parser)

    async def execute(self, opts: argparse.Namespace) -> None:
        from crawler.monitor.dashboard.server import serving

        stop = asyncio.Event()
        command.on_stop_signal(stop.set)
        async with serving(self.settings, opts.host, opts.port) as url:
            command.tell(opts, {"url": url}, f"The dashboard is at {url}")
            await stop.wait()
