"""Runs this project's commands as real processes, the way that a user would."""

import itertools
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil

from crawler.store import open_store
from tests.support.waiting import wait_for

ROOT = Path(__file__).parents[2]
# The last would have each of hundreds of processes compile the project anew.
_NOT_INHERITED = ("CRAWLER_", "REDIS_", "STORE_", "HTTPCACHE_", "SCRAPY_", "PYTHONDONTWRITEBYTECODE")


class Command:
    def __init__(self, words, folder, environment, log):
        self._log = log
        with self._file("out").open("wb") as out, self._file("err").open("wb") as err:
            self.process = psutil.Popen(
                words, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=err
            )

    @property
    def stdout(self):
        return self._file("out").read_text()

    @property
    def stderr(self):
        return self._file("err").read_text()

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def cause(self):
        """The one line that comes with an exit status other than 0."""
        assert "Traceback" not in self.stderr, self.stderr
        (line,) = [line for line in self.stderr.splitlines() if line.startswith("error: ")]
        return line

    @property
    def is_running(self):
        return self.process.poll() is None

    def wait(self, status=0, timeout=180):
        """Waits for it to end with this exit status, or with any if that is None."""
        wait_for(lambda: not self.is_running, f"{self.process.args} to end", timeout)
        assert status in (None, self.process.returncode), f"exit {self.process.returncode}\n{self.output}"
        return self

    def wait_to_say(self, text):
        wait_for(lambda: text in self.output or not self.is_running, repr(text))
        assert text in self.output, self.output
        return self

    def signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        """kill -9"""
        if self.is_running:
            self.signal(signal.SIGKILL)
            self.wait(None)

    def _file(self, stream):
        return self._log.with_suffix(f".{stream}")


class Cli:
    """One user's folder. Lower-case keywords are a spider's `-a` arguments, upper-case ones `-s` settings."""

    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.data = folder / "crawl-data"
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(_NOT_INHERITED) and not name.lower().endswith("_proxy")
        }
        self.environment |= {
            "SCRAPY_SETTINGS_MODULE": "crawler.settings",
            "PYTHONPATH": os.pathsep.join([str(ROOT), str(folder)]),
            "CRAWLER_PROFILE": "fast",
            "CRAWLER_OUTAGE_TIMEOUT": "20",
            "CRAWLER_POOL_SIZE": "1",
            "CRAWLER_RETRY_BACKOFF": "0.02",
        }
        self.prefix = []  # a program to run commands through
        self._started = []
        self._numbers = itertools.count(1)

    def start(self, *words, **named):
        for name, value in named.items():
            words += ("-s" if name.isupper() else "-a", f"{name}={value}")
        log = self.folder / f"command-{next(self._numbers)}"
        command = Command(
            [*self.prefix, sys.executable, "-m", "scrapy", *map(str, words)],
            self.folder,
            self.environment,
            log,
        )
        self._started.append(command)
        return command

    def run(self, *words, status=0, **named):
        return self.start(*words, **named).wait(status)

    def start_workers(self, count, spider="shop", **named):
        """Returns once they all wait for their job."""
        workers = [self.start("crawl", spider, **named) for _ in range(count)]
        return [worker.wait_to_say("Waiting for job") for worker in workers]

    def crawl(self, url, status=0, **named):
        return self.run("crawl", "shop", url=url, status=status, **named)

    def status(self, job="default"):
        (status,) = json.loads(self.run("status", "--json", "--job", job).stdout)["jobs"]
        return status

    def changes(self):
        """The changes of each kind that has any."""
        found = json.loads(self.run("changes", "--json").stdout)
        return {
            kind: found[kind]
            for kind in found
            if kind != "searches" and isinstance(found[kind], list) and found[kind]
        }

    def rows(self, table):
        with open_store(
            self.environment.get("STORE_URL", str(self.data / "crawl.db")), create=False
        ) as store:
            return list(store.rows(table))

    def close(self):
        for command in self._started:
            command.kill()
