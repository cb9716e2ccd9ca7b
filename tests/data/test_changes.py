from datetime import UTC, datetime
from decimal import Decimal
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.items import Gone, Offer, SeenOnCard
from crawler.store import open_store
from crawler.store.changes import Changes
from crawler.store.changes.announcements import Unannounced
from crawler.store.changes.runs import FROM_CACHE, OVERDUE
from crawler.store.changes.text import describe
from crawler.store.products.jobs import COMPLETE
from crawler.store.runs.outcome import Outcome
from crawler.store.tables import ANNOUNCEMENTS
from tests.store.samples import URL, at, column, comment, only, product

OUT = "OutOfStock"
HOOK = "json://user:s3cret@hooks.example/path"


def item(name, price="10", stock="InStock", **more):
    return {
        "url": f"{URL}/{name}",
        "name": name,
        "price": price and Decimal(price),
        "availability": stock,
        **more,
    }


def sized(name, price, **sizes):
    """A product with variants. A negative price is that of one which is sold out."""
    offers = [
        Offer(
            name=size,
            sku=f"{name}-{size}",
            price=Decimal(abs(each)),
            availability=OUT if each < 0 else "InStock",
        )
        for size, each in sizes.items()
    ]
    return item(name, price, offers=offers)


@pytest.fixture
def crawl(store):
    """As a real run does, it asks for what is missing. That answers 404, unless it is among `answering`."""

    def crawl(
        run, *items, reviews=(), answering=(), outcome=COMPLETE, scope="phones", job="job", minute=None
    ):
        minute = run if minute is None else minute
        records = [product(minute, **(item(one) if isinstance(one, str) else one)) for one in items]
        store.write(job, run, [records + [comment(body, minute, f"{URL}/same") for body in reviews]])
        asked = store.mark_missing(job, run, [scope]) if outcome == COMPLETE else []
        for url in asked:
            name = url.rpartition("/")[2]
            answer = (
                product(minute, **item(name)) if name in answering else Gone(url=url, fetched_at=at(minute))
            )
            store.write(job, run, [[answer]])
        if outcome:
            store.end_run(job, run, outcome, scope)
        return [url.rpartition("/")[2] for url in asked]

    return crawl


def named(changes):
    by_kind = {}
    for change in changes:
        by_kind.setdefault(change.kind, []).append(change.variant or change.name)
    return by_kind


def found(store, job="job", **options):
    changes = Changes(store, job, **options)
    reviews = [row["body"] for row in changes.new_reviews()]
    return named(changes.of_products()) | ({"new_reviews": reviews} if reviews else {})


def reasons(store, **options):
    return [trouble.reason for trouble in Changes(store, "job", **options).troubles]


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
    assert describe(Changes(store, "job").of_products()[1]) == "cut  10.00 -> 8.50 (-15.0%)"
    assert list(store.stored_reviews("job")) == [{}]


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
    assert (outcome or "has not ended") in Changes(store, "job").why_vanished_unknown()
    crawl(3, "same")
    assert found(store) == {"vanished": ["gone"]}


@only("sqlite")
def test_another_search_under_the_same_job_makes_nothing_vanish(store, crawl):
    crawl(1, "phone", "gone")
    crawl(2, "laptop", scope="laptops")
    assert found(store) == {"new": ["gone", "laptop", "phone"]}
    crawl(3, "phone")
    assert found(store) == {"new": ["laptop"], "vanished": ["gone"]}


@only("sqlite")
def test_prices_are_compared_as_of_the_job_s_own_runs(store, crawl):
    crawl(1, "up", "blip", "later")
    crawl(2, item("up", "12"), item("blip", "12"), job="other")
    crawl(3, item("up", "12"), "blip", "later")
    crawl(4, item("later", "12"), job="other")
    assert found(store) == {"repriced": ["up"]}


@only("sqlite")
def test_an_outcome_that_no_writer_has_stored_yet_counts(store, crawl):
    crawl(1, "same")
    crawl(2, "same", outcome=None)
    assert reasons(store, outcomes=[Outcome(2, "another store", COMPLETE, "phones", b"")]) == [
        "it has not ended"
    ]
    assert reasons(store, outcomes=[Outcome(2, store.id, COMPLETE, "phones", b"")]) == []


