import json
from decimal import Decimal

import pytest

from crawler.extract import Document, extract
from crawler.extract.context import Card
from crawler.extract.discovery.navigation import Navigation
from crawler.extract.listing import Listing
from crawler.extract.listing.promises import card_of, card_product
from crawler.extract.page import Kinship, Total
from tests.extract.markup import SHOP, card, grid, jsonld, page, things

SEARCH = f"{SHOP}/search?q=thing"
SCRIPT = '<script src="/app.js"></script>'


def results(body, url=SEARCH, head=""):
    return extract(page(f"<h1>Results</h1>{body}", head, title="Results"), url)


@pytest.mark.parametrize("url", [SEARCH, f"{SHOP}/things"])
@pytest.mark.parametrize("count", [1, 2, 3, 24])
def test_results_are_listed_once_each_in_page_order(count, url):
    numbers = range(count, 0, -1)
    found = results(grid(numbers), url)
    assert (found.kind, found.product_urls) == ("listing", things(numbers))


@pytest.mark.parametrize(
    "other",
    [
        f"<section><h2>You may also like</h2>{grid(range(50, 58))}</section>",
        f"<h2>Zuletzt angesehen</h2>{grid(range(50, 58))}",
        f"<section><h2>Our 8 bestsellers</h2>{grid(range(50, 58))}</section>",
        f'<div class="recommendations">{grid(range(50, 58))}</div>',
        f"<aside>{grid(range(50, 58))}</aside>",
        '<ul><li><a href="/search?q=thing&max=10">Under $10</a><li><a href="?max=20">Under $20</a></ul>',
        '<div><a href="https://ads.example/click"><img src="/ad.png">Loans from $5</a></div>',
    ],
)
def test_recommendations_filters_and_adverts_are_left_out(other):
    assert results(grid([1, 2]) + other).product_urls == things([1, 2])


def test_a_sponsored_card_among_the_results_is_left_out():
    cards = card(1) + card(9, "<small>Sponsored</small>") + card(2)
    assert results(f"<div>{cards}</div>").product_urls == things([1, 2])


def test_a_card_s_other_links_are_not_products():
    def links(n):
        return (
            f'<a href="/maker-{n % 2}">Maker {n % 2}</a><a href="/save/{n}">Save</a>'
            f'<ul><li><a href="/thing-{n}?c=red"><img src="r.png"></a>'
            f'<li><a href="/thing-{n}?c=blue"><img src="b.png"></a></ul>'
        )

    assert results(f"<div>{''.join(card(n, links(n)) for n in range(1, 6))}</div>").product_urls == things(
        range(1, 6)
    )


def test_sold_out_cards_without_a_price_are_kept():
    cards = grid(range(1, 30))
    for number in range(3, 30):
        cards = cards.replace(f"${number}.50", "Sold out")
    assert results(cards).product_urls == things(range(1, 30))


@pytest.mark.parametrize(
    ("outer", "row"),
    [
        ("table", '<tr><td><a href="/thing-{0}">Thing {0}</a></td><td>{0},50 €</td></tr>'),
        ("ul", '<li><a href="/thing-{0}">Thing {0}</a> £{0}.50</li>'),
        ("div", '<a href="/thing-{0}"><img src="a.jpg"><b>Thing {0}</b><i>${0}</i></a>'),
        ("ul", '<li class="product"><a href="/thing-{0}">Thing {0}</a></li>'),
        (
            "div",
            '<div class="c{0}x"><div class="x{0}y"><a href="/thing-{0}"><img></a></div>${0}</div>',
        ),
        (
            "div",
            '<article><header><h2><a href="/thing-{0}">Thing {0}</a></h2></header>${0}</article>',
        ),
    ],
)
def test_results_are_found_in_any_layout(outer, row):
    rows = "".join(row.format(number) for number in range(1, 5))
    assert results(f"<{outer}>{rows}</{outer}>").product_urls == things(range(1, 5))


def test_results_in_titled_groups_are_all_kept():
    groups = f"<section><h2>Pots</h2>{grid(range(1, 9))}</section><section><h2>Lids</h2>{grid([9])}</section>"
    assert results(groups).product_urls == things(range(1, 10))


@pytest.mark.parametrize("notice", ["No results for “thing”.", "Leider keine Treffer", "0 results"])
@pytest.mark.parametrize("below", ["", f"<h2>Popular right now</h2>{grid(range(1, 5))}"])
def test_a_search_that_found_nothing_lists_nothing(notice, below):
    found = results(f"<p>{notice}</p>{below}{SCRIPT}")
    assert (found.kind, found.product_urls, found.obstacle, found.needs_rendering) == (
        "listing",
        [],
        None,
        False,
    )


