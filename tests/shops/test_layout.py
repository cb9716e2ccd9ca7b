"""A crawl reads every page with the shop's layout, whatever the order, the workers or the kills.

Each theme puts the same blurb where a description would stand, which only the layout can tell.
"""

import json
import random
import threading
import time
from collections import Counter

import pytest

from tests.shops.small_shop import name_of, page_number, path_of, results
from tests.support.site import Reply
from tests.support.waiting import wait_for

PRODUCTS = 60
FIELDS = ("name", "price", "list_price", "currency", "availability", "description", "search_rank")


def old_theme(number):
    return f"""<html lang="en"><head><title>{name_of(number)}</title></head><body><main><div class="summary">
    <h1 class="title">{name_of(number)}</h1><p class="price">€{number}.99</p>
    <form class="cart"><button class="buy">Add to cart</button></form></div>
    <div class="description"><p>We deliver within three working days, and take anything back.</p></div>
    </main></body></html>"""


def new_theme(number):
    return f"""<html lang="en"><head><title>{name_of(number)}</title></head><body><article id="item"><header>
    <h1 class="item-name">{name_of(number)}</h1></header>
    <section class="offer"><b class="item-price">€{number}.99</b>
    <div class="actions"><button class="to-basket">Add to cart</button></div></section>
    <section class="product-description">
    <p>Our family has sold fine kitchen goods to good people since 1921.</p></section>
    </article></body></html>"""


class Shop:
    def __init__(self, seed=None):
        self.theme, self.served = old_theme, 0
        self.on_product = lambda: None
        self._chance = seed is not None and random.Random(seed)

    def __call__(self, asked):
        if self._chance:
            time.sleep(self._chance.random() / 20)  # so that pages are answered in any order
        if asked.path.startswith("/search"):
            return results(page_number(asked), PRODUCTS, size=10, total=True)
        if not asked.path.startswith("/p/"):
            return Reply("Not found", 404)
        self.served += 1
        self.on_product()
        return self.theme(int(asked.path.rpartition("-")[2]))


def stored(rows):
    return sorted(tuple(str(row[field]) for field in FIELDS) for row in rows)


def expected(numbers=range(1, PRODUCTS + 1), *, ranked=True):
    values = ((name_of(n), f"{n}.99", None, "EUR", "InStock", None, n if ranked else None) for n in numbers)
    return sorted(tuple(map(str, each)) for each in values)


@pytest.mark.parametrize(("seed", "workers"), [(1, 1), (2, 3)])
def test_any_order_and_any_number_of_workers_store_the_same_and_fetch_each_page_once(
    fleet, open_site, seed, workers
):
    site = open_site({"*": Shop(seed)})
    started = fleet.start_workers(workers, HTTPCACHE_ENABLED=False)

    fleet.run("seed", f"{site.url}/search?q=k")

    for worker in started:
        worker.wait()
    assert stored(fleet.rows("products")) == expected()
    assert set(Counter(site.paths).values()) == {1}


def test_a_kill_while_the_sample_is_read_changes_nothing_and_the_feed_equals_the_database(fleet, open_site):
    shop, answer = Shop(), threading.Event()
    shop.on_product = lambda: shop.served > 6 and answer.wait()
    site = open_site({"*": shop})
    words = ("crawl", "shop", "-o", "feed.jsonl")
    first = fleet.start(*words, url=f"{site.url}/search?q=k", CRAWLER_LEASE_SECONDS=2)
    wait_for(lambda: shop.served > 8, "the sample to be under way")

    first.kill()
    answer.set()
    fleet.run(*words, url=f"{site.url}/search?q=k")

    assert stored(fleet.rows("products")) == expected()
    assert stored(map(json.loads, (fleet.folder / "feed.jsonl").read_text().splitlines())) == expected()


def test_a_sample_that_an_outage_cut_short_is_taken_again(cli, open_site):
    shop = Shop()
    site = open_site(
        {"*": lambda asked: shop(asked) if len(site.paths) not in range(5, 13) else Reply("", 503)}
    )

    cli.crawl(f"{site.url}/search?q=k")

    assert stored(cli.rows("products")) == expected()


def test_a_watch_list_learns_from_its_own_pages_and_a_short_one_from_the_store(cli, open_site):
    site = open_site({"*": Shop()})
    for job, numbers in (("long", range(1, 31)), ("short", range(41, 44))):
        (cli.folder / "urls.txt").write_text("".join(f"{site.url}{path_of(n)}\n" for n in numbers))

        cli.run("crawl", "shop", urls="urls.txt", job=job, HTTPCACHE_ENABLED=False)

    assert stored(cli.rows("products")) == expected([*range(1, 31), *range(41, 44)], ranked=False)
    assert set(Counter(site.paths).values()) == {1}


def test_with_no_layout_each_page_is_read_alone(cli, open_site):
    site = open_site({"*": Shop()})

    cli.crawl(f"{site.url}/search?q=k", CRAWLER_TEMPLATES=False)

    assert all("We deliver" in row["description"] for row in cli.rows("products"))


@pytest.mark.parametrize("after", [0, 25], ids=["between runs", "in mid-run"])
def test_a_new_theme_is_learnt_and_changes_nothing(cli, open_site, after):
    site = open_site({"*": (shop := Shop())})
    cli.crawl(f"{site.url}/search?q=k", HTTPCACHE_ENABLED=False)
    shop.served = 0
    shop.on_product = lambda: shop.served > after and setattr(shop, "theme", new_theme)

    cli.crawl(f"{site.url}/search?q=k", HTTPCACHE_ENABLED=False)

    assert stored(cli.rows("products")) == expected()
    assert not cli.changes()
    site.requests.clear()
    cli.crawl(f"{site.url}/search?q=k", HTTPCACHE_ENABLED=False)
    assert stored(cli.rows("products")) == expected()
    assert len(site.paths) == PRODUCTS + PRODUCTS // 10
