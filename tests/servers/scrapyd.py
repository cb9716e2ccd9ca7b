"""A real scrapyd on loopback, which knows this project only from the egg that is deployed to it.

with closing(Scrapyd(tmp_path / "scrapyd", fleet.environment)) as scrapyd:
    scrapyd.deploy(copy_checkout(tmp_path / "checkout"))
    job = scrapyd.schedule("shop", job="mine", CONCURRENT_REQUESTS=4)
"""

import re
import subprocess
import sys
from contextlib import suppress

import psutil
import requests

from tests.servers.redis_server import free_port
from tests.support.waiting import wait_for

PROJECT = "crawler"


class Scrapyd:
    """Its workers inherit `environment`, and have `folder` as their working folder."""

    def __init__(self, folder, environment):
        folder.mkdir(parents=True)
        self.folder = folder
        port = free_port()
        self.url = f"http://127.0.0.1:{port}/"
        (folder / "scrapyd.conf").write_text(
            f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {port}\n"
            "poll_interval = 0.1\nmax_proc = 16\njobs_to_keep = 1000\n"
        )
        self._environment = {
            name: value
            for name, value in environment.items()
            if name not in ("PYTHONPATH", "SCRAPY_SETTINGS_MODULE")
        }
        self._session = requests.Session()
        self._session.trust_env = False  # no proxy
        with (folder / "server.log").open("wb") as log:
            command = [sys.executable, "-m", "scrapyd"]
            self.process = psutil.Popen(command, cwd=folder, env=self._environment, stdout=log, stderr=log)
        wait_for(self._answers, "scrapyd to start")

    def deploy(self, checkout):
        """Runs scrapyd-deploy in a copy of the checkout, whose default target becomes this server."""
        config = checkout / "scrapy.cfg"
        config.write_text(re.sub(r"(?m)^url = .*", f"url = {self.url}", config.read_text()))
        command = [sys.executable, "-m", "scrapyd_client.deploy"]
        done = subprocess.run(command, cwd=checkout, env=self._environment, capture_output=True, text=True)
        assert '"status": "ok"' in done.stdout, done.stdout + done.stderr

    def schedule(self, spider, **named):
        """Lower-case keywords are the spider's arguments, upper-case ones settings. Returns the job's id."""
        settings = [f"{name}={value}" for name, value in named.items() if name.isupper()]
        arguments = {name: value for name, value in named.items() if not name.isupper()}
        return self._ask("POST", "schedule", spider=spider, setting=settings, **arguments)["jobid"]

    def cancel(self, job):
        self._ask("POST", "cancel", job=job)

    def jobs(self, state):
        """Those that are pending, running or finished, by id."""
        return {job["id"]: job for job in self._ask("GET", "listjobs")[state]}

    def log(self, job):
        return "".join(file.read_text() for file in self.folder.glob(f"logs/{PROJECT}/*/{job}.log"))

    def close(self):
        """A worker's own children end with it."""
        if self.process.poll() is None:
            self.process.suspend()  # or it could start a worker that is not on the list
            for process in [*self.process.children(), self.process]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()

    def _ask(self, method, verb, /, **fields):
        fields = {"params" if method == "GET" else "data": {"project": PROJECT, **fields}}
        answer = self._session.request(method, f"{self.url}{verb}.json", timeout=120, **fields).json()
        assert answer["status"] == "ok", answer
        return answer

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "server.log").read_text()
        with suppress(requests.ConnectionError):
            return self._ask("GET", "daemonstatus")
        return False