@pytest.mark.parametrize(
    "notice", ["<p>20 results</p>", "<p hidden>No results</p>", "<p>No products in the cart.</p>"]
)
def test_other_notices_do_not_hide_the_results(notice):
    assert results(f"{notice}<p>Sort by</p><p>Price</p>{grid([1, 2])}").product_urls == things([1, 2])


def test_an_item_list_stands_in_for_a_grid_that_a_script_draws():
    entries = [{"@type": "ListItem", "url": url} for url in things([1, 2])]
    found = results(SCRIPT, head=jsonld({"@type": "ItemList", "itemListElement": entries}))
    assert (found.product_urls, found.needs_rendering) == (things([1, 2]), False)


@pytest.mark.parametrize("count", [1, 3])
def test_a_load_more_fragment_is_a_listing(count):
    cards = "".join(map(card, range(1, count + 1)))
    html = f'{cards}<button data-url="/more?page=3">Load more</button>'
    for body in (html, json.dumps({"html": cards, "next_url": "/more?page=3"})):
        found = extract(body, f"{SHOP}/more?page=2")
        assert (found.kind, found.product_urls) == ("listing", things(range(1, count + 1)))
        assert found.next_url == f"{SHOP}/more?page=3"


@pytest.mark.parametrize(
    ("control", "needed"),
    [
        ("<button>Load more</button>", True),
        ('<div class="infinite-scroll-sentinel"></div>', True),
        ('<div class="pagination"><button>1</button><button>2</button><button>Next</button></div>', True),
        ('<button data-url="?page=2">Load more</button>', False),
        ("<button disabled>Load more</button>", False),
        ('<div class="filters"><button>Show more</button></div>', False),
        ("", False),
    ],
)
def test_a_listing_needs_a_browser_only_when_a_script_alone_brings_the_rest(control, needed):
    assert results(grid([1, 2, 3]) + control + SCRIPT).needs_rendering is needed


@pytest.mark.parametrize(
    "card",
    [
        '<li><a href="/p/{number}"><img src="/t.png"><h6>{name} set</h6><b>Sale</b><b>£9.20</b></a></li>',
        '<li><h5><a href="/p/{number}">{name} set</a></h5>£9.20<a href="/p/{number}">Go</a></li>',
        '<li><a href="/p/{number}"><img src="/t.png" alt="{name} set"></a><s>£12.00</s><b>£9.20</b></li>',
    ],
)
def test_a_card_promises_a_name_and_a_price(card):
    document = Document(small_category(card), f"{SHOP}/tea")
    assert card_of(document, Listing(document).cards[0]) == Card("Tea set", Decimal("9.20"))


PROSE = "<p>An engraving on its lid costs £{} for each letter, and is ready within two or three days.</p>"


@pytest.mark.parametrize(
    ("terms", "price"),
    [
        ('<s>£9.20</s><img src="/free.png" alt="Free">', None),
        ('<span class="line-through">£9.20</span>', None),
        ('<span class="regular-price">£9.20</span>', Decimal("9.20")),
        (PROSE.format("0.05") + '<span class="regular-price">£9.20</span>', Decimal("9.20")),
        (PROSE.format("12.00") + "<span>£9.20</span>", Decimal("9.20")),
        (PROSE.format("0.05") + "<span>Call us</span>", None),
    ],
)
def test_a_struck_amount_or_one_in_the_description_is_no_card_s_price(terms, price):
    card = '<li><h5><a href="/p/{number}"><img src="/t.png">{name} set</a></h5>' + terms + "</li>"
    document = Document(small_category(card), f"{SHOP}/tea")
    product = card_product(document, Listing(document).cards[0])
    assert (product and (product.price, product.list_price)) == (price and (price, None))


def small_category(card, above=""):
    cards = "".join(card.format(number=number, name=name) for number, name in enumerate(("Tea", "Tin cup")))
    return f"<title>Tea</title><main><h1>Tea</h1>{above}<div>{cards}</div></main>"


