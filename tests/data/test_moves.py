"""A product that gets a new address keeps its past, and no other product takes it."""

from contextlib import suppress
from itertools import count
from unittest import mock

import pytest

from crawler.items import Gone
from crawler.store import open_store
from crawler.store.changes import Changes
from tests.data.test_changes import found, item, sized
from tests.extract.markup import jsonld
from tests.shops.small_shop import grid, path_of
from tests.shops.small_shop import page as shop_page
from tests.shops.small_shop import product as product_page
from tests.store.samples import URL, at, column, comment, contents, only, product
from tests.support.site import Reply, redirect

OLD, NEW = f"{URL}/old", f"{URL}/new"
GTIN = "4006381333931"


def kettle(url, price="10", **more):
    return sized("Kettle", price, S=int(price), L=20) | {"url": url, "sku": "K", "gtin": GTIN} | more


def visit(store, run, *items, reviews=(), job="job", says_gone=True):
    """Reviews are of the first item. A page that is missing answers 404, or else redirects."""
    said = [comment(body, run, items[0]["url"]) for body in reviews]
    store.write(job, run, [[*(product(run, **each) for each in (*items, item("other"))), *said]])
    missing = store.mark_missing(job, run, ["tea"])
    store.write(job, run, [[Gone(url=url, fetched_at=at(run)) for url in missing if says_gone]])


def crawl(store, run, *items, job="job", failed=(), **more):
    visit(store, run, *items, job=job, **more)
    store.settle_losses(job, run, failed)
    store.end_run(job, run, "complete", "tea")


@pytest.mark.parametrize("says_gone", [True, False])
def test_a_moved_product_keeps_its_history_and_reviews(store, says_gone):
    crawl(store, 1, kettle(OLD, "12"), reviews=["Good", "Good", "Since removed"])
    crawl(store, 2, kettle(OLD))
    ids = set(column(store, "comments", "id"))
    crawl(store, 3, kettle(NEW), reviews=["Good", "Good", "Fresh"], says_gone=says_gone)
    assert found(store) == {"new_reviews": ["Fresh"]}
    assert column(store, "comments", "product_url") == [NEW] * 4
    assert ids < set(column(store, "comments", "id"))
    assert column(store, "products", "url") == [NEW, f"{URL}/other"]
    assert column(store, "products", "first_seen") == [at(1)] * 2
    assert column(store, "job_products", "former_url") == [OLD, None]
    assert column(store, "price_history", "price") == [12, 10, 10]
    assert column(store, "offer_history", "price") == [20, 12, 10]
    assert column(store, "offers", "product_url") == [NEW] * 2
    crawl(store, 4, kettle(NEW), reviews=["Good", "Good", "Fresh"])
    assert (found(store), len(column(store, "comments", "id"))) == ({}, 4)


@only("sqlite")
def test_a_product_can_be_repriced_as_it_moves_and_can_move_back(store):
    crawl(store, 1, kettle(OLD), reviews=["Good"])
    crawl(store, 2, kettle(NEW, "9"), reviews=["Good"])
    assert set(found(store)) == {"repriced"}
    crawl(store, 3, kettle(OLD, "9"), reviews=["Good"])
    assert found(store) == {}
    assert [(row["product_url"], row["first_seen"]) for row in store.rows("comments")] == [(OLD, at(1))]