@only("sqlite")
def test_each_search_is_compared_with_its_own_previous_run_until_it_is_dropped(store, crawl):
    for run, shop in enumerate("abc", 1):
        crawl(run, f"{shop}-cut", f"{shop}-gone", scope=shop)
    crawl(4, outcome="a search page failed", scope="mistyped")
    for run, shop in enumerate("abc", 11):
        crawl(run, item(f"{shop}-cut", "9"), scope=shop)
    assert found(store) == {
        "repriced": ["a-cut", "b-cut", "c-cut"],
        "vanished": ["a-gone", "b-gone", "c-gone"],
    }
    crawl(21, item("a-cut", "9"), scope="a")
    assert (found(store)["repriced"], reasons(store)) == (["b-cut", "c-cut"], [])
    crawl(41, item("a-cut", "9"), scope="a")
    assert found(store) == {}


@only("sqlite")
def test_editing_a_list_hides_no_change_and_makes_nothing_vanish(store, crawl):
    crawl(1, "cut", "taken off")
    crawl(2, "cut", "taken off")
    crawl(3, item("cut", "9"), "added", scope="edited")
    assert found(store) == {"new": ["added"], "repriced": ["cut"]}


def test_variants_change_apart_from_their_product(store, crawl):
    crawl(1, *(sized(name, "41", s=41, l=79) for name in ("all", "cheapest", "dear", "dropped", "out")))
    crawl(
        2,
        sized("all", "36", s=36, l=74),
        sized("cheapest", "35", s=35, l=79, xl=99),
        sized("dear", "41", s=41, l=49),
        sized("dropped", "79", l=79),
        sized("out", "79", s=-41, l=79),
    )
    assert found(store) == {
        "new": ["cheapest-xl"],
        "repriced": ["all", "cheapest-s", "dear-l"],
        "sold_out": ["dropped-s", "out-s"],
    }
    assert "dear (l)  79.00 -> 49.00 (-38.0%)" in map(describe, Changes(store, "job").of_products())
    urls = [f"{URL}/dear", f"{URL}/dropped"]
    offers = [(row["variant"], row["price"]) for row in store.rows("offers", "job", urls=urls)]
    assert offers == [("dear-l", 49), ("dear-s", 41), ("dropped-l", 79)]
    assert [row["price"] for row in store.rows("offer_history", urls=urls)] == [79, 49, 41, 79, 41, None]


@only("sqlite")
def test_variants_that_cannot_be_told_from_the_earlier_ones_leave_the_product_to_speak(store, crawl):
    crawl(1, sized("renamed", "41", s=41, l=79), sized("unread", "41", s=41, l=79))
    crawl(2, sized("renamed", "39", small=39, large=79), item("unread", "41"))
    assert found(store) == {"repriced": ["renamed"]}
    crawl(3, sized("renamed", "39", small=39, large=79), sized("unread", "41", s=41, l=79))
    assert found(store) == {}


@only("sqlite")
def test_a_watched_variant_is_followed_alone(store, crawl):
    chosen = {"start_url": f"{URL}/k?size=l", "variant": "k-l"}
    crawl(1, sized("k", "79", s=41, l=79) | chosen)
    crawl(2, sized("k", "70", s=30, l=70) | chosen)
    assert found(store) == {"repriced": ["k-l"]}


def test_two_jobs_keep_their_own_prices_of_one_shop(store, crawl):
    for run, euros in ((1, "20"), (3, "18")):
        crawl(run, sized("pot", euros, s=int(euros)) | {"currency": "EUR"}, job="eu")
        crawl(run + 1, sized("pot", "17", s=17) | {"currency": "GBP"}, job="uk")
    (eu,), (uk,) = store.rows("products", "eu"), store.rows("products", "uk")
    terms = [(row["price"], row["currency"], row["offers"][0]["price"]) for row in (eu, uk)]
    assert terms == [(18, "EUR", 18), (17, "GBP", 17)]
    assert [column(store, "price_history", "price", job) for job in ("eu", "uk")] == [[20, 18], [17]]
    assert (found(store, "eu"), found(store, "uk")) == ({"repriced": ["pot"]}, {})


