from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.extract.markup import grid, jsonld, product


@pytest.mark.parametrize(
    ("written", "lang", "amount", "currency"),
    [
        ("$1,299.00", "en", "1299", "USD"),
        ("$ 12.50", "en-CA", "12.5", "CAD"),
        ("US $12.50", "en-CA", "12.5", "USD"),
        ("$229.990", "es-CL", "229990", "CLP"),
        ("1.299,00&nbsp;€", "de", "1299", "EUR"),
        ("1.299,- €", "de", "1299", "EUR"),
        ("1&#8239;299,95 €", "fr", "1299.95", "EUR"),
        ("12€99", "fr", "12.99", "EUR"),
        ("12<sup>€99</sup>", "fr", "12.99", "EUR"),
        ("CHF 1'299.50", "de-CH", "1299.5", "CHF"),
        ("₹1,29,999", "en", "129999", "INR"),
        ("R$ 1.299,90", "pt-BR", "1299.9", "BRL"),
        ("1 299 kr", "sv", "1299", "SEK"),
        ("1 299 kr", "en", "1299", None),
        ("1 299:-", "sv", "1299", None),
        ("1 299,00 zł", "pl", "1299", "PLN"),
        ("1 299 руб.", "ru", "1299", "RUB"),
        ("1,299円(税込)", "ja", "1299", "JPY"),
        ("¥1,299", "zh-CN", "1299", "CNY"),
        ("12.500 KWD", "en", "12.5", "KWD"),
        ("Rp 1.299.000", "id", "1299000", "IDR"),
        ("<span>$</span><span>12</span><sup>99</sup>", "en", "12.99", "USD"),
        ("<span>£</span><span>12<i>.</i></span><span>99</span>", "en", "12.99", "GBP"),
        ("$12<span>99</span>", "en", "12.99", "USD"),
        ("<b>12</b><small>,99</small><b>€</b>", "it", "12.99", "EUR"),
    ],
)
def test_a_price_is_read_in_its_own_notation(written, lang, amount, currency):
    found = product(f'<p class="price">{written}</p>', lang=lang)
    assert (found.price, found.currency) == (Decimal(amount), currency)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.integers(1, 10**9), st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["€{}", "{} €"]))
def test_any_amount_survives_being_printed(cents, separators, template):
    amount = Decimal(cents).scaleb(-2)
    written = f"{amount:,}".translate(str.maketrans(",.", separators))
    assert product(f"<p>{template.format(written)}</p>").price == amount


@pytest.mark.parametrize(
    "details",
    [
        "<p><del>$59.00</del> <ins>$40.00</ins></p>",
        '<p><span style="text-decoration: line-through">$59.00</span> <b>$40.00</b></p>',
        '<div><span class="price-regular">$59.00</span><i>-32%</i><span class="price">$40.00</span></div>',
        '<div><span class="a1">$59.00</span><span class="b2">$40.00</span></div>',
        '<p class="old-price">$40.00</p>',
        "<p>Was $59.00</p><p>Now $40.00</p>",
        "<p>Save $19.00</p><p>$40.00</p>",
        "<p>UVP 59,00 €</p><p>40,00 €</p><p>zzgl. 4,90 € Versand</p>",
        "<p>Shipping: $4.99</p><p>$40.00</p>",
        "<p>Free shipping</p><p>$40.00</p>",
        "<p>$40.00</p><p>$14.99 shipping</p>",
        "<p><span>20,00 €</span> / kg</p><p>40,00 €</p>",
        "<p>40,00 €</p><p>(1 kg = 20,00 €)</p>",
        "<p>$40.00</p><p>or 3 payments of <b>$13.33</b></p>",
        "<p>ou 4x <b>10,00 €</b></p><p>40,00 €</p>",
        "<p>$12.00/month</p><p>$40.00</p>",
        "<p><span>£33.33</span> ex VAT</p><p><span>£40.00</span> inc VAT</p>",
        "<p><span>£40.00</span></p><p>Ex Tax: £33.33</p>",
        "<p>$40.00 – $55.00</p>",
        '<p class="price" hidden>$9.00</p><p class="price">$40.00</p>',
        f"{grid([1, 2, 3])}<p>$40.00</p>",
    ],
)
def test_the_selling_price_is_told_from_the_others(details):
    assert product(details).price == 40


@pytest.mark.parametrize(
    "details",
    [grid([1, 2, 3]), "<p>Shipping: $4.99</p>", "<del>$59.00</del>", '<p class="price">$0.00</p>'],
)
def test_a_product_with_no_price_of_its_own_has_none(details):
    assert product(f"<p>SKU: CK-100</p>{details}").price is None


def declared(price):
    offer = {"@type": "Offer", "price": price, "priceCurrency": "EUR"}
    return jsonld({"@type": "Product", "name": "Copper Kettle", "offers": offer})


def test_a_declared_price_that_the_page_crosses_out_gives_way():
    found = product('<p class="price"><del>59,00 €</del> <ins>40,00 €</ins></p>', head=declared("59.00"))
    assert (found.price, found.sources["price"]) == (40, "page")


def test_the_page_settles_whether_a_declared_point_groups_thousands():
    assert product("<p>1.299 €</p>", head=declared("1.299")).price == 1299


@pytest.mark.parametrize("price", [float("nan"), float("inf"), -5, "-5", 0, 1e300, "9" * 5000, True, {}])
def test_a_declared_price_that_is_no_amount_is_dropped(price):
    assert product("", head=declared(price)).price is None


def test_floating_point_noise_is_rounded_away():
    assert str(product("", head=declared(19.989999999)).price) == "19.99"
