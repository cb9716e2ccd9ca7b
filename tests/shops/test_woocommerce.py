"""WooCommerce shops whose plug-ins and settings make the pages differ from the Store API."""

import json
from decimal import Decimal
from html import escape

import pytest

from crawler.extract import Document, extract
from crawler.extract.page import Route
from crawler.extract.sources.answer import Fetched
from crawler.platforms import all_platforms
from crawler.platforms.catalogue import Catalogue
from tests.extract.markup import jsonld
from tests.shops.markup import as_json, declaring, review_page, review_section, reviews
from tests.shops.platforms import WooCommerce, goods

PLATFORM = all_platforms()["woocommerce"]
URL = "https://shop.example/product/kettle/"
REVIEWS_API = "/wp-json/wc/store/v1/products/reviews"


def amount(text):
    return f'<span class="amount"><span>€</span>&nbsp;{text}</span>'


def sale(was, now):
    return f"<del>{amount(was)}</del> <ins>{amount(now)}</ins>"


def variant(price_html, price=40, regular=40, headline=""):
    rows = [{"display_price": price, "display_regular_price": regular, "price_html": price_html}]
    form = f'<form data-product_variations="{escape(json.dumps(rows))}"></form>'
    return PLATFORM.variants(Document(f'<h1>Kettle</h1><p class="price">{headline}</p>{form}', URL))[0]


@pytest.mark.parametrize(
    ("price_html", "regular", "shown"),
    [
        (sale("40,00", "36,00"), 40, (36, 40)),
        (sale("50,00", "40,00"), 50, (40, 50)),
        (f"<del>{sale('50,00', '40,00')}</del> <ins>{amount('36,00')}</ins>", 50, (36, 50)),
        (f"{sale('50,00', '40,00')} <small>{amount('33,33')} before tax</small>", 50, (40, 50)),
        (f"{amount('40,00')} <del>{amount('50,00')}</del> You save {amount('10,00')}", 50, (40, 50)),
        (sale("50<sup>00</sup>", "40<sup>00</sup>"), 50, (40, 50)),
    ],
)
def test_a_price_that_the_shop_strikes_out_gives_way_to_the_one_beside_it(price_html, regular, shown):
    prices = {"price": "4000", "regular_price": f"{regular}00", "currency_minor_unit": 2}
    answer = json.dumps([{"id": 1, "permalink": URL, "prices": prices, "price_html": price_html}])
    fetched = Fetched(Route("woocommerce", URL), answer, "")
    (row,) = PLATFORM.read_catalogue(Catalogue("woocommerce", ()), fetched, {}).rows

    for offer in (row.product, variant(price_html, 40, regular), variant("", 40, regular, price_html)):
        assert (offer.price, offer.list_price) == shown


def test_a_variant_has_its_prices_as_the_shop_rounds_them():
    plain, reduced = variant(amount("133"), 132.99, 132.99), variant(sale("166", "137"), 137.25, 166.24)
    assert [(each.price, each.list_price) for each in (plain, reduced)] == [(133, None), (137, 166)]


@pytest.mark.parametrize(
    ("tab", "description"),
    [("<p>Hammered by hand.</p>", "Hammered by hand."), ('<p><img src="/chart.png"></p>', "A kettle.")],
)
def test_the_page_gives_the_whole_description_and_gallery(tab, description):
    data = {"@type": "Product", "name": "Kettle", "description": "A kettle.", "image": "1.jpg"}
    images = "".join(f'<img src="{n}-small.jpg" data-large_image="{n}.jpg">' for n in (1, 2))
    html = (
        f'{jsonld(data | {"offers": {"price": "40"}})}<div class="woocommerce-product-gallery">{images}</div>'
        f'<h1>Kettle</h1><div class="woocommerce-Tabs-panel--description"><h2>Description</h2>{tab}</div>'
    )
    product = extract(html, URL).product
    assert (product.description, product.images) == (description, [f"{URL}1.jpg", f"{URL}2.jpg"])


class WholeUnits(WooCommerce):
    def row(self, good, variant):
        units = str(int(good.main.price + Decimal("0.5")))
        return super().row(good, variant) | {"prices": {"price": units, "currency_minor_unit": 0}}


def test_a_list_in_whole_units_is_compared_in_whole_units(cli, open_site):
    site = open_site({"*": WholeUnits(goods(9))})

    cli.crawl(site.url, only="prices")

    assert len(cli.rows("products")) == 9
    assert len([path for path in site.paths if path.startswith("/product/")]) == 2


class Reviewed(WooCommerce):
    """Its pages show each review with no stars."""

    def product_page(self, good):
        return super().product_page(good).replace('class=""', f'class="single-product postid-{good.id}"')

    def answer(self, path, query):
        if path != REVIEWS_API:
            return super().answer(path, query)
        texts = self.goods[int(query["product_id"]) - 1].reviews
        row = {"id": query["product_id"], "reviewer": "Ann", "rating": 4, "date_created": "2025-01-05T12:00"}
        return as_json([row | {"review": text} for text in texts])


def test_the_api_completes_reviews_although_the_page_shows_them_all(cli, open_site):
    site = open_site({"*": Reviewed(goods(6))})

    cli.crawl(site.url, render="never")

    assert [(row["rating"], row["published"][:10]) for row in cli.rows("comments")] == [(4, "2025-01-05")] * 2
    assert len([path for path in site.paths if path.startswith(REVIEWS_API)]) == 2


@pytest.mark.parametrize(("second_page", "is_short"), [((1, 2, 3), True), ((1, 2, 3, 4, 5), False)])
def test_reviews_that_every_page_repeats_do_not_hide_a_gap(cli, open_site, second_page, is_short):
    first = review_section(reviews(1, 2) + '<a rel="next" href="/p/1?cpage=2">Next</a>')
    page = declaring(5, first).replace(
        "</head><body>",
        '<link rel="https://api.w.org/" href="/wp-json/"></head><body class="single-product postid-7">',
    )
    site = open_site({"/p/1": page, "/p/1?cpage=2": review_page(*second_page), "*": as_json([])})

    cli.crawl(f"{site.url}/p/1", render="never", status=3 * is_short)

    assert any(path.startswith(REVIEWS_API) for path in site.paths) == is_short
