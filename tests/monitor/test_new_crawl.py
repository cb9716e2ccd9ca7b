import json
from contextlib import closing

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.monitor.staging import Dashboard
from tests.shops import moving_rows
from tests.support.site import redirect

PRODUCTS = 10
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def shop(open_site):
    pages = moving_rows.pages(PRODUCTS)
    pages["/p/2"] = pages["/p/2"].replace("Kettle Mark 2", MARKUP.replace("<", "&lt;"))
    return open_site(pages)


def test_from_an_empty_dashboard_to_a_workbook_with_a_corrected_price_and_a_new_column(page, cli, shop):
    cli.environment["CRAWLER_DASHBOARD_TOKEN"] = "secret"
    dashboard = cli.start("dashboard", "--port", "0").wait_to_say("The dashboard is at")
    address, asked = dashboard.stdout.split()[-1], []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(address)
    page.get_by_label("Token").fill("secret")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="New crawl").click()
    expect(page.get_by_label("Address of a shop")).to_be_focused()
    page.keyboard.type(f"{shop.url}/search?q=k\n")
    expect(page.locator("#preview-heading")).to_contain_text(f"{PRODUCTS} products")
    expect(page.locator("#preview-facts")).to_contain_text("requests")
    expect(page.locator("#preview-products")).to_contain_text(MARKUP)

    for key in ("Tab", "Tab", "Tab", "Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#correction-page")).to_contain_text("Kettle Mark 1, it is now 26.99")
    page.keyboard.type("77,77\n")
    expect(page.locator("#correction-status .warn")).to_contain_text("77,77")
    page.get_by_label("The value, as that page shows it").fill("21,99")
    page.keyboard.press("Enter")
    expect(page.locator("#correction")).to_be_hidden()
    expect(page.get_by_role("button", name="21.99")).to_be_focused()

    page.get_by_role("button", name="Add a column").click()
    page.get_by_role("button", name="Delivery 2 to 4 days").click()
    page.keyboard.press("Enter")
    expect(page.get_by_role("columnheader", name="Delivery")).to_be_visible()
    expect(page.locator("#correction")).to_be_hidden()
    page.get_by_role("button", name="Start the crawl").click()
    expect(page.locator("#plan-command")).to_contain_text("crawl shop -a 'url=http://127.0.0.1")
    expect(page.locator("#heading")).to_contain_text("finished")

    shop.pages["/p/1"] = shop.pages["/p/1"].replace("21,99", "19,99")
    dashboard.kill()
    dashboard = cli.start("dashboard", "--port", address.split(":")[-1].strip("/"), HTTPCACHE_ENABLED=False)
    dashboard.wait_to_say("The dashboard is at")
    page.reload()
    page.get_by_role("button", name="Run again").click()
    expect(page.locator("#toast")).to_contain_text("Started job")
    expect(page.locator("#heading")).to_contain_text("finishedrun 2")
    page.get_by_role("link", name="Products").click()
    expect(page.locator("#product-list")).to_contain_text("Delivery: 2 to 4 days")
    with page.expect_download() as download:
        page.get_by_role("button", name="Excel").click()
    download.value.save_as(cli.folder / "products.xlsx")

    header, *rows = openpyxl.load_workbook(cli.folder / "products.xlsx").active.values
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    truth = {f"{shop.url}/p/{n}": moving_rows.terms(n) for n in range(1, PRODUCTS + 1)}
    truth[f"{shop.url}/p/1"] = (19.99, "2 to 4 days")
    assert {row["url"]: (row["price"], row["Delivery"]) for row in rows} == {
        url: (float(price), delivery) for url, (price, delivery) in truth.items()
    }
    assert all(url.startswith((address, "blob:")) for url in asked)


def test_a_doubt_is_marked_and_a_value_that_stands_twice_takes_a_second_example(page, open_dashboard, shop):
    shop.pages["/p/1"] = shop.pages["/p/1"].replace("3 to 4 days", "2 to 4 days")
    shop.pages["/p/3"] = shop.pages["/p/3"].replace('"price": "28.99"', '"price": "48.99"')
    page.goto(open_dashboard(CRAWLER_PROFILE="fast").url + "#view=new")
    page.get_by_label("Address of a shop").fill(f"{shop.url}/search?q=k")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row").filter(has_text="doubtful")).to_contain_text("Kettle Mark 3")
    page.get_by_role("button", name="Add a column").click()
    page.keyboard.type("constructor")
    page.keyboard.press("Tab")
    page.keyboard.type("2 to 4 days\n")
    expect(page.locator("#correction-status")).to_contain_text("second example")
    number = int(page.locator("#correction-page a").get_attribute("href").rpartition("/")[2])
    page.keyboard.type(f"{moving_rows.terms(number)[1]}\n")
    expect(page.locator(".cell.taught")).to_have_count(10)
    expect(page.get_by_role("row").filter(has_text="doubtful")).to_contain_text(moving_rows.terms(3)[1])
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("columnheader", name="constructor")).to_be_hidden()


def test_a_request_needs_the_token_and_holds_only_an_address_and_values(open_dashboard, shop, tmp_path):
    dashboard, token = open_dashboard(CRAWLER_DASHBOARD_TOKEN="secret"), {"Authorization": "Bearer secret"}
    start = {"url": f"{shop.url}/search?q=k"}
    for action in ("preview", "teach", "crawl", "run-again"):
        for status, options in (
            (401, {"json": start}),
            (403, {"json": start, "headers": token | {"Origin": "https://other.example"}}),
            (403, {"data": json.dumps(start), "headers": token}),
        ):
            assert dashboard.ask(f"api/{action}", "POST", **options).status_code == status
    example = {"field": "price", "examples": [{"url": f"{shop.url}/p/1", "value": "21,99"}]}
    for action, body in (
        ("preview", []),
        ("preview", {"url": f"file://{tmp_path}/page.html"}),
        ("preview", start | {"rules": str(tmp_path / "rules.toml")}),
        ("crawl", {"url": "--logfile=log"}),
        ("crawl", start | {"query": "a\0"}),
        ("crawl", start | {"only": "all"}),
        ("teach", start | example | {"field": "a=b"}),
        ("teach", start | example | {"examples": [{"url": "-o", "value": "x"}]}),
    ):
        assert dashboard.ask(f"api/{action}", "POST", json=body, headers=token).status_code == 400, body
    assert dashboard.ask("api/run-again?job=../x", "POST", json={}, headers=token).status_code == 404
    assert shop.requests == []


def test_a_private_start_url_is_refused_except_this_machine_s_own_for_its_own_user(
    redis_server, tmp_path, open_site
):
    inner = open_site(moving_rows.pages(2), host="127.0.0.2")
    outer = open_site({"/": redirect(f"{inner.url}/")})
    settings = {"REDIS_URL": redis_server.url, "CRAWLER_DATA_DIR": str(tmp_path), "CRAWLER_PROFILE": "fast"}
    with closing(Dashboard(CRAWLER_DASHBOARD_TOKEN="secret", **settings)) as dashboard:

        def preview(site, **headers):
            headers["Authorization"] = "Bearer secret"
            return dashboard.ask("api/preview", "POST", json={"url": f"{site.url}/"}, headers=headers).text

        assert "CRAWLER_PRIVATE_HOSTS" in preview(inner, Host="dashboard.example")
        assert "private address" in preview(outer)
    assert outer.requests != [] and inner.requests == []
