"""How one page's sources are weighed against one another."""

import json
from decimal import Decimal
from html import escape

import pytest

from crawler.extract import Document, extract, read
from crawler.extract.rules import parse
from crawler.extract.values import money
from crawler.items import Offer, Product
from tests.extract.markup import SHOP, declared, jsonld, page, product

KETTLE = f"{SHOP}/products/copper-kettle"


def told(details, head="", **known):
    html = page(f"<div><h1>Copper Kettle</h1>{details}</div>", head)
    return read(Document(html, known.pop("url", KETTLE), expect="product", **known))


@pytest.mark.parametrize(
    "label", ["Member price", "Subscribe & Save", "mit Club-Karte", "Klubová cena", "no Pix"]
)
@pytest.mark.parametrize(
    "lower",
    [
        '<p><span>{}</span> <b class="price">€18.49</b></p>',
        '<h2 class="price sale">€18.49</h2><p>{}</p>',
        '<p class="price">€18.49 {} (16% off)</p>',
    ],
)
@pytest.mark.parametrize("plain", ["<p>€21.99</p>", '<p class="price-regular">Regular price €21.99</p>'])
@pytest.mark.parametrize("head", ["", declared({"price": "21.99", "priceCurrency": "EUR"})])
def test_a_price_with_a_condition_loses_to_the_one_for_everyone(label, lower, plain, head):
    found = product(lower.format(escape(label)) + plain, head=head)
    assert (found.price, found.list_price, found.doubts) == (Decimal("21.99"), None, {})


@pytest.mark.parametrize(
    "details",
    [
        '<p>Member price</p><p class="price">$40.00</p>',
        '<p><i class="old">$59.00</i> <b class="price">$40.00</b></p><p>Members ship free</p>',
        '<p><del>$59.00</del> <b class="price">$40.00</b></p><p>Subscribe &amp; Save</p><p>$36.00</p>',
        '<div><a href="/brands/old-hearth">Old Hearth</a> <b class="price">$40.00</b></div>',
    ],
)
def test_a_condition_or_a_link_beside_the_price_itself_does_no_harm(details):
    assert product(details).price == 40


@pytest.mark.parametrize("buy", ["", "<button>Add to cart</button>"])
@pytest.mark.parametrize(
    "other",
    [
        '<p>Try instead: <a href="/products/steel">Steel Kettle</a> <span class="price">$19.60</span></p>',
        '<div><a href="/products/steel">Steel Kettle <span class="price">$19.60</span></a></div>',
        '<label><input type="checkbox"> Two years of care <span class="price">$9.99</span></label>',
        '<div><input type="checkbox" id="c"><label for="c">Care</label><b class="price">$9.99</b></div>',
    ],
)
def test_a_product_with_no_price_does_not_take_another_thing_s(other, buy):
    assert told(other + buy).product.price is None


def test_two_amounts_that_stay_close_are_a_doubt_with_its_reasons():
    found = told('<p class="price">$40.00</p><p>or</p><p class="price">$55.00</p>')
    assert (found.product.price, found.product.doubts) == (40, {"price": "the page also gives 55.00"})
    assert found.reasons["price"][0].startswith(
        "40.00 won with 5.7: named as a price +2, alone on its line +1"
    )


def test_a_sign_that_contradicts_the_declared_currency_wins_with_a_doubt():
    found = product('<p class="price">40,00 €</p>', head=declared())
    assert (found.currency, found.doubts) == ("EUR", {"currency": "the JSON-LD also gives USD"})


@pytest.mark.parametrize(
    "offers", [None, [{"sku": n, "price": 40 + n, "priceCurrency": "USD"} for n in (1, 2)]]
)
def test_markup_that_a_currency_plugin_left_unconverted_says_nothing_of_the_price(offers):
    found = product('<p class="price"><del>£35.00</del> £31.00</p>', head=declared(offers))
    assert (found.price, found.list_price, found.currency, found.offers, found.doubts) == (
        31,
        35,
        "GBP",
        [],
        {},
    )


def test_the_shop_s_name_is_taken_off_a_name_in_markup():
    head = declared(name="Copper Kettle - Hearth Goods")
    assert product("", head=head, title="Copper Kettle - Hearth Goods").name == "Copper Kettle"


def test_variants_that_several_blocks_describe_are_listed_once():
    def block(name):
        return declared([{"name": name.format(n), "sku": f"CK-{n}", "price": 40 + n} for n in (1, 2)])

    found = product("", head=block("{} l") + block("Copper Kettle - {} l"))
    assert [each.sku for each in found.offers] == ["CK-1", "CK-2"]


