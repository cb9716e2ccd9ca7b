"""Offers and variants, and the one that a URL chooses."""

import json
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract import extract
from tests.extract.markup import SHOP, declared, jsonld, page, product

KETTLE = f"{SHOP}/copper-kettle"


def spec(price, kind=None, **others):
    kinds = {"priceType": f"https://schema.org/{kind}"} if kind else {}
    return {"@type": "UnitPriceSpecification", "price": price, "priceCurrency": "USD", **kinds, **others}


def offer(price, **others):
    return {"@type": "Offer", "price": price, "priceCurrency": "USD", **others}


@pytest.mark.parametrize(
    ("offers", "former"),
    [
        ({"priceSpecification": [spec(100, "RegularPrice"), spec(80, "SalePrice")]}, 100),
        ({"priceSpecification": [spec(80, "RegularPrice")]}, None),
        (offer(100, priceSpecification=spec(80, "SalePrice")), 100),
        (offer(80, priceSpecification=spec(100, "StrikethroughPrice")), 100),
        (offer(80, priceSpecification=spec(70, "ListPrice")), None),
        ({"priceSpecification": [spec(4.95) | {"@type": "DeliveryChargeSpecification"}, spec(80)]}, None),
        ({"priceSpecification": [spec(60, eligibleQuantity={"minValue": 10}), spec(80)]}, None),
        ([offer(50, itemCondition="https://schema.org/UsedCondition"), offer(80)], None),
        ([offer(80, itemCondition="https://schema.org/UsedCondition")], None),
        ([offer(80), offer(70, priceCurrency="EUR")], None),
    ],
)
def test_the_declared_price_is_the_new_item_s_selling_price(offers, former):
    found = product("", head=declared(offers))
    assert (found.price, found.currency, found.list_price, found.offers) == (80, "USD", former, [])


def test_of_two_currencies_the_page_s_own_wins():
    found = product("<p>€90.00</p>", head=declared([offer(80), offer(90, priceCurrency="EUR")]))
    assert (found.price, found.currency) == (90, "EUR")


def variant(size, price, code, stock="InStock", **others):
    sold = offer(price, availability=stock, url=f"/copper-kettle?size={size}")
    name = f"Copper Kettle - {size}"
    return {"@type": "Product", "name": name, "sku": f"CK-{size}", "gtin": code, "offers": sold, **others}


def sizes(**others):
    return [
        variant("1L", 40, "4006381333931", **others),
        variant("2L", 55, "036000291452", "SoldOut", **others),
    ]


GROUP = {"@type": "ProductGroup", "name": "Copper Kettle", "productGroupID": "CK"}


@pytest.mark.parametrize(
    "data",
    [
        {**GROUP, "hasVariant": sizes()},
        [{**GROUP, "@id": "#group"}, *sizes(isVariantOf={"@id": "#group"})],
        [{**GROUP, "@id": "#group"}, *sizes(isVariantOf="#group")],
        sizes(isVariantOf=GROUP),
        [GROUP, *sizes(inProductGroupWithID="CK")],
        sizes(inProductGroupWithID="CK"),
    ],
)
def test_variants_are_read_however_they_are_joined(data):
    whole = product("", head=jsonld(data))
    assert (whole.name, whole.url, whole.price, whole.gtin) == ("Copper Kettle", KETTLE, 40, None)
    assert [(each.sku, each.gtin, each.price, each.availability, each.url) for each in whole.offers] == [
        ("CK-1L", "4006381333931", 40, "InStock", f"{KETTLE}?size=1L"),
        ("CK-2L", "0036000291452", 55, "OutOfStock", f"{KETTLE}?size=2L"),
    ]
    head = f'{jsonld(data)}<link rel="canonical" href="{KETTLE}">'
    one = product("", f"{KETTLE}?utm_source=x&size=2L", head=head)
    assert (one.url, one.price, one.availability) == (f"{KETTLE}?size=2L", 55, "OutOfStock")
    assert (one.sku, one.gtin, one.variant, one.offers) == ("CK-2L", "0036000291452", "CK-2L", whole.offers)


