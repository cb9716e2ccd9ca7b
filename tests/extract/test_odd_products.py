"""Products that differ from the sample, and true values that many products share."""

from decimal import Decimal

import pytest

from crawler.extract import Document, extract
from crawler.extract.context import Card
from crawler.extract.whole_page import read
from tests.extract.markup import SHOP, page
from tests.extract.shop import (
    BUY,
    NUMBERS,
    layout_of,
    listing,
    markup,
    name,
    price,
    printed,
    product_page,
    products,
)

RANGE = '<p class="price"><span>$30.00</span> – <span>$80.00</span></p>'


def later(saved, layout=None, **known):
    html, url, expect = saved
    return read(Document(html, url, expect=expect, layout=layout or layout_of(), **known)).product


def test_the_one_price_that_cards_confirm_beats_an_amount_that_varies():
    make = lambda n: product_page(n, f"<div>$25.00</div><p>${9 + n}.00</p>")  # noqa: E731
    assert {(each.price, bool(each.doubts)) for each in products(make, listing(lambda n: 25))} == {
        (25, False)
    }


def test_a_range_of_products_may_share_its_description():
    text = "Thrown by hand, glazed twice and fired hot, so that it is safe in the dishwasher and the oven."

    def make(n):
        own = text if n < 5 else f"Beaten from {n} sheets of copper, it boils two litres in four minutes."
        return product_page(n, f'{printed(n)}<div class="description"><p>{own}</p></div>')

    assert [each.description for each in products(make)[:5]] == [text] * 5


def test_a_sale_that_only_classes_mark_beats_markup_with_the_former_price():
    def make(n):
        sale = (
            f'<p><span class="price">${price(n) + 9}</span><span class="price-promo">${price(n)}</span></p>'
        )
        return product_page(n, sale, data=markup(n, price=str(price(n) + 9))) if n % 3 else product_page(n)

    assert [(each.price, each.list_price) for each in products(make)] == [
        (price(n), price(n) + 9 if n % 3 else None) for n in NUMBERS
    ]


def test_an_instalment_that_the_sample_lacked_is_no_sale():
    found = later(product_page(0, '<p>Raðgreiðsla <b>$20.00</b></p><p class="price">$60.00</p>'))
    assert (found.price, found.list_price, found.doubts) == (60, None, {})


def test_markup_that_is_always_wrong_loses_with_no_doubt():
    found = products(lambda n: product_page(n, data=markup(n, price="1.00")), listing())
    assert [(each.price, each.doubts) for each in found] == [(price(n), {}) for n in NUMBERS]


@pytest.mark.parametrize("declared", ["25.00", "1.00"])
def test_a_plain_price_in_the_usual_slot_beats_markup_that_is_wrong_for_once(declared):
    make = lambda n, **offer: product_page(n, f"<div>${price(n)}</div>", data=markup(n, **offer))  # noqa: E731
    found = later(make(0, price=declared), layout_of(make))
    assert (found.price, list(found.doubts)) == (price(0), ["price"])


def test_a_usual_slot_is_doubted_when_the_card_names_another_amount_on_the_page():
    saved = product_page(0, '<div><b>$90.00</b></div><p>Á mánuði</p><p class="price">$7.50</p>')
    found = later(saved, card=Card(name(0), Decimal(90)))
    assert found.price == 90 or "90.00" in found.doubts["price"]


def test_a_plain_price_is_not_doubted_after_a_sample_that_was_all_on_sale():
    layout = layout_of(lambda n: product_page(n, f"<div><s>$99.00</s> <i>${price(n)}</i></div>"))
    found = later(product_page(0, "<div><span>$30.00</span></div>"), layout)
    assert (found.price, found.doubts) == (30, {})


@pytest.mark.parametrize("expect", [None, "product"])
def test_a_sold_out_product_on_a_second_template_is_a_product(expect):
    body = f'<section><h1>{name(1)}</h1><b class="price">$30.00</b><p>Sold out</p><p>SKU: K-204</p></section>'
    found = later((page(body, title=name(1)), f"{SHOP}/7", expect))
    assert (found.price, found.doubts) == (30, {})


def test_a_set_costs_the_foot_of_its_range_and_not_what_one_part_does():
    part = '<p class="price"><del>$70.00</del> <ins>$55.00</ins></p>'
    found = extract(
        *product_page(0, f"{RANGE}<p>Teapot</p>{part}", data=markup(0, price="55.00"))[:2]
    ).product
    assert (found.price, found.list_price, found.doubts) == (30, None, {})


