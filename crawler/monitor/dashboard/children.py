"""Runs the crawler's commands for the page, with a list of arguments and the dashboard's settings."""

import asyncio
import subprocess
import time
from collections.abc import Callable, Sequence
from tempfile import TemporaryFile
from typing import IO, Any

import orjson
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from crawler.errors import CannotRun, WrongUsage
from crawler.fetch.guard import CHECK_START_HOSTS, PRIVATE
from crawler.processes.children import start_module

LOOK_SECONDS = 0.1

_CAUSE = "error: "
_AT_ONCE = 2
_PATIENCE_SECONDS = 600  # static/server.js waits a little longer
# They may hold a password, which every user of the machine could read on a command line.
_BY_ENVIRONMENT = ("REDIS_URL", "STORE_URL", "CRAWLER_DATA_DIR")
_TOKEN = "CRAWLER_DASHBOARD_TOKEN"


class Children:
    def __init__(self, settings: BaseSettings) -> None:
        self._settings = settings
        self._turns = asyncio.Semaphore(_AT_ONCE)

    def start(
        self, words: Sequence[str], private_hosts: Sequence[str], output: IO[bytes], errors: IO[bytes]
    ) -> subprocess.Popen[bytes]:
        """Starts a command. It may reach no private host but these and those that the settings allow."""
        settings = self._settings
        given = {
            str(name): value if isinstance(value, str) else orjson.dumps(value, default=dict).decode()
            for name, value in settings.items()
            if settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]
            and name not in (*_BY_ENVIRONMENT, _TOKEN)
        }
        given |= {
            CHECK_START_HOSTS: "1",
            "CRAWLER_PRIVATE_HOSTS": ",".join([*settings.getlist("CRAWLER_PRIVATE_HOSTS"), *private_hosts]),
            "CRAWLER_KEEP_WAITING": "0",
        }
        return start_module(
            "crawler.cli",
            *words,
            *(f"--set={name}={value}" for name, value in given.items()),
            pass_fds=(),
            output=output,
            errors=errors,
            variables={name: str(settings[name] or "") for name in _BY_ENVIRONMENT} | {_TOKEN: ""},
        )

    async def result(
        self, words: Sequence[str], private_hosts: Sequence[str], is_wanted: Callable[[], bool]
    ) -> Any:
        """What a command prints with --json. It is stopped once nobody waits for it."""
        async with self._turns:
            with TemporaryFile() as output, TemporaryFile() as errors:
                child = self.start([*words, "--json"], private_hosts, output, errors)
                deadline = time.monotonic() + _PATIENCE_SECONDS
                try:
                    while child.poll() is None:
                        if time.monotonic() > deadline or not is_wanted():
                            raise CannotRun(f"the shop was too slow: {words[0]} took over 10 minutes")
                        await asyncio.sleep(LOOK_SECONDS)
                finally:
                    child.terminate()
                output.seek(0)
                if printed := output.read():
                    return orjson.loads(printed)
                raise failure(child, errors)


def failure(child: subprocess.Popen[bytes], errors: IO[bytes]) -> CannotRun:
    """The error of a command that has ended, from the last `error:` line that it printed."""
    errors.seek(0)
    lines = errors.read().decode(errors="replace").splitlines()
    causes = (line.removeprefix(_CAUSE) for line in reversed(lines) if line.startswith(_CAUSE))
    cause = next(causes, f"the command ended with status {child.returncode}")
    if PRIVATE in cause:
        cause += "; to allow that host, start the dashboard with it in CRAWLER_PRIVATE_HOSTS"
    return (WrongUsage if child.returncode == WrongUsage.exit_status else CannotRun)(cause)