def test_a_lone_variant_takes_what_its_group_says():
    found = product("", head=jsonld(variant("1L", 40, None, isVariantOf={**GROUP, "brand": "Hearth"})))
    assert (found.sku, found.price, found.brand) == ("CK-1L", 40, "Hearth")


def test_microdata_takes_in_the_elements_that_it_refers_to():
    found = product(
        '<div itemscope itemtype="https://schema.org/Product" itemref="buy code">'
        '<meta itemprop="name" content="Copper Kettle"></div>'
        '<div id="buy" itemprop="offers" itemscope><meta itemprop="price" content="40"></div>'
        '<div id="code"><meta itemprop="sku" content="CK-1"></div>'
    )
    assert (found.price, found.sku, found.sources["price"]) == (40, "CK-1", "microdata")


def test_options_with_a_surcharge_are_variants():
    found = product(
        '<p class="price">$40.00</p><select name="option[1]"><option value="">Please select</option>'
        '<option value="1">Small (-$5.00)</option><option value="2">Large ( +$15.00 )</option></select>'
        '<label><input type="radio" name="option[2]" value="3">Plain</label>'
        '<input type="radio" name="option[2]" value="4"><label>Polished (+$2.50)</label>'
    )
    assert found.price == 40
    assert {each.name: str(each.price) for each in found.offers} == {
        "Small / Plain": "35.00",
        "Small / Polished": "37.50",
        "Large / Plain": "55.00",
        "Large / Polished": "57.50",
    }


def test_surcharges_with_no_plus_sign_are_no_prices():
    options = "<option>Small</option><option>Medium $5.00</option><option>Large $9.00</option>"
    assert product(f'<p class="price">$40.00</p><select name="size">{options}</select>').offers == []


def woocommerce():
    variations = [
        {"attributes": {"attribute_size": size}, "sku": f"CK-{size}", "is_in_stock": True}
        | {"display_price": price, "display_regular_price": 60 if size == "2l" else price}
        for size, price in (("1l", 40), ("2l", 55))
    ]
    return (
        f'<p class="price">$40.00</p><form data-product_variations="{escape(json.dumps(variations))}"></form>'
    )


def shopify():
    variants = [
        {"id": 11, "title": "1l", "sku": "CK-1l", "price": 4000, "compare_at_price": None, "available": True},
        {"id": 12, "title": "2l", "sku": "CK-2l", "price": 5500, "compare_at_price": 6000, "available": True},
    ]
    data = {"title": "Copper Kettle", "handle": "copper-kettle", "variants": variants}
    return f'<p class="price">$40.00</p><script type="application/json">{json.dumps(data)}</script>'


@pytest.mark.parametrize(
    ("details", "query"), [(woocommerce(), "attribute_size=2l"), (shopify(), "variant=12")]
)
def test_a_platform_s_variant_url_follows_that_variant(details, query):
    found = product(f"<p>EAN: 4006381333931</p>{details}", f"{KETTLE}?{query}")
    assert (found.url, found.price, found.list_price, found.sku) == (f"{KETTLE}?{query}", 55, 60, "CK-2l")
    assert found.gtin is None  # the page prints the first variant's until a script runs
    assert [each.list_price for each in found.offers] == [None, 60]


def test_a_page_that_is_drawn_for_the_variant_gives_its_printed_codes():
    menu = '<option value="a">1 l - $40.00</option><option value="b" selected>2 l - $55.00</option>'
    details = f'<p class="price">$55.00</p><p>EAN: 4006381333931</p><select name="variant">{menu}</select>'
    found = product(details, f"{KETTLE}?variant=b")
    assert (found.price, found.gtin, found.variant) == (55, "4006381333931", "2 l")


