from datetime import datetime
from decimal import Decimal

import pytest
from scrapy.settings import Settings

from crawler.items import Link, ListedUrl, Offer, WatchList, WebPage
from crawler.monitor.dashboard.plans import Plan, Plans
from crawler.store.changes import Changes
from crawler.store.changes.announcements import Unannounced
from crawler.store.forgetting import Selection, forget
from crawler.store.tables import (
    ANNOUNCEMENTS,
    COMMENT_COUNTS,
    EMPTY_RUNS,
    READABLE,
    START_PAGES,
    WATCH_LISTS,
)
from tests.store.samples import at, column, comment, product

A, B = "https://www.a.example", "https://b.example"
TABLES = [*READABLE.values(), ANNOUNCEMENTS, COMMENT_COUNTS, EMPTY_RUNS, START_PAGES, WATCH_LISTS]


def run_at(minute):
    return round(datetime.fromisoformat(at(minute)).timestamp() * 1000)


def everything(store):
    return {table.name: list(store.part(table)) for table in TABLES}


@pytest.fixture
def filled(store):
    def crawl(job, minute, shop, price, *names):
        terms = {"price": Decimal(price), "offers": [Offer(sku="S", price=Decimal(price))]}
        for url in (f"{shop}/{name}" for name in names):
            listed = WatchList(
                name=url, read_at=at(minute), entries=[ListedUrl(row=1, place=1, column=None, url=url)]
            )
            records = [product(minute, url, start_url=url, **terms), comment("Fine", minute, url), listed]
            assert store.write(job, run_at(minute), [records]) == []
        store.end_run(job, run_at(minute), "complete", shop, {"start_url": shop})

    crawl("daily", 1, A, 13, "kept", "old")
    for minute, price in ((2, 12), (3, 11), (10, 10)):
        crawl("daily", minute, A, price, "kept")
    crawl("daily", 11, B, 20, "shared")
    crawl("trade", 12, B, 15, "shared", "own")
    store.end_run("trade", run_at(13), "a search page failed", B, {"start_url": B})
    store.write("trade", run_at(12), [[WebPage(url=f"{B}/", links=[Link(f"{B}/own")], fetched_at=at(12))]])
    Unannounced(store, Changes(store, "trade"), "json://hook.example").mark_announced()
    return store


def forgotten(store, **conditions):
    """Also checks that a dry run changes nothing, and foretells the rows that then go."""
    before = everything(store)
    foretold = forget(store, Selection(**conditions), dry_run=True)
    assert everything(store) == before
    forget(store, Selection(**conditions), dry_run=False)
    store.compact()
    lost = {name: len(before[name]) - len(rows) for name, rows in everything(store).items()}
    assert lost | {"comment_counts": 0} == {name: foretold.rows[name] for name in lost}
    return foretold


def test_a_job_goes_whole_but_for_the_products_that_another_keeps(filled):
    result = forgotten(filled, job="trade")
    assert (result.urls, result.shops, result.kept_jobs) == ({f"{B}/", f"{B}/own"}, set(), {"daily"})
    assert "trade" not in str(everything(filled))
    (shared,) = filled.rows("products", urls=[f"{B}/shared", f"{B}/own"])
    assert (shared["price"], shared["offers"][0]["price"]) == (20, 20)


def test_a_shop_goes_from_every_job(filled):
    assert forgotten(filled, shop="b.example").kept_jobs == {"daily"}
    assert "b.example" not in str(everything(filled))
    assert column(filled, "comments", "product_url") == [f"{A}/kept", f"{A}/old"]
    assert forgotten(filled, shop="a.example").shops == {"a.example"}
    assert not any(everything(filled).values())


def test_what_is_old_goes_and_the_latest_changes_stay_as_they_were(filled):
    def cuts():
        return [(each.old_price, each.price) for each in Changes(filled, "daily").of_products()]

    before = cuts()
    assert forgotten(filled, before=at(5)).urls == {f"{A}/old"}
    assert column(filled, "price_history", "price", "daily") == [20, 11, 10]
    assert column(filled, "runs", "run", "daily") == [run_at(3), run_at(10), run_at(11)]
    assert cuts() == before != []


def test_the_command_asks_first_and_then_leaves_no_trace_of_the_job(cli, open_shop):
    shop = open_shop(products=2, reviews=(1, 2))
    cli.crawl(shop.search_url, job="gone")
    name = shop.product(1).name.encode()
    asked = cli.run("forget", "--job", "gone", status=1)
    assert "2 products" in asked.stdout
    assert "--yes" in asked.cause
    assert name in (cli.data / "crawl.db").read_bytes()

    done = cli.run("forget", "--shop", shop.url, "--yes").stdout
    assert "from Redis: job 'gone'" in done
    assert "from the cache: " in done
    assert name not in (cli.data / "crawl.db").read_bytes()
    assert "Nothing to forget" in cli.run("forget", "--before", "2999-01-01").stdout


def test_the_templates_that_the_previous_release_left_in_redis_go_too(fleet, redis_server):
    fleet.run("seed", "https://shop.example/search?q=kettle")
    redis_server.client.zadd("crawler:templates:shop.example:0123", {'["review", "Ann"]': 0})
    fleet.run("forget", "--job", "default", "--yes")
    assert not redis_server.client.keys("*:templates:*")


def test_a_crawl_that_the_dashboard_keeps_goes_with_its_job_or_its_shop(cli, tmp_path):
    folder = tmp_path / "kept"
    plans = Plans(Settings({"CRAWLER_DATA_DIR": str(folder)}))
    for job, shop in (("a", A), ("a-2", A), ("b.example", B), ("b-2", B)):
        plans.save(job, Plan(f"{shop}/?key=secret"), b"")
        plans.file(job, "log").write_text("Done")

    def left_after(*words):
        cli.run("forget", "--yes", *words, CRAWLER_DATA_DIR=folder)
        return sorted({file.stem for file in (folder / "crawls").iterdir()})

    assert left_after("--shop", A, "--before", "90d") == ["a", "a-2", "b-2", "b.example"]
    assert left_after("--job", "b.example") == ["a", "a-2", "b-2"]
    assert left_after("--shop", "a.example") == ["b-2"]
