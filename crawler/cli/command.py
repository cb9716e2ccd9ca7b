"""What the commands share. It is outside commands/, where Scrapy takes each class for a command."""

import argparse
import asyncio
import logging
import signal
import sys
from abc import abstractmethod
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from typing import Any, Literal

from scrapy import Spider, signals
from scrapy.commands import BaseRunSpiderCommand, ScrapyCommand
from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.utils.conf import arglist_to_dict

from crawler.cli.output import prepare_output, print_json
from crawler.errors import INTERRUPTED, CannotRun, WrongUsage
from crawler.frontier.job import Job, job_name, job_names
from crawler.frontier.redis.client import RedisClient
from crawler.frontier.redis.server import Server
from crawler.monitor.lines import typed
from crawler.processes.collector import calm_collector
from crawler.wiring.profiles import apply_profiles
from crawler.wording import printable


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def add_json_option(parser: argparse.ArgumentParser, help_text: str = "print the result as JSON") -> None:
    parser.add_argument("--json", action="store_true", help=help_text)


def add_spider_arguments(parser: argparse.ArgumentParser, help_text: str) -> None:
    parser.add_argument(
        "-a", dest="arguments", action="append", default=[], metavar="NAME=VALUE", help=help_text
    )


def spider_arguments(opts: argparse.Namespace) -> dict[str, str]:
    if not all("=" in pair for pair in opts.arguments):
        raise WrongUsage("-a takes NAME=VALUE")
    return arglist_to_dict(opts.arguments)


def tell(opts: argparse.Namespace, result: object, *lines: str | None) -> None:
    """Prints a command's result, as JSON or in words."""
    if opts.json:
        print_json(result)
    else:
        say(*filter(None, lines))


@contextmanager
def one_line_errors(*, stop_when_output_closes: bool = False) -> Iterator[None]:
    prepare_output(stop_when_closed=stop_when_output_closes)
    try:
        yield
        sys.stdout.flush()
    except CannotRun as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        raise SystemExit(error.exit_status) from None
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
    except BrokenPipeError:  # such as `| head`
        pass


def stop_at_once_on_signal() -> None:
    """Makes SIGINT and SIGTERM interrupt blocking work at once, in a way that removes scratch files."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)


def on_stop_signal(stop: Callable[[], object]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop)


def refuse_extras(extras: list[str]) -> None:
    """Scrapy passes on the arguments that its parser did not know, so they are refused here."""
    if extras:
        raise WrongUsage(f"unknown argument {extras[0]!r}; -h lists what this command takes")


class SpiderCommand(BaseRunSpiderCommand):
    def run_spider(self, spider: str | type[Spider], arguments: Mapping[str, Any]) -> Crawler:
        assert self.crawler_process
        crawler = self._create_crawler(spider)
        calm_collector()
        crawler.signals.connect(calm_collector, signals.engine_started)
        crawling = self.crawler_process.crawl(crawler, **arguments)
        self.crawler_process.start()
        assert isinstance(crawling, asyncio.Task)
        if crawling.done() and not crawling.cancelled():
            crawling.result()
        return crawler


class Described(ScrapyCommand):
    summary: str  # for the list of commands
    usage: str  # what follows the command's name

    def short_desc(self) -> str:
        return self.summary

    def syntax(self) -> str:
        return self.usage


class Command(Described):
    """A command that crawls nothing itself."""

    requires_project = True
    requires_crawler_process = False
    settings: Settings

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        logging.basicConfig(format="%(message)s")
        calm_collector()
        with one_line_errors(stop_when_output_closes=True):
            refuse_extras(args)
            apply_profiles(self.settings)
            asyncio.run(self.execute(opts))

    @abstractmethod
    async def execute(self, opts: argparse.Namespace) -> None: ...

    @asynccontextmanager
    async def redis(self) -> AsyncIterator[RedisClient]:
        server = Server(self.settings)
        redis = RedisClient(server)
        try:
            await redis.connect()
            yield redis
        finally:
            await redis.close()
            server.release()


class JobCommand(Command):
    """A command on one job that exists."""

    usage = "[--job NAME]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--job", default="default", metavar="NAME", help="the job (default: default)")

    async def execute(self, opts: argparse.Namespace) -> None:
        async with self.redis() as redis:
            await self.act(await existing_job(redis, opts.job), opts)

    @abstractmethod
    async def act(self, job: Job, opts: argparse.Namespace) -> None: ...


async def existing_job(redis: RedisClient, name: str) -> Job:
    names = await job_names(redis)
    if job_name(name) not in names:
        others = f"; there is {', '.join(names[:10])}" if names else ""
        raise CannotRun(f"there is no job {name!r} in {redis.server.name}{others}")
    return Job(redis, name)


class ControlCommand(JobCommand):
    action: Literal["pause", "resume", "cancel"]
    done: str  # the message for success

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_json_option(parser)

    async def act(self, job: Job, opts: argparse.Namespace) -> None:
        if not await job.control(self.action):
            raise CannotRun(
                f"job {job.name!r} is {(await job.look()).state}, so there is nothing to {self.action}"
            )
        done = self.done.format(job=job.name, resume=typed("resume", job.name))
        tell(opts, {"job": job.name, "action": self.action}, done)
