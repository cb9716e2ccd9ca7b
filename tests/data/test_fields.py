from decimal import Decimal

import pytest

from crawler.extract.document import Document
from crawler.extract.rules import parse
from crawler.fields import PRODUCT_FIELDS
from crawler.items import Offer, shop_of, variant_keys

RULES = """[product]
name = "h1"
list_price = "s"
gtin = ".code"
mpn = ".part"
categories = "nav"
specs = ".facts"
"""


def ruled(body):
    html = f"<html><body><h1>Kettle</h1>{body}</body></html>"
    return parse(RULES).read(Document(html, "https://shop.example/k"), expected="product").product


def test_fields_keep_the_bits_that_stored_databases_have_for_them():
    assert list(PRODUCT_FIELDS)[:17] == [
        *("name", "sku", "price", "currency", "availability", "description", "seller", "brand", "images"),
        *("rating", "review_count", "offers", "gtin", "mpn", "list_price", "categories", "specs"),
    ]


def test_a_rule_reads_a_field_by_its_type():
    product = ruled(
        '<s>49,90 €</s><p class="code">EAN: 4006381333931</p><p class="part">K-2</p>'
        '<nav><a href="/k">Kitchen</a> / <a href="/t">Tea</a></nav>'
    )
    assert (product.list_price, product.gtin, product.mpn) == (Decimal("49.90"), "4006381333931", "K-2")
    assert (product.categories, product.specs) == (["Kitchen", "Tea"], {})
    assert ruled('<p class="code">4006381333932</p>').gtin is None


@pytest.mark.parametrize(
    "markup",
    [
        '<table class="facts"><tr><th>Size</th></tr><tr><th>Weight:</th><td>2 kg</td></tr></table>',
        '<dl class="facts"><dt>Weight</dt><dd>2 kg</dd><dt>Colour</dt></dl>',
        '<ul class="facts"><li><b>Weight:</b> 2 kg</li></ul>',
        '<div class="facts"><span>Weight</span><span>2 kg</span></div>',
    ],
)
def test_a_rule_reads_specifications_in_their_usual_layouts(markup):
    assert ruled(markup).specs == {"Weight": "2 kg"}


def test_a_variant_is_known_by_an_identifier_that_no_other_shares():
    offers = [Offer(sku="A", name="S"), Offer(sku="B", name="M"), Offer(sku="B", name="L"), Offer()]
    assert variant_keys(offers) == ["A", "M", "L", "#4"]


def test_a_shop_is_its_host():
    assert shop_of("https://WWW.Shop.example/p?at=a@b") == "shop.example"
    assert shop_of("http://127.0.0.1:8001/p") == "127.0.0.1:8001"
