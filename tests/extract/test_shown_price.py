"""The price that the shopper sees, against other amounts, the markup and the card."""

from decimal import Decimal

import pytest

from crawler.extract import Document, extract
from crawler.extract.context import Card, Facts
from crawler.extract.product import ProductReader
from crawler.extract.values import money
from tests.extract.markup import SHOP, declared, page, product


def told(body, url=f"{SHOP}/x", card=None, facts=None, **options):
    return ProductReader(Document(page(body, **options), url, card=card, facts=facts)).product()


@pytest.mark.parametrize(
    ("written", "amount", "currency"),
    [
        ("$.75", "0.75", "USD"),
        (".75 €", "0.75", "EUR"),
        ("Rs.75", "75", None),
        ("35€ 99", "35.99", "EUR"),
        ("35 € 99", "35.99", "EUR"),
        ("133,86 LEI", "133.86", "RON"),
        ("530,42 Zł", "530.42", "PLN"),
        ("1 290 рублей", "1290", "RUB"),
        ("2 690 Р", "2690", "RUB"),
        ("250.000 VNĐ", "250000", "VND"),
        ("148.50 Inc GST", "148.5", None),
        ("1 299 сом", "1299", None),
    ],
)
def test_rarer_notations_are_read_on_the_page_and_in_data(written, amount, currency):
    found = product(f'<p class="price">{written}</p>')
    assert (found.price, found.currency, money.amount(written)) == (
        Decimal(amount),
        currency,
        Decimal(amount),
    )


def test_a_number_after_the_euro_sign_is_cents_only_at_the_end():
    assert product('<p class="price">35€ 12 left</p>').price == 35


@pytest.mark.parametrize(
    ("details", "former"),
    [
        ("<p><del>$59.00</del> <ins>$40.00</ins></p>", 59),
        ('<p class="price"><del>$59</del><b>$40</b></p>', 59),
        ("<p><i>$59.00</i><i>$40.00</i></p>", 59),
        ("<p>Regular price: $59.00</p><p>You pay: $40.00</p>", 59),
        ("<p><i>$80.00</i></p><p>-50%</p><p><i>$40.00</i></p>", 80),
        ("<p><i>$80.00</i> <i>$60.00</i><br><i>Deal $40.00</i><br>50% less</p>", 80),
        (
            '<p><i class="normalprice">$80.00</i> <i>$30.00</i><br><i>Sale: $40.00</i><br>Save: 50% off</p>',
            80,
        ),
        (
            '<style>.box .a{text-decoration:line-through}</style><p class="box"><i class="a">$59.00</i></p>'
            "<p>Today only</p><p>$40.00</p>",
            59,
        ),
        ('<style>.card .a{text-decoration:line-through}</style><p class="a">$40.00</p>', None),
        ("<ul><li>10 or more $36.00</li></ul><p>$40.00</p>", None),
        ("<p>$40.00</p><ul><li>Buy 2 for <b class=price>$36.00</b> each and save 10%</li></ul>", None),
        ("<p>Ships free with $35 orders</p><p>$40.00</p>", None),
        ("<p class=price>$40.00</p><p>Members get 10% off and so pay only $36.00 for this kettle</p>", None),
        ("<p><del>$30.00</del> <b class=price>$40.00</b></p>", None),
        ("<p class=price>$40.00</p><p hidden><del>$59.00</del></p>", None),
    ],
)
def test_the_selling_price_and_the_former_one(details, former):
    found = product(details)
    assert (found.price, found.list_price) == (40, former)


EXTRA = '<label><input type="checkbox"> Engraving $5.00</label>'


