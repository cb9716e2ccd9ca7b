"""The dashboard in Chromium."""

from decimal import Decimal

import pytest
from playwright.sync_api import expect, sync_playwright

from crawler.monitor.logs import stream
from crawler.monitor.logs.line import Line
from crawler.store import open_store
from tests.store.samples import comment, product

MARKUP = "<img src=/x onerror=alert(1)><b id=injected>"


@pytest.fixture(scope="module")
def browser(chromium):
    switches = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=switches)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """It must end with no script error and no breach of the Content-Security-Policy."""
    page, errors = browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda said: "Content Security Policy" in said.text and errors.append(said.text))
    yield page
    page.close()
    assert errors == []


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_an_operator_follows_and_steers_a_job_through_an_outage(page, job, redis_server, open_dashboard):
    page.goto(open_dashboard(CRAWLER_DASHBOARD_TOKEN="sésame").url)
    for token, then in (("wrong", "That is not the token"), ("sésame", "No job yet")):
        page.get_by_label("Token").fill(token)
        click(page, "Open")
        expect(page.get_by_text(then)).to_be_visible()

    job.add("product", 20)
    expect(page.locator("#notices")).to_contain_text("crawl shop")
    job.show_worker("machine-7", held=12, pages=6, hosts=["shop.test"])
    job.end("product", 8, tally={"cache_hit": 1, "cache_miss": 3})
    job.end("product", 2, "failed", reason="HTTP 503")
    job.answer(crawl_delay=2000)
    expect(page.locator("#failures")).to_contain_text("2 failedHTTP 503")
    for text in ("Progress50%", "Cache hit rate25%", "ends about"):
        expect(page.locator("#figures")).to_contain_text(text)
    expect(page.locator("#workers")).to_contain_text("machine-7")
    expect(page.locator("#hosts")).to_contain_text("Crawl-delay: 2")
    expect(page.get_by_role("img", name="Pages a second over time")).to_be_visible()

    click(page, "Retry all failed")
    expect(page.locator("#toast")).to_have_text("Queued 2 pages again")
    click(page, "Pause")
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


def test_products_and_logs_are_searched_and_crawled_text_stays_text(page, job, open_dashboard, tmp_path):
    job.add("product", 2)
    job.end("product", 1, "failed", reason=MARKUP)
    file, run, url = str(tmp_path / "crawl.db"), job.look().run, "javascript:alert(1)"
    with open_store(file) as store:
        for minute, price in enumerate(["19.9", "17.49"]):
            facts = {"name": f"Lamp {MARKUP}", "review_count": 2, "images": ["https://shop.test/1.png"]}
            store.write(
                "default", run, [[product(minute, url, price=Decimal(price), currency="EUR", **facts)]]
            )
        store.write("default", run, [[product(name="Kettle"), comment(MARKUP, url=url, rating=4)]])
        job.is_stored_in(store, file)
    for message in ("All is lost", MARKUP):
        line = Line("2025-03-01T10:00:00.000+00:00", "ERROR", "default", "machine-7", "test", message)
        job.wait(lambda line=line: stream.append(job.job.redis, line))
    dashboard, asked = open_dashboard(STORE_URL=file), []
    page.on("request", lambda request: asked.append(request.url))

    page.goto(dashboard.url)
    expect(page.locator("#failures")).to_contain_text(MARKUP)
    expect(page.locator("#completeness")).to_contain_text("50% of declared reviews are stored: 1 of 2")

    page.get_by_role("link", name="Products").click()
    expect(page.locator(".listed")).to_have_count(2)
    page.get_by_label("Search products").fill("LAMP")
    expect(page.locator(".listed")).to_have_count(1)
    page.locator(".listed").click()
    expect(page.locator("#product")).to_contain_text("17.49 EUR")
    expect(page.locator("#product circle")).to_have_count(2)
    expect(page.locator("#reviews")).to_contain_text(MARKUP)

    page.get_by_role("link", name="Logs").click()
    expect(page.locator(".line")).to_have_count(2)
    page.get_by_label("Search logs").fill("onerror")
    expect(page.locator(".line")).to_have_count(1)

    assert page.locator("#injected, main img, [href^=javascript]").count() == 0
    assert all(url.startswith(dashboard.url) for url in asked)
