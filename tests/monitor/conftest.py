from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.monitor.staging import Dashboard, StagedJob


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


@pytest.fixture
def stage_job(redis_server, cleanup):
    return lambda name: cleanup.enter_context(closing(StagedJob(redis_server.url, name)))


@pytest.fixture
def job(stage_job):
    return stage_job("default")


@pytest.fixture
def open_dashboard(redis_server, cleanup, tmp_path):
    return lambda **settings: cleanup.enter_context(
        closing(Dashboard(REDIS_URL=redis_server.url, CRAWLER_DATA_DIR=str(tmp_path), **settings))
    )
