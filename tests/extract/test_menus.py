"""With a layout, a product's page is read without the menus that all the shop's products share."""

from crawler.extract import Document, read
from crawler.extract.product.menus import skip_menus
from tests.extract.shop import layout_of, price, printed, product_page


def menu(label="Department", more=""):
    links = "".join(f'<li><a href="/c/{n}">{label} {n}</a></li>' for n in range(30))
    return f'<nav class="mega">{more}<ul>{links}</ul></nav>'


def under(frame, details=printed):
    def make(number):
        html, url, expect = product_page(number, details(number))
        return html.replace('<div class="product">', f'{frame}<div class="product">'), url, expect

    return make


def skipped(make, layout=None):
    """The page less its menus, once it has been checked to read the same as the whole page."""
    html, url, expect = make(0)
    whole, short = (Document(html, url, expect=expect, layout=layout or layout_of(make)) for _ in range(2))
    skip_menus(short)
    assert read(short) == read(whole)
    assert short.view.flow.start(short.view.heading) == whole.view.flow.start(whole.view.heading)
    return short


def test_a_shared_menu_is_skipped_and_what_stands_above_it_comes_no_nearer():
    document = skipped(under("<p>Rated 4.8 out of 5</p>" + menu()))
    assert not document.tree.css(".mega")
    assert (read(document).product.price, read(document).product.rating) == (price(0), None)


def test_a_menu_with_other_words_is_read():
    assert skipped(under(menu("Aisle")), layout_of(under(menu()))).tree.css(".mega")


def test_a_menu_that_holds_the_breadcrumb_is_read():
    trail = '<p class="breadcrumb"><a href="/">Home</a> <a href="/c/kitchen">Kitchen</a></p>'
    assert read(skipped(under(menu(more=trail)))).product.categories == ["Kitchen"]


def test_the_script_of_a_skipped_menu_still_tells_which_yen_is_meant():
    make = under(menu("厨房用品"), lambda number: f'<p class="price">¥{price(number)}</p>')
    document = skipped(make)
    assert not document.tree.css(".mega")
    assert read(document).product.currency == "CNY"
