import argparse
import asyncio
import logging
import sys
from datetime import datetime

from crawler.cli import command
from crawler.errors import WrongUsage
from crawler.monitor.logs import stream
from crawler.monitor.logs.line import Line

_POLL_SECONDS = 0.3


class Command(command.Command):
    summary = "Show the warnings and errors of all workers"
    usage = "[--follow] [--job NAME] [--worker ID] [--level LEVEL] [--grep WORDS] [-n N] [--json]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("-f", "--follow", action="store_true", help="go on printing, until Ctrl-C")
        parser.add_argument("--job", metavar="NAME", help="only this job")
        parser.add_argument("--worker", default="", metavar="ID", help="only workers whose id starts so")
        parser.add_argument(
            "--level",
            type=str.upper,
            choices=("WARNING", "ERROR", "CRITICAL"),
            default="WARNING",
            help="only this level and above",
        )
        parser.add_argument("--grep", default="", metavar="WORDS", help="only lines with all these words")
        parser.add_argument(
            "-n", "--lines", type=int, default=100, metavar="N", help="start with the last N (default: 100)"
        )
        command.add_json_option(parser, "print one JSON object a line")

    async def execute(self, opts: argparse.Namespace) -> None:
        if opts.lines < 0:
            raise WrongUsage(f"--lines is 0 or more, not {opts.lines}")
        wanted = stream.Filter(opts.job, opts.worker, logging.getLevelNamesMapping()[opts.level], opts.grep)
        async with self.redis() as redis:
            lines, place = await stream.latest(redis, wanted, opts.lines)
            if not lines and opts.lines and not opts.follow:
                such = "No" if wanted == stream.Filter() else "No such"
                print(f"{such} warnings or errors in {redis.server.name}", file=sys.stderr)
            redis.patient = True
            while True:
                _show(lines, as_json=opts.json)
                if not opts.follow:
                    return
                before = place
                lines, place = await stream.since(redis, wanted, place)
                if place == before:
                    await asyncio.sleep(_POLL_SECONDS)


def _show(lines: list[Line], *, as_json: bool) -> None:
    for line in lines:
        if as_json:
            print(line.as_json())
            continue
        time = datetime.fromisoformat(line.time).astimezone()
        page = f" <{line.url}>" if line.url and line.url not in line.message else ""
        command.say(f"{time:%Y-%m-%d %H:%M:%S} {line.level:<7} {line.job} {line.worker} {line.message}{page}")
        command.say(*(f"    {part}" for part in (line.traceback or "").splitlines()))
    sys.stdout.flush()