@pytest.mark.parametrize(
    ("details", "price"),
    [
        (f'<p class="price">Free</p>{EXTRA}', 0),
        (f'<p class="prices"><i class="old">$9.00</i><img src="f.png" alt="It is free!"></p>{EXTRA}', 0),
        (f'<p class="price">$0.00</p>{EXTRA}', None),
        (f'<p class="price">Price on request</p>{EXTRA}', None),
        (f"<p>Preis auf Anfrage</p>{EXTRA}", None),
        ('<p class="price"><b>FREE</b> delivery</p><p>$40.00</p>', 40),
        ('<p>Shipping:</p><p class="price">Free</p><p>$40.00</p>', 40),
        ('<p class="price">$40.00</p><p>Call for price on larger orders</p>', 40),
    ],
)
def test_words_in_place_of_the_price(details, price):
    assert told(f"<div><h1>Copper Kettle</h1>{details}<button>Add to cart</button></div>").price == price


def test_a_withheld_price_is_not_taken_from_the_markup():
    assert product('<p class="price">Price on request</p>', head=declared()).price is None


@pytest.mark.parametrize(
    ("details", "price", "former"),
    [
        ('<p>50% off</p><p class="price">$20.00</p>', 20, 40),
        ("<p>50% off</p><p>$20.00</p>", 20, 40),
        ('<p class="price">$48.00</p>', 48, None),
        ('<p class="price">$48.00</p><div class="related">Tea Pot $40.00</div>', 48, None),
        ('<p class="price">$0.00</p>', 40, None),
        ('<p class="price">£31.00</p><p>$40.00</p>', 40, None),
        ('<p class="price">$4.00</p>', 40, None),
        ("<p>A lid costs $20.00 when bought with this kettle</p>", 40, None),
        ('<p>$40.00</p><p class="price">$20.00</p>', 40, None),
    ],
)
def test_markup_gives_way_only_to_a_clear_price(details, price, former):
    found = product(details, head=declared())
    assert (found.price, found.list_price) == (price, former)


def test_a_bundle_s_price_under_its_own_heading_loses():
    bundle = "<h3>Complete Tea Party Pack</h3><p class=price><b>$90.00</b></p>"
    assert product(f"<p>{'Boils fast. ' * 40}</p><p class=price>$40.00</p>{bundle}").price == 40


def test_an_amount_in_the_name_is_not_the_price():
    name = "Gift Card $120 Edition"
    body = f"<div><h1>{name}</h1>{f'<div>{name}</div>' * 30}<p class=price>$115.00</p></div>"
    assert told(body, title=name).price == 115


def test_a_page_with_no_headings_is_read_from_the_line_that_its_title_repeats():
    body = (
        f"<table><tr><td>{'<a href=/c>Some category</a><br>' * 200}Gift vouchers $10.00</td><td>"
        "<font size=4>Acme Copper Kettle</font><br>List Price: $59.00<br>Our Price: <b>$40.00</b>"
        '<input type="image" src="b.gif" alt="Add to Cart"></td></tr></table>'
    )
    found = extract(page(body, title="Acme Copper Kettle at Shop"), f"{SHOP}/x").product
    assert (found.name, found.price, found.list_price) == ("Acme Copper Kettle", 40, 59)


UNKNOWN_LANGUAGE = (
    "<h1>Verslunin okkar</h1><div><h2>Koparketill stór</h2>"
    "<p>Sending 12,00 €</p><p>Verð 40,00 €</p><button>Setja í körfu</button></div>"
)


def test_the_card_tells_the_name_and_the_price_in_any_language():
    found = told(UNKNOWN_LANGUAGE, title="Verslunin okkar", card=Card("Koparketill st…", Decimal(40)))
    assert (found.name, found.price) == ("Koparketill stór", 40)


def test_a_stale_card_does_not_bring_back_the_former_price():
    body = '<div><h1>Copper Kettle</h1><del>$59.00</del> <b class="price">$40.00</b></div>'
    assert told(body, card=Card("Another Thing", Decimal(59))).price == 40


def test_a_page_that_names_its_currency_tells_the_others():
    body = "<div><h1>Copper Kettle</h1><p>$40.00</p></div>"
    facts = Facts()
    told(body, head=declared({"price": 40, "priceCurrency": "CAD"}), facts=facts)
    assert told(body, facts=Facts(facts.settled)).currency == "CAD"
    assert told(body).currency == "USD"


