import json
from decimal import Decimal

import pytest

from tests.shops.markup import any_product, as_json
from tests.support.contents import assert_stored_exactly
from tests.support.site import Reply, listing_page, product_page, redirect

SHOPIFY_HOME = """<html><head><script>Shopify.shop = "kettles.myshopify.com";</script></head><body>
<h1>Kettles</h1><form action="/search"><input type="search" name="q"></form></body></html>"""
SMALL = {"products": 7, "page_size": 3, "reviews": (0, 24)}


def sitemap(*paths):
    urls = "".join(f"<url><loc>{path}</loc></url>" for path in paths)
    return Reply(f"<urlset>{urls}</urlset>", headers={"Content-Type": "application/xml"})


def catalogue(last_page, then):
    def answer(asked):
        if not asked.path.startswith("/collections/all/products.json"):
            return any_product(asked)
        page = int(asked.path.rpartition("=")[2])
        return as_json({"products": [{"handle": f"k{page}"}]}) if page <= last_page else then

    return answer


@pytest.fixture(scope="module")
def crawl(outing):
    outing.shop("plain", style="plain", **SMALL)
    outing.shop("german", style="german", **SMALL)
    outing.shop("home", "/", **SMALL)
    outing.shop("product", "/products/norvale-field-1", products=3, reviews=(12, 12))
    outing.shop("category", "/brands/norvale", **SMALL)
    outing.shop("ranks", products=25, page_size=20, reviews=(0, 0))
    outing.shop("137", products=1, reviews=(137, 137))
    outing.shop("capped", products=1, reviews=(137, 137), review_cap=100)

    results = listing_page("/p/1", "/p/2", "/p/3")
    missing, products = Reply("", 404), {"*": any_product}
    outing.site(
        "moved", {"/find?q=k": redirect("/c/kettles"), "/c/kettles": results, **products}, "/find?q=k"
    )
    outing.site("one hit", {"/find?q=k": redirect("/p/1"), **products}, "/find?q=k")
    outing.site("sent home", {"/find?q=k": redirect("/"), "/": results, **products}, "/find?q=k")
    outing.site("at root", {"/": results, "/sitemap.xml": missing, **products}, "/")
    outing.site("sitemap", {"/map.xml": sitemap("/p/1", "/p/2"), **products}, "/map.xml")
    gone = {
        "/search?q=k": listing_page("/p/1", "/p/2", "/p/3", "/p/4"),
        "/p/1": redirect("/"),
        "/": product_page("Deal of the day"),
        "/p/2": redirect("/c/kettles"),
        "/c/kettles": listing_page("/p/7", "/p/8", "/p/9"),
        "/p/3": Reply(b"%PDF-1.7\0\1\2", headers={"Content-Type": "application/pdf"}),
    }
    outing.site("gone", gone | products, "/search?q=k")

    def endless(asked):
        if not asked.path.startswith("/search"):
            return any_product(asked)
        page = int(asked.path.rpartition("=")[2])
        links = (f"/p/{min(page, 2)}{place}" for place in range(3))
        return listing_page(*links, next_url=f"/search?q=k&page={page + 1}")

    outing.site("endless", {"*": endless}, "/search?q=k&page=1")
    shopify = {"/": SHOPIFY_HOME, "/sitemap.xml": missing, "/collections/all": missing}
    outing.site("api", shopify | {"*": catalogue(2, as_json({"products": []}))}, "/")
    outing.site("no api", shopify | {"/collections/all": results, "*": catalogue(0, missing)}, "/")
    return outing.crawl(status=3, render="never")


@pytest.mark.parametrize("name", ["plain", "german", "home", "137"])
def test_the_demo_shop_is_stored_exactly_with_no_rules(crawl, name):
    assert_stored_exactly(crawl.of(name), crawl[name])
    assert not crawl.of(name).failed


def test_a_products_url_crawls_that_product_alone(crawl):
    (row,) = crawl.of("product").rows("products")
    assert (row["url"], row["search_url"]) == (crawl["product"].product(1).url, None)
    assert len(crawl.of("product").authors) == 12


def test_a_category_gives_its_products(crawl):
    expected = {product.url for product in crawl["category"].products() if product.brand == "Norvale"}
    assert {row["url"] for row in crawl.of("category").rows("products")} == expected != set()


def test_a_shop_that_stops_at_100_of_137_reviews_is_named(crawl):
    assert_stored_exactly(crawl.of("capped"), crawl["capped"])
    assert "1 product short" in crawl.command.stdout
    assert f"{crawl['capped'].product(1).url} (100 of 137)" in crawl.command.stdout


def place(row):
    return row["search_url"], row["search_page"], row["search_rank"]


