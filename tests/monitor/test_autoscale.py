import re
import signal
from contextlib import closing
from math import inf

import pytest

from crawler.errors import CannotRun, WrongUsage
from crawler.frontier import presence
from crawler.monitor.autoscale.scaler import Scaler
from crawler.monitor.autoscale.scrapyd import server_url
from crawler.monitor.autoscale.target import Target
from crawler.monitor.demand import Demand
from tests.monitor.staging import settings_with
from tests.servers.redis_server import free_port
from tests.servers.scrapyd import Scrapyd
from tests.support.checkout import copy_checkout
from tests.support.contents import assert_stored_exactly
from tests.support.waiting import wait_for


def test_workers_come_and_go_on_a_real_scrapyd_and_nothing_is_lost(fleet, open_shop, job, tmp_path, cleanup):
    shop = open_shop(products=10, reviews=(6, 14))
    shop.fault("/reviews", delay=inf, times=inf)
    environment = fleet.environment | {"CRAWLER_DATA_DIR": str(fleet.data)}
    scrapyd = cleanup.enter_context(closing(Scrapyd(tmp_path / "scrapyd", environment)))
    scrapyd.deploy(copy_checkout(tmp_path / "checkout"))
    absent = f"ann:hunter2@127.0.0.1:{free_port()}"
    scaler = fleet.start(
        *("autoscale", absent, scrapyd.url, "--min", 1, "--max", 2, "--interval", 0.5, "--cooldown", 1),
        CRAWLER_WORKER_PAGES_PER_SECOND=0.001,
        # Reviews hang and are tried again until the shop is mended, which keeps pages in hand and a backlog.
        CONCURRENT_REQUESTS=2,
        DOWNLOAD_TIMEOUT=5,
        RETRY_TIMES=1000,
        CRAWLER_RETRY_BACKOFF=0,
    )
    scaler.wait_to_say("Up to 1 worker from 0; the job can use 0")
    job.seed(job.page(shop.search_url, "search"))

    def busy_workers():
        return sum(facts["held"] > 0 for facts in job.wait(lambda: presence.workers(job.job.redis)).values())

    wait_for(lambda: busy_workers() == 2, "two workers with pages in hand", timeout=180)
    job.wait(lambda: job.job.control("pause"))
    wait_for(lambda: scrapyd.jobs("finished"), "one to be stopped")
    scaler.signal(signal.SIGTERM)
    output = scaler.wait().output
    assert re.findall(r"(?:Up|Down) to \d+", output) == ["Up to 1", "Up to 2", "Down to 1"]

    shop.mend()
    job.wait(lambda: job.job.control("resume"))
    wait_for(lambda: job.look().state == "finished", "the other to finish the job")
    assert_stored_exactly(fleet, shop)
    assert output.count("warning: cannot use scrapyd") == 1
    assert "hunter2" not in output
    assert not any("Traceback" in scrapyd.log(worker) for worker in scrapyd.jobs("finished"))


def test_a_server_is_the_same_however_its_address_is_written():
    assert (
        len({server_url(text) for text in ("a.test:6800", "http://a.test:6800", "http://A.test:6800/")}) == 1
    )
    with pytest.raises(WrongUsage, match="not a scrapyd's address"):
        server_url("redis://a.test")


class Server:
    """Stands in for a scrapyd, for the scaler's arithmetic."""

    def __init__(self, workers=0, *, is_full=False):
        self.workers, self._is_full = ["adopted"] * workers, is_full

    async def look(self):
        pass

    async def start_one(self):
        if self._is_full:
            raise CannotRun("no room")
        self.workers.append("new")

    async def stop_one(self):
        self.workers.pop()


def scaler_of(job, servers, said, calm=0):
    demand = Demand.from_settings(settings_with(CRAWLER_WORKER_PAGES_PER_SECOND=0.001))
    scaler = Scaler(job.job, "shop", ["product"], servers, demand, Target(0, 6, calm), said.append)
    job.wait(scaler.begin)
    return scaler


def test_workers_are_spread_past_a_failing_server_and_others_workers_count(job):
    job.add("product", 100)
    servers, said = [Server(is_full=True), Server(1), Server()], []
    scaler = scaler_of(job, servers, said)
    job.wait(scaler.adjust)
    assert [len(server.workers) for server in servers] == [0, 3, 3]
    assert said == ["Up to 6 workers from 1; the job can use 100", "warning: no room"]

    for number in range(4):
        job.show_worker(f"by-hand-{number}")
    server = Server()
    job.wait(scaler_of(job, [server], []).adjust)
    assert len(server.workers) == 2


def test_no_worker_is_stopped_by_a_restart_or_for_want_of_redis(job, redis_server):
    server, said = Server(3), []
    job.wait(scaler_of(job, [server], said, calm=600).adjust)
    scaler = scaler_of(job, [server], said)
    redis_server.kill()
    job.wait(scaler.adjust)
    assert len(server.workers) == 3
    assert "changing nothing: cannot reach Redis" in said[0]

    redis_server.start()
    job.wait(scaler.adjust)
    assert server.workers == []