@pytest.mark.parametrize(
    "other",
    [
        '<p>4 payments of <b class="price">10,25 €</b></p>',
        '<p class="price">Lowest price in 30 days: 35,99 €</p>',
        '<p class="price">35,99 € with code KETTLE</p>',
        '<p class="price">Netto: 34,45 €</p>',
    ],
)
def test_an_amount_that_few_would_pay_loses_though_it_comes_first(other):
    assert product(f'{other}<p class="price">40,99 €</p>').price == Decimal("40.99")


def test_a_sold_out_product_does_not_take_the_price_of_what_is_offered_instead():
    instead = '<div class="carousel"><p>Steel kettle</p><p class="price">$19.60</p></div>'
    body = f"{instead}<div><h1>Copper Kettle</h1><p>Currently unavailable.</p></div>"
    found = extract(page(body), f"{SHOP}/copper-kettle", expect="product").product
    assert (found.price, found.availability) == (None, "OutOfStock")


@pytest.mark.parametrize("written", ["１，２９９円", "١٬٢٩٩ ر.س"])
def test_other_scripts_group_digits_with_their_own_commas(written):
    assert product(f'<p class="price">{written}</p>').price == 1299


def test_raised_cents_are_known_by_a_name_further_out():
    assert product('<p class="price"><b><i>$</i><i>40</i><i>99</i></b></p>').price == Decimal("40.99")


@pytest.mark.parametrize(
    ("details", "price"),
    [
        ('<p class="price">$48.00</p><p>$40.00 excl. VAT</p>', 48),
        ('<p class="price">$48.00</p><p>Used from $40.00</p>', 48),
        ('<p class="price">$40.00 excl. VAT</p><p class="price">$48.00</p>', 40),
    ],
)
def test_a_declared_price_that_the_page_prints_as_a_footnote_gives_way(details, price):
    assert product(details, head=declared()).price == price


@pytest.mark.parametrize(
    ("details", "price"),
    [
        ('<span itemprop="price" content="40.50"></span>', Decimal("40.50")),
        ('<span class="price" data-price="40.50"></span>', Decimal("40.50")),
        (
            "<script>gtag('event','view_item',{items:[{item_name:'Copper Kettle', price: 40.5}]})</script>",
            Decimal("40.50"),
        ),
        ('<span class="price" data-price="4050"></span>', None),
        ('<i class="price" data-price="40.50"></i><i class="price" data-price="50.50"></i>', None),
    ],
)
def test_a_price_that_only_a_script_would_print_is_read_if_it_is_unambiguous(details, price):
    body = f"<div><h1>Copper Kettle</h1>{details}<button>Add to cart</button></div>"
    assert extract(page(body), f"{SHOP}/copper-kettle", expect="product").product.price == price


def test_a_review_s_linked_title_does_not_make_the_product_s_own_box_a_card():
    review = '<section class="comments"><h3><a href="/comment/7">Fine</a></h3><p>It boils.</p></section>'
    body = f'<h1>Copper Kettle</h1><article><p class="price">$40.00</p>{review}</article>'
    assert extract(page(body), f"{SHOP}/copper-kettle", expect="product").product.price == 40


def test_a_note_in_brackets_does_not_hide_a_price_s_label():
    found = product("<p>RRP (incl. VAT): <b>$50.00</b></p><p>Our price (incl. VAT): $40.00</p>")
    assert (found.price, found.list_price) == (Decimal("40.00"), Decimal("50.00"))


def test_a_second_discount_crosses_out_the_first_one_s_price():
    first = '<ins><span class="amount"><bdi><span>$</span>40.00</bdi></span></ins>'
    found = product(f'<p class="price"><del>{first}</del> <ins>$36.00</ins></p>', head=declared())
    assert (found.price, found.list_price) == (Decimal("36.00"), Decimal("40.00"))
