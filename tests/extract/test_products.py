import json

import pytest

from crawler.extract import Document, extract, read
from crawler.extract.finish import Markup
from tests.extract.markup import SHOP, grid, jsonld, page, product, stated_stock

PRICE = "<p>$40.00</p>"
KETTLE = {"@type": "Product", "name": "Copper Kettle", "offers": {"@type": "Offer", "price": "40"}}


@pytest.mark.parametrize(
    ("details", "word"),
    [
        ("<p>In stock</p>", "InStock"),
        ("<p>Only 3 left in stock</p>", "InStock"),
        ("<p>Availability: Out of stock</p>", "OutOfStock"),
        ("<p>Derzeit nicht verfügbar.</p>", "OutOfStock"),
        ("<p>Sofort lieferbar</p>", "InStock"),
        ("<p>Rupture de stock</p>", "OutOfStock"),
        ("<p>No disponible</p>", "OutOfStock"),
        ("<p>Нет в наличии</p>", "OutOfStock"),
        ("<p>Available to pre-order</p>", "PreOrder"),
        ("<p>Not available in stores</p>", None),
        ('<p hidden>Sold out</p><span class="size">Sold out</span>', None),
        ("<p>Sold by Hearth Goods</p>", None),
        ("", None),
    ],
)
def test_availability_is_what_the_page_states(details, word):
    assert stated_stock(PRICE + details) == word


@pytest.mark.parametrize(
    ("details", "sku"),
    [
        ("<p>SKU: CK-100</p>", "CK-100"),
        ("<dl><dt>Art.-Nr.</dt><dd>4711.2</dd></dl>", "4711.2"),
        ("<table><tr><th>Référence</th><td>AB12</td></tr></table>", "AB12"),
        ("<p>Brand: Hearth | Item #: 55012</p>", "55012"),
        ('<span class="sku">kettle-copper</span>', "kettle-copper"),
        ('<p>SKU: <span class="sku">N/A</span></p>', None),
        ("<p>SKU:</p><p>UPC:</p>", None),
        ("<p>Use code SAVE10 today</p>", None),
    ],
)
def test_a_sku_is_read_from_its_label(details, sku):
    assert product(PRICE + details).sku == sku


def test_a_number_in_the_url_is_a_sku_only_when_the_page_confirms_it():
    url = f"{SHOP}/copper-kettle-880123"
    assert product(PRICE, url).sku is None
    assert product(PRICE + '<input type="hidden" name="product_id" value="880123">', url).sku == "880123"


@pytest.mark.parametrize(
    ("url", "canonical", "address"),
    [
        ("/collections/tea/products/ck?variant=5", "/products/ck", "/products/ck?variant=5"),
        ("/products/ck?variant=5&utm_source=x", None, "/products/ck?variant=5"),
        ("/copper-kettle?from=search", "/copper-kettle", "/copper-kettle"),
        ("/dp/B07FW264WL/ref=sr_1", "/Kettle/dp/B07FW264WL", "/Kettle/dp/B07FW264WL"),
        ("/product.php?id=7", "/copper-kettle.html", "/copper-kettle.html"),
        ("/product.php?id=7&sort=new", "/product.php?id=7", "/product.php?id=7"),
        ("/product.php?id=7", "/product.php", "/product.php?id=7"),
        ("/product.php?id=7", "/product.php?id=8", "/product.php?id=7"),
        ("/view?ref=7", "/view", "/view?ref=7"),
        ("/?p=7", "/", "/?p=7"),
        ("/copper-kettle", "/", "/copper-kettle"),
        ("/kettles/copper", "/kettles", "/kettles/copper"),
        ("/copper-kettles/1234", "/copper-kettles", "/copper-kettles/1234"),
        ("/p/1234", "/category/copper-kettles", "/p/1234"),
        ("/p/1234", "/shop/copper-kettles", "/p/1234"),
        ("/dp/B07FW264WL", "/Copper-Kettle/dp/B07FW111AA", "/dp/B07FW264WL"),
        ("/copper-kettle", "/steel-kettle", "/copper-kettle"),
        ("/copper-kettle-2", "/copper-kettle", "/copper-kettle-2"),
        ("/copper-kettle/comment-page-1/", "/copper-kettle/comment-page-1/#comments", "/copper-kettle/"),
        ("/copper-kettle", "https://other.example/copper-kettle", "/copper-kettle"),
    ],
)
def test_the_canonical_link_is_the_address_only_when_it_is_this_product(url, canonical, address):
    head = f'<link rel="canonical" href="{canonical}">' if canonical else ""
    assert product(PRICE, SHOP + url, head=head).url == SHOP + address


