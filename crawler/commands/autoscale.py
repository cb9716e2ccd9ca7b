import argparse
import asyncio
import sys
import time
from contextlib import suppress

from scrapy.spiderloader import SpiderLoader

from crawler.cli import command
from crawler.errors import WrongUsage
from crawler.frontier.job import Job, job_name
from crawler.monitor.demand import Demand
from crawler.monitor.logs.redaction import Redactor


class Command(command.Command):
    summary = "Keep as many workers on scrapyd servers as a job can use"
    usage = "SCRAPYD_URL... [--job NAME] [--spider NAME] [--min N] [--max N]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("servers", nargs="+", metavar="SCRAPYD_URL", help="such as http://host:6800")
        add("--job", default="default", metavar="NAME", help="the job (default: default)")
        add("--spider", default="shop", metavar="NAME", help="the workers' spider (default: shop)")
        add("--project", default="crawler", metavar="NAME", help="as deployed (default: crawler)")
        add("--min", type=int, default=0, metavar="N", help="the fewest workers in all (default: 0)")
        add("--max", type=int, default=8, metavar="N", help="the most workers in all (default: 8)")
        add("--interval", type=float, default=5, metavar="SECONDS", help="between looks (default: 5)")
        add(
            "--cooldown",
            type=float,
            default=120,
            metavar="SECONDS",
            help="how long a worker must be spare before it is stopped (default: 120)",
        )

    async def execute(self, opts: argparse.Namespace) -> None:
        from aiohttp import ClientSession

        from crawler.monitor.autoscale.scaler import Scaler
        from crawler.monitor.autoscale.scrapyd import Order, Scrapyd, server_url
        from crawler.monitor.autoscale.target import Target

        if not 0 <= opts.min <= opts.max:
            raise WrongUsage(f"--min must be from 0 to --max, not {opts.min} with --max {opts.max}")
        if not (opts.interval > 0 and opts.cooldown >= 0):
            raise WrongUsage("--interval must be above 0, and --cooldown 0 or more")
        urls = dict.fromkeys(map(server_url, opts.servers))
        stages, demand = self._stages(opts.spider), Demand.from_settings(self.settings)
        order = Order(opts.project, opts.spider, job_name(opts.job), self._for_workers(opts.set))
        async with self.redis() as redis, ClientSession() as session:
            servers = [Scrapyd(session, url, order) for url in urls]
            target = Target(opts.min, opts.max, opts.cooldown)
            scaler = Scaler(Job(redis, order.job), order.spider, stages, servers, demand, target, _say)
            await scaler.begin()
            stop = asyncio.Event()
            command.on_stop_signal(stop.set)
            _say(f"Keeping {opts.min} to {opts.max} {order.spider} workers on job {order.job!r}")
            while not stop.is_set():
                await scaler.adjust()
                with suppress(TimeoutError):
                    await asyncio.wait_for(stop.wait(), opts.interval)
            _say("Stopped; the workers go on, and the same command takes them over")

    def _stages(self, spider: str) -> tuple[str, ...]:
        spiders = SpiderLoader.from_settings(self.settings)
        names = sorted(name for name in spiders.list() if hasattr(spiders.load(name), "stages"))
        if spider not in names:
            raise WrongUsage(f"--spider is one of {', '.join(names)}, not {spider!r}")
        return tuple(getattr(spiders.load(spider), "stages", ()))

    def _for_workers(self, settings: list[str]) -> list[str]:
        """The settings without those that hold secrets, since scrapyd shows them to anyone who asks."""
        redact = Redactor(self.settings)
        secret = [setting for setting in settings if redact(setting) != setting]
        for setting in secret:
            _say(f"warning: {setting.partition('=')[0]} holds a secret, so workers must get it from scrapyd")
        return [setting for setting in settings if setting not in secret]


def _say(line: str) -> None:
    command.say(f"{time.strftime('%H:%M:%S')} {line}")
    sys.stdout.flush()
