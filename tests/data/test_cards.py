"""`incremental=cards`. The demo shop's cards show the price and the count of reviews, but not the stock."""

import pytest

from crawler.store import open_store
from crawler.store.changes import Changes
from tests.support.contents import assert_stored_exactly
from tests.support.site import Reply, product_page


def test_only_changed_cards_and_a_sample_are_fetched_until_the_cards_hide_a_change(cli, open_shop):
    shop = open_shop(products=100, page_size=50, reviews=(0, 2))

    def crawl():
        shop.clear_log()
        summary = cli.crawl(shop.search_url, incremental="cards", HTTPCACHE_ENABLED=False).stdout
        assert_stored_exactly(cli, shop)
        with open_store(str(cli.data / "crawl.db"), create=False) as store:
            changes = [(change.kind, change.url) for change in Changes(store, "default").of_products()]
        return summary, changes

    cli.crawl(shop.search_url, HTTPCACHE_ENABLED=False)
    shop.set_price(70, "5.50")
    shop.add_review(80, author="Reviewer 1", rating=2, title=None, body="It broke.")
    summary, changes = crawl()
    assert changes == [("repriced", shop.product(70).url)]
    assert len(shop.page_requests) <= 10
    assert "products: 100 of 100 declared" in summary
    assert "96 products unchanged on their cards" in summary
    rows = cli.rows("products")
    assert sum(row["confirmed_by"] == "card" for row in rows) == 96

    numbers = {product.url: product.search_rank for product in shop.products()}
    stalest = min(rows, key=lambda row: (row["fetched_at"], row["url"]))["url"]
    sold_out = sorted({stalest, shop.product(70).url})
    for url in sold_out:
        was_on_sale = shop.product(numbers[url]).availability == "InStock"
        shop.set_availability(numbers[url], "OutOfStock" if was_on_sale else "InStock")
    summary, changes = crawl()
    assert sorted(url for _, url in changes) == sold_out
    assert "hid a change, so all its pages were read" in summary
    assert {row["confirmed_by"] for row in cli.rows("products")} == {"page"}


@pytest.mark.parametrize("follows_prices", [True, False])
def test_a_sitemaps_dates_spare_pages_only_once_they_have_followed_the_prices(cli, open_site, follows_prices):
    site = open_site({})

    def crawl(cheaper):
        entries = ""
        for number in range(20):
            site.pages[f"/p/{number}"] = product_page(
                f"Kettle {number}", "8.00" if number in cheaper else "10.00"
            )
            day = 2 if number in cheaper and (follows_prices or number != 13) else 1
            entries += f"<url><lastmod>2025-01-0{day}</lastmod><loc>{site.url}/p/{number}</loc></url>"
        site.pages["/sitemap.xml"] = Reply(f"<urlset>{entries}</urlset>", 200, {"Content-Type": "text/xml"})
        site.requests.clear()
        cli.crawl(site.url + "/sitemap.xml", incremental="cards", HTTPCACHE_ENABLED=False)
        assert sum(row["price"] == 8 for row in cli.rows("products")) == len(cheaper)
        return sum(request.path.startswith("/p/") for request in site.requests)

    assert crawl([]) == crawl([10, 11, 12, 13]) == 20
    fetched = crawl([10, 11, 12, 13, 14])

    by_sitemap = sum(row["confirmed_by"] == "sitemap" for row in cli.rows("products"))
    assert fetched == 20 - by_sitemap
    assert fetched <= 3 if follows_prices else fetched == 20
