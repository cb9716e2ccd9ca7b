"""From a home page, a category or a forbidden search to all of their products, and to no others."""

import re
from itertools import count
from urllib.parse import parse_qs, quote

import pytest

from tests.shops.markup import LOGIN, as_json
from tests.shops.small_shop import (
    any_product,
    grid,
    name_of,
    numbers,
    page,
    page_number,
    path_of,
    product,
    results,
    sitemap,
)
from tests.support.site import Reply, redirect

MENU = ("/kitchen", "/office", "/about", "/opinions", "/calendar/2031/01", "/broken")
CLUTTER = (
    '<a href="/kitchen?sort=price">By price</a><a href="/kitchen?finish=steel">Steel</a>'
    '<div class="filters"><a href="/kitchen/red">Red</a></div>'
)
NO_QUERIES = "User-agent: *\nDisallow: /*?"


def trail(*paths):
    return f'<ol class="breadcrumb">{"".join(f"<li><a href={path}>Up</a></li>" for path in paths)}</ol>'


def next_link(path):
    return f'<a rel="next" href="{path}">Next</a>'


def departments():
    """Products 1 to 12 are in the kitchen, 13 to 16 in the office."""
    tiles = (
        '<ul class="subcategories"><li><a href="/small">Small</a><li><a href="/kitchen/large">Large</a></ul>'
    )
    first = f"<p>6 products</p>{grid([1, 2, 3])}{next_link('/kitchen?page=2')}"
    return {
        "/": page("Welcome", grid([1, 13]), MENU),
        "/kitchen": page("Kitchen", tiles + CLUTTER + first, MENU),
        "/kitchen?page=2": page("Kitchen", grid([4, 5, 6]), MENU),
        "/small": page("Small", '<p><a href="/small/tiny">Tiny</a></p>', MENU),
        "/small/tiny": page("Tiny", grid([7, 8, 4]), MENU).replace(
            "<main>", f"<main>{trail('/', '/kitchen')}"
        ),
        "/kitchen/large": page("Large", grid([9, 10, 11, 12]), MENU),
        "/office": page("Office", grid([13, 14, 15, 16]), MENU),
        "/opinions": page(
            "Opinions", grid([1, 2], lambda number: f"/product_reviews.php?products_id={number}")
        ),
        "/about": page("About us", "<p>We sell kettles.</p>", MENU),
        "*": any_product,
    }


def with_second_addresses():
    """Of the sitemap's three, only /kettles/first is known to be a product that a category lists."""

    def pictured(number, picture):
        return product(number).replace(
            "</head>", f'<meta property="og:image" content="/{picture}.jpg"></head>'
        )

    return departments() | {
        path_of(5): pictured(5, "steel"),
        "/kettles/first": pictured(5, "steel"),
        "/kettles/red": pictured(5, "red"),
        "/kettles/second": product(2),
        "/sitemap.xml": sitemap("/kettles/first", "/kettles/red", "/kettles/second"),
    }


def product_in_category(asked):
    answer = any_product(asked)
    if isinstance(answer, Reply):
        return answer
    category = "/office" if int(asked.path.rpartition("-")[2]) > 12 else "/kitchen"
    return answer.replace("<main>", f"<main>{trail('/', category)}")


def shopify(asked):
    if asked.path.startswith("/products.json"):
        rows = [{"handle": f"item-{number}", "title": name_of(number)} for number in range(1, 7)]
        return as_json({"products": rows * (page_number(asked) == 1)})
    return any_product(asked)


