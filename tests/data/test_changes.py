from decimal import Decimal

import pytest

from crawler.store.changes import Changes
from crawler.store.outcome import COMPLETE, Outcome
from tests.store.samples import URL, comment, only, product


def item(name, price="10", stock="InStock"):
    return {"url": f"{URL}/{name}", "name": name, "price": price and Decimal(price), "availability": stock}


@pytest.fixture
def crawl(store):
    def crawl(run, *items, reviews=(), outcome=COMPLETE, scope="phones", job="job"):
        records = [product(run, **(item(one) if isinstance(one, str) else one)) for one in items]
        store.write(job, run, [records + [comment(body, run, f"{URL}/same") for body in reviews]])
        if outcome:
            store.end_run(job, run, outcome, scope)

    return crawl


def found(store, **options):
    kinds = Changes(store, "job", **options).by_kind()
    names = {kind: [row.get("name") or row["body"] for row in rows] for kind, rows in kinds.items()}
    return {kind: listed for kind, listed in names.items() if listed}


def test_each_kind_of_change_between_two_runs_is_listed(store, crawl):
    crawl(1, "same", "cut", "gone", "out", item("back", stock="OutOfStock"), reviews=["Old"])
    assert found(store) == {"new": ["back", "cut", "gone", "out", "same"], "new_reviews": ["Old"]}
    sold_out = item("out", None, "OutOfStock")
    crawl(2, item("same", "10.00"), item("cut", "8.5"), sold_out, "back", "fresh", reviews=["Old", "New"])
    assert found(store) == {
        "new": ["fresh"],
        "repriced": ["cut"],
        "restocked": ["back"],
        "sold_out": ["out"],
        "vanished": ["gone"],
        "new_reviews": ["New"],
    }
    (cut,) = Changes(store, "job").by_kind()["repriced"]
    assert (cut["old_price"], cut["price"]) == (10, Decimal("8.5"))
    assert list(store.full_counts("job")) == [[]]


@only("sqlite")
def test_a_change_is_news_once_unless_more_runs_are_spanned(store, crawl):
    crawl(1, "cut", "gone")
    crawl(2, item("cut", "9"))
    crawl(3, item("cut", "9"))
    assert found(store) == {}
    assert found(store, back=2) == {"repriced": ["cut"], "vanished": ["gone"]}


@only("sqlite")
@pytest.mark.parametrize("outcome", [None, "it was cancelled"])
def test_only_a_complete_run_calls_a_product_vanished(store, crawl, outcome):
    crawl(1, "same", "gone")
    crawl(2, "same", outcome=outcome)
    assert found(store) == {}
    assert (outcome or "has not ended") in Changes(store, "job").why_none_vanished()
    crawl(3, "same")
    assert found(store) == {"vanished": ["gone"]}


@only("sqlite")
def test_an_outcome_that_no_writer_has_stored_yet_counts(store, crawl):
    crawl(1, "same", "gone")
    crawl(2, "same", outcome=None)
    assert found(store, outcomes=[Outcome(2, "another store", COMPLETE, "phones", b"")]) == {}
    assert found(store, outcomes=[Outcome(2, store.id, COMPLETE, "phones", b"")]) == {"vanished": ["gone"]}


@only("sqlite")
def test_a_run_that_stored_no_product_is_evidence_of_nothing(store, crawl):
    crawl(1, "a")
    crawl(2)
    assert "vanished" not in found(store)
    crawl(3, reviews=["Only a review"])
    assert "vanished" not in found(store)


@only("sqlite")
def test_another_search_under_the_same_job_makes_nothing_vanish(store, crawl):
    crawl(1, "phone", "gone")
    crawl(2, "laptop", scope="laptops")
    assert found(store) == {"new": ["laptop"]}
    crawl(3, "phone")
    assert found(store) == {"vanished": ["gone"]}


@only("sqlite")
def test_prices_are_compared_as_of_the_job_s_own_runs(store, crawl):
    crawl(1, "up", "blip", "later")
    crawl(2, item("up", "12"), item("blip", "12"), job="other")
    crawl(3, item("up", "12"), "blip", "later")
    crawl(4, item("later", "12"), job="other")
    assert found(store) == {"repriced": ["up"]}
