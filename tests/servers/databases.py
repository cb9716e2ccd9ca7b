"""Real PostgreSQL and MongoDB servers on loopback, and SQLite behind the same interface.

with running("postgresql") as server:
    url = server.fresh_url()
    server.kill()
    server.start()  # on the same port, with the same data
"""

import importlib.util
import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

KINDS = ("sqlite", "postgresql", "mongodb")
PASSWORD = "s3cret-word"


def missing(reason):
    """Skips the test, except in CI, where everything must run."""
    (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(reason)


class Sqlite:
    """No server: a folder of files."""

    kind = "sqlite"

    def __init__(self, folder):
        self.folder = folder
        self._numbers = itertools.count(1)

    def start(self):
        pass

    def stop(self):
        pass

    def fresh_url(self):
        return f"sqlite:///{self.folder}/crawl{next(self._numbers)}.db"


class _Server:
    kind = driver = quick_exit = None
    user = None  # whom to run as

    def __init__(self, folder):
        if not importlib.util.find_spec(self.driver):
            missing(f"{self.driver} is not installed: pip install '.[{self.kind}]'")
        self.folder = folder
        self.process = None
        self._numbers = itertools.count(1)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def start(self):
        log = self.folder / "log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                self._command(), stdout=output, stderr=output, cwd=self.folder, user=self.user
            )
        deadline = time.monotonic() + 60
        while not self._ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                pytest.fail(f"{self.kind} did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.05)

    def stop(self):
        """Ends it with no last checkpoint, which is slow, yet leaves no process or shared memory behind."""
        if self.process.poll() is None:
            self.thaw()
            self.process.send_signal(self.quick_exit)
            self.process.wait(60)

    def kill(self):
        self.freeze()  # or it could fork a child that is not on the list
        family = self._signal(signal.SIGKILL)
        self.process.wait()
        psutil.wait_procs(family, timeout=5)

    def freeze(self):
        """Waits for it, since on a busy machine its other threads serve on for a while after the signal."""
        if self.process.poll() is None and psutil.Process(self.process.pid).status() != psutil.STATUS_STOPPED:
            self._signal(signal.SIGSTOP)
            os.waitpid(self.process.pid, os.WUNTRACED)

    def thaw(self):
        self._signal(signal.SIGCONT)

    def _ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=1):
            return True
        return False

    def _signal(self, number):
        if self.process.poll() is not None:
            return []
        parent = psutil.Process(self.process.pid)
        family = [parent, *parent.children(recursive=True)]
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        return family


class Postgres(_Server):
    kind, driver = "postgresql", "psycopg"
    quick_exit = signal.SIGQUIT

    def __init__(self, folder):
        super().__init__(folder)
        # Debian keeps the server's programs off PATH.
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or (debian and debian[-1])
        if not initdb:
            missing("PostgreSQL's server is not installed: no initdb on PATH or in /usr/lib/postgresql")
        self._programs = Path(initdb).resolve().parent
        if os.geteuid() == 0:  # which PostgreSQL refuses to run as
            self.user = pwd.getpwnam("nobody").pw_uid
            os.chown(folder, self.user, -1)
        (folder / "password").write_text(PASSWORD)
        (folder / "password").chmod(0o644)
        options = "-D data -U crawler --pwfile password -A password -E UTF8 --locale C --no-sync"
        subprocess.run(
            [initdb, *options.split()], cwd=folder, user=self.user, check=True, capture_output=True
        )

    def url(self, database):
        return f"postgresql://crawler:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def fresh_url(self):
        import psycopg

        name = f"crawl{next(self._numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def _command(self):
        # Only a power cut needs fsync, and with it a restart first flushes every test's database.
        options = f"-D data -h 127.0.0.1 -p {self.port} -c unix_socket_directories= -c fsync=off"
        return [self._programs / "postgres", *options.split()]

    def _ready(self):
        import psycopg

        with suppress(psycopg.OperationalError), psycopg.connect(self.url("postgres"), connect_timeout=2):
            return True
        return False


class _PgBouncer(_Server):
    kind, driver = "pgbouncer", "psycopg"
    quick_exit = signal.SIGKILL

    def __init__(self, folder, postgres):
        super().__init__(folder)
        self.user = postgres.user
        self._program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
        if not self._program:
            missing("pgbouncer is not installed")
        folder.mkdir(exist_ok=True)
        (folder / "pool.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=crawler password={PASSWORD}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
        )

    def _command(self):
        return [self._program, "pool.ini"]


@contextmanager
def pooled(postgres, url):
    """The database's URL through PgBouncer, in transaction mode."""
    pool = _PgBouncer(postgres.folder / "pool", postgres)
    pool.start()
    try:
        yield url.replace(f":{postgres.port}/", f":{pool.port}/")
    finally:
        pool.stop()


class Mongo(_Server):
    kind, driver = "mongodb", "pymongo"
    quick_exit = signal.SIGKILL

    def __init__(self, folder):
        super().__init__(folder)
        if not shutil.which("mongod"):
            missing("mongod is not on PATH: micromamba install -c conda-forge mongodb")

    def fresh_url(self):
        return f"mongodb://127.0.0.1:{self.port}/crawl{next(self._numbers)}"

    def _command(self):
        options = (
            f"--dbpath . --bind_ip 127.0.0.1 --port {self.port} --nounixsocket --wiredTigerCacheSizeGB 1"
        )
        return ["mongod", *options.split()]


@contextmanager
def running(kind):
    """A started server of one of KINDS, which is gone afterwards with all its data."""
    # Not pytest's own temporary folder, which PostgreSQL's user may not enter.
    with tempfile.TemporaryDirectory(prefix=f"crawler-{kind}-") as folder:
        server = {"sqlite": Sqlite, "postgresql": Postgres, "mongodb": Mongo}[kind](Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()