@pytest.fixture(scope="module")
def crawl(outing):
    outing.site("home", departments(), "/")
    outing.site("category", departments(), "/kitchen")
    outing.site(
        "filtered",
        departments() | {"/kitchen?finish=steel": departments()["/office"]},
        "/kitchen?finish=steel",
    )
    outing.site(
        "stale sitemap",
        departments() | {"/sitemap.xml": sitemap(path_of(1), path_of(17), path_of(18) + "-x")},
        "/",
    )

    outing.site("twice", with_second_addresses(), "/")

    partner = outing.site("partner", departments(), host="127.0.0.2")
    leaving = {
        "/": page("Welcome", grid([1, 2]), menu=["/friends"]),
        "/friends": redirect(f"{partner.url}/kitchen"),
    }
    outing.site("leaves", leaving | {"*": any_product}, "/")

    mapped = departments() | {"/robots.txt": NO_QUERIES, "/sitemap.xml": sitemap(*map(path_of, range(1, 17)))}
    outing.site("no search", mapped, "/search?q=Kettles")
    numbered = {f"/detail/{number}": product(number) for number in (4, 5)}
    outing.site("numbered", mapped | numbered | {"/sitemap.xml": sitemap(*numbered)}, "/search?q=Kettles")
    outing.site("no second page", mapped | {"*": product_in_category}, "/kitchen")
    home = page("Welcome", '<script>Shopify.shop = "k.myshopify.com";</script>')
    outing.site(
        "shopify",
        {"/": home, "/robots.txt": "User-agent: *\nDisallow: /search", "*": shopify},
        "/search?q=toaster",
    )

    visits = count(100_000)

    def tagged(asked):
        """Its menu's links carry a new token each time, and some are actions that only their labels tell."""
        answer = departments().get(asked.path.replace("&", "?").partition("?qid")[0]) or any_product(asked)
        if isinstance(answer, Reply):
            return answer
        actions = '<a href="/take/1">Add to cart</a><a href="/keep/1">Save to wish list</a></nav>'
        token = f"?qid={next(visits):x}1"
        for path in MENU:
            answer = answer.replace(f'href="{path}"', f'href="{path}{token}"')
        return answer.replace("</nav>", actions)

    outing.site("tagged", {"*": tagged}, "/")

    def buttoned(asked):
        if not asked.path.startswith("/search"):
            return any_product(asked)
        button = '<button aria-label="Next page">›</button>' * (page_number(asked) < 2)
        return results(page_number(asked), 7, pager=False).replace("</main>", f"{button}</main>")

    outing.site("buttoned", {"*": buttoned}, "/search?q=k")

    def unpriced(numbers, pager=""):
        return page("Kitchen", re.sub(r"€[\d.]+|Add to cart", "", grid(numbers)) + pager, MENU)

    pages = {"/kitchen": unpriced([1, 2, 3, 4], next_link("/kitchen/page/2")), "*": any_product}
    outing.site("unpriced", pages | {"/kitchen/page/2": unpriced([5, 6, 7])}, "/kitchen")

    boxes = f'<div class="box"><h3>Specials</h3>{grid([21, 22, 23])}</div>'
    for name, found in (("no hit", "<p>There is no product that matches.</p>"), ("one hit", grid([1]))):
        beside = page("Search", found).replace("<main>", f"<div>{boxes}</div><main>")
        outing.site(name, {"/search?q=k": beside, "*": any_product}, "/search?q=k")
    return outing.crawl(status=0, render="never")


def test_a_home_page_gives_the_whole_shop_by_its_categories(crawl):
    assert numbers(crawl.of("home")) == list(range(1, 17))


def test_a_category_whose_cards_show_no_price_is_paged(crawl):
    assert numbers(crawl.of("unpriced")) == list(range(1, 8))


def test_filters_sort_orders_and_calendars_are_not_walked(crawl):
    others = [path for path in crawl["home"].paths if not path.startswith("/p/")]
    categories = ["/kitchen", "/kitchen?page=2", "/kitchen/large", "/small", "/small/tiny", "/office"]
    assert set(others) == {"/", *categories, "/about", "/opinions", "/broken", "/sitemap.xml"}
    assert len(others) <= len(set(others)) + 4  # each 404 may be met by the sample too, and need a probe


@pytest.mark.parametrize("name", ["home", "category", "no search", "one hit"])
def test_no_request_changes_the_shops_state(crawl, name):
    for word in ("cart", "wishlist", "compare", "buy_now", "logout", "currency"):
        assert not [path for path in crawl[name].paths if word in path]


def test_a_menu_whose_links_change_on_every_page_is_walked_once(crawl):
    paths = [path.partition("?qid")[0] for path in crawl["tagged"].paths]
    assert numbers(crawl.of("tagged")) == list(range(1, 17))
    assert (paths.count("/take/1"), paths.count("/keep/1")) == (0, 0)
    assert len({path for path in crawl["tagged"].paths if path.startswith("/office")}) == 1


