import json

import pytest

from tests.shops import moving_rows
from tests.support.site import Reply, product_page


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


def test_a_preview_names_what_stands_in_its_way(cli, open_site):
    site = open_site({"/about": "<h1>About us</h1><p>We have sold kettles since 1950.</p>"})

    assert "404" in cli.run("preview", f"{site.url}/search?q=k", status=3).cause
    assert "no product was found" in cli.run("preview", f"{site.url}/about", status=3).cause