def test_the_third_result_on_page_two_has_rank_23(crawl):
    shop = crawl["ranks"]
    row = crawl.of("ranks").products[shop.product(23).url.removeprefix(shop.url)]
    assert place(row) == (shop.search_url, 2, 23)


@pytest.mark.parametrize("name", ["moved", "one hit"])
def test_a_search_that_redirects_is_stored_as_it_was_typed(crawl, name):
    assert place(crawl.of(name).products["/p/1"]) == (f"{crawl[name].url}/find?q=k", 1, 1)


def test_a_search_that_redirects_home_fails_and_stores_nothing(crawl):
    assert not crawl.of("sent home").products
    assert "redirects to the home page" in crawl.of("sent home").failed["/find?q=k"]


def test_a_listing_at_the_root_needs_no_sitemap(crawl):
    assert set(crawl.of("at root").products) == {"/p/1", "/p/2", "/p/3"}
    assert not crawl.of("at root").failed


def test_a_sitemaps_url_crawls_what_it_lists(crawl):
    assert set(crawl.of("sitemap").products) == {"/p/1", "/p/2"}


def test_a_product_that_redirects_away_or_is_no_page_is_skipped(crawl):
    assert set(crawl.of("gone").products) == {"/p/4"}
    skipped = json.loads(crawl.cli.run("status", "--json").stdout)["jobs"][0]["skip_reasons"]
    for reason in ("redirects to the home page", "redirects to a page with no product", "not a web page"):
        assert skipped[reason]["pages"] == 1


def test_an_endless_pager_stops_when_nothing_is_new(crawl):
    assert len(crawl.of("endless").products) == 6
    assert (
        sum(path.startswith("/search") for path in crawl["endless"].paths) == 5
    )  # and three to be sure of the end


def test_a_catalogue_api_gives_the_whole_shop(crawl):
    assert set(crawl.of("api").products) == {"/products/k1", "/products/k2"}


def test_when_the_catalogue_api_is_off_the_pages_are_used(crawl):
    assert set(crawl.of("no api").products) == {"/p/1", "/p/2", "/p/3"}
    assert not crawl.of("no api").failed


def test_when_the_catalogue_api_stops_and_nothing_makes_up_for_it_the_run_is_incomplete(cli, open_site):
    missing = Reply("", 404)
    pages = {"/": SHOPIFY_HOME, "/sitemap.xml": missing, "/collections/all": missing}
    site = open_site(pages | {"*": catalogue(3, Reply("", 400))})

    cause = cli.crawl(site.url, status=3, CRAWLER_POOL_SIZE=0).cause

    assert len(cli.rows("products")) == 3
    assert "no sitemap makes up for them" in cause


def test_a_query_uses_the_search_form_and_15_variants_are_one_product(cli, open_shop):
    shop = open_shop(style="schema", products=2, variants=15, reviews=(0, 3))
    shop.set_price(1, "2879.2")
    cli.crawl(shop.url, query="phone", CRAWLER_POOL_SIZE=0)
    shop.set_price(1, "2879.20")
    cli.crawl(shop.url, query="phone", CRAWLER_POOL_SIZE=0, HTTPCACHE_ENABLED=False)

    assert_stored_exactly(cli, shop)
    assert [(len(row["offers"]), row["search_url"]) for row in cli.rows("products")] == [
        (15, shop.search_url)
    ] * 2
    history = [row["price"] for row in cli.rows("price_history") if row["product_url"] == shop.product(1).url]
    assert history == [Decimal("2879.2")]


def test_where_robots_txt_forbids_the_search_and_nothing_else_matches_the_error_says_what_to_do(
    cli, open_site
):
    site = open_site({"/": SHOPIFY_HOME, "/robots.txt": "User-agent: *\nDisallow: /search\n"})

    cause = cli.crawl(site.url, query="kettle", status=3, CRAWLER_POOL_SIZE=0).cause

    assert f"robots.txt forbids {site.url}/search?q=kettle; start from a category's URL" in cause
    assert not any(path.startswith("/search") for path in site.paths)


def test_what_max_pages_leaves_of_a_long_sitemap_is_counted_as_skipped(cli, open_site):
    paths = [f"/p/{number}" for number in range(500)]
    site = open_site({"/sitemap.xml": sitemap(*paths, f"{paths[-1]}?variant=2"), "*": any_product})

    cli.run("crawl", "shop", url=f"{site.url.rstrip('/')}/sitemap.xml", max_pages=4)

    assert len(cli.rows("products")) == 3
    status = cli.status()
    assert (status["done"], status["skipped"], status["waiting"]) == (4, 497, 0)
    assert status["skip_reasons"]["cut short by max_pages"]["pages"] == 497
