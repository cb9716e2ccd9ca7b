"""The dashboard's Comparison, in Chromium."""

import csv

from playwright.sync_api import expect

from crawler.store import open_store
from tests.monitor.staging import PHONE, overflows
from tests.watch.samples import address, list_records, moment, sold


def test_our_prices_stand_beside_shops_whose_names_stay_in_view_and_the_download_follows_the_search(
    page, redis_server, open_dashboard, tmp_path
):
    paths = [f"mug-{number}" for number in range(40)] + ["kettle"]
    rows = [
        f"K-{path},{len(path) + 4},{len(path) + 5},{address('a', path)},{address('b', path)}"
        for path in paths
    ]
    (tmp_path / "list.csv").write_text("\n".join(["SKU,Price net,Price gross,Kettle King,Heimwerk", *rows]))
    products = [
        sold(shop, price, path, fetched_at=moment(0).isoformat())
        for shop, price in (("a", 10), ("b", 12))
        for path in paths
    ]
    with open_store(str(tmp_path / "crawl.db")) as store:
        store.write("default", 1, [list_records(tmp_path / "list.csv"), *([each] for each in products)])
    page.set_viewport_size({"width": 1280, "height": 700})
    page.goto(f"{open_dashboard().url}#view=comparison")

    expect(page.locator("#comparison-verdict")).to_contain_text("could be Price net or Price gross")
    page.get_by_label("Our price").select_option("Price gross")
    page.reload()
    expect(page.locator("#comparison-verdict")).to_have_text(
        "We are dearer on 31 of 41, equal on 10 and cheaper on 0."
    )
    expect(page.locator("#comparison-table tbody tr").first).to_contain_text("dearerby 1 EUR (10.0%)")
    expect(page.locator("#comparison-table .good")).to_have_count(0)

    page.locator("#comparison-table tbody tr").last.scroll_into_view_if_needed()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    expect(page.locator("#comparison-table tbody tr").first).not_to_be_in_viewport()
    for name in ("Kettle King", "Heimwerk"):
        expect(page.get_by_role("columnheader", name=name)).to_be_in_viewport(ratio=1)

    page.get_by_label("Search the comparison").fill("k-kettle")
    expect(page.locator("#comparison-table tbody tr")).to_have_count(1)
    with page.expect_download() as download:
        page.locator("#comparison").get_by_role("button", name="Download CSV").click()
    (row,) = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert (row["SKU"], row["position"]) == ("K-kettle", "dearer")

    page.set_viewport_size(PHONE)
    assert overflows(page) == []
