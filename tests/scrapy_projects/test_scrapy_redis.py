"""Projects written for scrapy-redis, unchanged but for the ADDONS line."""

import json
import re
from textwrap import dedent

import pytest
import redis
from scrapy import Request, Spider
from scrapy.settings import Settings
from scrapy_redis.queue import PriorityQueue
from scrapy_redis.spiders import RedisSpider

from crawler.frontier.redis.server import Server
from crawler.wiring.moving_over import choose_redis
from tests.support.cli import ROOT
from tests.support.waiting import wait_for

SCRAPY_REDIS = {
    "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
    "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
    "DOWNLOAD_DELAY": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
    "MAX_IDLE_TIME_BEFORE_CLOSE": 1,
}
FED = """
    from scrapy_redis.spiders import RedisSpider

    class Fed(RedisSpider):
        name = "fed"

        def parse(self, response):
            request = response.request
            sent = [request.method, request.body.decode(), request.meta.get("tag")]
            yield {"path": response.text, "sent": sent}
"""


@pytest.fixture
def site(open_site):
    return open_site({"*": lambda asked: asked.path})


def test_a_list_of_plain_and_json_entries_reaches_redis_pipeline_and_bad_ones_cost_only_themselves(
    project, site, start_redis
):
    server = start_redis("--requirepass", "s3cret-word")
    client = redis.Redis(port=server.port, db=3, password="s3cret-word")
    project.write(
        FED,
        **SCRAPY_REDIS,
        REDIS_HOST="127.0.0.1",
        REDIS_PORT=server.port,
        REDIS_DB=3,
        REDIS_PARAMS={"password": "s3cret-word"},
        ITEM_PIPELINES={"scrapy_redis.pipelines.RedisPipeline": 300},
    )
    form = {"url": f"{site.url}/form", "method": "post", "meta": {"tag": 7}, "q": "x"}
    bad = ["not a url", "", b"\xff\xfe", '{"no": "url"}', '{"url": 5}', "http://[broken"]
    client.rpush("fed:start_urls", f"{site.url}/a", *bad, json.dumps(form), f"{site.url}/a")

    crawl = project.run("crawl", "fed")

    items = sorted(map(json.loads, client.lrange("fed:items", 0, -1)), key=lambda item: item["path"])
    plain = {"path": "/a", "sent": ["GET", "", None]}
    assert items == [plain, plain, {"path": "/form", "sent": ["POST", "q=x", 7]}]
    assert not client.exists("fed:start_urls")
    assert crawl.stderr.count("WARNING: Failed: ") == len(bad)
    assert "s3cret-word" not in crawl.output


def test_a_crawl_spider_on_a_set_follows_its_rules_and_persist_keeps_the_seen_set(
    project, open_site, redis_server
):
    links = '<a href="/item/1"></a><a href="/item/2"></a><a href="/other"></a>'
    site = open_site({"/": links, "/later": links + '<a href="/item/3"></a>', "*": links})
    project.write(
        """
        from scrapy.linkextractors import LinkExtractor
        from scrapy.spiders import Rule
        from scrapy_redis.spiders import RedisCrawlSpider

        class Rules(RedisCrawlSpider):
            name = "rules"
            redis_key = "seeds:%(name)s"
            rules = [Rule(LinkExtractor(allow="/item/"), "parse_item", follow=True)]

            def parse_item(self, response):
                yield {"number": response.url[-1]}
        """,
        **SCRAPY_REDIS,
        REDIS_START_URLS_AS_SET=True,
        SCHEDULER_PERSIST=True,
    )
    project.environment["REDIS_URL"] = redis_server.url

    def crawl(path, **settings):
        redis_server.client.sadd("seeds:rules", site.url + path)
        project.run("crawl", "rules", **settings)
        return "".join(project.values("number"))

    assert crawl("/") == "12"
    assert crawl("/later") == "123"
    assert crawl("/", SCHEDULER_FLUSH_ON_START=True) == "11223"


