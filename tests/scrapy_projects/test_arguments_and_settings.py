import json
import subprocess
import sys

import pytest
from scrapy import Spider
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.settings import Settings

from crawler.frontier.spider_arguments import SpiderArguments
from crawler.wiring.unused_settings import warn_of_unused_settings
from tests.frontier.conftest import Queue
from tests.support.waiting import wait_for

SPIDER = """
import scrapy

class Goods(scrapy.Spider):
    name = "goods"

    async def start(self):
        for number in range(4):
            yield scrapy.Request(f"{self.settings['SITE']}/{self.kind}/{number}")

    def parse(self, response):
        yield {"labelled": f"{response.text} as {self.kind}"}
"""


class Bare(Spider):
    name = "goods"
    settings = Settings()


class ShoesByDefault(Bare):
    def __init__(self, kind="shoes"):
        super().__init__()


class HatsByDefault(Bare):
    kind = "hats"


class OwnCookies(CookiesMiddleware):
    pass


@pytest.fixture
def queue(redis_server, cleanup):
    queue = Queue(redis_server.url, "goods")
    cleanup.callback(queue.close)
    return queue


def test_other_arguments_are_another_crawl_and_status_finds_both(project, open_site, gate, redis_server):
    site = open_site({"/hats/0": "hats", "*": lambda asked: gate.wait() and asked.path.split("/")[1]})
    project.write(SPIDER, SITE=site.url, REDIS_HOST="127.0.0.1", REDIS_PORT=redis_server.port)
    shoes = project.start("crawl", "goods", kind="shoes")
    wait_for(lambda: site.paths, "the crawl to be under way")
    shoes.kill()
    gate.set()

    project.run("crawl", "goods", kind="hats")
    assert project.values("labelled") == ["hats as hats"] * 4
    project.run("crawl", "goods", kind="shoes", _job="scrapyd's")
    assert project.values("labelled") == ["hats as hats"] * 4 + ["shoes as shoes"] * 4

    command = [sys.executable, "-m", "crawler.cli", "status", "--json"]
    status = subprocess.check_output(command, cwd=project.folder / "theirs", env=project.environment)
    assert [job["job"].partition("-")[0] for job in json.loads(status)["jobs"]] == ["goods"] * 2


def test_a_feed_file_holds_the_items_of_every_page_that_was_done_before_a_kill(
    project, open_site, gate, queue, redis_server
):
    site = open_site({"/shoes/3": lambda _: gate.wait() and "shoes", "*": "shoes"})
    project.write(SPIDER, SITE=site.url, REDIS_URL=redis_server.url)
    crawl = project.start("crawl", "goods", "-o", "out.jl", "-o", "out.csv", kind="shoes")
    wait_for(lambda: queue.look().counts("pages").done == 3, "three pages to be done")

    crawl.kill()

    assert [
        (project.folder / name).read_text().count("shoes as shoes") for name in ("out.jl", "out.csv")
    ] == [3, 3]


def test_a_worker_with_no_arguments_joins_unless_its_own_defaults_differ(queue):
    def job_for(spider, **given):
        arguments = SpiderArguments.of(spider(), (), given)
        return queue.wait(lambda: arguments.choose_job(queue.job, "worker", 60_000))

    assert [job_for(Bare), job_for(Bare, kind="shoes")] == ["goods"] * 2
    hats = job_for(Bare, kind="hats")
    queue.seed("http://a.test/")

    assert [job_for(Bare), job_for(ShoesByDefault), job_for(Bare, kind="shoes")] == ["goods"] * 3
    assert job_for(HatsByDefault) == "goods-none"
    assert job_for(Bare, kind="hats") == hats != "goods"


def test_settings_that_have_no_effect_are_named_and_no_others(caplog):
    honoured = {
        "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
        "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
        "SCHEDULER_QUEUE_CLASS": "scrapy_redis.queue.PriorityQueue",
        "RETRY_PRIORITY_ADJUST": -1,
        "DNS_TIMEOUT": 5,
    }
    unused = {
        "SCHEDULER_QUEUE_CLASS": "scrapy_redis.queue.LifoQueue",
        "AUTOTHROTTLE_DEBUG": True,
        "JOBDIR": "x",
    }

    warn_of_unused_settings(Settings(honoured), Bare())
    assert caplog.messages == []
    warn_of_unused_settings(Settings(unused | {"DOWNLOADER_MIDDLEWARES": {OwnCookies: 700}}), Bare())
    assert [line.split()[0].rpartition(".")[2] for line in caplog.messages] == [*unused, "OwnCookies"]
