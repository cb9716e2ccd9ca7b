import json
from decimal import Decimal

from tests.support.site import Reply, listing_page, product_page

RULES = '[product]\nprice = ".trade"\n'
PAGE = product_page("Kettle", extra='<p>Trade: <b class="trade">€7.50</b></p>')


def test_rules_travel_to_a_worker_that_has_no_file(fleet, open_site):
    site = open_site({"/search?q=k": listing_page("/p/1", "/p/2", "/p/3"), "*": PAGE})
    rules = fleet.folder / "rules.toml"
    rules.write_text(RULES)
    fleet.run("crawl", "search", url=f"{site.url}/search?q=k", site=rules, CRAWLER_POOL_SIZE=0)
    rules.unlink()

    fleet.run("crawl", "product", CRAWLER_POOL_SIZE=0)

    assert [(row["name"], row["price"]) for row in fleet.rows("products")] == [
        ("Kettle", Decimal("7.50"))
    ] * 3


def test_a_mistake_in_the_rules_is_named_before_any_request(cli, open_site):
    site = open_site({})
    (cli.folder / "rules.toml").write_text('[product]\nprice = "b[["\n')

    assert "product.price" in cli.crawl(site.url, site="rules.toml", status=2).cause
    assert not site.requests


def test_extract_shows_a_saved_page_as_its_rules_read_it(cli):
    (cli.folder / "page.html").write_text(PAGE)
    (cli.folder / "rules.toml").write_text(RULES)

    product = json.loads(cli.run("extract", "page.html", "--json", site="rules.toml").stdout)["product"]

    assert (product["price"], product["sources"]["price"]) == ("7.50", "rules")


def test_a_finished_crawl_is_extracted_again_from_the_cache_with_the_shop_down(cli, open_site):
    site = open_site(
        {
            "/": "<h1>Kettles</h1>",
            "/robots.txt": "Sitemap: /maps/all.xml",
            "/maps/all.xml": Reply("<urlset><url><loc>/p/1</loc></url><url><loc>/odd</loc></url></urlset>"),
            "/p/1": PAGE,
            "/odd": '<h1>Teapot</h1><b class="trade">3.20</b>',
        }
    )
    cli.crawl(site.url, CRAWLER_POOL_SIZE=0)
    (before,) = cli.rows("products")
    site.close()
    (cli.folder / "rules.toml").write_text(RULES)

    cli.crawl(site.url, site="rules.toml", HTTPCACHE_IGNORE_MISSING=1, CRAWLER_POOL_SIZE=0)

    rows = {row["name"]: row for row in cli.rows("products")}
    assert (before["price"], rows["Kettle"]["price"]) == (Decimal("10.00"), Decimal("7.50"))
    assert rows["Kettle"]["fetched_at"] == before["fetched_at"]
    assert rows["Teapot"]["price"] == Decimal("3.20"), "a page that was skipped is in the cache too"
    assert sorted(row["price"] for row in cli.rows("price_history")) == [Decimal("3.20"), Decimal("7.50")]
