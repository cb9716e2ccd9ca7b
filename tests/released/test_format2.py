"""What users stored with commit 32675f1 opens whole and goes on."""

import json
from decimal import Decimal
from pathlib import Path

from crawler.items import Comment, Offer, Product
from crawler.store import open_store
from crawler.store.changes import Changes
from crawler.store.changes.announcements import Unannounced
from crawler.store.tables import START_PAGES, WATCH_LISTS
from tests.released.shops import open_shops
from tests.released.test_format1 import KETTLE, THIRD_DAY, THIRD_RUN, changed
from tests.store.samples import column

LEFT = Path(__file__).parent / "format2"
HOOK = "json://hooks.example/tea"


def test_a_database_opens_whole_for_a_reader(old):
    with open_store(old, create=False) as store:
        for table, rows in json.loads((LEFT / "rows.json").read_text("utf-8"), parse_float=Decimal).items():
            assert [{name: row[name] for name in rows[0]} for row in store.rows(table)] == rows
        assert changed(store, "default") == [("repriced", "K2"), ("sold_out", "Cup"), ("vanished", "Tray")]
        assert [trouble.reason for trouble in Changes(store, "uk").troubles] == ["a search page failed"]
        assert [len(list(store.part(table))) for table in (WATCH_LISTS, START_PAGES)] == [1, 1]
        assert (column(store, "products", "doubts"), column(store, "comments", "images")) == (
            [{}] * 3,
            [[]] * 2,
        )
        report = store.report("default")
        assert (report.completeness, report.comment_fill["helpful"]) == ("2 of 2 declared", 0)
        [reviews], [cards] = store.stored_reviews("default"), store.stored_cards("default")
        assert (reviews[KETTLE].declared, cards["card"].lacks_reviews) == (2, False)


def test_a_database_goes_on_with_no_false_news(old):
    offers = [Offer(name=name, price=Decimal(price)) for name, price in (("1 L", 41), ("2 L", 44))]
    checked = Product(url=KETTLE, price=Decimal(41), offers=offers, only="prices", fetched_at=THIRD_DAY)
    trimmed = Comment(
        product_url=KETTLE, body="Great", rating=5, variant="Colour: Red", helpful=13, fetched_at=THIRD_DAY
    )
    new = Comment(product_url=KETTLE, body="Loud.", fetched_at=THIRD_DAY)
    with open_store(old) as store:
        assert store.write("default", THIRD_RUN, [[checked], [trimmed, new]]) == []
        store.end_run("default", THIRD_RUN, "complete", "tea")
        news = Unannounced(store, Changes(store, "default"), HOOK).changes
        assert [(each.kind, each.price, each.reviews) for each in news] == [
            ("repriced", 44, None),
            ("new_reviews", None, 1),
        ]
        assert sorted(column(store, "comments", "body")) == ["Great", "Leaks.", "Loud."]
        assert column(store, "products", "gtin", "default") == [None, "4006381333931", None]


def test_an_unfinished_job_goes_on_with_every_kind_of_queued_page(upgrader):
    with open_shops() as shops:
        searched, mapped = shops.searched, shops.mapped
        starts = [searched.search_url, f"{shops.whole.url}/", f"{mapped.url}/index.xml"]
        starts += [f"{mapped.url}/p/tray", f"{shops.shopify.url}/"]
        (upgrader.folder / "urls.txt").write_text("\n".join(starts) + "\n")
        upgrader.run("crawl", "shop", urls="urls.txt", site="rules.toml", render="never")

        asked = [searched.url + request.path for request in searched.page_requests]
        assert not {searched.search_url, searched.product(1).url, searched.product(2).url} & set(asked)
        assert "/sitemap.xml" in [request.path for request in shops.whole.page_requests]
        assert sorted(path for path in mapped.paths if path.startswith("/p/")) == ["/p/cup", "/p/tray"]
        sent = [each.headers for each in mapped.requests if each.path == "/p/cup"]
        assert [(each["Cookie"], each["X-Buyer"]) for each in sent] == [("region=north", "tea room")]

        rows = {row["url"]: row for row in upgrader.rows("products") if row["shop"] != "shop.example"}
        prices = {each.url: each.price for shop in (searched, shops.whole) for each in shop.products()}
        plain = [f"{mapped.url}/p/cup", f"{mapped.url}/p/tray", f"{shops.shopify.url}/products/pot"]
        assert {url: row["price"] for url, row in rows.items()} == prices | dict.fromkeys(plain, 10)
        for each in searched.products():
            assert (rows[each.url]["seller"], rows[each.url]["search_rank"]) == (each.name, each.search_rank)
        assert rows[plain[0]]["brand"] == "Cup"
        reviews = [row["body"] or "" for row in upgrader.rows("comments") if row["product_url"] != KETTLE]
        assert sorted(reviews) == sorted(each.body or "" for each in searched.comments())
        assert [row["outcome"] for row in upgrader.rows("runs") if row["job"] == "default"] == [
            "complete"
        ] * 3
