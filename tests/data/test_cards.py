"""`incremental=cards`. The demo shop's cards show the price and the count of reviews, but not the stock."""

from crawler.store import open_store
from crawler.store.changes import Changes
from tests.support.contents import assert_stored_exactly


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
