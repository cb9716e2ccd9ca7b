"""What users stored with the first release opens whole and goes on."""

import json
from decimal import Decimal
from pathlib import Path

import pytest

from crawler.demo import DemoShop, Options
from crawler.items import Comment, Offer, Product
from crawler.store import StoreUnavailable, open_store
from crawler.store.backends import format2
from crawler.store.changes import Changes
from tests.store.samples import as_user, column, only

LEFT = Path(__file__).parent / "format1"
KETTLE = "https://shop.example/kettle"
THIRD_RUN, THIRD_DAY = 1740996000000, "2025-03-03T10:01:00.000+00:00"


def changed(store, job):
    return [(change.kind, change.variant or change.name) for change in Changes(store, job).of_products()]


def assert_whole(store):
    for table, rows in json.loads((LEFT / "rows.json").read_text("utf-8"), parse_float=Decimal).items():
        now = [_as_far_as(row, rows[0]) for row in store.rows(table)]
        if table == "price_history":  # of the pot, each job now has only its own changes
            rows = [row for row in rows if "pot" not in row["product_url"] or "03-01" in row["seen_at"]]
        assert now == rows


def _as_far_as(row, model):
    known = {name: row[name] for name in model}
    if "offers" in known:
        names = ("name", "sku", "price", "currency", "availability")
        known["offers"] = [{name: offer[name] for name in names} for offer in row["offers"]]
    return known


def test_a_database_opens_whole_for_a_reader_and_goes_on(old):
    with open_store(old, create=False) as store:
        assert_whole(store)
        assert changed(store, "default") == [
            ("repriced", "Kettle"),
            ("sold_out", "Cup"),
            ("vanished", "Tray"),
        ]
        assert [row["body"] for row in Changes(store, "default").new_reviews()] == ["Great"]
        assert [column(store, "products", "currency", job) for job in ("eu", "uk")] == [["EUR"], ["GBP"]]
        assert changed(store, "eu") == changed(store, "uk") == []
        assert set(column(store, "products", "shop")) == {"shop.example"}
        report = store.report("default")
        assert report.completeness == "2 of 2 declared"
        assert [report.product_fill[name] for name in ("price", "offers", "gtin")] == [1, 0.5, 0]

    terms = {"currency": "EUR", "availability": "InStock"}
    offers = [Offer(sku=sku, price=Decimal(price), **terms) for sku, price in (("K1", 41), ("K2", 49))]
    kettle = Product(url=KETTLE, price=Decimal(41), offers=offers, fetched_at=THIRD_DAY, **terms)
    again = Comment(product_url=KETTLE, author="Ann", body="Leaks.", fetched_at=THIRD_DAY)
    with open_store(old) as store:
        assert store.write("default", THIRD_RUN, [[kettle, again]]) == []
        store.end_run("default", THIRD_RUN, "complete", "tea")
        assert changed(store, "default") == [("repriced", "K2")]
        assert store.report("default").comments == len(column(store, "comments", "id")) == 2


def test_an_upgrade_that_is_interrupted_is_finished_by_the_next(old, monkeypatch):
    def fill(backend, *args, fill=format2._fill_products):
        monkeypatch.setattr(backend, "delete", lambda *_: 1 / 0)
        fill(backend, *args)

    monkeypatch.setattr(format2, "_fill_products", fill)
    with pytest.raises(ZeroDivisionError):
        open_store(old)
    monkeypatch.undo()
    with open_store(old) as store:
        assert_whole(store)


@only("sqlite", "postgresql")
def test_an_upgrade_keeps_a_users_views_and_indexes(old):
    as_user(old, sql="CREATE VIEW cheap AS SELECT product_url FROM price_history WHERE price < 10")
    as_user(old, sql="CREATE INDEX by_price ON price_history (price)")
    open_store(old).close()
    assert len(as_user(old, sql="SELECT * FROM cheap")) == 2
    as_user(old, sql="DROP INDEX by_price")


def test_an_upgrade_does_not_take_over_a_users_table(old):
    as_user(
        old, sql="CREATE TABLE offers (mine TEXT)", mongodb={"insert": "offers", "documents": [{"mine": 1}]}
    )
    with pytest.raises(StoreUnavailable, match=r"offers.* already exists"):
        open_store(old)


def test_an_unfinished_job_goes_on_with_its_queue_its_records_and_its_rules(upgrader):
    with DemoShop(Options(products=6, page_size=4, reviews=(6, 8)), port=28461) as shop:
        upgrader.crawl(shop.search_url, site="rules.toml", render="never", max_pages=100)

        asked = [shop.url + request.path for request in shop.page_requests]
        assert not {shop.search_url, shop.product(1).url, shop.product(2).url} & set(asked)
        products = [row for row in upgrader.rows("products") if row["shop"] != "shop.example"]
        stored = [(row["url"], row["price"], row["seller"], row["search_rank"]) for row in products]
        assert stored == sorted(
            (each.url, each.price, each.name, each.search_rank) for each in shop.products()
        )
        reviews = [row for row in upgrader.rows("comments") if row["product_url"] != KETTLE]
        assert sorted(row["body"] or "" for row in reviews) == sorted(
            each.body or "" for each in shop.comments()
        )
        assert [row["outcome"] for row in upgrader.rows("runs") if row["job"] == "default"] == [
            "complete"
        ] * 3
