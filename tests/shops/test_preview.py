import json
from contextlib import closing

import pytest

from tests.sessions.shops import PASSWORD, TRADE, TradeShop
from tests.shops import moving_rows, small_shop
from tests.shops.platforms import Shopify, goods
from tests.support.site import Reply, listing_page, product_page, redirect


def test_a_preview_foretells_the_crawl_and_stores_nothing(cli, open_site):
    site = open_site(moving_rows.pages(200))
    url = f"{site.url}/search?q=k"
    rules = cli.folder / "shops.toml"
    rules.write_text("""[shop."127.0.0.1".extra]\nDelivery = '//td[.="Delivery"]/following-sibling::td'""")

    preview = json.loads(cli.run("preview", url, "--json", site=rules, DOWNLOAD_DELAY=0.03).stdout)
    asked = len(site.requests)
    shown = cli.run("preview", url, site=rules).stdout

    assert asked <= 40 and len(site.requests) == asked, "the second comes from the cache"
    assert not (cli.data / "crawl.db").exists()
    assert (preview["platform"], preview["declared_total"], len(preview["products"])) == (None, 200, 10)
    first = preview["products"][0]
    assert (first["name"], first["extra"]) == ("Kettle Mark 1", {"Delivery": "2 to 4 days"})
    assert {"label": "Trade price", "value": "21,99 €"} in first["labelled"]
    assert "declares 200 products" in shown and "Kettle Mark 1" in shown and "2 to 4 days" in shown
    for way, arguments in (("crawl", {}), ("only_prices", {"only": "prices"})):
        site.requests.clear()
        cli.crawl(url, HTTPCACHE_ENABLED=False, STORE_URL=f"{way}.db", job=way, **arguments)
        estimate = preview["estimates"][way]
        assert estimate["requests"] == pytest.approx(len(site.requests), rel=0.1)
        assert estimate["seconds"] >= round(estimate["requests"] * 0.03, 1)


def test_a_preview_takes_a_search_box_and_shows_reviews(cli, open_shop):
    shop = open_shop(products=30, page_size=12, reviews=(12, 25))
    word = shop.search_url.rpartition("=")[2]

    preview = json.loads(cli.run("preview", shop.url, "--json", query=word).stdout)

    assert (preview["size"]["products"], len(preview["reviews"])) == (30, 5)
    assert all(review["body"] for review in preview["reviews"])


def test_a_preview_of_a_sitemap_counts_it(cli, open_site):
    urls = "".join(f"<url><loc>/p/{number}</loc></url>" for number in range(90))
    sitemap = Reply(f"<urlset>{urls}</urlset>", headers={"Content-Type": "application/xml"})
    site = open_site({"/sitemap.xml": sitemap, "*": lambda asked: product_page(f"Kettle {asked.path[3:]}")})

    shown = cli.run("preview", f"{site.url}/sitemap.xml").stdout

    assert "has about 90 products" in shown and "Kettle 0" in shown


@pytest.mark.parametrize("way", ["menu", "index"])
def test_a_shop_that_declares_no_total_is_scaled_up_from_the_part_that_was_read(cli, open_site, way):
    parts = {f"/part/{n}": range(n * 6 + 1, n * 6 + 7) for n in range(40)}
    if way == "menu":
        pages = {"/": small_shop.page("Welcome", menu=parts)}
        for path, its in parts.items():
            pages[path] = small_shop.page(path.replace("/", " "), small_shop.grid(its), parts)
    else:
        pages = {path: small_shop.sitemap(*map(small_shop.path_of, its)) for path, its in parts.items()}
        links = "".join(f"<sitemap><loc>{path}</loc></sitemap>" for path in parts)
        pages["/"] = Reply(f"<sitemapindex>{links}</sitemapindex>", headers={"Content-Type": "text/xml"})
    site = open_site(pages | {"*": small_shop.any_product})

    preview = json.loads(cli.run("preview", site.url + "/", "--json", render="never").stdout)

    assert len(site.requests) <= 40
    assert preview["size"] == {"products": 240, "bound": "about"}
    assert preview["estimates"]["crawl"]["requests"] == pytest.approx(240 + 40, rel=0.2)
    assert "scaled up" in preview["notes"][-1]


def test_a_preview_names_what_stands_in_its_way(cli, open_site):
    site = open_site({"/about": "<h1>About us</h1><p>We have sold kettles since 1950.</p>"})

    assert "404" in cli.run("preview", f"{site.url}/search?q=k", status=3).cause
    assert "no product was found" in cli.run("preview", f"{site.url}/about", status=3).cause


def test_a_platform_s_list_gives_the_size_and_stands_in_for_a_forbidden_search(cli, open_site):
    stocked = goods(260)
    site = open_site({"*": Shopify(stocked), "/robots.txt": "User-agent: *\nDisallow: /search"})
    word = stocked[-1].name.split()[0]

    whole = json.loads(cli.run("preview", site.url, "--json").stdout)
    search = json.loads(cli.run("preview", f"{site.url}/search?q={word}", "--json").stdout)

    assert (whole["platform"], whole["size"]) == ("Shopify", {"products": 260, "bound": "exactly"})
    assert whole["estimates"]["only_prices"]["requests"] < 10 < 260 < whole["estimates"]["crawl"]["requests"]
    assert search["size"]["products"] == sum(word in good.name for good in stocked)
    assert "robots.txt forbids this search" in search["notes"][-1]


def test_extract_reads_a_page_with_the_layout_that_a_crawl_stored(cli, open_site):
    blurb = '<div class="description"><p>We deliver within three days, and take anything back.</p></div>'
    pages = {f"/p/{n}": product_page(f"Kettle number {n}", extra=blurb) for n in range(1, 7)}
    site = open_site({"/search?q=k": listing_page(*pages), **pages})

    def description():
        return json.loads(cli.run("extract", f"{site.url}/p/1", "--json").stdout)["product"]["description"]

    alone = description()
    cli.crawl(f"{site.url}/search?q=k")

    assert (alone[:10], description()) == ("We deliver", None)


def test_redirects_count_towards_the_limit_of_requests(cli, open_site):
    pages = {f"{path}/": page for path, page in moving_rows.pages(100).items()}
    site = open_site(pages | {path[:-1]: redirect(path, 301) for path in pages})

    preview = json.loads(cli.run("preview", f"{site.url}/search?q=k", "--json").stdout)

    assert len(site.requests) <= 40 and len(preview["products"]) >= 5


def test_a_preview_logs_in_and_a_second_one_reads_the_cache(cli):
    with closing(TradeShop(products=8)) as shop:
        cli.environment["SHOP_PASSWORD"] = PASSWORD
        (cli.folder / "rules.toml").write_text(shop.rules())

        previews = [
            cli.run("preview", f"{shop.url}/search", "--json", site="rules.toml").stdout for _ in range(2)
        ]

        assert {each["price"] for text in previews for each in json.loads(text)["products"]} == {TRADE}
        assert len(shop.asked_for("/p/")) == 8
