"""What a store does with records, the same in all three databases."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path

import pytest

from crawler.errors import WrongUsage
from crawler.items import Link, Offer, WebPage
from crawler.store import Short, open_store
from crawler.store.backends import sql
from crawler.store.runs.report import Misrated
from tests.store.samples import LONG, URL, as_user, at, column, comment, contents, only, product


def test_every_field_comes_back_as_it_went_in(store):
    extra = {"$set": [1, 2.5, None, True], "a.b": {"é": "😀"}}
    phone = product(
        name="Phone'); DROP TABLE products; --",
        sku="007",
        price=Decimal("1234567890123.45"),
        currency="EUR",
        availability="InStock",
        description="Tab\t, \\N and a\r\nnew line",
        seller="$seller",
        brand="电话",
        images=["https://shop.example/1.jpg"],
        rating=4.3,
        review_count=7,
        offers=[
            Offer(name="Red", sku="R", price=Decimal("0.10"), currency="EUR"),
            Offer(list_price=Decimal(2)),
        ],
        gtin="0012345678905",
        mpn="007-A",
        list_price=Decimal("0.30"),
        categories=["Phones", "Flip"],
        specs={"Weight": "2 kg", "$set.a": "b"},
        sources={"price": "json-ld"},
        doubts={"price": "the page also prints 12.00"},
        search_url="https://shop.example/search?q=phone",
        search_page=2,
        search_rank=23,
        extra=extra,
    )
    review = comment(
        LONG, author="Zoë", rating=4.5, title="Good", published="2025-01-02", reply="Thanks", review_id="01"
    )
    review.verified, review.extra = False, extra
    review.variant, review.helpful, review.images = "Colour: Red", 0, ["https://shop.example/r.jpg"]
    assert store.write("job", 1, [[review], [phone]]) == []
    confirmed = {"confirmed_by": "page", "confirmed_at": at(0), "gone_at": None}
    unstored = ("start_url", "variant", "only")
    stated = {name: value for name, value in asdict(phone).items() if name not in unstored}
    assert list(store.rows("products")) == [
        {**stated, "shop": "shop.example", "first_seen": at(0), **confirmed}
    ]
    assert list(store.rows("products", "job")) == list(store.rows("products"))
    [row] = store.rows("comments")
    assert row == {**asdict(review), "id": row["id"], "first_seen": at(0)}
    assert row["verified"] is False


def test_replaying_any_batch_in_any_order_changes_nothing(store):
    old = [[product(0, name="Old", price=Decimal(10)), comment("Bad", 0, author="Ann")]]
    twins = [[comment("Great", 1), comment("Great", 1), comment("Bad", 1, author="Ann", review_id="1")]]
    new = [[product(2, price=Decimal(12))], [comment("Mended", 2, author="Ann", review_id="1")]]
    batches = [(1, old), (1, twins), (2, new)]
    for run, pages in batches:
        store.write("job", run, pages)
    before = contents(store)
    assert sorted(column(store, "comments", "body")) == ["Great", "Great", "Mended"]
    assert column(store, "products", "name") == [None]
    for run, pages in [*batches, *reversed(batches), (1, []), (1, [[]])]:
        assert store.write("job", run, pages) == []
        assert contents(store) == before


def test_the_history_has_a_row_for_each_change_and_no_other(store):
    def seen(minute, price, currency="EUR", availability="InStock", **fields):
        return [product(minute, price=Decimal(price), currency=currency, availability=availability, **fields)]

    store.write("job", 1, [seen(0, "2879.2")])
    store.write("job", 2, [seen(2, "2879.20", name="Renamed")])
    store.write("job", 1, [seen(1, "5")])  # late
    store.write("job", 3, [seen(4, "2879.2"), seen(3, "2500")])
    store.write("job", 4, [seen(5, "2879.2", "USD")])
    store.write("job", 4, [seen(6, "2879.2", "USD", "OutOfStock"), seen(7, "2879.2", "USD", "OutOfStock")])
    assert column(store, "price_history", "seen_at") == [at(minute) for minute in (0, 3, 4, 5, 6)]
    assert column(store, "price_history", "price")[:2] == [Decimal("2879.2"), 2500]

    store.write("job", 5, [seen(6, "1")])  # older than the product, so not a correction
    store.write("job", 5, [seen(8, "7"), seen(8, "70")])  # one cached page, extracted again
    assert column(store, "price_history", "price")[4:] == [Decimal("2879.2"), 70]


def test_users_can_compare_and_sort_prices_as_numbers(store, url):
    prices = ["100", "9.99", "20", "1000.5"]
    store.write("job", 1, [[product(url=price, price=Decimal(price)) for price in prices]])
    found = as_user(
        url,
        sql="SELECT url FROM products WHERE price < 100 ORDER BY price",
        mongodb={"find": "products", "filter": {"price": {"$lt": 100}}, "sort": {"price": 1}},
    )
    rows = found if isinstance(found, list) else [(row["url"],) for row in found["cursor"]["firstBatch"]]
    assert rows == [("9.99",), ("20",)]


def test_a_visit_without_a_search_keeps_the_known_position(store):
    store.write("job", 1, [[product(0, search_url="s", search_page=2, search_rank=23)]])
    store.write("job", 2, [[product(1, name="New")]])
    [row] = store.rows("products")
    assert (row["name"], row["search_url"], row["search_page"], row["search_rank"]) == ("New", "s", 2, 23)
    assert (row["first_seen"], row["fetched_at"]) == (at(0), at(1))


def test_a_review_is_found_again_by_each_of_its_keys(store):
    """Every page is a batch of its own, so each match has to be looked up in the database."""
    cut = LONG[:30] + "…"
    pages = [
        comment(cut, url="partial first", published="2025-01-02T23:30:00-05:00"),
        comment(LONG, 1, url="partial first", author="Ann", published="2025-01-02", review_id="1"),
        comment(LONG, url="whole first", author="Ann", review_id="1", verified=True),
        comment(cut, 1, url="whole first", rating=4),
        comment("Bad", url="edited", review_id="1"),
        comment(LONG, 1, url="edited", review_id="1"),
        comment("Bad", 2, url="edited"),
    ]
    for record in pages:
        store.write("job", 1, [[record]])
    assert column(store, "comments", "body") == [LONG] * 3
    assert column(store, "comments", "review_id") == ["1"] * 3
    assert store.report("job").comment_fill["author"] == 2 / 3


def test_nul_and_lone_surrogates_cost_no_record(store):
    odd, mended = "a\0b\ud83d", "a\ufffdb\ufffd"
    page = [
        product(url=odd, name=odd, images=[odd], offers=[Offer(name=odd)], extra={odd: odd, "x": "\\u0000"}),
        comment(odd, url=odd, author=odd, review_id=odd, extra={"note": odd}),
    ]
    assert store.write("job", 1, [page, page]) == []
    assert column(store, "products", "extra") == [{mended: mended, "x": "\\u0000"}]
    assert column(store, "comments", "body", "job") == [mended]


def test_a_value_that_cannot_be_stored_costs_only_its_record(store):
    bad = [
        product(url="a", extra={"handle": object()}),
        product(url="b", review_count=2**70),
        product(url="c", price=Decimal("NaN")),
        product(url=None),
        product(url="d", offers=["red"]),
        comment("Odd", extra=["a list"]),
        comment(body=["a list"]),
        comment("Good", rating="five"),
        {"not": "a record"},
    ]
    rejected = store.write("job", 1, [[product(), *bad[:3]], [*bad[3:], comment("Fine")]])
    assert sorted(bad.index(each.record) for each in rejected) == list(range(len(bad)))
    assert all(each.reason for each in rejected)
    assert column(store, "job_products", "product_url") == column(store, "price_history", "product_url")
    assert (column(store, "products", "url"), column(store, "comments", "body")) == ([URL], ["Fine"])


@only("mongodb")
def test_a_document_that_is_too_deep_or_too_large_costs_only_its_record(store):
    deep = {}
    for _ in range(230):
        deep = {"in": deep}
    store.write("job", 1, [[product(url="stored")]])
    bad = [product(extra=deep), product(1, "stored", extra=deep), product(description="x" * 17_000_000)]
    assert len(store.write("job", 1, [[*bad, product(url="fine")]])) == 3
    assert column(store, "products", "url") == ["fine", "stored"]


@only("sqlite", "mongodb")
def test_a_price_is_rejected_rather_than_rounded(store):
    [rejected] = store.write("job", 1, [[product(price=Decimal("1." + "1" * 40))]])
    assert "exactly" in rejected.reason


def test_a_users_constraint_costs_only_the_records_that_break_it(store, url):
    as_user(
        url,
        sqlite="CREATE TRIGGER t BEFORE INSERT ON comments WHEN NEW.body = 'spam'"
        " BEGIN SELECT RAISE(FAIL, 'failed validation'); END",
        postgresql="CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql"
        " AS $$ BEGIN RAISE 'failed validation'; END $$;"
        " CREATE TRIGGER t BEFORE INSERT ON comments FOR EACH ROW WHEN (NEW.body = 'spam')"
        " EXECUTE FUNCTION f()",
        mongodb={"collMod": "comments", "validator": {"body": {"$ne": "spam"}}},
    )
    as_user(
        url,
        sql="CREATE UNIQUE INDEX one_sku ON products (sku)",
        mongodb={
            "createIndexes": "products",
            "indexes": [{"name": "sku", "key": {"sku": 1}, "unique": True}],
        },
    )
    copy, spam = product(url="copy", sku="1"), comment("spam")
    pages = [[product(sku="1")], [copy], [comment("Great"), spam, comment("Great")]]
    rejected = store.write("job", 1, pages)
    assert [each.record for each in rejected] == [copy, spam]
    assert "failed validation" in rejected[1].reason
    assert column(store, "comments", "body") == ["Great", "Great"]
    assert (store.report("job").products, store.report("job").comments) == (1, 2)


def test_the_report_compares_each_product_of_the_latest_run_with_what_it_declares(store):
    def page(url, declared, stored, **fields):
        reviews = [comment(f"Review {n}", url=url, rating=0 if n else None) for n in range(stored)]
        return [product(url=url, review_count=declared, **fields), *reviews]

    assert (store.report("job").run, store.report("job").completeness) == (None, None)
    store.write("job", 1, [page("gone", 9, 1), page("a", 1000, 1)])
    store.write("other", 7, [page("elsewhere", 5, 5)])
    store.write("job", 2, [page("a", 1000, 2, price=Decimal(0)), page("b", 1, 4), page("c", 2, 0)])
    store.write("job", 2, [page("d", None, 2)])
    report = store.report("job", short_limit=1)
    assert (report.run, report.products, report.comments) == (2, 4, 8)
    assert report.completeness == "3 of 1,003 declared; 2 products short; 3 too many on 1 product"
    assert report.short == [Short("a", 2, 1000)]
    assert [report.product_fill[name] for name in ("price", "review_count", "images")] == [0.25, 0.75, 0]
    assert [report.comment_fill[name] for name in ("body", "rating", "reply")] == [1, 5 / 8, 0]
    assert (store.report("job", 1).products, store.report("job", 3).products) == (2, 0)
    assert [(row["first_run"], row["last_run"]) for row in store.rows("job_products", "job")] == [
        *[(1, 2), (2, 2), (2, 2), (2, 2), (1, 1)]
    ]


def test_the_report_tells_of_a_surplus_and_of_ratings_that_cannot_give_the_average(store):
    def page(url, declared, average, *ratings, minute=0):
        reviews = [comment(f"Review {n}", minute, url, rating=rating) for n, rating in enumerate(ratings)]
        return [product(minute, url, review_count=declared, rating=average), *reviews]

    fine = [page("stars", 2, 4, 5, 4), page("halves", 3, 4.5, 5, 4, 4), page("tenths", 3, 4.6, 5, 5, 4)]
    unknown = page("unrated", 2, 2, 5, None)
    store.write("job", 1, [*fine, unknown, page("all fives", 2, 4.2, 5, 5), page("replies", 1, 1, 5, 5, 5)])
    report = store.report("job")
    assert report.completeness == "15 of 13 declared; 2 too many on 1 product"
    assert (report.surplus, report.misrated) == ([Short("replies", 3, 1)], [Misrated("all fives", 5, 4.2)])

    store.write("job", 2, [page("stars", 1, 5, 5, minute=1)])  # the shop has deleted one
    assert store.report("job").completeness == "1 of 1 declared"


def test_the_latest_day_of_a_products_reviews_follows_additions_and_corrections(store):
    def after(minute, declared, *days, first=0):
        reviews = [
            comment(f"{minute}", minute, author="Ann", review_id=str(n), published=day)
            for n, day in enumerate(days, first)
        ]
        store.write("job", minute, [[product(minute, review_count=declared), *reviews]])
        return next(store.stored_reviews("job"))[URL]

    assert after(1, 2, "2025-01-02", "2025-01-05T10:00:00") == (2, "2025-01-05", 1)
    assert after(2, 4, "2025-01-05", "2025-01-01", first=2) == (4, "2025-01-05", 2)
    assert after(3, 4, "2025-01-03", "2025-01-03", first=1) == (4, "2025-01-03", 2)
    assert after(4, 5, None, first=4).latest_day is None


def test_rows_stream_whole_or_by_job_while_another_thread_writes(store, url, monkeypatch):
    monkeypatch.setattr(sql, "_PORTION", 4)
    pages = {name: [comment(str(n), url=name) for n in range(6)] for name in "abcd"}
    store.write("job", 1, [pages["d"], pages["a"], pages["b"]])
    with open_store(url, create=False) as reader, ThreadPoolExecutor(1) as thread:
        rows = reader.rows("comments", "job")
        first = next(rows)
        thread.submit(store.write, "other", 1, [pages["c"]]).result()
        assert "".join(row["product_url"] for row in [first, *rows]) == "aaaaaabbbbbbdddddd"
        assert len(set(column(reader, "comments", "id"))) == 24
        assert column(reader, "comments", "id", "unknown") == []
        with pytest.raises(WrongUsage, match="no table 'reviews'"):
            reader.rows("reviews")


@only("sqlite")
def test_reading_twice_as_many_of_a_job_s_rows_takes_twice_the_work(store, monkeypatch):
    monkeypatch.setattr(sql, "_PORTION", 10)

    def steps_to_read(job, size):
        page = WebPage(url=URL, links=[Link(f"{URL}/{number}") for number in range(size)])
        store.write(job, 1, [[page]])
        steps = []
        store._backend._connection.set_progress_handler(lambda: steps.append(1), 10)
        assert [row["position"] for row in store.rows("links", job)] == list(range(1, size + 1))
        return len(steps)

    assert steps_to_read("large", 1000) < 2.2 * steps_to_read("small", 500)


@only("sqlite", "postgresql")
def test_the_queries_in_the_manual_find_what_they_promise(store, url):
    store.write("default", 1, [[product(0, price=Decimal(10)), comment("Old")]])
    cheaper = product(1, price=Decimal(9), availability="InStock", review_count=3)
    store.write("default", 2, [[cheaper, comment("Old", 1), comment("New", 1)]])
    manual = (Path(__file__).parents[2] / "docs" / "data.md").read_text("utf-8")
    results = [as_user(url, sql=query) for query in re.findall(r"```sql\n(.*?)```", manual, re.DOTALL)]
    assert [[row[-2:] for row in rows] for rows in results] == [
        [(9, None)],
        [(3, 2)],
        [(9, 10)],
        [(None, "New")],
    ]
