from decimal import Decimal

import pytest

from crawler.store import browse, open_store
from tests.servers.databases import KINDS, running
from tests.store.samples import URL, comment, product


@pytest.fixture(scope="module", params=KINDS)
def store(request):
    with running(request.param) as server, open_store(server.fresh_url()) as store:
        names = ["Große Tasse", "Mug, 100% clay", "TASSE klein", "Kettle"]
        store.write(
            "job", 1, [[product(0, f"{URL}{n}", name=name, brand="Acme")] for n, name in enumerate(names)]
        )
        store.write("other", 1, [[product(0, URL, name="Tasse", price=Decimal("9.99"))]])
        store.write("other", 2, [[product(1, URL, name="Tasse", price=Decimal("8.5"))]])
        store.write("other", 2, [[comment(f"Day {day}", published=f"2025-01-0{day}") for day in (2, 3, 1)]])
        yield store


def names(found):
    return [row["name"] for row in found.products]


def test_a_search_needs_every_word_in_any_case_and_keeps_to_the_job(store):
    assert names(browse.search(store, "job", "tasse ACME")) == ["Große Tasse", "TASSE klein"]
    assert names(browse.search(store, "job", "GROSSE")) == ["Große Tasse"]
    assert names(browse.search(store, "job", "%")) == ["Mug, 100% clay"]
    assert names(browse.search(store, "job", "' OR .*")) == []


def test_a_search_goes_on_where_it_left_off(store, monkeypatch):
    first = browse.search(store, "job", "", most=3)
    rest = browse.search(store, "job", "", after=first.after, most=3)
    assert (len(first.products), names(rest), rest.after) == (3, ["Kettle"], None)

    monkeypatch.setattr(browse, "_PORTION", 1)
    monkeypatch.setattr(browse, "_MOST_READ", 3)
    first = browse.search(store, "job", "kettle")
    assert (names(first), names(browse.search(store, "job", "kettle", after=first.after))) == ([], ["Kettle"])


def test_a_product_comes_with_its_prices_and_its_newest_reviews(store):
    details = browse.details(store, URL, most=2)
    assert [row["price"] for row in details.prices] == [Decimal("9.99"), Decimal("8.5")]
    assert (details.reviews_stored, [row["body"] for row in details.reviews]) == (3, ["Day 3", "Day 2"])
    assert [row["body"] for row in browse.details(store, URL, skip=2).reviews] == ["Day 1"]
    assert browse.details(store, "https://shop.example/none") is None
