"""These bound the pace from above only, which no load on the machine can break."""

import time
from email.utils import formatdate
from math import inf

import pytest

from tests.support.contents import assert_stored_exactly
from tests.support.pace import gaps, most_at_once, rate
from tests.support.site import Reply, product_page, redirect
from tests.support.waiting import wait_for


def test_four_workers_and_two_jobs_share_one_download_delay(fleet, open_shop):
    shop = open_shop(products=7, reviews=(0, 0))
    jobs = ("first", "second")
    settings = {"DOWNLOAD_DELAY": 0.5, "HTTPCACHE_ENABLED": False}
    workers = [worker for job in jobs for worker in fleet.start_workers(2, job=job, **settings)]

    for seed in [fleet.start("seed", shop.search_url, "--job", job) for job in jobs]:
        seed.wait()

    for worker in workers:
        worker.wait()
    assert len(shop.page_requests) == 16
    assert rate(shop.page_requests) < 2.2
    assert len(shop.requests) - len(shop.page_requests) == 1


def test_the_concurrency_for_a_host_counts_for_the_whole_fleet(fleet, open_shop):
    shop = open_shop(products=24, reviews=(0, 0), latency=0.3)
    workers = fleet.start_workers(3, CONCURRENT_REQUESTS_PER_DOMAIN=4)

    fleet.run("seed", shop.search_url)

    for worker in workers:
        worker.wait()
    assert most_at_once(shop.requests) == 4


def test_crawl_delay_holds_for_three_workers_and_status_says_so(fleet, open_shop):
    shop = open_shop(products=4, reviews=(0, 0), robots="User-agent: *\nCrawl-delay: 2\n")
    shop.fault(shop.product(4).url.removeprefix(shop.url), delay=inf)
    fleet.start_workers(3, DOWNLOAD_TIMEOUT=1000)

    fleet.run("seed", shop.search_url)

    wait_for(lambda: len(shop.page_requests) == 5, "every page")
    assert min(gaps(shop.requests[:4])) >= 2
    assert "a request every 2.00 s (its robots.txt has Crawl-delay: 2)" in fleet.run("status").stdout


def test_under_a_crawl_delay_slow_pages_are_fetched_one_at_a_time(cli, open_shop):
    shop = open_shop(products=4, reviews=(0, 0), latency=0.3, robots="User-agent: *\nCrawl-delay: 0.05\n")

    cli.crawl(shop.search_url)

    assert most_at_once(shop.requests) == 1


@pytest.mark.parametrize("form", ["seconds", "date"])
def test_one_retry_after_keeps_every_worker_off_that_host_only(fleet, open_shop, form):
    shop, other = (open_shop(host, products=20, reviews=(0, 0)) for host in ("127.0.0.1", "127.0.0.2"))
    workers = fleet.start_workers(2, DOWNLOAD_DELAY=0.25, CONCURRENT_REQUESTS_PER_DOMAIN=1, RETRY_TIMES=0)
    fleet.run("seed", shop.search_url, other.search_url)
    wait_for(lambda: len(shop.page_requests) > 2, "the crawl to be under way")

    until = int(time.time()) + 5
    shop.fault("", 429, headers={"Retry-After": "4" if form == "seconds" else formatdate(until, usegmt=True)})

    for worker in workers:
        worker.wait()
    (refused,) = [request for request in shop.requests if request.status == 429]
    until = refused.finished + 4 if form == "seconds" else until
    assert [request for request in shop.requests if refused.arrived < request.arrived < until] == []
    assert [request for request in other.requests if refused.arrived < request.arrived < until]
    assert_stored_exactly(fleet, shop, other)


def test_after_429s_the_fleet_settles_under_the_limit_and_spends_no_retries(fleet, open_shop):
    shop = open_shop(products=150, reviews=(0, 0), rate_limit=12, retry_after=1)
    workers = fleet.start_workers(2, CRAWLER_PROFILE="default", RETRY_TIMES=0)

    fleet.run("seed", shop.search_url)

    for worker in workers:
        worker.wait()
    assert_stored_exactly(fleet, shop)
    assert sum(request.status == 429 for request in shop.requests) <= 8


def test_a_host_that_refuses_everything_ends_the_run_and_gets_another_chance_on_retry(fleet, open_shop):
    shop = open_shop(products=200, page_size=200, reviews=(0, 0))
    shop.fault("^/(?!search|robots)", 429, times=inf, headers={"Retry-After": "0.1"})

    crawl = fleet.crawl(shop.search_url, status=3, CONCURRENT_REQUESTS_PER_DOMAIN=2)

    assert "refuses every request (HTTP 429" in crawl.cause
    assert len(shop.requests) < 40
    shop.mend()
    fleet.run("failed", "--retry")
    assert_stored_exactly(fleet, shop)


def test_a_host_that_hangs_holds_up_no_other(fleet, open_shop):
    stuck, other = open_shop(products=300, page_size=300), open_shop("127.0.0.2", products=20)
    stuck.fault("^/(?!search|robots)", delay=inf, times=inf)
    fleet.start("crawl", "shop", url=stuck.search_url, DOWNLOAD_TIMEOUT=1000, CRAWLER_TEMPLATES=False)
    wait_for(lambda: len(stuck.requests) > 64, "the host's whole concurrency to hang")

    fleet.run("seed", other.search_url)

    wait_for(lambda: len(fleet.rows("comments")) == other.catalogue.comment_count, "the other shop")


def test_a_page_that_redirects_to_a_paused_host_waits_too(fleet, open_site):
    answers = iter([Reply("", 429, {"Retry-After": "4"}), product_page("Kettle")])
    paused = open_site({"/p/1": lambda _: next(answers)}, host="127.0.0.2")
    site = open_site({"/p/1": redirect(f"{paused.url}/p/1", 301)})

    fleet.crawl(f"{site.url}/p/1", CRAWLER_PRIVATE_HOSTS="127.0.0.2")

    assert len(site.paths) <= 3
