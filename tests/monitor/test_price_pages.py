"""What the dashboard says of prices and their moves, in Chromium."""

import csv
import time
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from crawler.items import ListedUrl, Offer, WatchList
from crawler.store import open_store
from crawler.store.products.jobs import COMPLETE
from tests.monitor.shops import SHOP
from tests.monitor.staging import click, overflows
from tests.store.samples import at, comment, product

DAY = 86_400_000


@pytest.fixture
def watch(page, open_dashboard, tmp_path):
    """Stores a run a day up to today, each given as its records, and opens the dashboard."""

    def store_and_open(*runs, outcome=COMPLETE):
        with open_store(str(tmp_path / "crawl.db")) as store:
            first = int(time.time() * 1000) - len(runs) * DAY
            for day, records in enumerate(runs):
                store.write("watch", first + day * DAY, [records])
                store.end_run("watch", first + day * DAY, outcome if day else COMPLETE, "all")
        page.goto(open_dashboard().url)

    return store_and_open


def priced(day, name, price, variants=None, **more):
    offers = [
        Offer(name=size, sku=size, price=Decimal(amount), currency="EUR")
        for size, amount in (variants or {}).items()
    ]
    terms = {"price": Decimal(price), "currency": "EUR", "availability": "InStock", "offers": offers}
    return product(day, SHOP + name.split()[0], name=name, **terms | more)


def downloaded(page):
    with page.expect_download() as download:
        click(page, "Download CSV")
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def test_a_move_is_shown_with_its_own_two_prices_and_its_true_sign(page, watch):
    watch(
        [priced(0, "Phone", "787.99", {"S": "787.99", "M": "837.99", "L": "900"}), priced(0, "Pan", "100")],
        [priced(1, "Phone", "787.99", {"S": "787.99", "M": "807.99", "L": "990"}), priced(1, "Pan", "99.99")],
    )

    page.get_by_label("Filter").select_option("cheaper")
    expect(page.locator(".move")).to_have_text(["M: 837.99 EUR → 807.99 EUR −3.6%", "was 100 EUR −0.01%"])
    expect(page.locator(".move .good")).to_have_count(2)
    phone, _ = downloaded(page)
    assert (phone["repriced_variant"], phone["old_price"], phone["new_price"]) == ("M", "837.99", "807.99")

    page.get_by_label("Filter").select_option("dearer")
    expect(page.locator(".move")).to_have_text(["L: 900 EUR → 990 EUR +10.0%"])
    page.locator(".listed").click()
    expect(page.locator("#variant-prices tbody tr")).to_contain_text(["807.99", "837.99"])
    expect(page.locator("#product")).not_to_contain_text("Unchanged")


def test_a_period_that_reaches_back_beyond_the_first_run_says_so(page, watch):
    watch([priced(0, "Pan", "100")], [priced(1, "Pan", "90")])

    page.get_by_role("link", name="Changes").click()
    page.get_by_label("Period").select_option("7d")

    expect(page.locator("#period")).to_contain_text("against the first, of")
    expect(page.locator("#changes-new th")).to_contain_text(["First price"])
    expect(page.locator("#changes-repriced")).to_contain_text("90 EUR")


@pytest.mark.parametrize(("outcome", "warning"), [(COMPLETE, "from the cache"), ("cancelled", "cancelled")])
def test_got_cheaper_warns_of_a_run_that_may_have_missed_changes(page, watch, outcome, warning):
    watch([priced(0, "Pan", "100")], [priced(0, "Pan", "100")], outcome=outcome)

    page.get_by_label("Filter").select_option("cheaper")

    expect(page.locator("#product-period .notice")).to_contain_text(warning)


def test_search_and_the_stock_filter_find_what_people_mean(page, watch):
    row = ListedUrl(row=2, place=1, column=None, url=SHOP + "Pan", cells={"Our SKU": "OWN-17"})
    own_list = WatchList(name="list.csv", read_at=at(0), entries=[row])
    watch([priced(0, "Pan", "5"), priced(0, "Map of Łódź", "5", availability="PreOrder"), own_list])

    for typed, name in (("own-17", "Pan"), ("lodz", "Map of Łódź")):
        page.get_by_label("Search products").fill(typed)
        expect(page.locator(".listed b")).to_have_text([name])
    page.get_by_label("Search products").fill("")
    for only, name in (("in_stock", "Pan"), ("out_of_stock", "Map of Łódź")):
        page.get_by_label("Filter").select_option(only)
        expect(page.locator(".listed b")).to_have_text([name])


def test_the_keyboard_goes_from_a_product_to_its_details_and_back(page, watch):
    watch([priced(0, f"Pan-{number}", "5") for number in range(60)])
    first = page.locator(".listed").first

    first.press("Enter")
    expect(page.locator("#product h1")).to_have_text("Pan-0")
    page.keyboard.press("Tab")
    expect(page.locator("#product a")).to_be_focused()
    page.keyboard.press("Escape")
    expect(first).to_be_focused()


def test_no_word_is_broken_on_the_narrowest_phone(page, watch):
    name = "Wasserkocher Edelstahlgehäuse temperaturgesteuert"
    page.set_viewport_size({"width": 320, "height": 600})
    watch(
        *(
            [priced(day, name, price, {"Anthrazitgrau": price, "Rot": "5"}, doubts={"price": "it has two"})]
            for day, price in enumerate(("12837.99", "11807.99"))
        )
    )
    broken_words = """() => {
        const broken = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) {
            for (const word of texts.currentNode.data.matchAll(/(?<!\\S)\\p{L}+/gu)) {
                const range = new Range();
                range.setStart(texts.currentNode, word.index);
                range.setEnd(texts.currentNode, word.index + word[0].length);
                if (range.getClientRects().length > 1) broken.push(word[0]);
            }
        }
        return broken;
    }"""

    page.locator(".listed").click()
    expect(page.locator("#product h1")).to_have_text(name)
    assert page.evaluate(broken_words) == overflows(page) == []
    page.get_by_role("link", name="Changes").click()
    expect(page.locator("#changes-repriced")).to_contain_text(name)
    assert page.evaluate(broken_words) == overflows(page) == []


def test_a_doubted_price_is_marked_wherever_it_stands(page, watch):
    reason = "the page also shows 80 EUR"
    review = comment("Good", 1, SHOP + "Pan", variant="Colour: Red", helpful=12)
    watch([priced(0, "Pan", "100")], [priced(1, "Pan", "60", doubts={"price": reason}), review])

    expect(page.locator(".listed .number")).to_contain_text("60 EURdoubtful")
    expect(page.locator(".move")).to_have_text("was 100 EUR −40.0%doubtful")
    (row,) = downloaded(page)
    assert row["price_doubt"] == row["move_doubt"] == reason

    page.locator(".listed").click()
    expect(page.locator("#product .offer")).to_contain_text("60 EURdoubtful")
    expect(page.locator("#product .notice")).to_have_text(f"The price may be wrong: {reason}.")
    expect(page.locator("#past-prices td:nth-child(2)")).to_have_text(["60 EURdoubtful", "100 EUR"])
    expect(page.locator(".review")).to_contain_text("Colour: Red · 12 found it helpful")

    page.get_by_role("link", name="Changes").click()
    expect(page.locator("#changes-repriced")).to_contain_text(f"Doubtful: {reason}.")
    expect(page.locator("#changes-repriced .good")).to_have_count(0)
    assert [row["doubt"] for row in downloaded(page)] == [reason]