def test_a_next_button_with_no_address_is_followed_by_the_usual_parameter(crawl):
    assert numbers(crawl.of("buttoned")) == list(range(1, 8))


def test_a_category_includes_its_subcategories_and_not_its_neighbours(crawl):
    share = crawl.of("category")
    assert numbers(share) == list(range(1, 13))
    assert share.products[path_of(4)]["search_rank"] == 4


def test_a_filtered_category_stays_filtered(crawl):
    assert numbers(crawl.of("filtered")) == [13, 14, 15, 16]


def test_the_sitemap_and_the_menu_make_up_for_each_other(crawl):
    assert numbers(crawl.of("stale sitemap")) == list(range(1, 18))
    products = [path for path in crawl["stale sitemap"].paths if path.startswith("/p/")]
    assert len(products) <= len(set(products)) + 2  # each 404 may need a probe


def test_a_sitemaps_page_is_dropped_only_if_a_listed_one_is_known_to_be_the_same(crawl):
    stored = crawl.of("twice").products
    assert "/kettles/first" in crawl["twice"].paths
    assert stored.keys() == {*map(path_of, range(1, 17)), "/kettles/red", "/kettles/second"}


def test_a_sitemaps_second_address_gives_no_second_row_beside_a_card(cli, open_site):
    site = open_site(with_second_addresses())

    cli.crawl(site.url + "/", only="prices", render="never")

    stored = {row["url"].removeprefix(site.url): row for row in cli.rows("products")}
    assert stored[path_of(5)]["sources"]["price"] == "card"
    assert stored.keys() == {*map(path_of, range(1, 17)), "/kettles/red", "/kettles/second"}


def test_a_product_whose_cards_have_two_addresses_is_stored_once_by_a_price_check(cli, open_site):
    shelves = {"/kitchen": range(1, 61), "/sale": (7, 8, 61)}
    pages = {
        path: page(path[1:], grid(its, lambda number, path=path: f"{path}/item-{number}"), shelves)
        for path, its in shelves.items()
    }
    site = open_site(pages | {"/": page("Welcome", menu=shelves), "*": any_product})

    cli.crawl(site.url + "/", only="prices", render="never")

    assert numbers(cli) == list(range(1, 62))
    assert len([path for path in site.paths if "/item-" in path]) < 35


@pytest.mark.parametrize("way", ["index", "menu"])
def test_many_sitemaps_or_categories_leave_room_for_products_under_max_pages(cli, open_site, way):
    parts = {f"/part/{n}": range(n * 4 + 1, n * 4 + 5) for n in range(100)}
    if way == "index":
        pages = {path: sitemap(*map(path_of, its)) for path, its in parts.items()}
        links = "".join(f"<sitemap><loc>{path}</loc></sitemap>" for path in parts)
        pages["/"] = Reply(f"<sitemapindex>{links}</sitemapindex>", headers={"Content-Type": "text/xml"})
    else:
        pages = {path: page(path.replace("/", " "), grid(its), parts) for path, its in parts.items()}
        pages["/"] = page("Welcome", menu=parts)
    site = open_site(pages | {"/part/2": Reply("Broken", 400), "*": any_product})

    crawl = cli.crawl(site.url + "/", max_pages=50, render="never", status=3)

    assert len(numbers(cli)) >= 35
    assert "/part/4" in site.paths, "it waited behind the one that failed"
    assert f"failed: 1 page\n    {site.url}/part/2 (HTTP 400" in crawl.stdout
    assert "cut short by max_pages" in crawl.stdout


def test_a_forbidden_search_is_matched_by_ways_that_are_allowed(crawl):
    assert numbers(crawl.of("no search")) == list(range(1, 17, 2))
    assert not [path for path in crawl["no search"].paths if "?" in path or "toaster" in path]
    assert "our match in the catalogue, not the shop's ranking" in crawl.command.stdout
    row = crawl.of("no search").products[path_of(1)]
    assert (row["search_url"], row["search_rank"]) == (f"{crawl['no search'].url}/search?q=Kettles", None)


def test_addresses_with_no_words_are_fetched_to_be_matched_where_cards_are_out_of_reach(crawl):
    assert numbers(crawl.of("numbered")) == list(range(1, 17, 2))


