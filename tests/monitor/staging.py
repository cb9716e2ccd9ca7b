"""Puts a job into any state through the frontier's own scripts, and serves a dashboard with no process."""

import asyncio
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack

import orjson
import requests
from scrapy.settings import Settings

from crawler.frontier import keys
from crawler.monitor.dashboard.server import serving
from tests.frontier.conftest import Queue

MARKUP = "<img src=/x onerror=alert(1)><b id=injected>"
PHONE = {"width": 360, "height": 700}


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def overflows(page):
    """What is cut off, or makes the page or a part of it scroll sideways."""
    return page.evaluate(
        """() => [...document.querySelectorAll("html, main *:not(input, select, svg *, #jobs)")]
            .filter((part) => part.clientWidth && part.scrollWidth > part.clientWidth + 1)
            .map((part) => part.outerHTML.slice(0, 80))"""
    )


def settings_with(**changes):
    settings = Settings()
    settings.setmodule("crawler.settings")
    settings.update(changes, "cmdline")
    return settings


class StagedJob(Queue):
    """It has a thread of its own, because Playwright keeps an event loop running in the test's."""

    def __init__(self, url, name):
        super().__init__(url, name)
        self._thread = ThreadPoolExecutor(1)

    def wait(self, make_awaitable):
        return self._thread.submit(super().wait, make_awaitable).result()

    def close(self):
        self.wait(self.job.redis.close)
        self._thread.submit(self._runner.close).result()
        self._thread.shutdown()

    def add(self, stage, count, host="shop.test"):
        self.seed(*(self.page(f"https://{host}/{stage}/{number}", stage) for number in range(count)))

    def end(self, stage, count, outcome="done", tally=(), **ending):
        for lease in self.claim(count, stages=[stage]):
            lease.tally.update(tally)
            self.commit(lease, outcome, **ending)

    def show_worker(self, worker, **facts):
        usual = {"job": self.job.name, "spider": "shop", "machine": "elsewhere", "pid": 1, "hosts": []}
        about = orjson.dumps(usual | facts)
        self.call("heartbeat", run=0, worker=worker, about=about, tokens=[], lease_ms=600_000)
        self._heard_from(worker, 600_000)  # however slowly the test goes

    def silence(self, worker):
        """As if it had been killed a while ago, on another machine."""
        self._heard_from(worker, -20_000)

    def _heard_from(self, worker, from_now):
        about = orjson.loads(self.wait(lambda: self.job.redis.command("HGET", keys.WORKERS, worker)))
        about["seen"] = self.look().now + from_now
        self.wait(lambda: self.job.redis.command("HSET", keys.WORKERS, worker, orjson.dumps(about)))

    def finish(self):
        run = self.look().run
        self.wait(lambda: self.job.finish(run))

    def set_health(self, host, **health):
        key = self.job.key(keys.HEALTH, self.look().run)
        self.wait(lambda: self.job.redis.command("HSET", key, host, orjson.dumps(health)))

    def answer(self, host="shop.test", status=200, latency=100, retry_after=None, **limits):
        """Reports one answer of the host, as a worker with these limits would. Times are milliseconds."""
        usual = {"concurrency": 64, "delay": 0, "jitter": 0, "crawl_delay": 0, "max_delay": 60_000}
        answer = {
            "status": status,
            "latency": latency,
            "retry_after": retry_after,
            "epoch": 0,
            "adjust": True,
        }
        self.call("pace", host=host, worker="w", in_flight=0, wanted=1, answers=[answer], **usual | limits)

    def is_stored_in(self, store, place):
        fields = (
            "store_id",
            store.id,
            "store_place",
            place,
            "store_machine",
            "" if "://" in place else socket.gethostname(),
        )
        self.wait(lambda: self.job.redis.command("HSET", self.job.key(keys.JOB), *fields))


class Dashboard:
    def __init__(self, **settings):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._stack = AsyncExitStack()
        self.url = self._wait(
            self._stack.enter_async_context(serving(settings_with(**settings), "127.0.0.1", 0))
        )

    def ask(self, path, method="GET", **options):
        with requests.Session() as session:
            session.trust_env = False  # no proxy
            return session.request(method, self.url + path, timeout=60, **options)

    def close(self):
        self._wait(self._stack.aclose())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _wait(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()
