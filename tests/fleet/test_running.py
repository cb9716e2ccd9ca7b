import signal
import threading
import time
from math import inf

from tests.support.contents import assert_stored_exactly
from tests.support.pace import most_at_once
from tests.support.site import listing_page, product_page
from tests.support.slow_proxy import slow_proxy
from tests.support.waiting import wait_for


def test_workers_that_start_first_crawl_what_is_seeded_later_and_free_the_run(fleet, redis_server, shop):
    workers = [*fleet.start_workers(1, "comments"), *fleet.start_workers(1, "product")]
    workers += fleet.start_workers(1, "search")

    assert "Started run 1 of job 'default': 1 search page queued" in fleet.run("seed", shop.search_url).stdout

    for worker in workers:
        worker.wait()
    assert_stored_exactly(fleet, shop)
    assert redis_server.client.keys("*:work:*") == []
    assert sum(request.path == "/robots.txt" for request in shop.requests) == 1
    assert "Nothing to do" in fleet.run("crawl", "shop").stderr


def test_no_worker_leaves_while_a_slow_last_page_may_still_bring_more(fleet, open_site):
    answer = threading.Event()
    pages = {f"/p/{number}": product_page(f"Kettle {number}") for number in range(6)}
    links = list(pages)
    pages["/search"] = listing_page(*links[:3], next_url="/search?page=2")
    pages["/search?page=2"] = lambda _: answer.wait() and listing_page(*links[3:])
    site = open_site(pages)
    workers = [
        *fleet.start_workers(2, CRAWLER_LEASE_SECONDS=3, CRAWLER_TEMPLATES=False),
        *fleet.start_workers(1, "comments"),
    ]
    fleet.run("seed", f"{site.url}/search")
    wait_for(lambda: len(site.paths) == 5, "all but the last page")

    time.sleep(4)  # longer than a lease, which must have been renewed
    assert all(worker.is_running for worker in workers)
    answer.set()

    for worker in workers:
        worker.wait()
    assert len(fleet.rows("products")) == 6
    assert len(site.paths) == 8


def test_pause_and_resume_hold_the_fleet_and_cancel_stops_one_job_only(fleet, open_shop):
    doomed, other = open_shop(products=2000, latency=0.05), open_shop("127.0.0.2", products=4)
    doomed.fault("/reviews", delay=inf)
    other.fault("/reviews", delay=inf)
    settings = {"CONCURRENT_REQUESTS": 3, "DOWNLOAD_TIMEOUT": 1000}
    worker = fleet.start("crawl", "shop", url=doomed.search_url, job="doomed", **settings)
    bystander = fleet.start("crawl", "shop", url=other.search_url, job="other", **settings)
    wait_for(lambda: len(doomed.requests) > 10, "the crawl to be under way")

    fleet.run("pause", "--job", "doomed")
    worker.wait_to_say("Waiting: the job is paused")
    assert fleet.status("doomed")["state"] == "paused"
    asked = len(doomed.requests)
    time.sleep(1)
    assert len(doomed.requests) == asked

    fleet.run("resume", "--job", "doomed")
    wait_for(lambda: len(doomed.requests) > asked + 5, "the crawl to go on")
    fleet.run("cancel", "--job", "doomed")

    assert worker.wait(3).cause == "error: the job was cancelled"
    assert bystander.is_running
    assert fleet.status("other")["stages"]["product"]["done"] == 4


def test_workers_that_keep_waiting_serve_run_after_run(fleet, shop):
    (worker,) = fleet.start_workers(1, CRAWLER_KEEP_WAITING=True, HTTPCACHE_ENABLED=False)

    for run in (1, 2):
        shop.set_price(1, f"{run}.00")
        assert f"Started run {run}" in fleet.run("seed", shop.search_url).stdout
        wait_for(lambda: fleet.status()["state"] == "finished", "the run to finish")
        assert_stored_exactly(fleet, shop)

    worker.signal(signal.SIGTERM)
    worker.wait(130)


def test_max_pages_holds_across_the_fleet_on_an_endless_site(fleet, open_site):
    def calendar(asked):
        if asked.path.startswith("/p/"):
            return product_page("Ticket")
        day = int(asked.path.rpartition("=")[2])
        return listing_page(*(f"/p/{day}-{hour}" for hour in range(6)), next_url=f"/calendar?day={day + 1}")

    site = open_site({"*": calendar})
    workers = fleet.start_workers(4)

    fleet.run("seed", f"{site.url}/calendar?day=1", "-a", "max_pages=100")

    for worker in workers:
        assert "cut short by max_pages" in worker.wait().stdout
    assert len(site.paths) == 100


def test_a_slow_redis_does_not_stall_downloads(cli, redis_server, open_shop, cleanup):
    """Had each page to wait its turn for Redis, the shop would never see many at once."""
    shop = open_shop(products=60, page_size=60, reviews=(0, 0), latency=0.5)
    port = cleanup.enter_context(slow_proxy(redis_server.port, delay=0.02))

    cli.crawl(shop.search_url, REDIS_URL=f"redis://127.0.0.1:{port}")

    assert_stored_exactly(cli, shop)
    assert most_at_once(shop.requests) >= 30


def test_retried_pages_are_crawled_here_when_no_worker_serves_their_stage(fleet, shop):
    shop.fault(shop.product(1).url.removeprefix(shop.url) + "([?]|$)", 400)
    fleet.start_workers(1, "comments", CRAWLER_KEEP_WAITING=True)
    fleet.crawl(shop.search_url, status=3)

    fleet.run("failed", "--retry")

    assert_stored_exactly(fleet, shop)


def test_an_unfinished_run_takes_another_query_but_no_link_map(fleet):
    home = "http://shop.test/"
    fleet.run("seed", home, query="phone")

    assert "1 search page queued" in fleet.run("seed", home, query="laptop").stdout
    assert "unfinished run of a shop" in fleet.run("crawl", "links", url=home, status=2).cause