def test_a_forbidden_search_is_matched_in_the_platforms_catalogue(crawl):
    assert numbers(crawl.of("shopify")) == [2, 4, 6]


def test_a_category_whose_later_pages_are_forbidden_is_completed_from_the_sitemap(crawl):
    assert numbers(crawl.of("no second page")) == list(range(1, 13))


def test_a_sitemap_s_login_page_is_no_failure_but_a_product_behind_one_is(cli, open_site):
    walled = {"/konto": LOGIN, "/p/trade-only": LOGIN}
    site = open_site(walled | {"/sitemap.xml": sitemap(path_of(1), *walled), "*": any_product})

    crawl = cli.crawl(f"{site.url}/sitemap.xml", status=3, CRAWLER_POOL_SIZE=0)

    assert f"failed: 1 page\n    {site.url}/p/trade-only (login wall)" in crawl.stdout


def test_a_menu_s_link_that_redirects_to_another_site_is_not_followed(crawl):
    assert "/friends" in crawl["leaves"].paths
    assert crawl["partner"].paths == []
    assert "redirected off site" in crawl.command.stdout


def test_boxes_beside_the_results_are_no_results(crawl):
    assert (numbers(crawl.of("no hit")), numbers(crawl.of("one hit"))) == ([], [1])


def test_a_query_is_sent_as_a_browser_would_send_it(cli, open_site, chromium):
    query = "чайник"

    def by_post(asked):
        is_right = parse_qs(asked.body.decode()) == {"words": [query], "token": ["7"], "go": ["1"]}
        return results(1, 3) if is_right else Reply("", 400)

    def in_cyrillic(html):
        return Reply(
            html.replace("€", "$").encode("cp1251"),
            headers={"Content-Type": "text/html; charset=windows-1251"},
        )

    form = '<form action="/find" method="post"><input type="hidden" name="token" value="7"><input type="search" name="words"><button name="go" value="1">Go</button></form>'  # noqa: E501
    script = """<div id="search"><input name="search"><button type="button">Go</button></div><script>
    const box = document.querySelector("input");
    box.nextSibling.onclick = () => { location = "/find/" + encodeURIComponent(box.value); };</script>"""
    legacy = f"/search?q={quote(query, encoding='cp1251')}"
    shops = [
        {"/": page("Welcome", form), "/find": by_post},
        {"/": page("Welcome", script), f"/find/{quote(query)}": results(1, 3)},
        {
            "/": page("Welcome", '<form action="/go"><input name="q"></form>'),
            f"/go?q={quote(query)}": redirect(path_of(1)),
        },
        {
            "/": in_cyrillic(page("Welcome", '<form action="/search"><input name="q"></form>')),
            legacy: in_cyrillic(results(1, 7, base=f"/search?q={query}")),
            f"{legacy}&page=2": in_cyrillic(results(2, 7)),
        },
    ]
    sites = [open_site(pages | {"*": any_product, path_of(1): product(1)}) for pages in shops]
    (cli.folder / "shops.txt").write_text("\n".join(site.url for site in sites))

    cli.run("crawl", "shop", urls="shops.txt", query=query, CRAWLER_POOL_SIZE=0)

    urls = [row["url"] for row in cli.rows("products")]
    assert [sum(url.startswith(f"{site.url}/") for url in urls) for site in sites] == [3, 3, 1, 7]


def test_a_query_finds_the_search_box_on_the_shop_s_own_front_page(cli, open_site):
    box = '<form action="/search"><input name="q"></form>'
    pages = {"/": page("Our firm", menu=["/about", "/shop"]), "/shop": page("Shop", box + grid([7, 8]))}
    site = open_site(pages | {"/search?q=k": results(1, 2), "*": any_product})

    cli.crawl(site.url + "/", query="k", CRAWLER_POOL_SIZE=0)

    assert numbers(cli) == [1, 2]


def test_a_search_box_that_only_leads_back_home_gives_no_results(cli, open_site):
    home = page("Welcome", '<form><input type="search" name="box"></form>' + grid([2, 4]))
    site = open_site({"/": home, "/?box=kettle": home, "*": any_product})

    crawl = cli.crawl(site.url + "/", query="kettle", status=3, CRAWLER_POOL_SIZE=0)

    assert "the search box only led back to the home page" in crawl.cause
