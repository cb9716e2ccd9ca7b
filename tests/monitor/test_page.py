"""The dashboard's overview and logs, in Chromium."""

import re
import shlex

import pytest
from playwright.sync_api import expect

from crawler.monitor.logs import stream
from crawler.monitor.logs.line import Line
from crawler.store import open_store
from tests.monitor.shops import SHOP, offered
from tests.monitor.staging import MARKUP, PHONE, click, overflows


def test_an_operator_follows_and_steers_a_job_through_an_outage(page, job, redis_server, open_dashboard):
    page.goto(open_dashboard(CRAWLER_DASHBOARD_TOKEN="sésame").url)
    for token, then in (("wrong", "That is not the token"), ("sésame", "No job yet")):
        page.get_by_label("Token").fill(token)
        click(page, "Open")
        expect(page.get_by_text(then)).to_be_visible()
    expect(page.get_by_text("No job yet")).to_be_focused()

    job.add("product", 20)
    expect(page.locator("#notices")).to_contain_text("crawl shop")
    job.show_worker("machine-7", held=12, pages=6, hosts=["shop.test"])
    job.end("product", 8, tally={"cache_hit": 1, "cache_miss": 3, "cache_revalidate": 2})
    job.end("product", 2, "failed", reason="HTTP 503")
    job.answer(crawl_delay=2000)
    expect(page.locator("#failures")).to_contain_text("2 failedHTTP 503")
    for text in ("Progress50%", "Cache hit rate75%", "ends about"):
        expect(page.locator("#figures")).to_contain_text(text)
    expect(page.locator("#workers")).to_contain_text("machine-7")
    expect(page.locator("#hosts")).to_contain_text("Crawl-delay: 2")
    expect(page.get_by_role("img", name="Pages a second over time")).to_be_visible()

    click(page, "Retry all failed")
    expect(page.locator("#toast")).to_have_text("Queued 2 pages again")
    expect(page.locator("#heading h1")).to_be_focused()
    pause = page.get_by_role("button", name="Pause").bounding_box()
    for _ in range(2):  # a slow double click
        page.mouse.click(pause["x"] + 20, pause["y"] + 10)
        expect(page.locator("#heading")).to_contain_text("paused")
    assert (job.look().paused, job.look().counts("product").open) == (1, 12)

    redis_server.kill()
    expect(page.get_by_role("alert")).to_contain_text("Cut off from Redis")
    expect(page.get_by_role("button", name="Resume")).to_be_disabled()
    expect(page.locator("#workers")).to_contain_text("machine-7")
    redis_server.start()

    click(page, "Resume")
    expect(page.locator("#heading")).to_contain_text("running")
    click(page, "Cancel…")
    click(page, "Cancel the job")
    expect(page.locator("#heading")).to_contain_text("cancelled")
    expect(page.locator("#heading h1")).to_be_focused()
    expect(page.locator("#stages th")).to_contain_text(["Dropped"])
    assert "%" not in page.locator(".figure").first.inner_text()


def test_no_job_looks_healthier_than_it_is(page, stage_job, open_dashboard):
    expected = {
        "blocked": "failed",
        "empty": "found nothing",
        "short": "incomplete",
        "whole": "finished",
        "orphan": "waiting for workers",
        "searching": "running",
        "outage": "held up",
    }
    jobs = {name: stage_job(name) for name in expected}
    for job in jobs.values():
        job.add("search", 2)
    jobs["blocked"].end("search", 2, "failed", reason="HTTP 403")
    jobs["empty"].end("search", 2)
    jobs["short"].end("search", 1, tally={"products": 1})
    jobs["short"].end("search", 1, "failed", reason="HTTP 500")
    jobs["whole"].end("search", 2, tally={"products": 1})
    for name in ("blocked", "empty", "short", "whole"):
        jobs[name].finish()
    for name in ("orphan", "searching", "outage"):
        jobs[name].end("search", 1)
        jobs[name].show_worker(f"{name}-1", hosts=["shop.test"])
    jobs["orphan"].silence("orphan-1")
    now = jobs["outage"].look().now
    down = {"down_ms": 0, "probed_at": now, "probe_at": now + 600_000, "patience_ms": 600_000}
    jobs["outage"].set_health("shop.test", state="down", cause="HTTP 502", **down)
    jobs["outage"].set_health("other.test", state="stopped", cause="it blocks us")
    url = open_dashboard().url

    for name, condition in expected.items():
        page.goto(f"{url}#job={name}")
        expect(page.locator("#heading h1")).to_have_text(name)
        assert (
            page.inner_text("#heading .state") == page.inner_text("#jobs [aria-current] small") == condition
        )
        assert ("%" in page.locator(".figure").first.inner_text()) == (name == "whole")
        assert ("HTTP 403" in page.inner_text("#notices")) == (name == "blocked")
    assert "shop.test is not answering (HTTP 502)" in page.inner_text("#notices")
    expect(page.locator("#hosts tbody tr")).to_contain_text(["down; probe in", "given up"])

    page.goto(f"{url}#job=nowhere")
    expect(page.locator("#welcome")).to_contain_text("There is no job “nowhere”")
    expect(page.get_by_role("button")).to_have_count(0)