@pytest.mark.parametrize(
    "card",
    [
        '<div><form><div><a href="/tea/{number}-x"><img src="/t.png"></a></div>'
        '<div><a href="/tea/{number}-x">{name}</a></div><div class="price">£{number}9.20</div>'
        "<button>Add to basket</button></form></div>",
        '<div itemscope itemtype="https://schema.org/Product"><h3 itemprop="name">'
        '<a itemprop="url" href="/tea/{number}-x">{name}</a></h3>'
        '<p itemprop="offers" itemscope itemtype="https://schema.org/Offer">'
        '<span itemprop="price" content="9.2">£9.20</span></p></div>',
    ],
)
def test_a_small_category_does_not_borrow_a_product_from_its_cards(card):
    page = extract(small_category(card), f"{SHOP}/tea")
    assert (page.kind, len(page.product_urls)) == ("listing", 2)


@pytest.mark.parametrize(
    ("statement", "total"),
    [
        ("Showing 1–2 of 1,234 results", Total(1234, before=0)),
        ("Displaying <b>11</b> to <b>12</b> (of <b>12</b> Products)", Total(12, before=10)),
        ("Näytetään 1–2 / 40", Total(40, before=0)),
        ("67件中 1-2件", Total(67, before=0)),
        ("You have seen 2 of 120 products", Total(120)),
        ("31 products", Total(31)),
        ("1.200 Artikel", Total(1200)),
        ("About 500 results", Total(500, is_exact=False)),
        ("1,000+ results", Total(1000, is_exact=False)),
        ("3 items in your cart", None),
        ("24 products per page", None),
        ("Buy any 3 products and save", None),
        ('<a href="/kettles">5 products</a>', None),
        ("Displaying 1 to 6 (of 254 Reviews)", None),
        ("Token 1e2a2978f", None),
        ("Expected 01/15/2027</p><p>Products", None),
    ],
)
def test_a_total_is_read_only_where_it_surely_counts_the_results(statement, total):
    card = (
        '<li><a href="/p/{number}"><img src="/t.png"><h3>{name}</h3></a><span class="price">£9.20</span></li>'
    )
    assert extract(small_category(card, f"<p>{statement}</p>"), f"{SHOP}/search?q=tea").total == total


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize(
    "entry",
    [
        '<li><a href="/thing-{0}">{1}</a></li>',
        '<a href="/thing-{0}">{1}</a><br>',
        '<article><h2><a href="/thing-{0}">{1}</a></h2><p>It is made of copper.</p></article>',
    ],
)
def test_results_with_no_price_and_no_picture_are_known_by_the_searched_words(entry, count):
    names = ["Copper thing", "Lid", "Steel things", "Spout", "Handle"][:count]
    entries = "".join(entry.format(number, name) for number, name in enumerate(names))
    others = '<p>Try <a href="/search?q=things">things</a>, or <a href="/advice">ask us</a>.</p>'
    assert results(f"{others}<div>{entries}</div>").product_urls == things(range(count))


def test_a_search_that_waits_for_its_script_is_not_answered_by_a_bare_link():
    found = results(f'<div id="results"></div><p><a href="/guide">How to choose a thing</a></p>{SCRIPT}')
    assert found.needs_rendering


def test_a_brand_s_page_with_one_card_is_a_listing():
    only = '<a href="/thing-1"><img src="/1.jpg"></a><a class="name" href="/thing-1">Thing 1</a>'
    found = results(
        f'<div>{only}<p class="price">$5.00</p><button>Add to cart</button></div>', f"{SHOP}/brands/acme"
    )
    assert (found.kind, found.product_urls) == ("listing", things([1]))


def test_a_list_page_that_names_a_category_is_a_listing_with_one_card():
    only = '<a href="/thing-1"><img src="/1.jpg">Thing 1<p>$5.00</p></a><button>Add to cart</button>'
    found = results(f"<div>{only}</div>", f"{SHOP}/products/list?category_id=1")
    assert (found.kind, found.product_urls) == ("listing", things([1]))


def test_the_page_above_a_category_is_not_its_subcategory():
    links = '<ul><li><a href="/list">All</a></li><li><a href="/list?category_id=8">Lids</a></li></ul>'
    navigation = Navigation(Document(page(f"<h1>Kettles</h1>{links}"), f"{SHOP}/list?category_id=7"))
    below = [link.url for link in navigation.category_links([]) if link.kinship == Kinship.SUBCATEGORY]
    assert below == [f"{SHOP}/list?category_id=8"]


def test_the_page_s_only_products_are_its_results_though_their_wrapper_is_named_for_a_menu():
    found = extract(
        page(f'<div class="category_menu_7">{grid([1, 2, 3])}</div>', title="Things"), f"{SHOP}/things"
    )
    assert found.product_urls == things([1, 2, 3])
