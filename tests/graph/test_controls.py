from playwright.sync_api import expect

from crawler.graph.answers import answers
from crawler.graph.model import build
from tests.graph.maps import rows_of
from tests.graph.screen import PATIENCE, choose, drawn, found, label_of, labels, listed, place_of


def test_a_site_that_is_one_node_has_named_hosts_around_it(open_map):
    hosts = [f"https://host-{number}.example/" for number in range(300)]
    favourite = [f"https://favourite.example/{number}" for number in range(50)]
    page = open_map(build(*rows_of({"/": (200, "Home", hosts + favourite)})))

    page.select_option("#grouping", "host")
    page.check("#legend [name=external]")

    assert "favourite.example/" in labels(page)
    assert len(labels(page)) > 20
    size = "() => app.drawing.sigma.scaleSize(app.drawing.sigma.getNodeDisplayData(1).size)"
    assert 2.5 < page.evaluate(size) < 10


def test_what_is_asked_for_is_drawn_in_spite_of_the_filters(open_map):
    pages = {
        "/": (200, "Home", ["/a/", "/sitemap"]),
        "/sitemap": (200, "Sitemap", ["/a/b/deep"]),
        "/a/": (200, "A", ["/a/b/"]),
        "/a/b/": (200, "B", ["/a/b/deep", "/a/b/last"]),
        "/a/b/deep": (200, "Deep", ["https://outside.example/"]),
        "/a/b/last": (200, "Last", ["/a/b/gone"]),
        "/a/b/gone": (404, None, []),
    }
    page = open_map(build(*rows_of(pages)))
    page.check("#hide-leaves")
    page.uncheck("#legend [name=external]")
    hubs = drawn(page)

    found(page, "deep")
    assert drawn(page) - hubs == {"/a/b/deep"}
    found(page, "outside")
    assert drawn(page) - hubs == {"https://outside.example/"}
    page.click("#broken-links")
    assert drawn(page) - hubs == {"/a/b/gone"}
    choose(page, "deep")
    page.keyboard.press("f")
    assert drawn(page) == {"/", "/sitemap", "/a/b/", "/a/b/deep"}


def test_a_double_click_focuses_where_the_panel_will_open(open_map):
    page = open_map()
    choose(page, "terrace")
    page.keyboard.press("Escape")
    while place_of(page, "/blog/terrace")[0] < 900:
        page.keyboard.press("ArrowLeft")
    x, y = place_of(page, "/blog/terrace")

    page.mouse.dblclick(x, y)

    assert page.locator("#panel").bounding_box()["x"] < x
    assert (page.inner_text("#panel h2"), page.inner_text("#focus")) == ("The terrace", "Show all")
    assert page.evaluate("() => getSelection().toString()") == ""


def test_a_label_takes_a_click_and_a_finger_may_miss_its_dot(open_map):
    page = open_map(build(*rows_of({"/": (200, "Home", ["/far"]), "/far": (200, "A long way off", [])})))

    page.mouse.click(*label_of(page, "/far"))
    assert page.inner_text("#panel h2") == "A long way off"

    page.reload()
    page.click("#reset")
    x, y = place_of(page, "/")
    radius = page.evaluate("() => app.drawing.sigma.scaleSize(app.drawing.sigma.getNodeDisplayData(0).size)")
    page.touchscreen.tap(x, y + radius + 15)
    expect(page.locator("#panel h2")).to_have_text("Home", timeout=PATIENCE)


def test_a_second_search_brings_its_hits_on_screen(open_map):
    paths = [f"/{section}/{number}" for section in ("north", "south") for number in range(200)]
    pages = {"/": (200, "Home", ["/north/", "/south/"])} | {path: (200, path, []) for path in paths}
    pages |= {"/north/": (200, "North", paths[:200]), "/south/": (200, "South", paths[200:])}
    page = open_map(build(*rows_of(pages)))
    choose(page, "/north/199")
    page.keyboard.press("+")

    found(page, "/south/199")

    assert labels(page) == {"/south/199"}


def test_no_broken_links_comes_with_what_was_not_checked(open_map):
    nodes = build(*rows_of({"/": (200, "Home", ["/a", "/b", "https://outside.example/"])}))
    page = open_map(nodes)

    assert page.inner_text("#broken-links") == "No broken links among those checked"
    assert page.inner_text("#checked") == "1 URL checked, 3 not checked"
    assert "Broken: none among those fetched" in answers(nodes, None)


def test_labels_drop_the_beginning_that_titles_share(open_map):
    names = {"/": "Welcome", "/a": "Install", "/b": "Upgrade: a guide", "/c": "Remove"}
    site = "The International Widget Makers' Association | Handbook: "
    page = open_map(build(*rows_of({path: (200, site + name, [*names]) for path, name in names.items()})))

    assert labels(page) == set(names.values())


def test_back_returns_to_the_same_place_in_the_list_of_broken_links(open_map):
    paths = [f"/{number}" for number in range(30)]
    pages = {"/": (200, "Home", paths), "/gone": (404, None, [])}
    page = open_map(build(*rows_of(pages | {path: (200, f"Page {path}", ["/gone"]) for path in paths})))
    page.click("#broken-links")
    page.click("#broken .count")
    last = page.locator("#broken .row").last
    last.click()

    page.go_back()

    expect(last).to_be_in_viewport(timeout=PATIENCE)
    assert len(listed(page, "broken")) == 31
