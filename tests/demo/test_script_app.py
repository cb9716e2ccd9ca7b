from decimal import Decimal

import pytest
from parsel import Selector

from crawler.demo import DemoShop, Options
from tests.demo.visitor import get


@pytest.fixture
def shop():
    with DemoShop(Options(style="app", products=5, page_size=2, reviews=(25, 25), variants=2)) as shop:
        yield shop


def items(shop, path):
    while path:
        page = get(f"{shop.url}/api{path}").json()
        yield from page["items"]
        path = page["next"]


def test_without_a_browser_the_pages_are_an_empty_shell_and_a_script(shop):
    for url in (shop.url, shop.search_url, shop.product(1).url):
        page = Selector(get(url).text)
        assert page.xpath("normalize-space(//body)").get() == "This shop needs JavaScript."
    assert "fetch(" in get(shop.url + page.css("script::attr(src)").get()).text


def test_the_json_pages_hold_the_known_contents(shop):
    for item, product in zip(items(shop, "/search?q=phone"), shop.products(), strict=True):
        details = get(f"{shop.url}/api{item['path']}").json()
        assert shop.url + item["path"] == product.url
        assert (details["name"], Decimal(details["price"])) == (product.name, product.price)
        assert [variant["sku"] for variant in details["variants"]] == [offer.sku for offer in product.offers]
        reviews = [(r["author"], r["body"], r["published"]) for r in items(shop, f"{item['path']}/reviews")]
        assert reviews == [(c.author, c.body, c.published) for c in shop.comments(product.search_rank)]
