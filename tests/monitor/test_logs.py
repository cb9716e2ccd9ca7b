import asyncio
import json
import logging
import signal
from math import inf

import pytest
from scrapy import Spider, signals
from scrapy.crawler import Crawler

from crawler.frontier import keys
from crawler.frontier.worker import Worker
from crawler.monitor.logs import stream
from crawler.monitor.logs.line import Line
from crawler.monitor.logs.redaction import Redactor
from crawler.monitor.logs.shipper import LogShipper
from crawler.wiring.defaults import DEFAULTS
from tests.monitor.staging import settings_with
from tests.support.waiting import wait_for

logger = logging.getLogger("someones.spider")


def line(message, level="WARNING", job="default", worker="a-1"):
    return Line("2025-03-01T10:00:00.000+00:00", level, job, worker, "test", message)


def messages(job, most=100, /, **wanted):
    lines, _ = job.wait(lambda: stream.latest(job.job.redis, stream.Filter(**wanted), most))
    return [line.message for line in lines]


def test_the_stream_is_capped_and_searched_to_its_start(job, monkeypatch):
    monkeypatch.setattr(stream, "LINES_KEPT", 30)
    monkeypatch.setattr(stream, "_BATCH", 7)
    lines = [line("Too old"), line("Disk Full", "ERROR"), line("other", job="other", worker="b-1")]
    lines += [line(f"number {number}") for number in range(28)]
    job.wait(lambda: asyncio.gather(*(stream.append(job.job.redis, line) for line in lines)))

    assert messages(job) == [line.message for line in lines[1:]]
    assert messages(job, 2) == ["number 26", "number 27"]
    assert messages(job, level=logging.ERROR) == messages(job, text="full disk") == ["Disk Full"]
    assert messages(job, job="other") == messages(job, worker="b") == ["other"]


@pytest.mark.parametrize(
    "text",
    [
        "GET http://ann:hunter2@shop.test/a, then http://shop.test:81/b",
        "https://reviews.test/data?id=1&passkey=hunter2&page=2",
        "https://shop.test/?access_token=hunter2",
        "{b'Authorization': [b'Bearer hunter2']}",
        "Set-Cookie: session=hunter2; Path=/",
        "login with hunter2-of-the-store failed",
        "the key hunter2-of-the-api has expired",
    ],
)
def test_secrets_are_hidden(text):
    settings = settings_with(
        STORE_URL="postgresql://u:hunter2-of-the-store@db/x", MY_API_KEY="hunter2-of-the-api"
    )
    hidden = Redactor(settings)(text)
    assert "hunter2" not in hidden
    assert "***" in hidden


def test_ordinary_text_is_left_alone():
    text = "Failed: http://shop.test:8080/search?q=key&page=2 (HTTP 403); ask ann@shop.test"
    assert Redactor(settings_with())(text) == text


@pytest.mark.parametrize("fault", ["full", "away"])
def test_lines_wait_in_a_bounded_buffer_until_redis_takes_them(redis_server, job, fault):
    client = redis_server.client

    async def work():
        crawler = Crawler(Spider, DEFAULTS | {"REDIS_URL": redis_server.url, "CRAWLER_JOB": "foreign"})
        crawler.spider = Spider.from_crawler(crawler, "any")
        shipper, worker = LogShipper(crawler), Worker.of(crawler)
        await worker.join()
        crawler.signals.send_catch_log(signals.spider_opened, spider=crawler.spider)
        client.config_set("maxmemory", 1) if fault == "full" else redis_server.kill()
        logger.info("not worth sending")
        for number in range(1000):
            logger.warning("number %d", number)
        await asyncio.sleep(0.7)  # a try at sending
        client.config_set("maxmemory", 0) if fault == "full" else redis_server.start()
        await asyncio.to_thread(wait_for, lambda: client.xlen(keys.LOGS) > 200, "the lines")
        await shipper._stop()
        await worker.job.redis.close()

    asyncio.run(work())
    assert messages(job, 1000) == [
        *(f"number {number}" for number in range(200)),
        "800 more lines reached only this worker's own log",
    ]


def test_a_workers_failure_is_followed_from_another_process_and_logged_as_json(fleet, open_shop, job):
    shop = open_shop(products=2, reviews=(1, 1))
    url = shop.product(1).url
    shop.fault(url.removeprefix(shop.url) + "$", 500, times=inf)
    job.wait(lambda: stream.append(job.job.redis, line("before \x1b[2J", job="mine")))
    job.wait(lambda: stream.append(job.job.redis, line("of another job")))
    follower = fleet.start("logs", "--follow", "--job", "mine")
    follower.wait_to_say("before")

    crawl = fleet.crawl(shop.search_url, 3, job="mine", CRAWLER_LOG_JSON=1, LOG_LEVEL="INFO", RETRY_TIMES=0)

    logged = [line for line in crawl.stderr.splitlines() if line != crawl.cause]
    (failure,) = [line for line in map(json.loads, logged) if line["message"].startswith("Failed")]
    assert (failure["job"], failure["url"], failure["level"]) == ("mine", url, "WARNING")
    follower.wait_to_say(f"WARNING mine {failure['worker']} Failed: {url} (HTTP 500")
    assert "another job" not in follower.stdout
    assert "\x1b" not in follower.stdout
    follower.signal(signal.SIGINT)
    assert follower.wait(130).stderr == ""
