import pytest
from playwright.sync_api import expect

from crawler.graph import picture
from crawler.graph.model import build
from tests.graph.maps import HOSTILE, SITE, SMALL, generated_map, offline_browser, rows_of, save_picture

PATIENCE = 90_000


@pytest.fixture(scope="module")
def browser(chromium):
    with offline_browser() as browser:
        yield browser


@pytest.fixture
def open_map(browser, tmp_path):
    """Afterwards, checks that the page raised nothing and asked for nothing but itself."""
    page = browser.new_page(viewport={"width": 1200, "height": 600}, reduced_motion="reduce", offline=True)
    page.set_default_timeout(PATIENCE)
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def open_one(nodes):
        page.goto(save_picture(nodes, tmp_path / "map.html"))
        return page

    yield open_one
    page.close()
    assert not errors
    assert len(requests) == 1


def settle(page):
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def drawn(page):
    """What sigma has on the screen."""
    settle(page)
    shown = "() => app.view.url.filter((_, node) => !app.drawing.sigma.getNodeDisplayData(node).hidden)"
    return {url.removeprefix(SITE) for url in page.evaluate(shown)}


def place_of(page, path):
    settle(page)
    return page.evaluate(
        """(url) => {
            const { sigma } = app.drawing;
            const { x, y } = sigma.framedGraphToViewport(sigma.getNodeDisplayData(app.view.url.indexOf(url)));
            return [x + sigma.getContainer().offsetLeft, y];
        }""",
        SITE + path,
    )


def listed(page, section):
    urls = page.locator(f"#{section} .row").evaluate_all("(rows) => rows.map((row) => row.title)")
    return [url.removeprefix(SITE) for url in urls]


def test_search_click_focus_filters_and_groups(open_map):
    page = open_map(build(*rows_of(SMALL)))
    everything = drawn(page)
    assert len(everything) == 8

    page.keyboard.press("/")
    page.keyboard.type("INSTALL")
    assert listed(page, "results") == ["/docs/install"]
    page.keyboard.press("Enter")
    assert listed(page, "way") == ["/", "/docs/", "/docs/install"]
    assert listed(page, "links-in") == ["/docs/"]

    page.locator("#links-out .row", has_text="/docs/odd").click()
    assert page.inner_text("#panel h2") == HOSTILE
    assert page.locator("img").count() == 0

    page.keyboard.press("0")
    page.keyboard.press("-")
    assert page.evaluate("() => app.drawing.camera.ratio") > 1
    page.mouse.click(*place_of(page, "/old"))
    expect(page.locator("#panel")).to_contain_text("HTTP 301", timeout=PATIENCE)
    page.keyboard.press("Escape")
    expect(page.locator("#panel")).to_be_hidden(timeout=PATIENCE)

    page.mouse.dblclick(*place_of(page, "/gone"))
    assert drawn(page) == {"/", "/old", "/gone"}
    page.click("#reset")
    assert drawn(page) == everything

    page.click("#legend [value=external]")
    assert everything - drawn(page) == {"https://other.example/"}
    page.check("#hide-leaves")
    assert drawn(page) == {"/", "/docs/", "/docs/install", "/old"}
    page.click("#reset")

    page.select_option("#grouping", "folder")
    assert drawn(page) == {"/", "/docs/", "https://other.example/"}
    page.fill("#search", "/docs/")
    page.keyboard.press("Enter")
    page.locator("#members .row", has_text="Install").click()
    assert drawn(page) == everything
    assert page.inner_text("#panel h2") == "Install"


def test_beyond_its_size_the_picture_draws_groups_and_says_so(open_map, monkeypatch):
    monkeypatch.setattr(picture, "MOST_NODES", 100)

    page = open_map(generated_map(400))

    assert "pages are drawn in groups" in page.inner_text("#notice")
    assert all(url.endswith("/") for url in drawn(page))
    assert "400 pages" in page.inner_text("#totals")
