"""A product's page is read without the theme's frame, and reads the same as with it."""

import pytest

from crawler.extract import Document, read
from crawler.extract.layout import learn, observe
from crawler.extract.product.frame import trim
from tests.extract.reviews.reading import block
from tests.extract.shop import NUMBERS, price, printed, product_page


def menu(label="Department", more="", tag="nav"):
    links = "".join(f'<li><a href="/c/{n}">{label} {n}</a></li>' for n in range(30))
    return f'<{tag} class="mega">{more}<ul>{links}</ul></{tag}>'


def under(frame, details=printed):
    def make(number):
        html, url, expect = product_page(number, details(number))
        return html.replace('<div class="product">', f'{frame}<div class="product">'), url, expect

    return make


def layout_of(make):
    sample = [Document(html, url, expect=expect) for html, url, expect in map(make, NUMBERS)]
    for document in sample:
        trim(document, is_in_the_sample=True)
    return learn(map(observe, sample))


def trimmed(make, layout=None):
    """The page less its frame, once it has been checked to read the same as the whole page."""
    html, url, expect = make(0)
    whole, short = (Document(html, url, expect=expect, layout=layout or layout_of(make)) for _ in range(2))
    trim(short)
    assert read(short) == read(whole)
    assert short.view.flow.start(short.view.heading) >= whole.view.flow.start(whole.view.heading) - 2
    return short


def test_a_menu_goes_and_what_stands_above_it_comes_no_nearer():
    document = trimmed(under("<p>Rated 4.8 out of 5</p>" + menu()))
    assert not document.tree.css(".mega")
    assert (read(document).product.price, read(document).product.rating) == (price(0), None)


def test_a_part_with_no_name_goes_only_if_the_sample_has_its_words():
    unnamed = under(menu(tag="div"))
    assert not trimmed(unnamed).tree.css(".mega")
    assert trimmed(under(menu("Aisle", tag="div")), layout_of(unnamed)).tree.css(".mega")


def test_a_gallery_stays_although_its_words_are_the_same_on_every_page():
    def make(number):
        words = "Click on the picture to zoom in, or swipe to see the next one in the gallery"
        return under(f'<div class="gallery"><img src="/{number}.jpg"><p>{words}</p></div>')(number)

    assert read(trimmed(make)).product.images[0].endswith("/0.jpg")


def test_a_constant_place_for_reviews_stays_for_the_products_that_have_some():
    words = "Tell other customers what you think of this product, and help them to choose"
    assert trimmed(under(f'<div><p>{words}</p><div id="stamped-main-widget"></div></div>')).tree.css(
        "#stamped-main-widget"
    )


def test_a_long_pager_is_no_menu():
    pager = "".join(f'<a href="?page={n}">{n}</a> ' for n in range(2, 40))
    assert trimmed(under(f'<nav class="mega">{pager}</nav>')).tree.css(".mega")


def test_recommendations_go_and_their_prices_with_them():
    cards = "".join(f'<li><a href="/p/x{n}">Another fine product {n}</a> <b>€7.00</b></li>' for n in range(4))
    document = trimmed(under(f'<ul class="related">{cards}</ul>'))
    assert "7.00" not in document.view.flow.text


def test_a_menu_that_holds_the_breadcrumb_is_read():
    trail = '<p class="breadcrumb"><a href="/">Home</a> <a href="/c/kitchen">Kitchen</a></p>'
    assert read(trimmed(under(menu(more=trail)))).product.categories == ["Kitchen"]


def test_the_script_of_a_menu_that_has_gone_still_tells_which_yen_is_meant():
    make = under(menu("厨房用品"), lambda number: f'<p class="price">¥{price(number)}</p>')
    document = trimmed(make)
    assert not document.tree.css(".mega")
    assert read(document).product.currency == "CNY"


@pytest.mark.parametrize(
    "wrapper", ['id="nav-tabContent" class="tab-content"', 'class="menu"', 'class="recommended"']
)
def test_reviews_stay_whatever_their_wrapper_is_called(wrapper):
    def make(number):
        reviews = "".join(
            block(f"Ada {number}{nth}", f"Boils {number} cups in {nth} s.", more='<a href="#form">Reply</a>')
            for nth in range(14)
        )
        return product_page(number, after=f'<div {wrapper}><div id="reviews">{reviews}</div></div>')

    assert "Boils 0 cups in 13 s." in trimmed(make).view.flow.text
