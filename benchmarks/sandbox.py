"""A folder and the processes of one measurement: a shop, a Redis, and commands as a user runs them."""

import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from benchmarks.figures import note
from benchmarks.metered import Usage
from crawler.demo import Options
from crawler.demo.catalogue import SEARCH_PATH, Catalogue
from crawler.demo.request_log import LoggedRequest
from tests.servers.redis_server import RedisServer
from tests.support.cli import Cli, Command

PATIENCE = 1800  # seconds; it ends a hang, and times nothing
SCRAPY = (sys.executable, "-m", "scrapy")


@dataclass(frozen=True)
class Shop:
    """A demo shop in a process of its own."""

    url: str
    catalogue: Catalogue
    log: Path

    @property
    def search_url(self) -> str:
        return self.url + SEARCH_PATH

    @property
    def requests(self) -> list[LoggedRequest]:
        """Those that have been answered, in order of arrival."""
        lines = self.log.read_bytes().split(b"\n")[:-1]
        return sorted((LoggedRequest(**json.loads(line)) for line in lines), key=lambda r: r.arrived)

    @property
    def page_requests(self) -> list[LoggedRequest]:
        return [request for request in self.requests if request.path != "/robots.txt"]


class Sandbox:
    def __init__(self, folder: Path, stack: ExitStack, profile: str) -> None:
        self.folder = folder
        self.cli = Cli(folder)
        self.database = self.cli.data / "crawl.db"
        self._stack = stack
        # Of the settings that the tests change, keep none.
        self.cli.environment = {
            name: value for name, value in self.cli.environment.items() if not name.startswith("CRAWLER_")
        } | {"CRAWLER_PROFILE": profile}

    def open_shop(self, options: Options, *, log: bool = True, module: str = "crawler.demo") -> Shop:
        log_file = self.folder / "requests.jsonl"
        words = [sys.executable, "-m", module, *(["--request-log", log_file] if log else [])]
        for name, value in asdict(options).items():
            if value is not None:
                words += [f"--{name.replace('_', '-')}", *(value if isinstance(value, tuple) else [value])]
        process = self._stack.enter_context(
            subprocess.Popen(map(str, words), env=self.cli.environment, stdout=subprocess.PIPE, text=True)
        )
        self._stack.callback(process.kill)
        search_url = process.stdout.readline().strip()
        assert search_url, "the demo shop did not start"
        return Shop(search_url.removesuffix(SEARCH_PATH), Catalogue(options), log_file)

    def start_redis(self, *options: str) -> RedisServer:
        """Commands use it from now on, in place of the private one."""
        server = RedisServer(self.folder / "redis", *options).start()
        self._stack.callback(server.kill)
        self.cli.environment["REDIS_URL"] = server.url
        return server

    def list_products(self, shop: Shop) -> Path:
        """A file of the shop's product URLs."""
        file = self.folder / "products.txt"
        file.write_text("".join(f"{product.url}\n" for product in shop.catalogue.products(shop.url)))
        return file

    def meter(self, *words: object) -> Usage:
        """Runs any program to its end, which must be a good one."""
        report = self.folder / "usage.json"
        metered = [sys.executable, "-m", "benchmarks.metered", *map(str, (report, *words))]
        command = Command(metered, self.folder, self.cli.environment, self.folder / "metered")
        self._stack.callback(command.kill)
        command.wait(timeout=PATIENCE)
        return Usage(*json.loads(report.read_text()))

    def stored(self, table: str) -> int:
        """The rows so far, at a cost that does not grow with them. Call it once the crawl has begun."""
        with closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True)) as database:
            return database.execute(f"SELECT max(rowid) FROM {table}").fetchone()[0] or 0


@contextmanager
def sandbox(profile: str = "fast") -> Iterator[Sandbox]:
    """Afterwards its processes are gone, and so is its folder unless something failed."""
    folder = Path(tempfile.mkdtemp(prefix="crawler-benchmark-"))
    try:
        with ExitStack() as stack:
            box = Sandbox(folder, stack, profile)
            with closing(box.cli):
                yield box
    except BaseException:
        note(f"  kept {folder}")
        raise
    shutil.rmtree(folder)
