import json
import random
import signal
from collections import Counter
from decimal import Decimal
from math import inf

from tests.support.contents import assert_stored_exactly
from tests.support.processes import is_alive
from tests.support.waiting import wait_for


def test_one_command_stores_the_shop_under_the_default_profile(cli, shop):
    for name in ("CRAWLER_PROFILE", "CRAWLER_POOL_SIZE", "CRAWLER_RETRY_BACKOFF"):
        del cli.environment[name]

    crawl = cli.crawl(shop.search_url)

    assert_stored_exactly(cli, shop)
    reviews = shop.catalogue.comment_count
    assert f"8 products and {reviews} reviews in {cli.data / 'crawl.db'}" in crawl.stdout
    assert f"reviews: {reviews} of {reviews} declared" in crawl.stdout
    assert shop.requests[0].path == "/robots.txt"
    assert "Content-Length" not in shop.requests[0].headers
    assert max(Counter(request.path for request in shop.requests).values()) == 1
    assert {request.headers["User-Agent"].partition("/")[0] for request in shop.requests} == {"fleet-crawler"}


def test_a_run_killed_at_three_random_moments_stores_exactly_the_shop(cli, open_shop):
    shop = open_shop(products=200, reviews=(0, 25), latency=0.02)
    moments = sorted(random.Random(2).sample(range(5, 420), 3))
    for moment in moments:
        crawl = cli.start("crawl", "shop", url=shop.search_url, CONCURRENT_REQUESTS=8)
        wait_for(lambda: len(shop.requests) > moment, f"request {moment}")  # noqa: B023
        family = crawl.process.children(recursive=True)
        crawl.kill()
        wait_for(lambda: not any(map(is_alive, family)), "the pool and the private Redis to end")  # noqa: B023

    last = cli.crawl(shop.search_url)

    assert "Resuming run 1" in last.stderr
    assert_stored_exactly(cli, shop)
    fetches = Counter(request.path for request in shop.page_requests)
    assert fetches.total() - len(fetches) <= 3 * 30, "only the pages in hand are fetched again"


def test_ctrl_c_does_not_wait_for_a_hanging_page_and_the_same_command_resumes(cli, shop):
    shop.fault("/reviews", delay=inf, times=2)
    crawl = cli.start("crawl", "shop", url=shop.search_url, DOWNLOAD_TIMEOUT=1000)
    wait_for(lambda: sum("/reviews" in request.path for request in shop.requests) > 4, "review pages")

    crawl.signal(signal.SIGINT)

    assert "the same command goes on from here" in crawl.wait(130).stderr
    assert "Traceback" not in crawl.stderr
    assert sum(stage["leased"] for stage in cli.status()["stages"].values()) == 0
    cli.crawl(shop.search_url)
    assert_stored_exactly(cli, shop)


def test_stages_run_one_after_another(cli, shop):
    search = cli.run("crawl", "search", url=shop.search_url)
    assert "found 8 product pages" in search.stdout
    assert "Next: scrapy crawl product" in search.stdout
    cli.run("crawl", "product")
    cli.run("crawl", "comments")

    assert_stored_exactly(cli, shop)
    assert cli.status()["state"] == "finished"


def test_stages_run_side_by_side_on_the_private_redis(cli, shop):
    workers = [cli.start("crawl", name).wait_to_say("Waiting for job") for name in ("comments", "product")]
    cli.run("crawl", "search", url=shop.search_url)

    for worker in workers:
        worker.wait()
    assert_stored_exactly(cli, shop)


def test_a_second_run_has_the_new_price_and_no_duplicates(cli, shop):
    cli.crawl(shop.search_url)
    pages = len(shop.page_requests)
    shop.set_price(3, "12.34")
    shop.clear_log()

    second = cli.crawl(shop.search_url, HTTPCACHE_EXPIRATION_SECS=0.001)

    assert "Started run 2" in second.stderr
    assert len(shop.page_requests) == pages
    assert_stored_exactly(cli, shop)
    history = [row["price"] for row in cli.rows("price_history") if row["product_url"] == shop.product(3).url]
    assert history[1:] == [Decimal("12.34")]


