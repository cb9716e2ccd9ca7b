"""Outages cost no pages, blocks end the asking, and neither is mistaken for a few broken pages."""

import time
from math import inf

import pytest

from tests.support.contents import assert_stored_exactly
from tests.support.site import Reply, listing_page, product_page
from tests.support.waiting import wait_for

SLOW = {"CONCURRENT_REQUESTS_PER_DOMAIN": 2, "DOWNLOAD_DELAY": 0.05}


@pytest.fixture
def shop(open_shop):
    return open_shop(products=30, page_size=30, reviews=(0, 0))


def start_crawl(cli, shop, **settings):
    crawl = cli.start("crawl", "shop", url=shop.search_url, **SLOW | settings)
    wait_for(lambda: len(shop.page_requests) > 8, "the crawl to be under way")
    return crawl


def test_a_shop_that_goes_away_is_waited_for_even_by_a_restarted_crawl_with_no_retries(fleet, shop):
    crawl = start_crawl(fleet, shop, RETRY_TIMES=0)
    with shop.away():
        crawl.wait_to_say(f"Waiting: {shop.url.removeprefix('http://')} is not answering")
        crawl.kill()
        crawl = fleet.start("crawl", "shop", url=shop.search_url, RETRY_TIMES=0)
        crawl.wait_to_say("is not answering")

    assert "answers again; going on" in crawl.wait().stderr
    assert_stored_exactly(fleet, shop)


def test_an_ailing_shop_is_probed_gently_given_up_with_that_cause_and_tried_again_on_retry(fleet, shop):
    crawl = start_crawl(fleet, shop, CRAWLER_OUTAGE_TIMEOUT=3)
    shop.fault("", 502, times=inf)

    assert "did not answer for 3 s (HTTP 502 Bad Gateway)" in crawl.wait(3).cause
    assert sum(request.status == 502 for request in shop.requests) <= 10 + 3  # the last are of the sample
    shop.mend()
    fleet.run("failed", "--retry")
    assert_stored_exactly(fleet, shop)


def test_pages_that_always_break_fail_alone_on_a_healthy_host(cli, open_site):
    links = [f"/p/{number}" for number in range(8)]
    site = open_site({"/search": listing_page(*links), "/p/0": product_page("Kettle"), "*": Reply("", 500)})

    crawl = cli.crawl(f"{site.url}/search", status=3)

    assert "not answering" not in crawl.stderr
    assert [site.paths.count(link) for link in links[1:]] == [4] * 7


@pytest.mark.parametrize("ignores_query", [False, True])
def test_a_cdn_that_still_serves_old_pages_does_not_hide_the_outage(cli, open_site, ignores_query):
    links, origin = [f"/p/{number}" for number in range(4)], {"is_up": False}
    cached = Reply(listing_page(*links), headers={"X-Cache": "HIT"})

    def answer(asked):
        if ignores_query and asked.path.startswith("/search?"):
            return cached
        if not origin["is_up"]:
            return Reply("", 504)
        return product_page("Kettle") if asked.path in links else Reply("", 404)

    site = open_site({"/search": cached, "*": answer})

    crawl = cli.start("crawl", "shop", url=f"{site.url}/search").wait_to_say("is not answering")
    origin["is_up"] = True

    crawl.wait()


def test_a_host_that_never_answered_is_waited_for_only_while_our_own_network_is_down(fleet, shop, open_shop):
    other = open_shop("127.0.0.2", products=2, reviews=(0, 0))
    crawl = start_crawl(fleet, shop)
    with other.away():
        with shop.away():
            crawl.wait_to_say("is not answering")
            time.sleep(1)  # for which the shop's last answer vouches for the network
            fleet.run("seed", other.search_url)
            crawl.wait_to_say("our own network seems to be down")

        assert f"cannot reach 127.0.0.2:{other.port}: connection refused" in crawl.wait(3).cause
    assert_stored_exactly(fleet, shop)


def test_a_shop_that_starts_to_block_is_asked_only_a_few_more_times(fleet, shop):
    crawl = start_crawl(fleet, shop)
    shop.fault("", 403, times=inf, body="<title>Access denied</title><h1>Access denied</h1>")

    assert "blocks this crawler (HTTP 403" in crawl.wait(3).cause
    assert sum(request.status == 403 for request in shop.requests) <= 8 + 3  # the last are of the sample


def test_http_430_is_a_block_and_the_message_names_the_way_in(fleet, shop):
    crawl = start_crawl(fleet, shop)
    shop.fault("", 430, times=inf, body="Security Rejection")

    assert "blocks this crawler (HTTP 430" in crawl.wait(3).cause
    assert "signature headers" in crawl.cause
    assert sum(request.status == 430 for request in shop.requests) <= 8 + 3  # the last are of the sample


def test_one_address_that_is_always_refused_is_not_taken_for_the_whole_host(cli, open_site):
    refusal = Reply("", 429, {"Retry-After": "0.05"})
    site = open_site(
        {"/search": listing_page("/p/1", "/p/2"), "/p/1": product_page("Kettle"), "/p/2": refusal}
    )

    cause = cli.crawl(f"{site.url}/search", status=3).cause

    assert "HTTP 429 for this address" in cause
    assert "signature headers" in cause


@pytest.mark.parametrize("status", [429, 430])
def test_a_shop_that_refuses_only_its_list_of_products_is_crawled_by_its_pages(cli, open_site, status):
    def answer(asked):
        if "products.json" in asked.path:
            return Reply("", status, {"Retry-After": "0.05"})
        return product_page(f"Kettle {asked.path}") if "/products/" in asked.path else Reply("", 404)

    category = listing_page(*(f"/products/k{number}" for number in range(5)))
    shopify = '<script>Shopify.shop = "k.myshopify.com"</script><script src="/cdn/shop/t/1/a.js"></script>'
    site = open_site({"/collections/all": category.replace("</head>", f"{shopify}</head>"), "*": answer})

    crawl = cli.crawl(f"{site.url}/collections/all")

    assert len(cli.rows("products")) == 5
    assert f"by its pages, since its list of products could not be had (HTTP {status}" in crawl.stdout
    assert sum("products.json" in path for path in site.paths) <= 12