def test_completeness_counts_the_products_that_a_run_missed(page, fleet, open_shop, open_dashboard, tmp_path):
    shop, file = open_shop(products=60, reviews=(1, 1)), str(tmp_path / "crawl.db")
    fleet.run(
        "crawl", "shop", "-a", f"url={shop.search_url}", "-a", "max_pages=12", "-s", f"STORE_URL={file}"
    )
    with open_store(file) as store:
        stored = len(list(store.rows("products")))

    page.goto(open_dashboard().url)

    expect(page.locator("#completeness")).to_contain_text(f"{stored} of 60 products")
    expect(page.locator(".figure").first).to_contain_text("cut short")
    expect(page.locator("#notices")).to_contain_text("max_pages")


def test_a_run_for_prices_alone_lacks_nothing_and_counts_its_doubts(page, job, open_dashboard, tmp_path):
    file, doubts = str(tmp_path / "crawl.db"), {"price": "the page shows two"}
    job.add("search", 1)
    job.end("search", 1, tally={"products": 1, "products_listed": 1, "products_declared": 1})
    job.finish()
    with open_store(file) as store:
        record = offered(0, SHOP, "pan", "Pan", "5 EUR", review_count=40, only="prices", doubts=doubts)
        store.write("default", job.look().run, [[record]])
        job.is_stored_in(store, file)

    page.goto(open_dashboard().url)

    expect(page.locator("#figures")).to_contain_text("reviews were not asked for")
    said = page.inner_text("#completeness")
    assert "1 of 1 product" in said
    assert "The price of 1 product, such as this one: the page shows two." in said
    assert not re.search(r"short|of 40|\b0%", said)


def test_on_a_phone_a_retry_shows_a_command_that_finishes_the_job(
    page, fleet, stage_job, open_dashboard, open_shop, tmp_path
):
    shop, file = open_shop(products=1, reviews=(0, 0)), str(tmp_path / "my own.db")
    job = stage_job("own")
    job.seed(job.page(shop.search_url, "search"))
    job.end("search", 1, "failed", reason="HTTP 503")
    job.add("product", 1, host="a-long-name." * 8 + "test")
    job.end("product", 1, "skipped", reason="robots.txt forbids it")
    job.finish()
    with open_store(file) as store:
        job.is_stored_in(store, file)
    page.set_viewport_size(PHONE)
    page.goto(open_dashboard().url)
    expect(page.locator("#failures")).to_contain_text("HTTP 503")
    assert overflows(page) == []

    click(page, "Retry all failed")

    command = page.locator("#notices pre")
    expect(command).to_be_in_viewport(ratio=1)
    fleet.run(*shlex.split(command.inner_text())[1:], "-s", "CRAWLER_PRIVATE_HOSTS=127.0.0.1")
    expect(page.locator("#figures")).to_contain_text("Products1")


@pytest.mark.parametrize(
    ("host", "name", "command"),
    [
        ("127.0.0.1:4000", "demo.db", "demo"),
        ("127.0.0.1:4000", "crawl.db", "demo"),  # as with a data folder of the user's own
        ("shop.test", "crawl.db", "crawl shop -a job=demo"),
    ],
)
def test_the_demo_is_started_afresh_since_its_shop_is_gone(
    stage_job, open_dashboard, tmp_path, host, name, command
):
    job, file = stage_job("demo"), str(tmp_path / name)
    job.add("product", 1, host)
    with open_store(file) as store:
        job.is_stored_in(store, file)

    advice = open_dashboard().ask("api/status").json()["to_crawl"]

    assert re.fullmatch(rf"\S+ {command} -s REDIS_URL=\S+ -s CRAWLER_DATA_DIR=\S+", advice["command"])


def test_logs_are_searched_and_crawled_text_stays_text(page, job, open_dashboard):
    job.add("product", 2)
    job.end("product", 1, "failed", reason=MARKUP)
    for message in ("All is lost", MARKUP):
        line = Line("2025-03-01T10:00:00.000+00:00", "ERROR", "default", "machine-7", "test", message)
        job.wait(lambda line=line: stream.append(job.job.redis, line))

    page.goto(open_dashboard().url)
    expect(page.locator("#failures")).to_contain_text(MARKUP)

    page.get_by_role("link", name="Logs").click()
    expect(page.locator(".line")).to_have_count(2)
    page.get_by_label("Search logs").fill("onerror")
    expect(page.locator(".line")).to_have_count(1)
    assert page.locator("#injected, main img").count() == 0