def test_failed_pages_are_listed_and_retried_alone(cli, open_shop):
    shop = open_shop(products=12, reviews=(0, 0))
    broken = [shop.product(number).url for number in (2, 3, 5, 7, 11)]
    paths = [url.removeprefix(shop.url) for url in broken]
    for path in paths:
        shop.fault(f"^{path}([?]|$)", 500, times=inf)

    crawl = cli.crawl(shop.search_url, status=3, HTTPCACHE_ENABLED=False)

    assert crawl.cause == "error: 5 pages failed: HTTP 500 Internal Server Error"
    assert sum(request.status == 500 for request in shop.requests) == 5 * 4
    listed = [line.split(None, 2) for line in cli.run("failed").stdout.splitlines()]
    assert sorted(url.partition("?")[0].partition("#")[0] for _, url, _ in listed) == sorted(broken)
    assert {reason for *_, reason in listed} == {"HTTP 500 Internal Server Error"}

    shop.mend()
    shop.clear_log()
    cli.run("failed", "--retry", HTTPCACHE_ENABLED=False)

    assert sorted(request.path.partition("?")[0] for request in shop.page_requests) == sorted(paths)
    assert_stored_exactly(cli, shop)
    assert not cli.run("failed").stdout


def test_every_page_found_is_done_failed_or_skipped_for_a_reason(cli, open_shop):
    probe = open_shop(products=8)
    forbidden, broken = (probe.product(number).url.removeprefix(probe.url) for number in (1, 2))
    shop = open_shop(products=8, robots=f"User-agent: *\nDisallow: {forbidden}\n")
    shop.fault(f"^{broken}([?]|$)", 400, times=inf)

    crawl = cli.crawl(shop.search_url, status=3)

    status = cli.status()
    assert status["found"] == status["done"] + status["failed"] + status["skipped"]
    assert (status["failed"], status["skipped"], status["waiting"]) == (1, 1, 0)
    assert status["skip_reasons"]["forbidden by robots.txt"]["pages"] == 1
    assert f"skipped: 1 page, forbidden by robots.txt\n    {shop.url}{forbidden}" in crawl.stdout
    assert not any(request.path.startswith(forbidden) for request in shop.requests)


def test_a_review_added_in_mid_crawl_shifts_the_pages_and_doubles_nothing(cli, open_shop):
    shop = open_shop(products=1, reviews=(35, 35))
    shop.add_review(1, author="Reviewer A.", title=None, body="Great")
    shop.add_review(1, author="Reviewer B.", title=None, body="Great")
    expected = Counter((comment.author, comment.body, comment.published) for comment in shop.comments())
    shop.fault("/reviews.*page=3", delay=1)
    crawl = cli.start("crawl", "shop", url=shop.search_url)
    wait_for(lambda: any("page=3" in request.path for request in shop.requests), "the third review page")
    shop.add_review(1)
    crawl.wait()

    stored = Counter((row["author"], row["body"], row["published"]) for row in cli.rows("comments"))
    assert stored == expected


def test_a_feed_has_one_row_for_each_record(cli, shop):
    cli.run("crawl", "shop", "-o", "feed.jsonl", url=shop.search_url)

    rows = [json.loads(line) for line in (cli.folder / "feed.jsonl").read_text().splitlines()]
    assert sorted((row["url"], Decimal(row["price"])) for row in rows if "url" in row) == sorted(
        (product.url, product.price) for product in shop.products()
    )
    assert Counter(
        (row["product_url"], row["author"], row["body"]) for row in rows if "body" in row
    ) == Counter((comment.product_url, comment.author, comment.body) for comment in shop.comments())
    assert_stored_exactly(cli, shop)


def test_products_that_were_begun_are_finished_before_more_are_started(cli, open_shop):
    shop = open_shop(products=30, page_size=10, reviews=(25, 25))

    cli.crawl(shop.search_url, CONCURRENT_REQUESTS=1, CRAWLER_TEMPLATES=False)  # or a sample goes first

    paths = [request.path for request in shop.page_requests]
    products = reviews = 0
    for path in paths:
        reviews += "/reviews" in path
        products += "/reviews" not in path and not path.startswith("/search")
        assert products - reviews // 3 <= 8


def test_the_demo_keeps_its_products_out_of_the_real_database(cli):
    demo = cli.run("demo", "--products", "3")

    assert "3 products and " in demo.stdout
    assert [file.name for file in cli.data.glob("*.db")] == ["demo.db"]
    assert cli.status("demo")["stored"]["products"] == 3
