from concurrent.futures import ThreadPoolExecutor
from math import inf
from time import sleep

import pytest
import requests

from crawler.demo import DemoShop, Options
from crawler.demo.trouble import RateLimit
from tests.demo.visitor import get


@pytest.fixture
def shop():
    with DemoShop() as shop:
        yield shop


def statuses(url, times):
    return [get(url).status_code for _ in range(times)]


def test_a_fault_meets_only_matching_requests_and_only_so_many(shop):
    shop.fault("page=2", times=2)
    assert statuses(shop.search_url, 1) == [200]
    assert statuses(f"{shop.search_url}&page=2", 3) == [503, 503, 200]


def test_a_lasting_fault_gives_its_own_answer_until_mended(shop):
    shop.fault("^/search", 429, times=inf, headers={"Retry-After": "7"}, body="Später")
    assert statuses(shop.search_url, 2) == [429, 429]
    response = get(shop.search_url)
    assert (response.headers["Retry-After"], response.text) == ("7", "Später")
    shop.mend()
    assert statuses(shop.search_url, 1) == [200]


def test_a_delay_alone_gives_the_real_page_late(shop):
    shop.fault("/search", delay=0.05)
    assert get(shop.search_url).text == get(shop.search_url).text
    assert shop.requests[0].finished - shop.requests[0].arrived >= 0.045


def test_latency_holds_each_page():
    with DemoShop(Options(latency=0.05)) as shop:
        get(shop.url)
    assert shop.requests[0].finished - shop.requests[0].arrived >= 0.045


def test_a_dropped_connection_is_logged_with_no_status(shop):
    shop.fault("/search", drop=True)
    with pytest.raises(requests.ConnectionError):
        get(shop.search_url)
    get(shop.search_url)
    assert [request.status for request in shop.requests] == [None, 200]


def test_closing_ends_a_request_that_hangs():
    with ThreadPoolExecutor() as threads:
        with DemoShop() as shop:
            shop.fault("/search", delay=inf)
            answer = threads.submit(get, shop.search_url)
            while not shop.requests:
                sleep(0.005)
            assert shop.requests[0].finished is None
        assert isinstance(answer.exception(), requests.ConnectionError)


def test_beyond_the_rate_limit_pages_are_429_but_robots_txt_is_served():
    with DemoShop(Options(rate_limit=0.01, retry_after=3)) as shop:
        assert statuses(shop.url, 2) == [200, 429]
        assert get(shop.url).headers["Retry-After"] == "3"
        assert statuses(f"{shop.url}/robots.txt", 1) == [200]


def test_the_rate_limit_looks_at_the_last_second_and_forgets_refusals():
    limit = RateLimit(2)
    assert [now for now in (0, 0.5, 0.6, 0.9, 1, 1.4, 1.5) if limit.admits(now)] == [0, 0.5, 1, 1.5]


def test_random_faults_follow_the_seed_and_pass_on_the_next_try():
    def unlucky(numbers):
        with DemoShop(Options(fault_rate=0.2)) as shop:
            failed = {n for n in numbers if get(shop.product(n).url).status_code >= 500}
            assert all(get(shop.product(n).url).ok for n in failed)
        return failed

    failed = unlucky(range(1, 13))
    assert 0 < len(failed) < 12
    assert unlucky(range(12, 0, -1)) == failed