@only("sqlite")
@pytest.mark.parametrize(
    ("before", "after", "failed"),
    [
        ([kettle(OLD)], [kettle(NEW, name="Toaster")], []),
        ([kettle(OLD)], [kettle(NEW, gtin="96385074")], []),
        ([kettle(OLD, seller="Ann")], [kettle(NEW, seller="Bob")], []),
        ([kettle(OLD, gtin=None, images=["/red.jpg"])], [kettle(NEW, gtin=None, images=["/blue.jpg"])], []),
        ([kettle(OLD, sku=None, gtin=None)], [kettle(NEW, sku=None, gtin=None)], []),
        ([kettle(OLD)], [kettle("https://elsewhere.example/new"), item("third")], []),
        ([kettle(OLD)], [kettle(NEW), kettle(f"{NEW}er")], []),
        ([kettle(OLD), kettle(NEW)], [kettle(NEW)], []),
        ([kettle(OLD)], [kettle(NEW), kettle(OLD)], []),
        ([kettle(OLD)], [kettle(NEW, only="prices")], []),
        ([kettle(OLD)], [kettle(NEW)], [OLD]),
    ],
)
def test_products_that_may_be_two_stay_two(store, before, after, failed):
    crawl(store, 1, *before, reviews=["Good"])
    crawl(store, 2, *after, failed=failed, says_gone=not failed)
    assert column(store, "comments", "product_url") == [OLD]
    assert not any(column(store, "job_products", "former_url"))


def test_another_job_keeps_the_old_address_until_it_has_followed(store):
    for job in "ab":
        crawl(store, 1, kettle(OLD), reviews=["Good"], job=job)
    crawl(store, 2, kettle(NEW), reviews=["Good"], job="a")
    assert [column(store, "comments", "product_url", job) for job in "ab"] == [[NEW], [OLD]]
    crawl(store, 3, kettle(NEW), reviews=["Good"], job="b")
    assert [(row["product_url"], row["first_seen"]) for row in store.rows("comments")] == [(NEW, at(1))]
    assert Changes(store, "b").of_products() == []


@only("mongodb")
def test_a_move_that_breaks_off_at_any_write_is_finished_by_the_next_attempt(server):
    def moved(last_write):
        with open_store(server.fresh_url()) as store:
            crawl(store, 1, kettle(OLD), reviews=["Good", "Good", "Since removed"])
            visit(store, 2, kettle(NEW), reviews=["Good", "Good", "Fresh"])
            writes, backend = count(), store._backend

            def dying(write):
                def attempt(*arguments):
                    if next(writes) == last_write:
                        raise SystemExit
                    write(*arguments)

                return attempt

            doomed = {name: dying(getattr(backend, name)) for name in ("insert", "update", "delete")}
            with mock.patch.multiple(backend, **doomed), suppress(SystemExit):
                store.settle_losses("job", 2, ())
            store.settle_losses("job", 2, ())
            return contents(store), next(writes)

    whole, writes = moved(None)
    assert writes > 10
    for last_write in range(writes):
        assert moved(last_write)[0] == whole


@pytest.mark.parametrize("old_page", [redirect("/p/renamed"), Reply("Not found", 404)])
def test_a_crawl_follows_a_renamed_product(cli, open_site, old_page):
    review = {"@type": "Review", "author": "Ann", "reviewBody": "It boils quickly."}
    data = {
        "@type": "Product",
        "name": "Kettle 1",
        "sku": "K1",
        "offers": {"price": "1.99"},
        "review": [review],
    }
    listing = shop_page("Search results", grid([1, 2, 3]))
    pages = {path_of(n): product_page(n, jsonld(data) * (n == 1)) for n in (1, 2, 3)}
    site = open_site({"/search?q=k": listing, **pages})
    cli.crawl(f"{site.url}/search?q=k", HTTPCACHE_ENABLED=False)
    site.pages["/search?q=k"] = listing.replace(path_of(1), "/p/renamed")
    site.pages |= {"/p/renamed": pages[path_of(1)], path_of(1): old_page}
    cli.crawl(f"{site.url}/search?q=k", HTTPCACHE_ENABLED=False)
    assert [row["product_url"] for row in cli.rows("comments")] == [f"{site.url}/p/renamed"]
    assert len(cli.rows("products")) == 3
    said = cli.run("changes").stdout
    assert {"New: 0", "Vanished: 0", "New reviews: 0"} <= set(said.splitlines())
