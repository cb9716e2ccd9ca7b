"""What a second command does to a run that the first left unfinished."""

import threading
import time

from tests.support.site import listing_page, product_page
from tests.support.waiting import wait_for

SHIPPING = '<p class="fee">€4.95</p>'


def open_kettle_shop(open_site, cleanup, prices, host="127.0.0.1"):
    """Its last product answers only once the event that comes with it is set."""
    answer = threading.Event()
    cleanup.callback(answer.set)

    def product(asked):
        number = int(asked.path.rpartition("/")[2])
        if number == len(prices) - 1:
            answer.wait()
        return product_page(f"Kettle {number}", prices[number], SHIPPING)

    links = [f"/p/{number}" for number in range(len(prices))]
    return open_site({"/search": listing_page(*links), "*": product}, host), answer


def crawl_all_but_the_last(cli, site, count, /, **named):
    crawl = cli.start("crawl", "shop", url=f"{site.url}/search", **named)
    wait_for(lambda: len(site.paths) > count and len(cli.rows("products")) == count - 1, "all but one")
    crawl.kill()


def prices_at(cli, site):
    return sorted(str(row["price"]) for row in cli.rows("products") if row["url"].startswith(site.url))


def test_a_stopped_shops_rules_and_another_shops_limit_stay_with_their_own_pages(fleet, open_site, cleanup):
    first, answer = open_kettle_shop(open_site, cleanup, ["10.00"] * 6)
    second, _ = open_kettle_shop(open_site, cleanup, ["20.00"] * 6, "127.0.0.2")
    (fleet.folder / "first.toml").write_text('[product]\nprice = ".fee"\n')
    crawl_all_but_the_last(fleet, first, 6, site="first.toml")
    answer.set()

    fleet.crawl(f"{second.url}/search", max_pages=4, status=None)

    assert list(map(float, prices_at(fleet, first))) == [4.95] * 6
    assert list(map(float, prices_at(fleet, second))) == [20] * 3


def test_the_daily_command_gives_todays_prices_for_what_yesterdays_run_had_done(fleet, open_site, cleanup):
    prices = ["10.00"] * 5
    site, answer = open_kettle_shop(open_site, cleanup, prices)
    crawl_all_but_the_last(fleet, site, 5)
    prices[:] = ["8.00"] * 5
    answer.set()
    time.sleep(1)  # a night, as the next command counts it

    today = fleet.crawl(f"{site.url}/search", HTTPCACHE_EXPIRATION_SECS=1)

    assert "today's prices" in today.stderr
    assert list(map(float, prices_at(fleet, site))) == [8] * 5
