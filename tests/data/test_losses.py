"""A large loss needs proof."""

import pytest

from crawler.items import Gone
from crawler.store.tables import GONE_ANSWERS
from tests.data.test_changes import found, item, reasons
from tests.store.samples import URL, at, column, only, product
from tests.support.site import product_page

DAY = 86_400_000
NAMES = "abcdef"


@pytest.fixture
def watch(store):
    """A list of URLs, asked for in order. A capital letter answers 404."""

    def watch(run, answers, **proof):
        start = run * 10
        for minute, name in enumerate(answers, start):
            gone = Gone(url=f"{URL}/{name.lower()}", fetched_at=at(minute), **proof)
            store.write("job", run, [[gone if name.isupper() else product(minute, **item(name))]])
        assert store.mark_missing("job", run, ["list"]) == []
        store.end_run("job", run, "complete", "list")
        return "".join(found(store).get("vanished", []))

    watch(1, NAMES)
    return watch


def test_a_shop_that_answers_404_to_everything_has_lost_nothing(store, watch):
    before = list(store.rows("products")), list(store.rows("price_history"))
    assert watch(2, "ABCDEF") == watch(3, "ABCDEF") == ""
    assert reasons(store) == [
        "6 products of shop.example went missing at once; until that is proved, it counts as an outage"
    ]
    assert (list(store.rows("products")), list(store.rows("price_history"))) == before
    watch(4, NAMES)
    assert (found(store), list(store.part(GONE_ANSWERS))) == ({}, [])


@only("sqlite")
@pytest.mark.parametrize(
    ("answers", "proof", "vanished"),
    [
        ("abcdEF", {}, "ef"),  # few
        ("abCDEF", {}, ""),  # the shop may have gone down in mid-run
        ("ABcDeF", {}, "abdf"),  # it went on giving products
        ("ABCDEF", {"shop_is_well": True}, NAMES),
    ],
)
def test_what_proves_a_loss(store, watch, answers, proof, vanished):
    assert watch(2, answers, **proof) == vanished
    assert bool(reasons(store)) == (not vanished)


@only("sqlite")
def test_a_loss_that_outlasts_any_outage_is_one(store):
    store.write("job", 1, [[product(0, **item(name)) for name in NAMES]])
    first = 1740823200000  # when the samples' minutes begin
    for run, gone in ((first, 0), (first + 6 * DAY, 0), (first + 8 * DAY, 6)):
        store.write("job", run, [[Gone(url=f"{URL}/{name}", fetched_at=at(1)) for name in NAMES]])
        store.end_run("job", run, "complete", "list")
        assert sum(map(bool, column(store, "products", "gone_at"))) == gone


@only("sqlite")
@pytest.mark.parametrize(("says_so", "doubted"), [(True, {}), (False, {"shop.example": 4})])
def test_products_that_leave_sound_results_are_lost_if_their_pages_say_so(store, says_so, doubted):
    store.write("job", 1, [[product(1, **item(name)) for name in NAMES]])
    store.end_run("job", 1, "complete", "tea")
    store.write("job", 2, [[product(2, **item(name)) for name in "ab"]])
    missing = store.mark_missing("job", 2, ["tea"])
    store.write("job", 2, [[Gone(url=url, fetched_at=at(3)) for url in missing if says_so]])
    assert store.settle_losses("job", 2) == store.settle_losses("job", 2) == doubted
    assert sum(map(bool, column(store, "products", "gone_at"))) == 4 * says_so


def test_a_crawl_that_loses_a_whole_shop_is_incomplete(cli, open_site):
    down, well = (open_site({f"/p/{n}": product_page(f"Kettle {n}") for n in range(4)}) for _ in range(2))
    urls = cli.folder / "urls.txt"
    urls.write_text("".join(f"{site.url}/p/{n}\n" for site in (down, well) for n in range(4)))
    cli.run("crawl", "shop", urls=urls, HTTPCACHE_ENABLED=False)
    down.pages.clear()
    del well.pages["/p/1"]
    assert "outage" in cli.run("crawl", "shop", urls=urls, HTTPCACHE_ENABLED=False, status=3).cause
    assert [row["url"] for row in cli.rows("products") if row["gone_at"]] == [f"{well.url}/p/1"]
    changes = cli.run("changes").stdout
    assert "may have missed changes" in changes
    assert "Vanished: 1\n" in changes
