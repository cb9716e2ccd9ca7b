import asyncio
import itertools

import orjson
import pytest
from scrapy import Request
from scrapy.settings import Settings

from crawler.frontier import entries
from crawler.frontier.endings import Ending
from crawler.frontier.job import Job
from crawler.frontier.lease import Lease
from crawler.frontier.redis.client import RedisClient
from crawler.frontier.redis.server import Server
from crawler.frontier.seeding import Seeding


class Queue:
    """The frontier's scripts, called one at a time, with pages known by their URLs."""

    def __init__(self, url, name="test"):
        self._runner = asyncio.Runner()
        self._claims = itertools.count()
        self.job = Job(RedisClient(Server(Settings({"REDIS_URL": url}))), name)

    def wait(self, make_awaitable):
        async def waiting():
            return await make_awaitable()

        return self._runner.run(waiting())

    def call(self, verb, **arguments):
        return self.wait(lambda: self.job.call(verb, **arguments))

    @staticmethod
    def page(url, stage="pages", priority=0):
        fingerprint = entries.short_fingerprint(url.encode(), stage)
        return entries.from_request(Request(url, priority=priority), stage, fingerprint)

    def seed(self, *pages, last=True, how=None, **options):
        """`how` holds further fields of Seeding."""
        seeding = Seeding(self.job, "seeder", options, **how or {})
        pages = [self.page(page) if isinstance(page, str) else page for page in pages]
        self.wait(lambda: seeding.add(pages, last=last))
        return seeding

    def claim(self, wanted=100, lease_ms=60_000, **changes):
        usual = {"stages": ["pages"], "idle": False, "waiting": {}, "host_cap": 1000, "max_backlog": 1000}
        prefix = f"worker:{next(self._claims)}"
        run, *pages = self.call("claim", prefix=prefix, wanted=wanted, lease_ms=lease_ms, **usual | changes)
        return [
            Lease(run, token, stage.decode(), priority, host.decode(), body, bool(alone), group)
            for token, stage, priority, host, body, alone, group in pages
        ]

    def commit(self, lease, outcome="done", found=(), records=(), **ending):
        lease.found = [self.page(page) if isinstance(page, str) else page for page in found]
        lease.records = list(records)
        return self.call("commit", run=lease.run, pages=[Ending(lease, outcome, **ending).for_commit()])

    def options(self, lease, worker="worker"):
        return orjson.loads(self.call("group_options", run=lease.run, group=lease.group, worker=worker))

    def look(self):
        return self.wait(self.job.look)

    def close(self):
        self.wait(self.job.redis.close)
        self._runner.close()


@pytest.fixture
def queue(redis_server, cleanup):
    queue = Queue(redis_server.url)
    cleanup.callback(queue.close)
    return queue
