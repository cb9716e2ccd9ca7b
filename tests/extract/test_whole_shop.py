"""What a shop's pages show when they are laid side by side, and what they leave open."""

import json
import random
from decimal import Decimal

import pytest

from crawler.extract import Document, extract, extract_shop, read
from crawler.extract.context import Card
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

PRICES = [price(n) for n in NUMBERS]


def less(number, percent):
    return round(price(number) * (100 - percent) / 100, 2)


def with_layout(layout, saved, **known):
    html, url, expect = saved
    return read(Document(html, url, expect=expect, layout=layout, **known))


def test_a_large_price_for_one_way_of_paying_loses_to_markup_in_any_language():
    def make(n):
        details = (
            f'<div><h2 class="price price-main">${less(n, 10)}</h2><p>10% afsláttur með millifærslu</p>'
            f'<p class="by-card">${price(n)}</p></div>'
        )
        return product_page(n, details, data=markup(n))

    assert extract(*make(0)[:2]).product.price == less(0, 10)
    assert [(each.price, each.list_price, each.doubts) for each in products(make)] == [
        (each, None, {}) for each in PRICES
    ]


def test_cards_tell_the_price_for_everyone_from_one_for_members_in_any_language():
    def make(n):
        details = f'<p class="price final"><b>${less(n, 16)}</b> Vildarverð</p><p class="all">${price(n)}</p>'
        return product_page(n, details)

    assert [each.price for each in products(make, listing())] == PRICES


def test_cards_tell_the_price_with_tax_from_markup_without_it():
    def make(n):
        return product_page(
            n, f'{printed(n)}<p class="b">${less(n, 20)} án vsk</p>', data=markup(n, price=str(less(n, 20)))
        )

    assert [(each.price, each.doubts) for each in products(make, listing())] == [
        (each, {}) for each in PRICES
    ]


def test_the_slot_that_usually_wins_beats_a_close_rival():
    def make(n):
        used = f'<p>Notað</p><p class="offer"><b class="price">${less(n, 30)}</b></p>'
        own = f'<p class="price"><b>${price(n)}</b></p>'
        return product_page(n, own + "<p>Boils fast.</p>" * (40 if n % 4 else 0) + used, buy="")

    assert extract(*make(0)[:2], expect="product").product.doubts
    assert [(each.price, each.doubts) for each in products(make)] == [(each, {}) for each in PRICES]


@pytest.mark.parametrize(
    "details",
    [
        '<p class="price"><del>$50.00</del> <ins>$40.00</ins></p>',
        '<p class="price" style="text-decoration:line-through">$50.00</p><p class="deal">$40.00</p>',
        '<p class="price">$50.00</p><p class="sale-price">$40.00</p><p>Save 20%</p>',
        '<p class="price">$50.00</p><p class="sale-price">$40.00</p>',
        '<p class="price">$50.00</p><p>Nú aðeins</p><p class="sale-price"><b>$40.00</b></p>',
    ],
)
def test_a_sale_is_read_though_the_sample_had_none(details):
    found = with_layout(layout_of(), product_page(0, details)).product
    assert found.price == 40 and found.list_price in (50, None)


def test_a_shop_with_one_price_for_everything_keeps_it():
    found = products(lambda n: product_page(n, '<p class="price">$25.00</p>'))
    assert {(each.price, bool(each.doubts)) for each in found} == {(25, False)}


def test_two_usual_sources_that_disagree_are_a_doubt():
    layout = layout_of(lambda n: product_page(n, data=markup(n)))
    found = with_layout(layout, product_page(0, data=markup(0, price="25.00"))).product
    assert (found.price, found.doubts) == (price(0), {"price": "the JSON-LD also gives 25.00"})


@pytest.mark.parametrize("rest", ["<button>Setja í körfu</button>", "<p>Out of stock</p>"])
def test_a_product_in_a_new_theme_needs_no_button_that_we_can_read(rest):
    html = page(f"<section><h2>{name(1)}</h2><div>${price(1)}</div>{rest}</section>", title=name(1))
    found = with_layout(layout_of(), (html, f"{SHOP}/7", "product"), card=Card(name(1), price(1))).product
    assert (found.price, found.doubts) == (price(1), {})


def test_a_new_theme_is_read_as_if_there_were_no_layout():
    body = (
        f'<section><h2 id="title">{name(1)}</h2><div>${price(1)}</div><button>Add to cart</button></section>'
    )
    html = page(body, title=name(1))
    found = with_layout(layout_of(), (html, f"{SHOP}/products/1", "product"))
    assert found.product == extract(html, f"{SHOP}/products/1").product
    assert found.fits_layout is False