def test_a_miss_erases_no_history_and_a_correction_is_no_change(store, crawl):
    crawl(1, "missed", "misread", item("sign", currency="CAD"))
    crawl(2, "missed", "misread", item("sign", currency="USD"), outcome=None)
    crawl(2, "missed", "misread", item("sign", currency="CAD"), minute=3)
    assert (found(store), column(store, "price_history", "price")) == ({}, [10, 10, 10])
    crawl(4, item("missed", None, None), item("misread", "12"), item("sign", currency="CAD"), minute=3)
    assert [row["price"] for row in store.rows("price_history", urls=[f"{URL}/missed"])] == [10]
    assert (found(store), reasons(store)) == ({}, [FROM_CACHE])


@only("sqlite")
def test_a_price_that_gives_way_to_none_is_reported_and_so_is_its_return(store, crawl):
    crawl(1, "ask", "cut")
    crawl(2, item("ask", None), item("cut", None))
    assert describe(Changes(store, "job").of_products()[0]) == "ask  10.00 -> no price"
    crawl(3, "ask", item("cut", "9"))
    assert found(store) == {"repriced": ["cut"], "priced": ["ask"]}


@only("sqlite")
def test_a_run_that_failed_wholly_says_so_and_repeats_nothing(store, crawl):
    crawl(1, "cut")
    crawl(2, item("cut", "9"))
    store.end_run(
        "job", 3, "a search page failed", "phones", {"start_url": URL, "failure": "1 page failed (HTTP 503)"}
    )
    assert (found(store), reasons(store)) == ({}, ["1 page failed (HTTP 503)"])
    assert not Changes(store, "job").has_evidence
    crawl(4, item("cut", "8"))
    assert (found(store), reasons(store), column(store, "runs", "run")) == (
        {"repriced": ["cut"]},
        [],
        [1, 2, 4],
    )


@only("sqlite")
def test_a_product_that_answers_has_not_vanished_and_is_unlisted_only_when_two_runs_lack_it(store, crawl):
    crawl(1, "same", "shifted", "hidden")
    assert crawl(2, "same", answering=["shifted", "hidden"]) == ["hidden", "shifted"]
    assert (found(store), store.report("job").unlisted) == ({}, 2)
    assert crawl(3, "same", "shifted", answering=["hidden"]) == ["hidden"]
    assert found(store) == {"unlisted": ["hidden"]}
    assert crawl(4, "same", "shifted") == []
    assert found(store) == {}


def test_a_listed_url_that_is_gone_marks_the_product_that_it_led_to(store, crawl):
    listed = f"{URL}/old-address"
    crawl(1, "same", item("gone", start_url=listed))
    for run, expected in ((2, {"vanished": ["gone"]}), (3, {})):
        for _ in range(2):  # a replay
            store.write(
                "job", run, [[Gone(url=url, fetched_at=at(run)) for url in (listed, f"{URL}/unknown")]]
            )
        assert crawl(run, "same") == []
        assert found(store) == expected
    for job in (None, "job"):
        row = next(store.rows("products", job))
        assert (row["price"], row["availability"], row["gone_at"]) == (10, "Discontinued", at(2))
    crawl(4, "same", item("gone", start_url=listed))
    assert (found(store), column(store, "products", "gone_at")) == ({"restocked": ["gone"]}, [None, None])


def test_a_card_confirms_a_product_and_overwrites_nothing(store, crawl):
    crawl(1, "same", "carded")
    store.write("job", 2, [[SeenOnCard(url=f"{URL}/carded", search_rank=7, fetched_at=at(2))]])
    assert crawl(2, "same") == []
    for job in (None, "job"):
        row = next(store.rows("products", job))
        assert (row["price"], row["fetched_at"], row["search_rank"]) == (10, at(1), 7)
        assert (row["confirmed_by"], row["confirmed_at"]) == ("card", at(2))
    assert (found(store), store.report("job").products, store.report("job").on_cards) == ({}, 2, 1)


