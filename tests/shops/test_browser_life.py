import signal
from contextlib import suppress
from math import inf

import psutil
import pytest
import redis

from tests.shops.markup import drawn_product, shell
from tests.support.processes import is_alive
from tests.support.site import Reply, listing_page, product_page
from tests.support.waiting import wait_for


def is_browser(process):
    with suppress(psutil.NoSuchProcess):
        return "chrom" in process.name() and "node" in process.parent().name()
    return False


def family(command):
    with suppress(psutil.NoSuchProcess):
        return set(command.process.children(recursive=True))
    return set()


def assert_all_end(processes):
    wait_for(lambda: not any(map(is_alive, processes)), "the browser to end", timeout=20)


@pytest.mark.usefixtures("chromium")
def test_a_run_outlasts_a_hanging_page_and_a_crash_and_leaves_no_browser(fleet, redis_server, open_site):
    links = [f"/p/{number}" for number in range(24)]
    pages = {
        link: shell(drawn_product(f"Kettle {link[3:]}") + "draw(app.innerHTML + '0 reviews')")
        for link in links
    }
    answers = [Reply("", 500), shell("for (;;);")]  # only its last try spins, which costs CPU
    pages["/p/20"] = lambda _: answers.pop(0)
    site = open_site({"/search?q=k": listing_page(*links), **pages})
    settings = {
        "CRAWLER_RENDER_RECYCLE": 14,
        "DOWNLOAD_TIMEOUT": 10,
        "RETRY_TIMES": 1,
        "CRAWLER_POOL_SIZE": 0,
    }
    crawl = fleet.start("crawl", "shop", url=f"{site.url}/search?q=k", **settings)
    seen, browsers, habits = set(), set(), {}

    with redis.Redis.from_url(redis_server.url) as server:

        def follow():
            new = family(crawl) - seen
            seen.update(new)
            browsers.update(filter(is_browser, seen - browsers))
            for key in server.keys("*:rendering"):
                habits.update(server.hgetall(key))
            return not crawl.is_running

        wait_for(lambda: follow() or habits, "the fleet to learn that the site needs a browser")
        next(filter(is_alive, browsers)).kill()
        wait_for(follow, "the run to end", timeout=200)

    assert crawl.wait(3).cause == "error: 1 page failed: the page stopped responding in the browser"
    assert len(fleet.rows("products")) == 23
    assert habits == {f"127.0.0.1:{site.port} product".encode(): b"needed"}
    assert len(browsers) >= 3
    assert_all_end(seen)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.usefixtures("chromium")
def test_the_browser_ends_with_its_worker(fleet, open_shop, number):
    shop = open_shop(style="app")
    shop.fault("^/api", delay=inf, times=inf)
    crawl = fleet.start("crawl", "shop", url=shop.search_url, DOWNLOAD_TIMEOUT=1000, CRAWLER_POOL_SIZE=0)
    wait_for(
        lambda: any(request.path.startswith("/api") for request in shop.requests), "the script's request"
    )
    processes = family(crawl)
    assert any(map(is_browser, processes))

    crawl.signal(number)

    assert "Traceback" not in crawl.wait(130 if number == signal.SIGINT else -9, timeout=20).stderr
    assert_all_end(processes)


@pytest.mark.usefixtures("chromium")
def test_extract_renders_as_a_crawl_does_and_through_the_proxy(cli, open_site):
    site = open_site({})
    page = shell(f"fetch('/api').then(() => {{ {drawn_product('Kettle')} }})")
    proxy = open_site({f"{site.url}/p/1": page})
    cli.environment["http_proxy"] = proxy.url

    lines = [line.split() for line in cli.run("extract", f"{site.url}/p/1").stdout.splitlines()]

    assert ["rendering", "read", "in", "a", "browser"] in lines
    assert ["price", "12.50", "[page]"] in lines
    assert f"{site.url}/api" in proxy.paths
    assert not site.requests


def test_with_no_browser_one_line_says_how_to_get_one(fleet, open_site):
    site = open_site({"/p/1": shell(drawn_product("Kettle"))})
    fleet.environment |= {"PATH": str(fleet.folder), "PLAYWRIGHT_BROWSERS_PATH": str(fleet.folder)}

    cause = fleet.crawl(f"{site.url}/p/1", status=3, CRAWLER_POOL_SIZE=0).cause

    assert "`playwright install chromium`" in cause


def test_a_plain_page_needs_no_playwright(cli, open_site):
    site = open_site({"/p/1": product_page("Kettle", extra="<script>track()</script>")})
    cli.environment["PYTHONPROFILEIMPORTTIME"] = "1"

    extract = cli.run("extract", f"{site.url}/p/1")

    assert "name          Kettle" in extract.stdout
    assert "crawler.parsing.page_reader" in extract.stderr
    assert "playwright" not in extract.stderr


@pytest.mark.parametrize(("render", "name"), [("auto", "Kettle"), ("always", "Kettle, as drawn")])
@pytest.mark.usefixtures("chromium")
def test_only_render_always_runs_the_scripts_of_a_page_that_reads_well_without(cli, open_site, render, name):
    script = """<script>for (const each of document.querySelectorAll("h1, title, script[type]"))
        each.textContent = each.textContent.replace("Kettle", "Kettle, as drawn");</script>"""
    site = open_site({"/p/1": product_page("Kettle", extra=script)})

    cli.crawl(f"{site.url}/p/1", render=render)

    assert [product["name"] for product in cli.rows("products")] == [name]