@pytest.mark.parametrize("declared", ["{} - Hearth Goods", "Buy the best kettle of the year: model {}"])
def test_a_name_for_search_engines_gives_way_to_the_heading(declared):
    def make(n):
        title = declared.format(name(n) if "Hearth" in declared else n)
        return product_page(n, data=markup(n) | {"name": title, "url": product_page(n)[1]}, title=title)

    assert [(each.name, each.doubts) for each in products(make, listing())] == [
        (name(n), {}) for n in NUMBERS
    ]


def test_the_heading_that_cards_confirm_is_used_where_there_is_no_card():
    def make(n):
        html, url, expect = product_page(n, title="Hearth Goods")
        return html.replace("h1", "h3").replace("<main>", "<main><h1>Hearth Goods</h1>"), url, expect

    *_, unlisted = extract_shop([*map(make, NUMBERS), listing(), (make(0)[0], f"{SHOP}/p/0", "product")])
    assert unlisted.product.name == name(0)


def test_what_stands_under_every_product_is_the_theme_s():
    own = "Beaten by hand from one sheet, it boils two litres in about four minutes."
    theme = "We have made things for the kitchen in the same small town for a hundred years."
    stars = '<div class="rating" title="5 out of 5 stars"></div><p>EAN: 4006381333931</p>'
    found = products(lambda n: product_page(n, f"{stars}{printed(n)}<p>{own if n == 3 else theme}</p>"))
    assert [each.description for each in found] == [own if n == 3 else None for n in NUMBERS]
    assert {(each.rating, each.gtin) for each in found} == {(None, None)}


def test_the_shop_s_own_rating_in_every_product_s_markup_is_no_product_s():
    def make(count):
        rating = lambda n: {"aggregateRating": {"ratingValue": 5, "reviewCount": count(n)}}  # noqa: E731
        return products(lambda n: product_page(n, data=markup(n) | rating(n)))

    assert {(each.rating, each.review_count) for each in make(lambda n: 812)} == {(None, None)}
    assert [(each.rating, each.review_count) for each in make(lambda n: n + 1)] == [
        (5, n + 1) for n in NUMBERS
    ]


@pytest.mark.parametrize("numbers", [lambda n: (5, 1), lambda n: (3 + n / 8, 40)])
def test_a_rating_or_a_count_is_not_the_theme_s_just_for_being_common(numbers):
    def make(n):
        rating = dict(zip(("ratingValue", "reviewCount"), numbers(n), strict=True))
        return product_page(n, data=markup(n) | {"aggregateRating": rating})

    assert [(each.rating, each.review_count) for each in products(make)[::4]] == [*map(numbers, (0, 4, 8))]


def test_pages_of_one_product_s_sizes_do_not_make_its_codes_the_theme_s():
    html, url, expect = product_page(0, f"{printed(0)}<p>SKU: AK-100</p>")
    found = extract_shop([(html, f"{url}?variant={n}", expect) for n in range(6)])
    assert {each.product.sku for each in found} == {"AK-100"}


@pytest.mark.parametrize(
    "script",
    [
        '<script type="application/json">{}</script>',
        "<script>var shown = {};</script>",
        "<i data-page='{}'></i>",
    ],
)
def test_prices_and_variants_under_unknown_keys_are_read_in_cents(script):
    def make(n):
        sizes = ["S", "L"] if n % 4 == 0 else ["one"]
        rows = [
            {"sku": f"K{n}-{size}", "title": size, "cost": {"gross": int(100 * (price(n) + 5 * step))}}
            | {"stockState": "IN_STOCK"}
            for step, size in enumerate(sizes)
        ]
        state = json.dumps({"item": {"id": n, "caption": name(n), "articles": rows}})
        return product_page(n, "" if len(sizes) > 1 else None, after=script.format(state))

    found = products(make)
    assert [(each.price, each.currency) for each in found] == [(each, "USD") for each in PRICES]
    assert [(each.sku, each.price, each.availability) for each in found[4].offers] == [
        ("K4-S", price(4), "InStock"),
        ("K4-L", price(4) + 5, "InStock"),
    ]


def test_prices_for_larger_quantities_in_a_script_are_no_variants():
    def make(n):
        tiers = [{"from": count, "cents": int(100 * price(n)) - 10 * (count - 1)} for count in (1, 10)]
        return product_page(
            n, after=f"<script>show({json.dumps({'name': name(n), 'tiers': tiers})})</script>"
        )

    assert [(each.price, each.offers) for each in products(make)] == [(each, []) for each in PRICES]


def test_a_rating_that_only_a_script_holds_is_read_when_it_varies():
    def make(rating):
        script = '<script>var summary = {{"average": {}, "review_count": {}}}</script>'
        return products(lambda n: product_page(n, after=script.format(*rating(n))))

    assert [(p.rating, p.review_count) for p in make(lambda n: (3 + n / 8, n + 2))][::4] == [
        (3, 2),
        (3.5, 6),
        (4, 10),
    ]
    assert {(each.rating, each.review_count) for each in make(lambda n: (4.8, 900))} == {(None, None)}


