"""Cutting a shop's menus out changes how fast its pages are read, and nothing else."""

import random

import pytest

from crawler.extract import document, templates
from crawler.parsing.readers import read
from crawler.parsing.reading import Body, Purpose
from tests.shops.markup import review_section, reviews

PRICES = [
    "<p class=price>€{}.00</p>",
    "<p><del>€99.00</del> <ins class=price>€{}.00</ins></p>",
    "<b>{}</b>",
    "",
]
STOCK = ["<p class=stock>In stock</p><button>Add to cart</button>", "<p class=stock>Sold out</p>", ""]
NEXT = "<a href=/sale?page=2>Next</a>"  # which the general reader takes up, even in a menu
IN_A_MENU = [
    "",
    "<a href=/cart>Basket: €0.00</a>",
    "<a href=/reviews>Reviews</a><a href=/brands/acme>Acme</a>",
    NEXT,
    "<span>Free delivery over $50. In stock!</span>",
    '<ol class="breadcrumb"><li><a href="/">Home</a><li><a href="/kitchen">Kitchen</a></ol>',
    '<meta property="product:brand" content="Acme">',
]


@pytest.fixture(autouse=True)
def parsed(monkeypatch):
    """The HTML that reaches the parser."""
    templates.forget()
    texts, parser = [], document.LexborHTMLParser
    monkeypatch.setattr(
        document, "LexborHTMLParser", lambda html, **how: texts.append(html) or parser(html, **how)
    )
    return texts


def menu(word="Department", more="", tag="nav"):
    links = "".join(f'<li><a href="/c/{number}">{word} {number}</a></li>' for number in range(20))
    return f"<{tag}><ul>{links}</ul>{more}</{tag}>"


def product(number, top, price=PRICES[0], rest=""):
    name = f"Kettle {number}"
    main = f"<main><h1>{name}</h1>{price.format(10 + number)}{rest}</main>"
    html = f'<html lang="en"><head><title>{name}</title></head><body>{top}{main}</body></html>'
    return Body(f"http://shop.test/p/{number}", "text/html; charset=utf-8", html.encode())


def read_both_ways(body, parsed):
    """Gives what was parsed with templates on."""
    whole = read(body, Purpose("product", is_promised=True, use_templates=False))
    parsed.clear()
    assert read(body, Purpose("product", is_promised=True)) == whole
    return "".join(parsed)


@pytest.mark.parametrize("more", IN_A_MENU)
def test_any_page_is_read_alike_with_and_without_its_menus(more, parsed):
    chance, spared = random.Random(more), 0
    for number in range(40):
        shown = review_section(reviews(*range(chance.randint(0, 4))))
        body = product(number, menu(more=more), chance.choice(PRICES), chance.choice(STOCK) + shown)
        spared += "Department" not in read_both_ways(body, parsed)
    assert spared > 5 or more == NEXT


def test_a_list_of_links_in_the_content_is_no_menu(parsed):
    for number in range(10):
        assert "Accessory" in read_both_ways(product(number, "", rest=menu("Accessory", tag="div")), parsed)


def test_a_new_theme_is_read_whole_and_then_learnt(parsed):
    for number in range(10):
        read_both_ways(product(number, menu()), parsed)

    is_whole = ["Aisle" in read_both_ways(product(number, menu("Aisle")), parsed) for number in range(60)]

    assert is_whole[0] and not is_whole[-1]


def test_one_disagreement_keeps_the_menus_for_good():
    html = product(1, menu()).data.decode()
    menus = templates.templates_of("http://shop.test/").menus

    lengths = [menus.read(html, "http://shop.test/", "product", len, bool) for _ in range(60)]

    assert set(lengths) == {len(html)}