def test_the_foot_of_a_range_is_doubted_when_the_variants_are_not_in_the_page():
    menu = '<select name="size"><option value="s">Small</option><option value="l">Large</option></select>'
    found = extract(*product_page(0, RANGE + menu)[:2]).product
    assert found.price == 30 and "sold out" in found.doubts["price"]


def test_a_total_that_waits_for_a_script_does_not_hide_the_price_that_cards_confirm():
    found = products(lambda n: product_page(n, f"<p>$0.00</p><p>${price(n)}</p>", buy=""), listing())
    assert [each.price for each in found] == list(map(price, NUMBERS))


def test_markup_that_misses_sales_does_not_teach_that_the_former_price_is_the_price():
    def make(n):
        former = price(n) + 9 * (n < 4)
        sale = f'<p class="price">${price(n)}</p><p class="regular-price">${former}</p>' if n < 4 else None
        return product_page(n, sale, data=markup(n, price=str(former)))

    assert [each.price for each in products(make, listing())] == list(map(price, NUMBERS))


def test_a_price_for_one_way_of_paying_is_known_inside_the_other_wrappers_of_a_sale():
    transfer = '<div class="price-special"><b>${:.2f}</b> millifærsla (-10%)</div>'.format
    layout = layout_of(lambda n: product_page(n, printed(n) + transfer(price(n) * 9 / 10), data=markup(n)))
    found = later(product_page(0, f"<div><s>$70.00</s><p>$50.00</p>{transfer(45)}</div>"), layout)
    assert (found.price, found.list_price) == (50, 70)


def test_the_buy_button_settles_the_stock_where_a_size_or_a_branch_differs():
    def make(n):
        first, second = ("Out of stock", "In stock") if n else ("In stock", "Out of stock")
        said = f"<p><b>Leeds</b> <i>{first}</i></p><div>{second}</div>"
        return product_page(n, printed(n) + said, buy=BUY * bool(n))

    found = [(each.availability, each.doubts) for each in products(make)]
    assert found == [("OutOfStock", {})] + [("InStock", {})] * 9


def test_a_threshold_for_free_delivery_above_the_price_is_no_former_price():
    found = products(lambda n: product_page(n, f"<p>Frí sending yfir $49</p>{printed(n)}"), listing())
    assert [(each.price, each.list_price) for each in found] == [(price(n), None) for n in NUMBERS]


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("de 20,00 € à 45,00 €", "20"),
        ("od 20,00 zł do 45,00 zł", "20"),
        ("De R$ 100,00 por R$ 90,00", "90"),
        ("-,89 €", "0.89"),
    ],
)
def test_ranges_and_sales_in_other_words_leave_no_doubt(text, amount):
    found = extract(*product_page(0, f'<p class="price">{text}</p>')[:2]).product
    assert (found.price, found.doubts) == (Decimal(amount), {})


def test_a_set_s_own_price_is_not_passed_over_for_a_part_s_in_the_usual_slot():
    headline = '<h2 class="set-price">$30.00 – $80.00</h2>' + f"<p>{'Two kettles that go together. ' * 8}</p>"
    layout = layout_of(lambda number: product_page(number, data=markup(number)))
    saved = product_page(0, f'{headline}<p class="price">$80.00</p>', data=markup(0, price="80.00"))
    assert later(saved, layout).price == 30


def test_an_accessory_s_button_does_not_put_the_product_in_stock():
    text = f"<p>{'It boils fast. ' * 20}</p>"
    accessory = "<h2>Complete your tea set</h2><div>Lid <b>$4.00</b><button>Add to cart</button></div>"
    assert later(product_page(0, buy="", after=text + accessory)).availability is None
    assert later(product_page(0, after=text + accessory)).availability == "InStock"


def test_a_price_in_two_currencies_is_not_doubted():
    found = products(
        lambda number: product_page(number, f'<p class="price">{price(number)} € / 99.99 лв.</p>')
    )
    assert (found[0].price, found[0].currency, found[0].doubts) == (price(0), "EUR", {})


def test_a_price_that_is_a_heading_is_no_name():
    body = "<h1>$40.00</h1><h1>Copper Kettle</h1><button>Add to cart</button>"
    assert extract(page(body, title="Shop"), f"{SHOP}/p/1").product.name == "Copper Kettle"
