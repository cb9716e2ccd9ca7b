"""What a crawl learns of a shop as a whole, and that the order of its pages makes no difference."""

import json
import random
import re
import time
from contextlib import closing

import pytest

from tests.shops.markup import declaring, review_page, review_section, reviews
from tests.shops.small_shop import grid, name_of, numbers, page, path_of
from tests.support.cli import Cli
from tests.support.site import Reply, Site

COUNT = 12
HELP = "Need help with your order? Our team answers the telephone on every working day, from nine until five."
OWN = "It is made of brushed steel, and holds enough water for a large family and all of its guests."
VOLATILE = ("fetched_at", "first_seen", "confirmed_at", "id")


def product_page(number):
    """Only product 7 says which dollar is meant, and only product 9 which way dates go."""
    day = 25 if number == 9 else 2
    review = (
        '<section id="reviews"><h2>Customer reviews</h2><div class="review">'
        f'<span class="review-author">Reviewer {number}</span>'
        f'<span class="review-date">{day:02}/01/2024</span>'
        '<span class="stars" aria-label="4 out of 5 stars"></span>'
        f'<p class="review-body">It has boiled water for {number} weeks now.</p></div></section>'
    )
    code = '<meta property="product:price:currency" content="CAD">' * (number == 7)
    content = (
        f'<p class="price">${number}.99</p><button>Add to cart</button><p>{OWN if number == 3 else HELP}</p>'
    )
    return page(name_of(number), content + review, lang="en-US").replace("</head>", f"{code}</head>")


def link_in(folder):
    return lambda number: folder + path_of(number).removeprefix("/p") + ".html"


class Shop:
    """Its products have up to three addresses, which no canonical link joins. It answers in any order."""

    def __init__(self):
        self.random = random.Random()
        with_session = lambda number: f"{link_in('')(number)};jsessionid={self.random.getrandbits(64):x}"  # noqa: E731
        self._listings = {
            "/": lambda: page("Welcome", menu=("/kitchen", "/sale", "/all")),
            "/kitchen": lambda: page("Kitchen", grid(range(1, COUNT + 1), link_in("/kitchen"))),
            "/sale": lambda: page("Sale", grid(range(4, 9), link_in("/sale"))),
            "/all": lambda: page("All", grid(range(1, 6), with_session)),
        }

    def __call__(self, asked):
        time.sleep(self.random.random() / 5)
        if listing := self._listings.get(asked.path):
            return listing().replace("€", "$")
        number = asked.path.partition(".html")[0].rpartition("-")[2]
        if not number.isdigit():
            return Reply("", 404)
        own = f'<link rel="canonical" href="{asked.path.partition(";")[0]}">' * (int(number) % 2)
        return product_page(int(number)).replace("</head>", f"{own}</head>")


@pytest.fixture(scope="module")
def shop():
    with closing(Site({"*": Shop()})) as site:
        yield site


@pytest.fixture(scope="module")
def alone(shop, tmp_path_factory):
    with closing(Cli(tmp_path_factory.mktemp("alone"))) as cli:
        shop.pages["*"].random.seed(0)
        cli.crawl(shop.url, render="never", CRAWLER_POOL_SIZE=0)
        yield cli


def stored(cli):
    return {
        table: [{name: row[name] for name in row if name not in VOLATILE} for row in cli.rows(table)]
        for table in ("products", "comments")
    }


def test_one_page_settles_the_order_of_day_and_month_for_all(alone):
    assert sorted(row["published"] for row in alone.rows("comments")) == ["2024-01-02"] * 11 + ["2024-01-25"]


def test_the_feed_has_the_dates_that_a_later_page_of_reviews_settles(cli, open_site):
    def slashed(html):
        return re.sub(r"2025-01-(\d\d)", r"\1/01/2025", html).replace("<html", '<html lang="en-US"')

    pages = {
        "/p/1": declaring(4, review_section(f'{reviews(1)}<a href="/p/1/reviews">See all reviews</a>')),
        "/p/1/reviews": review_page(1, 2, 3, next_url="?page=2"),
        "/p/1/reviews?page=2": review_page(24),
    }
    site = open_site({path: slashed(html) for path, html in pages.items()})

    cli.crawl(f"{site.url}/p/1", CRAWLER_POOL_SIZE=0, FEEDS='{"feed.jsonl": {"format": "jsonlines"}}')

    feed = map(json.loads, (cli.folder / "feed.jsonl").read_text().splitlines())
    days = [f"2025-01-{day:02}" for day in (2, 3, 4, 25)]
    assert sorted(row.get("published", "") for row in feed) == ["", *days]
    assert sorted(row["published"] for row in cli.rows("comments")) == days
    assert site.paths.count("/p/1/reviews") == 1


def test_one_page_settles_the_currency_for_all(alone):
    assert {row["currency"] for row in alone.rows("products")} == {"CAD"}
    assert [row["currency"] for row in alone.rows("price_history")] == ["CAD"] * COUNT


def test_a_text_under_many_products_is_the_themes(alone):
    assert {row["name"]: row["description"] for row in alone.rows("products") if row["description"]} == {
        name_of(3): OWN
    }


def test_a_product_at_several_addresses_is_stored_once_at_the_plainest(alone, shop):
    folders = [""] * 5 + ["/sale"] * 3 + ["/kitchen"] * 4
    assert numbers(alone) == list(range(1, COUNT + 1))
    assert {row["url"] for row in alone.rows("products")} == {
        shop.url + link_in(folder)(number) for number, folder in enumerate(folders, 1)
    }


@pytest.mark.parametrize(("seed", "workers", "cache"), [(1, 1, False), (2, 3, True), (3, 2, False)])
def test_what_is_stored_depends_on_neither_the_order_of_pages_nor_the_workers(
    alone, shop, cli, seed, workers, cache
):
    shop.pages["*"].random.seed(seed)
    settings = {"CRAWLER_POOL_SIZE": 0, "HTTPCACHE_ENABLED": cache, "CONCURRENT_REQUESTS": 1 + seed}
    others = cli.start_workers(workers - 1, **settings)

    cli.crawl(shop.url, render="never", **settings)
    for worker in others:
        worker.wait()

    assert stored(cli) == stored(alone)