def test_limited_stock_with_no_buy_button_is_none_where_the_other_pages_have_one():
    def make(n):
        stock = "InStock" if n > 1 else "LimitedAvailability"
        return product_page(n, data=markup(n, availability=stock), buy=BUY * (n > 0))

    assert [each.availability for each in products(make)[:3]] == [
        "OutOfStock",
        "LimitedAvailability",
        "InStock",
    ]


def test_a_live_buy_button_means_in_stock_unless_sold_out_products_have_one_too():
    assert {each.availability for each in products(product_page)} == {"InStock"}
    found = products(lambda n: product_page(n, printed(n) + "<p>Out of stock</p>" * (n == 0)))
    assert [each.availability for each in found[:2]] == ["OutOfStock", None]


def test_markup_that_always_says_in_stock_gives_way_to_words_that_vary():
    def make(n):
        said = f'<p class="status">{"In stock" if n % 5 else "Out of stock"}</p>'
        return product_page(n, printed(n) + said, data=markup(n, availability="InStock"))

    assert [each.availability for each in products(make)] == [
        "InStock" if n % 5 else "OutOfStock" for n in NUMBERS
    ]


def test_a_sold_out_label_beside_every_live_button_is_a_spare():
    found = products(lambda n: product_page(n, f"{printed(n)}<p>Out of stock</p>"))
    assert "OutOfStock" not in {each.availability for each in found}


@pytest.mark.parametrize("is_declared", [True, False])
def test_a_spare_label_does_not_hide_that_a_product_is_sold_out(is_declared):
    def make(n):
        data = markup(n, availability="InStock" if n else "OutOfStock") if is_declared else None
        return product_page(n, f"{printed(n)}<p>Out of stock</p>", data=data, buy=BUY * (n > 0))

    assert [each.availability == "OutOfStock" for each in products(make)] == [n == 0 for n in NUMBERS]


def other_page(title, content, path):
    body = f'<article class="post"><h1 class="post-title">{title}</h1>{content}</article>'
    return page(body, title=f"{title} | Shop"), SHOP + path, "product"


@pytest.mark.parametrize(
    ("title", "content", "amount"),
    [
        ("The Kettle Market", "<p>It is worth $417 billion, and that is said to be only the start.</p>", 417),
        ("Autumn Lookbook", '<p class="banner">from <b class="price">$59</b></p><img src="/look.jpg">', 59),
    ],
)
def test_an_article_with_an_amount_is_no_product_though_its_card_had_a_price(title, content, amount):
    found = with_layout(layout_of(), other_page(title, content, "/7"), card=Card(title, Decimal(amount)))
    assert (found.kind, found.product, found.obstacle) == ("other", None, None)


@pytest.mark.parametrize("card", [None, Card(name(1), price(1))])
def test_a_notice_in_the_shop_s_theme_is_an_error_page_in_any_language(card):
    notice = other_page("Hægðu á þér", "<p>Reyndu aftur eftir smástund.</p>", "/products/birch-kettle")
    assert with_layout(layout_of(), notice, card=card).obstacle == "error page"


def test_a_page_with_the_shop_s_layout_is_a_product_even_with_no_price():
    html, _, _ = product_page(0, "", buy="")
    html = html.replace(name(0), "Care and Maintenance")
    found = with_layout(layout_of(), (html, f"{SHOP}/care", None))
    assert (found.product.name, found.product.price, found.obstacle) == ("Care and Maintenance", None, None)


def test_an_amount_in_an_unusual_place_of_an_unpriced_product_is_not_stated_as_fact():
    found = with_layout(layout_of(), product_page(0, "<p>Gift wrapping</p><p>$4.00</p>", buy="")).product
    assert found.price is None or "price" in found.doubts


def test_one_page_settles_the_currency_for_the_others():
    found = products(lambda n: product_page(n, data=markup(n, priceCurrency="CAD") if n == 7 else None))
    assert {each.currency for each in found} == {"CAD"}


def test_no_value_depends_on_the_order_of_the_pages():
    chance = random.Random(3)

    def make(n, copy):
        extra = chance.choice(["", f'<p class="price new">${less(n, 30)}</p>', "<p>Out of stock</p>"])
        html, url, _ = product_page(n, printed(n) + extra, data=chance.choice([None, markup(n)]))
        return html, url + "-2" * copy, chance.choice([None, "product"])

    pages = [listing(), *(make(n, copy) for n in NUMBERS for copy in range(3))]
    expected = dict(zip(pages, extract_shop(pages), strict=True))
    for _ in range(3):
        chance.shuffle(pages)
        assert extract_shop(pages) == [expected[each] for each in pages]
