"""The contract of engine_hooks.py: every request ends once, with what it produced and nothing else."""

import json
import time
from itertools import chain, repeat
from pathlib import Path

import pytest

from tests.servers.redis_server import free_port
from tests.support.site import Reply, redirect

SPIDER = Path(__file__).with_name("paths_spider.py")
AGAIN = ["again", "", [], 0]


def done(name, items=1):
    return ["done", "", [f"child-of-{name}"], items]


def failed(reason, found=(), items=0):
    return ["failed", reason, list(found), items]


def skipped(reason):
    return ["skipped", reason, [], 0]


def in_turn(*replies):
    answers = chain(replies, repeat(replies[-1]))
    return lambda _: next(answers)


@pytest.fixture
def follow(fleet):
    del fleet.environment["SCRAPY_SETTINGS_MODULE"]

    def run(site, urls):
        fleet.run("runspider", SPIDER, site=site.url, pages=" ".join(urls))
        return json.loads((fleet.folder / "endings.json").read_text())

    return run


def test_each_way_through_scrapy_ends_its_lease_rightly(follow, open_site):
    elsewhere = open_site({"*": "elsewhere"}, host="127.0.0.2")
    busy = Reply("", 503)
    site = open_site(
        {
            "*": "a page",
            "/robots.txt": "User-agent: *\nDisallow: /forbidden",
            "/slow": lambda _: time.sleep(1) or "keeps the spider open for the background task",
            "/redirect": redirect("/target"),
            "/redirect-to-seen": redirect("/success"),
            "/redirect-off-site": redirect(elsewhere.url),
            "/cookie-bounce": lambda asked: (
                "in"
                if asked.headers["Cookie"]
                else redirect("/cookie-bounce", Set_Cookie="a=1; Path=/cookie-bounce")
            ),
            "/redirect-loop": redirect("/redirect-loop"),
            "/retry-then-success": in_turn(busy, "a page"),
            "/retry-exhausted": busy,
            "/retry-then-off-site": in_turn(busy, redirect(elsewhere.url)),
            "/too-many": in_turn(Reply("", 429, {"Retry-After": "0.1"}), "a page"),
            "/404": Reply("", 404),
            "/404+errback": Reply("", 404),
            "/404-errback-raises": Reply("", 404),
            "/bad-gzip": Reply("not gzip", headers={"Content-Encoding": "gzip"}),
        }
    )
    refused = f"http://127.0.0.1:{free_port()}"
    expected = {
        "success": [done("success")],
        "slow": [done("slow")],
        "redirect": [done("redirect")],
        "redirect-to-seen": [done("redirect-to-seen")],
        "redirect-off-site": [skipped("redirected off site")],
        "cookie-bounce": [done("cookie-bounce")],
        "redirect-loop": [failed("redirects without end")],
        "retry-then-success": [AGAIN, done("retry-then-success")],
        "retry-exhausted": [AGAIN, AGAIN, failed("HTTP 503 Service Unavailable")],
        "retry-then-off-site": [AGAIN, skipped("redirected off site")],
        "too-many": [AGAIN, done("too-many")],
        "ignored": [skipped("not wanted")],
        "forbidden": [skipped("forbidden by robots.txt")],
        "404": [failed("HTTP 404 Not Found")],
        "404+errback": [done("404+errback", items=0)],
        "404-errback-raises": [failed("KeyError: 'errback'")],
        "raises-before": [["again", "ValueError: early", [], 0]] * 2 + [failed("ValueError: early")],
        "raises-after": [failed("ValueError: late", ["child-of-raises-after"], items=1)],
        "dropped": [done("dropped", items=0)],
        "pipeline-raises": [["again", "OSError: disk full", [], 0]] * 2
        + [failed("OSError: disk full", ["child-of-pipeline-raises"])],
        "copied-meta": [done("copied-meta")],
        "background": [done("background")],
        "unqueueable": [
            failed(
                "it found a request that cannot be queued: a object cannot be stored in the queue",
                ["child-of-unqueueable"],
                items=1,
            )
        ],
    }
    unreachable = ("refused", "refused+errback", "refused-errback-raises", "recovered")
    urls = [f"{site.url}/{name}" for name in (*expected, "bad-gzip")] + [
        f"{refused}/{name}" for name in unreachable
    ]

    endings = follow(site, urls)

    assert {name: endings[name] for name in expected} == expected
    assert endings["recovered"][-1] == done("recovered")
    assert endings["refused+errback"] == [AGAIN, AGAIN, done("refused+errback", items=0)]
    assert endings["refused-errback-raises"] == [AGAIN, AGAIN, failed("KeyError: 'errback'")]
    assert endings["refused"][:2] == [AGAIN, AGAIN]
    assert endings["refused"][2][0] == "failed"
    assert endings["refused"][2][1].startswith("cannot reach 127.0.0.1")
    assert endings["bad-gzip"][-1][0] == "failed"
    found = {child for story in endings.values() for *_, children, _ in story for child in children}
    children = {name: story for name, story in endings.items() if name.startswith("child")}
    assert children == {name: [["done", "", [], 0]] for name in {*found, "child-of-a-task"}}
    assert elsewhere.requests == []
    assert "/forbidden" not in site.paths


def test_a_page_that_closes_the_spider_goes_back_to_the_queue(follow, open_site, fleet):
    site = open_site({"*": "a page"})

    endings = follow(site, [f"{site.url}/closes"])["closes"]

    assert {outcome for outcome, *_ in endings} == {"again"}
    assert site.paths == ["/closes"]

    fleet.environment["SCRAPY_SETTINGS_MODULE"] = "crawler.settings"
    counts = fleet.status("paths")["stages"]["pages"]
    assert (counts["waiting"], counts["leased"]) == (1, 0)