def test_a_url_that_names_none_of_the_variants_gives_the_whole_product():
    variants = [
        {"@type": "Product", "sku": f"CK-{n}", "name": f"{n} l", "offers": {"price": 60 - n}}
        for n in range(15)
    ]
    head = jsonld({"@type": "ProductGroup", "name": "Copper Kettle", "hasVariant": variants})
    one, other = (product("", f"{SHOP}/copper-kettle?variant={n}", head=head) for n in (1, 2))
    assert one == other
    assert (len(one.offers), one.price, one.url) == (15, 46, f"{SHOP}/copper-kettle")


def test_related_products_in_the_data_are_not_the_product():
    other = {"@type": "Product", "name": "Tea Pot", "url": "/tea-pot", "offers": {"price": "9"}}
    assert product("", head=jsonld([other, KETTLE])).price == 40
    assert product(PRICE, head=jsonld(other)).price == 40


@pytest.mark.parametrize("path", ["/copper-kettle?q=kettle", "/products/ck?search=kettle", "/search-light"])
def test_a_product_reached_from_a_search_is_still_a_product(path):
    others = f"<section><h2>Hearth range</h2>{grid(range(1, 25))}</section>"
    body = f"<div><h1>Copper Kettle</h1><p>$40.00</p><button>Add to cart</button></div>{others}"
    assert extract(page(body), SHOP + path).product.price == 40


def test_a_page_of_reviews_is_of_its_own_kind():
    review = {"@type": "Review", "author": "A. Buyer", "reviewBody": "Boils fast.", "reviewRating": 5}
    found = extract(page("<h1>Reviews</h1>", jsonld(review)), f"{SHOP}/copper-kettle/reviews?page=2")
    assert (found.kind, len(found.comments)) == ("comments", 1)


def test_an_article_that_mentions_prices_is_no_product():
    prose = f"<p>{'A kettle may cost $40 or more. ' * 20}</p>" * 5
    assert extract(page(f"<h1>How to choose</h1>{prose}"), f"{SHOP}/guide").kind == "other"


def test_a_number_in_the_name_is_no_count_of_reviews():
    body = "<h1>Kettle 12</h1><p>$40.00</p><button>Add to cart</button><h2>Kettle 12 reviews</h2>"
    assert extract(page(body, title="Kettle 12"), f"{SHOP}/k").product.review_count is None


def test_a_category_that_poses_as_a_product_is_a_listing():
    head = jsonld({**KETTLE, "name": "Kettles", "offers": {"@type": "AggregateOffer", "lowPrice": 1}})
    found = extract(page(f"<h1>Kettles</h1>{grid(range(1, 13))}", head, title="Kettles"), f"{SHOP}/kettles")
    assert (found.kind, found.product) == ("listing", None)


def test_a_description_with_tags_is_left_for_the_finishing_step():
    html = page(
        "<h1>Copper Kettle</h1>", jsonld({**KETTLE, "description": "<p>Hot &amp; fast</p><p>2 l</p>"})
    )
    assert type(read(Document(html, SHOP)).product.description) is Markup
    assert extract(html, SHOP).product.description == "Hot & fast\n2 l"


STATE = {"name": "Copper Kettle", "sku": "CK-1", "price": {"amount": "40.00", "currencyCode": "EUR"}}
NUXT = [
    {"product": 1},
    {"name": 2, "sku": 3, "price": 4, "currency": 5},
    "Copper Kettle",
    "CK-1",
    "40.00",
    "EUR",
]
FLIGHT = json.dumps([1, '5:["$","div",null,' + json.dumps({"product": STATE}, separators=(",", ":")) + "]"])


@pytest.mark.parametrize(
    "script",
    [
        f'<script id="__NEXT_DATA__" type="application/json">{json.dumps({"props": {"p": STATE}})}</script>',
        f'<script id="__NUXT_DATA__" type="application/json">{json.dumps(NUXT)}</script>',
        f"<script>window.__DATA__ = JSON.parse({json.dumps(json.dumps({'p': STATE}))});</script>",
        f"<script>dataLayer.push({json.dumps({'ecommerce': {'items': [STATE]}})});</script>",
        f"<script>self.__next_f.push({FLIGHT})</script>",
        "<script>window.__STATE__ = {item: {name: 'Copper Kettle', sku: 'CK-1',"
        " price: 40, currency: 'EUR',}};</script>",
    ],
)
def test_a_framework_s_state_is_read_without_a_browser(script):
    found = extract(page(f'<div id="app"></div>{script}'), f"{SHOP}/x")
    assert (found.product.sku, found.product.price, found.product.currency) == ("CK-1", 40, "EUR")
    assert not found.needs_rendering


def test_a_bare_number_in_the_state_that_may_be_cents_is_no_price():
    script = '<script>window.__STATE__ = {"name": "Copper Kettle", "sku": "CK-1", "price": 4000}</script>'
    found = extract(page(f'<div id="app"></div>{script}'), f"{SHOP}/x")
    assert (found.product.price, found.needs_rendering) == (None, True)