def test_a_variant_that_is_sold_out_does_not_give_the_price():
    variations = [
        {"attributes": {"attribute_size": size}, "display_price": price, "is_in_stock": price > 40}
        for size, price in (("1l", 40), ("2l", 55))
    ]
    form = f'<form data-product_variations="{escape(json.dumps(variations))}"></form>'
    head = declared({"@type": "AggregateOffer", "lowPrice": 40, "availability": "InStock"})
    found = product(f'<p class="price">$40.00 – $55.00</p>{form}', head=head)
    assert (found.price, found.availability, found.doubts) == (55, "InStock", {})


def test_a_menu_with_no_prices_is_reported_as_unread_variants():
    menu = '<select name="size"><option>S</option><option>L</option></select>'
    assert told(f"<p>$40.00</p>{menu}").has_unread_variants
    assert not told(f"<p>$40.00</p>{menu.replace('size', 'quantity')}").has_unread_variants


@pytest.mark.parametrize(
    ("details", "word"),
    [
        ("<button>Add to cart</button>", "InStock"),
        ("<button><span>Add to</span> <span>cart</span></button>", "InStock"),
        ("<button disabled>Add to cart</button>", None),
        ('<span class="stock-level"></span><button>Add to cart</button>', None),
        ('<p class="availability">Uppselt</p><button>Add to cart</button>', None),
    ],
)
def test_a_live_buy_button_means_in_stock_where_nothing_else_is_to_say(details, word):
    assert told(f"<p>$40.00</p>{details}").product.availability == word


def test_a_rating_that_a_script_is_to_publish_under_the_product_s_name_is_read():
    def script(name):
        data = {"name": name, "aggregateRating": {"ratingValue": "4.7", "reviewCount": 29}}
        return f"<p>$40.00</p><script>const schema = {json.dumps(data)}</script>"

    found = product(script("Copper Kettle"))
    assert (found.rating, found.review_count) == (4.7, 29)
    assert product(script("Hearth Goods")).rating is None


@pytest.mark.parametrize(
    ("text", "currency"), [("加入购物车", "CNY"), ("カートに入れる", "JPY"), ("Buy", "JPY")]
)
def test_the_script_of_a_page_with_no_language_tells_yuan_from_yen(text, currency):
    assert product(f'<p class="price">￥35.99</p><p>{text}</p>', lang="").currency == currency


def test_an_amount_may_open_with_its_decimal_comma():
    assert product('<p class="price">,89 €</p>').price == money.amount(",89 €") == Decimal("0.89")


@pytest.mark.parametrize(
    ("details", "currency", "price"),
    [("", "EUR", 140), ("<p>140.000 €</p>", "EUR", 140_000), ("", "CLP", 140_000)],
)
def test_three_declared_decimals_are_decimals_unless_the_page_or_currency_says_no(details, currency, price):
    assert product(details, head=declared({"price": "140.000", "priceCurrency": currency})).price == price


def test_the_top_of_a_range_is_no_former_price():
    found = product('<p class="price">$38.00 – $40.00</p><p>Save 5%</p>')
    assert (found.price, found.list_price, found.doubts) == (38, None, {})


def test_a_set_s_price_is_the_start_of_its_range_and_not_one_member_s():
    rows = "<p>Kettle <del>$50.00</del> $40.00</p><p>Lid $12.00</p>"
    found = product(f'<p class="price">$12.00 – $40.00</p>{rows}', head=declared())
    assert (found.price, found.list_price) == (12, None)


def test_a_rule_that_corrects_the_price_leaves_no_former_price_below_it():
    details = '<p class="price"><del>$45.00</del> <ins>$40.00</ins></p><p class="gross">$47.60</p>'
    document = Document(page(f"<div><h1>Copper Kettle</h1>{details}</div>"), KETTLE, expect="product")
    found = parse('[product]\nprice = ".gross"').read(document).product
    assert (found.price, found.list_price, found.sources["price"]) == (Decimal("47.60"), None, "rules")


def listed():
    offers = [Offer(sku=f"CK-{n}", price=Decimal(30 + n), url=f"{KETTLE}?variant={n}") for n in (1, 2)]
    return Product(url=KETTLE, price=Decimal(31), offers=offers)


def test_listed_variants_are_completed_from_the_page():
    head = jsonld(
        {"@type": "Product", "offers": [{"sku": f"CK-{n}", "price": 9, "mpn": f"M-{n}"} for n in (1, 2)]}
    )
    found = told("", head, listed=listed()).product
    assert [(each.price, each.mpn) for each in found.offers] == [(31, "M-1"), (32, "M-2")]


def test_an_address_chooses_among_listed_variants():
    found = told("<p>$31.00</p>", listed=listed(), url=f"{KETTLE}?variant=2").product
    assert (found.price, found.sku, found.sources["price"]) == (32, "CK-2", "catalogue")


def test_a_model_number_that_opens_with_a_currency_s_letters_is_no_price():
    html = page("<div><h1>Kettle TL205</h1></div>", title="Kettle TL205")
    assert extract(html, KETTLE, expect="product").product.price is None
