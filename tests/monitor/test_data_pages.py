"""The dashboard's Products, Changes and Comparison, in Chromium."""

import pytest
from playwright.sync_api import expect

from crawler.store import open_store
from tests.monitor.shops import FORMULA, SHOP, offered, write_all, write_run
from tests.monitor.staging import MARKUP, PHONE, click, overflows


@pytest.fixture
def file(tmp_path):
    return str(tmp_path / "crawl.db")


def test_an_open_list_follows_the_crawl_and_keeps_the_focus(page, stage_job, open_dashboard, file, cleanup):
    job, store = stage_job("watch"), cleanup.enter_context(open_store(file))
    job.add("product", 1)
    write_run(store, 0)
    job.is_stored_in(store, file)
    page.goto(f"{open_dashboard().url}#view=products&url={SHOP}kettle")
    expect(page.locator("#product .offer")).to_contain_text("20 EUR")
    radio = page.locator(".listed", has_text="Radio")
    radio.focus()

    write_run(store, 1)
    store.write("watch", job.look().run, [[offered(1, SHOP, "anchor", "Anchor", "5 EUR")]])

    expect(page.locator("#product-count")).to_have_text("7 products")
    expect(page.locator("#product .offer")).to_contain_text("10 EUR")
    expect(radio).to_be_focused()

    page.context.set_offline(True)
    page.get_by_label("Search products").fill("telephone")
    expect(page.locator("#product-list")).to_contain_text("does not answer")
    page.context.set_offline(False)
    expect(page.locator(".listed b")).to_have_text(["Téléphone"])
    expect(page.locator("#product .offer")).to_contain_text("10 EUR")


def test_with_an_empty_redis_a_user_sees_what_got_cheaper_and_where(page, redis_server, open_dashboard, file):
    with open_store(file) as store:
        write_all(store)
        store.write("odd", 1, [[offered(0, "javascript:", "alert(1)", MARKUP, "1 EUR")]])
    dashboard, asked = open_dashboard(), []
    page.on("request", lambda request: asked.append(request.url))
    page.set_viewport_size(PHONE)

    page.goto(f"{dashboard.url}#job=watch")
    expect(page.locator(".listed").first).to_contain_text("150 EURin stockwas 200 EUR −25.0%")
    expect(page.locator(".listed", has_text="Radio")).to_contain_text("gone")
    expect(page.get_by_role("button", name="Pause")).to_be_hidden()
    page.locator(".listed").first.click()
    expect(page.locator("#reviews")).to_contain_text(MARKUP)

    page.locator(".listed", has_text="Yacht").click()
    expect(page.locator("#product")).to_contain_text("The price was withdrawn. The last one was 7,000 EUR.")
    expect(page.locator("#past-prices tbody tr")).to_contain_text(
        ["no price", "7,000 EUR", "125,000,000 IDR"]
    )
    expect(page.locator("#product .chart")).to_have_count(2)
    assert page.locator(".chart text").evaluate_all("(all) => all.every((text) => text.getBBox().x >= 0)")
    assert overflows(page) == []

    page.get_by_label("Filter").select_option("dearer")
    expect(page.locator(".listed b")).to_have_text([FORMULA])
    with page.expect_download() as download:
        click(page, "Download CSV")
    assert download.value.suggested_filename == "watch-products.csv"
    assert len(download.value.path().read_text().splitlines()) == 2

    redis_server.kill()
    page.reload()
    expect(page.locator(".listed b")).to_have_text([FORMULA])

    page.get_by_role("link", name="Changes").click()
    expect(page.locator("#changes-repriced tbody tr")).to_contain_text(["−25.0%", "−10.0%", FORMULA])
    expect(page.locator("#changes-vanished")).to_contain_text("Radio")
    page.get_by_label("Period").select_option("2")
    expect(page.locator("#changes-repriced tbody tr").first).to_contain_text("Große Tasse")
    page.get_by_text("New reviews").click()
    expect(page.locator("#new-review-list")).to_contain_text("Téléphone")
    assert overflows(page) == []

    page.get_by_role("link", name="Comparison").click()
    expect(page.locator("#comparison-table .good")).to_have_text(["22 EUR", "150 EUR"])
    assert overflows(page) == []

    page.goto(f"{dashboard.url}#job=odd&url=javascript:alert(1)")
    expect(page.locator("#product h1")).to_have_text(MARKUP)
    assert page.locator("#injected, main img, [href^=javascript]").count() == 0
    assert all(url.startswith(dashboard.url) for url in asked)