def test_a_printed_code_does_not_go_with_another_variant_s_price():
    head = declared([offer(55, sku="A"), offer(40, sku="B")])
    found = product('<p class="price">$55.00</p><p>EAN: 4006381333931</p>', head=head)
    assert (found.price, found.gtin) == (40, None)


def test_magento_s_variants_are_read_from_its_configuration():
    options = [{"label": "1 l", "products": ["7"]}, {"label": "2 l", "products": ["8"]}]
    prices = {key: {"finalPrice": {"amount": price}} for key, price in (("7", 40), ("8", 55))}
    config = {"attributes": {"9": {"options": options}}, "optionPrices": prices, "sku": {"8": "CK-2"}}
    script = f'<script type="text/x-magento-init">{json.dumps({"*": {"jsonConfig": config}})}</script>'
    offers = product(f'<p class="price">$40.00</p>{script}').offers
    assert [(each.name, each.sku, each.price) for each in offers] == [("1 l", None, 40), ("2 l", "CK-2", 55)]


KEYS = """offers price priceSpecification priceType priceCurrency hasVariant isVariantOf url
    inProductGroupWithID
    productGroupID @id @type sku gtin13 mpn name itemCondition eligibleQuantity additionalProperty value item
    itemListElement position aggregateRating ratingValue reviewCount variants handle id compare_at_price"""
LEAVES = [
    "Copper Kettle",
    "ProductGroup",
    "Product",
    "BreadcrumbList",
    "?variant=1",
    "//[",
    "4/0",
    "USD",
    "EUR",
]
ANY_DATA = st.recursive(
    st.sampled_from([*LEAVES, "9k", "", 0, 1, 40, -1.5, 10**30, True, None]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5)
    ),
    max_leaves=20,
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.dictionaries(st.sampled_from(KEYS.split()), ANY_DATA, max_size=6), max_size=3))
def test_data_of_any_shape_gives_a_sensible_product(nodes):
    nodes = [{"@type": "Product", "name": "Copper Kettle"} | node for node in nodes]
    head = f'{jsonld(nodes)}<script type="application/json">{json.dumps(nodes)}</script>'
    found = extract(page("<h1>Copper Kettle</h1>", head), f"{KETTLE}?variant=1", expect="product").product
    assert found.rating is None or 0 < found.rating <= 5
    assert all(each.list_price is None or each.list_price > each.price for each in (found, *found.offers))


def test_variants_lose_the_prices_that_the_page_crosses_out():
    offers = [offer("40.00", sku="KT-1"), offer("50.00", sku="KT-2")]
    printed = '<p class="price"><del>$40.00 – $50.00</del> <ins>$36.00 – $45.00</ins></p>'
    found = product(printed, head=declared(offers))
    assert (found.price, found.list_price) == (36, 40)
    assert [(each.sku, each.price) for each in found.offers] == [("KT-1", None), ("KT-2", None)]


def test_a_sold_out_variant_is_passed_over_although_the_page_rounds_its_price():
    offers = [
        offer("40.25", sku="KT-1", availability="OutOfStock"),
        offer("50.25", sku="KT-2", availability="InStock"),
    ]
    assert str(product('<p class="price">$40 – $50</p>', head=declared(offers)).price) == "50.25"


def test_the_item_offered_may_be_just_a_name():
    offers = [offer("40.00", itemOffered="Small"), offer("50.00", itemOffered="Large")]
    assert [each.name for each in product("", head=declared(offers)).offers] == ["Small", "Large"]


def test_a_price_that_no_variant_has_is_doubted():
    offers = [offer("36.00", sku="KT-1"), offer("45.00", sku="KT-2")]
    rows = '<p class="price">$40.00</p>'
    tags = '<meta property="product:price:amount" content="40.00">'
    found = product(rows, head=declared(offers) + tags)
    assert found.price == 40
    assert "the cheapest on sale costs 36.00" in found.doubts["price"]