def test_a_zset_goes_highest_first_to_an_overridden_make_request_from_data(project, site, redis_server):
    project.write(
        """
        from scrapy import Request
        from scrapy_redis.spiders import RedisSpider

        class Words(RedisSpider):
            name = "words"

            def make_request_from_data(self, data):
                for word in data.split(","):
                    yield Request(f"{self.site}/{word}")

            def parse(self, response):
                pass
        """,
        **SCRAPY_REDIS,
        REDIS_URL=redis_server.url,
        REDIS_START_URLS_AS_ZSET=True,
        REDIS_START_URLS_KEY="todo",
        REDIS_DECODE_RESPONSES=True,
        CONCURRENT_REQUESTS=1,
    )
    redis_server.client.zadd("todo", {"low": 1, "high,higher": 9, "middle,high": 5})

    project.run("crawl", "words", site=site.url)

    assert site.paths == ["/high", "/higher", "/middle", "/low"]


def test_no_entry_is_lost_to_a_kill_or_to_a_second_worker_that_would_flush(
    project, open_site, redis_server, gate
):
    site = open_site({"*": lambda asked: gate.wait() and asked.path})
    paths = sorted(f"/{number}" for number in range(40))
    redis_server.client.rpush("fed:start_urls", *(site.url + path for path in paths))
    project.write(
        FED,
        **SCRAPY_REDIS | {"MAX_IDLE_TIME_BEFORE_CLOSE": 0},
        REDIS_URL=redis_server.url,
        SCHEDULER_FLUSH_ON_START=True,
        CONCURRENT_REQUESTS=2,
    )
    first = project.start("crawl", "fed")
    wait_for(lambda: len(site.paths) == 2, "the first worker's downloads")
    second = project.start("crawl", "fed")
    wait_for(lambda: len(site.paths) == 4, "the second worker's downloads")
    assert first.is_running
    assert redis_server.client.llen("fed:start_urls"), "entries are taken only as they are needed"

    first.kill()
    gate.set()

    wait_for(lambda: project.values("path") == paths, "every entry, once")
    redis_server.client.rpush("fed:start_urls", f"{site.url}/late")
    wait_for(lambda: "/late" in project.values("path"), "an entry that came while it was idle")
    assert second.is_running


def test_the_documented_recipe_brings_over_what_scrapy_redis_had_queued(project, site, redis_server):
    page = (ROOT / "docs/scrapy-projects.md").read_text()
    (recipe,) = re.findall(r"```python\n(import pickle.*?)```", page, re.DOTALL)
    old = Request(f"{site.url}/old", meta={"tag": "kept"})
    PriorityQueue(redis_server.client, Spider("fed"), "%(spider)s:requests").push(old)
    imports, _, method = recipe.partition("class MySpider(RedisSpider):")
    project.write(imports + dedent(FED) + method, **SCRAPY_REDIS, REDIS_URL=redis_server.url)

    crawl = project.run("crawl", "fed")

    assert project.items == [{"path": "/old", "sent": ["GET", "", "kept"]}]
    assert "scrapy-redis left requests in 'fed:requests'" in crawl.stderr


@pytest.mark.parametrize(
    ("spider", "settings", "server"),
    [
        (Spider, {}, "the private Redis"),
        (Spider, {"SCHEDULER": "scrapy_redis.scheduler.Scheduler"}, "Redis at localhost:6379"),
        (RedisSpider, {"REDIS_PARAMS": {"password": "word"}}, "Redis at localhost:6379"),
        (RedisSpider, {"REDIS_PARAMS": {"host": "queue.invalid"}}, "Redis at queue.invalid:6379"),
    ],
)
def test_a_project_keeps_the_server_that_scrapy_redis_chose(spider, settings, server, tmp_path, monkeypatch):
    monkeypatch.delenv("REDIS_URL", raising=False)
    spider = spider("theirs")
    spider.settings = Settings(settings | {"CRAWLER_DATA_DIR": tmp_path})

    choose_redis(spider.settings, spider)

    chosen = Server(spider.settings)  # which connects to nothing yet
    chosen.release()
    assert chosen.name == server


def test_parse_tries_a_spider_out_without_touching_its_job_or_feed(project, site, redis_server):
    project.write(FED, **SCRAPY_REDIS | {"MAX_IDLE_TIME_BEFORE_CLOSE": 0}, REDIS_URL=redis_server.url)
    redis_server.client.rpush("fed:start_urls", f"{site.url}/real-work")

    parse = project.run("parse", "--spider", "fed", "--nocolour", f"{site.url}/trial")

    assert "'path': '/trial'" in parse.stdout
    assert site.paths == ["/trial"]
    assert redis_server.client.keys() == [b"fed:start_urls"]
