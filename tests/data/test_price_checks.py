"""Runs with `only=prices` or `only=products`, between fuller ones."""

from decimal import Decimal

import pytest

from crawler.items import CardRead, Offer
from crawler.store.changes import Changes
from tests.data.test_changes import OUT, found
from tests.store.samples import URL, column, comment, contents, only, product

EUR = {"currency": "EUR"}
DETAILS = {"description": "Boils.", "gtin": "4006381333931", "rating": 4.5, "review_count": 2, "sku": "K"}


def sizes(small=27, large=30, stock="InStock"):
    return [
        Offer(name=name, sku=sku, gtin=gtin, url=f"{URL}?v={sku}", price=Decimal(price), availability=stock)
        for name, sku, gtin, price in (("S", "K1", "96385074", small), ("L", "K2", "40170725", large))
    ]


def page(minute, price=27, stock="InStock", **more):
    fields = DETAILS | EUR | {"offers": sizes(price, stock=stock), "list_price": Decimal(40)} | more
    return product(minute, name="Kettle, steel", price=Decimal(price), availability=stock, **fields)


def card(minute, price=27, **more):
    return product(minute, name="Kettle…", price=price and Decimal(price), only="card", **EUR, **more)


def listed(minute, small=27, large=30):
    offers = [Offer(name="L", price=Decimal(large)), Offer(name="S", price=Decimal(small))]
    return product(minute, name="Kettle, steel", price=Decimal(small), offers=offers, only="prices", **EUR)


def reviews(minute, *bodies):
    return [comment(body, minute) for body in bodies or ("Good", "Bad")]


@pytest.fixture
def run(store):
    """Every batch is written twice, as after a crash."""

    def run(number, *records):
        assert store.write("job", number, [records]) == []
        before = contents(store)
        store.write("job", number, [records])
        assert contents(store) == before
        store.end_run("job", number, "complete", "tea")
        return found(store)

    return run


def kept(store):
    names = (*DETAILS, "name", "availability")
    return [
        {name: row[name] for name in names} for job in (None, "job") for row in store.rows("products", job)
    ]


def test_a_price_check_erases_nothing_and_reports_only_what_moved(store, run):
    run(1, page(1), *reviews(1))
    whole, offers, fill = kept(store), column(store, "products", "offers"), store.report("job").product_fill
    assert run(2, card(2)) == run(3, card(3, None)) == {}
    assert column(store, "products", "offers") == column(store, "products", "offers", "job") == offers
    assert (kept(store), column(store, "products", "list_price")) == (whole, [40])
    report = store.report("job")
    assert (report.product_fill, report.completeness, report.on_cards) == (fill, None, 0)

    assert run(4, listed(4, large=29)) == {"repriced": ["K2"]}
    assert kept(store) == whole
    for job in (None, "job"):
        [its] = column(store, "products", "offers", job)
        assert [(each["sku"], each["gtin"], each["price"], each["availability"]) for each in its] == [
            ("K2", "40170725", 29, "InStock"),
            ("K1", "96385074", 27, "InStock"),
        ]
    assert run(5, page(5, offers=sizes(large=29)), *reviews(5)) == {}
    assert store.report("job").completeness == "2 of 2 declared"


@pytest.mark.parametrize("first", [card(1), listed(1), page(1, only="products")], ids=lambda each: each.only)
def test_a_fuller_run_fills_in_the_rest_as_no_change(store, run, first):
    run(1, first, CardRead(url=URL, digest="d", terms="t", alias="a"))
    assert store.report("job").completeness is None
    assert list(store.stored_reviews("job")) == [{}]
    assert all(each.lacks_reviews for cards in store.stored_cards("job") for each in cards.values())

    assert run(2, page(2), *reviews(2)) == {}
    assert list(Changes(store, "job").new_review_counts([2])) == []
    assert kept(store)[0] == DETAILS | {"name": "Kettle, steel", "availability": "InStock"}
    assert run(3, page(3), *reviews(3, "Good", "Bad", "Fair")) == {"new_reviews": ["Fair"]}


@only("sqlite")
def test_what_a_card_has_told_is_not_told_again_of_the_variant(store, run):
    run(1, page(1))
    assert run(2, card(2, 9, availability=OUT)) == {
        "repriced": ["Kettle, steel"],
        "sold_out": ["Kettle, steel"],
    }
    [row] = store.rows("products", "job")
    assert (row["list_price"], list(row["doubts"])) == (None, ["offers"])
    assert run(3, page(3, offers=sizes(9, 31, OUT), price=9, stock=OUT)) == {"repriced": ["K2"]}
    assert column(store, "products", "doubts") == [{}]


@only("sqlite")
def test_stock_that_only_a_cards_badge_showed_goes_with_the_badge(store, run):
    run(1, card(1, availability=OUT))
    assert run(2, card(2)) == {}
    assert column(store, "products", "availability", "job") == [None]


@only("sqlite")
def test_a_card_is_remembered_until_a_price_check_finds_a_change(store, run):
    def remembered():
        return [digest for cards in store.stored_cards("job") for digest in cards]

    run(1, page(1), *reviews(1), CardRead(url=URL, digest="d", terms="t", alias="a"))
    run(2, card(2), CardRead(url=URL, digest="other", terms="t", alias="a"))
    assert remembered() == ["d"]
    run(3, card(3, 9))
    assert remembered() == []


@only("sqlite")
def test_a_cached_page_fills_in_the_details_under_a_later_price(store, run):
    run(1, card(5, 30))
    assert run(2, page(1)) == {}
    [row] = store.rows("products", "job")
    assert (row["price"], row["description"], len(row["offers"])) == (30, "Boils.", 2)
