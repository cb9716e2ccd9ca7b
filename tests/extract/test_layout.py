import random
from decimal import Decimal

from crawler.extract import Document, extract_shop, read
from crawler.extract.layout import Layout, Observation, learn, observe
from crawler.items import Product
from tests.extract.markup import SHOP, grid, page


def thing(number):
    body = f'<div><h1>Thing {number}</h1><p class="price">${number}.50</p><button>Add to cart</button></div>'
    return page(body, title=f"Thing {number} | Shop"), f"{SHOP}/thing-{number}", "product"


def observed(numbers):
    return [observe(Document(html, url, expect=expect)) for html, url, expect in map(thing, numbers)]


def test_a_layout_is_the_same_for_any_order_of_observations_that_have_travelled():
    observations = observed(range(1, 9))
    travelled = [Observation.loads(each.dumps()) for each in observations * 2]
    random.Random(1).shuffle(travelled)
    assert learn(travelled).dumps() == learn(observations).dumps()


def test_too_few_pages_teach_nothing():
    assert learn(observed([1, 2])) is None


def test_a_layout_of_another_version_is_ignored():
    layout = learn(observed(range(1, 9)))
    assert Layout.loads(layout.dumps()) == layout
    assert Layout.loads(Layout(layout.products, version=0).dumps()) is None
    assert Layout.loads(b'{"products": []}') is None


def test_a_shop_s_pages_come_back_in_the_order_given():
    listing = page(f"<h1>Things</h1>{grid(range(1, 9))}"), f"{SHOP}/category/things", None
    *products, last = extract_shop([*map(thing, range(8, 0, -1)), listing])
    assert [each.product.price for each in products] == [Decimal(f"{n}.50") for n in range(8, 0, -1)]
    assert all(each.fits_layout for each in products)
    assert len(last.product_urls) == 8


def test_the_platform_s_list_outranks_the_page():
    html, url, expect = thing(5)
    product = read(Document(html, url, expect=expect, listed=Product(url=url, price=Decimal(4)))).product
    assert (product.name, product.price, product.sources["price"]) == ("Thing 5", 4, "catalogue")