@only("sqlite")
def test_a_period_and_a_least_cut_choose_among_the_changes(store, crawl):
    crawl(1, "big", "small", "up")
    crawl(2, item("big", "8"), item("small", "9.51"), item("up", "20"))
    crawl(3, item("big", "8"), item("small", "9.51"), item("up", "10"))

    def since(run):
        return datetime.fromtimestamp(run / 1000, UTC)

    assert found(store, since=since(2)) == {"repriced": ["big", "small"]}
    assert found(store, since=since(0), min_drop=Decimal(5)) == {
        "new": ["big", "small", "up"],
        "repriced": ["big"],
    }
    assert found(store, since=since(9)) == {}
    assert named(Changes(store, "job", since=since(2)).history()) == {
        "repriced": ["big", "small", "up", "up"]
    }


def test_each_change_is_announced_once_to_each_destination_and_none_is_lost(store, crawl):
    def news(destination=HOOK, *, sent=True):
        pending = Unannounced(store, Changes(store, "job"), destination)
        if sent:
            pending.mark_announced()
        causes = [trouble.cause for trouble in pending.troubles if trouble.cause != OVERDUE]
        return [describe(change) for change in pending.changes] + causes

    crawl(1, "same", "cut", reviews=["Old"])
    crawl(2, "same", item("cut", "9"))
    assert news(sent=False) == ["cut  10.00 -> 9.00 (-10.0%)"]
    crawl(3, outcome="a search page failed")
    crawl(4, "same", "cut", reviews=["New"], outcome="a product page failed")
    assert news() == [
        *["cut  10.00 -> 9.00 (-10.0%)", "cut  9.00 -> 10.00 (+11.1%)", "same  1 new review"],
        *["a search page failed", "a product page failed"],
    ]
    assert news() == []
    crawl(4, "retried", minute=5)
    assert news() == ["retried  10.00"]
    crawl(6, "same", item("cut", "9"), "retried")
    assert news() == news("json://elsewhere.example") == ["cut  10.00 -> 9.00 (-10.0%)"]
    stored = list(store.part(ANNOUNCEMENTS))
    assert "s3cret" not in str(stored)
    assert {row["run"] for row in stored if row["change"]} == {0, 6}


@only("sqlite")
def test_a_watch_that_has_fallen_silent_is_announced_once(store, crawl):
    crawl(1, "same")
    crawl(2, "same")
    for expected in ([OVERDUE], []):
        pending = Unannounced(store, Changes(store, "job"), HOOK)
        assert [trouble.cause for trouble in pending.troubles] == expected
        pending.mark_announced()


PAGES = st.none() | st.tuples(
    st.sampled_from([None, "9", "10"]), st.lists(st.sampled_from([5, 6, -6]), max_size=2)
)
DAYS = st.lists(st.tuples(st.lists(PAGES, min_size=2, max_size=2), st.booleans()), min_size=2, max_size=6)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(DAYS)
def test_replays_and_failed_messages_change_nothing_of_what_is_announced(tmp_path_factory, days):
    def announced(*, troubled):
        told = []
        with open_store(str(tmp_path_factory.mktemp("alerts") / "crawl.db")) as store:
            for run, (pages, is_sent) in enumerate(days, 1):
                records = [
                    product(run, **sized(name, page[0], **dict(zip("sl", page[1], strict=False))))
                    if page
                    else Gone(url=f"{URL}/{name}", fetched_at=at(run))
                    for name, page in zip("ab", pages, strict=True)
                ]
                for _ in range(1 + troubled):
                    store.write("job", run, [records])
                store.end_run("job", run, COMPLETE, "list")
                news = Unannounced(store, Changes(store, "job"), HOOK)
                if is_sent or not troubled or run == len(days):
                    told += [(each.run, each.kind, each.url, each.variant or "") for each in news.changes]
                    news.mark_announced()
        return sorted(told)

    with mock.patch("crawler.store.changes.announcements._SCRYPT_COST", 2):
        once = announced(troubled=False)
        assert announced(troubled=True) == once == sorted(set(once))


@only("sqlite")
def test_the_smallest_move_has_the_sign_of_its_prices(store, crawl):
    crawl(1, item("cut", "100.00"), item("rise", "30000"))
    crawl(2, item("cut", "99.99"), item("rise", "30000.01"))
    assert list(map(describe, Changes(store, "job").of_products())) == [
        "cut  100.00 -> 99.99 (-0.01%)",
        "rise  30000.00 -> 30000.01 (+0.00003%)",
    ]
