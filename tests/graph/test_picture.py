from playwright.sync_api import expect

from crawler.graph import picture
from crawler.graph.model import build
from tests.graph.maps import ARABIC, HOSTILE, SITE, SMALL, generated_map, rows_of
from tests.graph.screen import PATIENCE, choose, drawn, found, labels, listed, place_of, settle

PHONES = [(390, 844), (320, 480), (844, 390)]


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

    page.uncheck("#legend [name=external]")
    assert everything - drawn(page) == {"https://other.example/"}
    page.check("#hide-leaves")
    assert drawn(page) == {"/", "/docs/", "/docs/install", "/old"}
    page.click("#reset")

    page.select_option("#grouping", "folder")
    assert drawn(page) == {"/", "/docs/", "https://other.example/"}
    page.mouse.click(*place_of(page, "/docs/"))
    page.locator("#members .row", has_text="Install").click()
    page.select_option("#grouping", "page")
    assert drawn(page) == everything
    assert page.inner_text("#panel h2") == "Install"


def test_sections_are_named_however_many_outside_links_there_are(open_map):
    sections = {
        f"/{name}/": [f"/{name}/{number}" for number in range(40)] for name in ("guide", "api", "news")
    }
    footer = [f"/legal-{number}" for number in range(30)]
    pages = {"/": (200, "Home", [*sections, *footer])} | {path: (200, "Legal", []) for path in footer}
    for index, members in sections.items():
        pages[index] = (200, f"All of {index}", members)
        for path in members:
            pages[path] = (
                200,
                path,
                [*footer, *(f"https://out.example{path}/{number}" for number in range(5))],
            )

    page = open_map(build(*rows_of(pages)))

    assert drawn(page) == set(pages)
    assert {"Home", *(f"All of {index}" for index in sections)} <= labels(page)
    assert len(found(page, "/api/39")) == 6
    assert labels(page) == {"/api/39"}
    page.keyboard.press("Enter")
    page.keyboard.press("f")
    assert {"/api/39", "All of /api/", "Home", "Legal"} <= labels(page)


def test_broken_links_are_named_listed_and_shown_on_their_groups(open_map):
    page = open_map()
    assert {"/offers", "/menu/winter"} <= labels(page)
    assert page.inner_text("#broken-links") == "4 broken links to 2 pages"

    page.click("#legend [value=failed]")

    assert listed(page, "broken") == [
        "/offers",
        "/",
        "/blog/opening",
        "/menu/winter",
        "/menu/",
        "/menu/cakes",
    ]
    assert page.inner_text("#broken").count("as /old-offers, which redirects") == 2
    assert "/offers" in drawn(page)
    page.locator("#broken .row", has_text="We are open").click()
    assert listed(page, "broken-here") == ["/old-offers"]
    assert "redirects to /offers" in page.inner_text("#broken-here")
    page.click("#broken-here .row")
    assert listed(page, "to-mend") == ["/", "/blog/opening"]

    page.click("#reset")
    page.select_option("#grouping", "folder")
    assert "/menu/ · 1 broken" in labels(page)
    page.mouse.click(*place_of(page, "/menu/"))
    assert listed(page, "broken") == ["/menu/winter", "/menu/", "/menu/cakes"]


def test_a_small_site_fills_a_phone_s_map_the_right_way_up(open_map):
    page = open_map()
    spots = """() => app.view.nodes.map((node) => app.drawing.sigma.graphToViewport(
        { x: app.view.x[node], y: app.view.y[node] }))"""
    for width, height in PHONES:
        page.set_viewport_size({"width": width, "height": height})
        page.reload()
        settle(page)

        box = page.locator("#map").bounding_box()
        xs, ys = ([spot[axis] for spot in page.evaluate(spots)] for axis in "xy")
        assert max((max(xs) - min(xs)) / box["width"], (max(ys) - min(ys)) / box["height"]) > 0.8
        assert 0 < min(xs) < max(xs) < box["width"]
        assert 0 < min(ys) < max(ys) < box["height"]
        assert ys.index(min(ys)) == page.evaluate("() => app.view.y.indexOf(Math.max(...app.view.y))")


def test_controls_combine_and_reset_clears_them_all(open_map):
    page = open_map()
    everything = drawn(page)

    page.uncheck("#legend [name=external]")
    page.uncheck("#legend [name=failed]")
    page.check("#hide-leaves")
    assert drawn(page) == {"/", "/menu/", "/about", "/blog/"}

    page.uncheck("#hide-leaves")
    page.fill("#search", "terrace")
    page.select_option("#sizing", "rank")
    page.select_option("#grouping", "folder")
    assert listed(page, "results") == ["/blog/terrace"]
    assert labels(page) == {"/blog/"}
    assert drawn(page) == {"/", "/menu/", "/about/", "/blog/", "/ar/"}

    page.click("#reset")
    assert drawn(page) == everything
    assert [page.input_value(name) for name in ("#search", "#sizing", "#grouping")] == ["", "links", "page"]
    assert page.url.endswith("map.html#")


def test_search_finds_what_people_type(open_map):
    page = open_map()

    assert found(page, "What's New") == ["/blog/"]
    assert found(page, "cafe") == ["/"]
    assert found(page, "lodz") == ["/about/jobs"]
    assert found(page, f"{SITE}/menu/tea#green") == ["/menu/tea"]
    assert found(page, "C# jazz") == ["/blog/music"]
    assert found(page, "coffee") == ["/menu/coffee", "/blog/roast"]


def test_back_a_reload_and_a_copied_address_keep_the_view(open_map):
    page = open_map()
    camera = "() => cameraInWords(app.drawing.camera)"
    page.uncheck("#legend [name=external]")
    choose(page, "cakes")
    page.keyboard.press("f")
    page.keyboard.press("+")
    before = (drawn(page), page.evaluate(camera))

    page.locator("#links-in .row", has_text="Menu").click()
    assert page.inner_text("#panel h2") == "Menu"
    page.go_back()
    expect(page.locator("#panel h2")).to_have_text("Cakes", timeout=PATIENCE)
    assert (drawn(page), page.evaluate(camera)) == before

    address = page.url
    page.reload()
    assert (drawn(page), page.evaluate(camera)) == before
    page.goto(address.partition("#")[0] + "#group=constructor&page=nowhere&list=length&camera=1_x&size=7")
    assert len(drawn(page)) == 22
    page.goto(address)
    assert (drawn(page), page.evaluate(camera)) == before
    assert not page.is_checked("#legend [name=external]")


def test_the_panel_is_at_hand_and_lists_what_is_true(open_map):
    page = open_map()

    choose(page, "coffee")
    for _ in ("its URL", "Focus", "Close", "the first link"):
        page.keyboard.press("Tab")
    assert page.evaluate("() => document.activeElement.matches('#panel section .row')")
    assert "/menu/coffee" in listed(page, "links-in")
    assert "/menu/coffee" in listed(page, "links-out")

    choose(page, ARABIC)
    for title in (page.locator("#panel h2"), page.locator("#way .name span").last):
        assert title.evaluate("(title) => getComputedStyle(title).direction") == "rtl"

    page.select_option("#grouping", "host")
    assert len(drawn(page)) == 3


def test_beyond_its_size_the_picture_draws_groups_and_says_so(open_map, monkeypatch):
    monkeypatch.setattr(picture, "MOST_NODES", 100)

    page = open_map(generated_map(400))

    assert "pages are drawn in groups" in page.inner_text("#notice")
    assert all(url.endswith("/") for url in drawn(page))
    assert "400 pages" in page.inner_text("#totals")
    page.click("#broken-links")
    assert "HTTP 404" in page.inner_text("#broken")
