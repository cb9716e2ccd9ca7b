"""Codes, stock, rating, description, categories and specs."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract import extract
from crawler.extract.product.gtin import gtin
from tests.extract.markup import SHOP, declared, jsonld, page, product, stated_stock

PRICE = '<p class="price">$40.00</p>'


def told(body, **options):
    return extract(page(body, **options), f"{SHOP}/copper-kettle", expect="product").product


@pytest.mark.parametrize(
    ("forms", "stored"),
    [
        (["036000291452", "0036000291452", "00036000291452", "0 36000 29145 2"], "0036000291452"),
        (["0-8044-2957-X", "080442957x", "978-0-8044-2957-3"], "9780804429573"),
        (["96385074", "0000096385074"], "96385074"),
        (["10036000291459"], "10036000291459"),
        (["036000291453", "0804429570", "0000000000000", "12345", "٤٠٠٦٣٨١٣٣٣٩٣١", "", None], None),
    ],
)
def test_every_form_of_a_barcode_is_stored_alike(forms, stored):
    assert {gtin(form) for form in forms} == {stored}


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(10**10, 10**12 - 1))
def test_just_one_check_digit_fits(number):
    assert sum(gtin(f"{number:012}{digit}") is not None for digit in range(10)) <= 1


@pytest.mark.parametrize(
    ("details", "head"),
    [
        ("<p>UPC: 036000291452</p><p>Mfr Part #: HK-2</p>", ""),
        ("<dl><dt>EAN-13</dt><dd>0 036000 291452</dd><dt>Herstellernummer</dt><dd>HK-2</dd></dl>", ""),
        ("", declared(gtin12=36000291452, mpn="HK-2")),
        ("", declared({"price": 40, "gtin13": "0036000291452", "mpn": "HK-2"})),
        ("<p>GTIN: 036000291452</p>", declared(gtin13="0036000291453", mpn="HK-2")),
        (
            "",
            '<meta property="product:upc" content="036000291452">'
            '<meta property="product:mfr_part_no" content="HK-2">',
        ),
    ],
)
def test_the_gtin_and_the_mpn_are_read_from_any_source(details, head):
    found = product(PRICE + details, head=head)
    assert (found.gtin, found.mpn, found.sku) == ("0036000291452", "HK-2", None)


def test_a_row_s_id_in_place_of_an_mpn_is_dropped():
    assert product(PRICE, head=declared(sku="7", mpn="7")).mpn is None


@pytest.mark.parametrize(
    ("details", "declared_sku", "sku"),
    [
        ("<ul><li>Model: KETTLE</li></ul>", None, "KETTLE"),
        ("<p>Model: X-1</p><p>SKU: CK-100</p>", None, "CK-100"),
        ("<select><option>Reference: lowest first</option></select>", None, None),
        ("<p>UPC: 9780804429573</p>", None, "9780804429573"),
        ("<p>EAN: 9780804429574</p>", None, None),
        ('<script>var v = [{"sku": "CK-1"}]</script>', None, "CK-1"),
        ('<script>var v = [{"sku": "CK-1"}, {"sku": "CK-2"}]</script>', None, None),
        ('<ul><li>SKU: CK-1 <a href="/i?manufacturer_id=2"><img src="m.png"></a></li></ul>', None, "CK-1"),
        ("<p>Model 3 is the largest</p>", None, None),
        ("<ul><li>Product Code: <span>Copper Two</span></li></ul>", None, "Copper Two"),
        ("<table><tr><th>UPC</th><td>a897fe39b105</td></tr></table>", None, "a897fe39b105"),
        ("<p>Product code: 141677</p>", "10134622", "141677"),
        ("<p>Item no. 141677</p><p>SKU: CK-100</p>", "CK-100", "CK-100"),
        ("<p>Code: SAVE10</p>", "CK-100", "CK-100"),
        ("<p>Model: X-1</p>", "CK-100", "CK-100"),
    ],
)
def test_the_sku_is_the_code_that_the_page_prints(details, declared_sku, sku):
    assert product(PRICE + details, head=declared(sku=declared_sku)).sku == sku


def test_a_model_in_brackets_is_no_part_of_the_name():
    found = told("<div><h1>$40.00</h1><h1>Copper Kettle<br><span>[CK-100]</span></h1></div>")
    assert (found.name, found.sku, found.price) == ("Copper Kettle", "CK-100", 40)


@pytest.mark.parametrize(
    ("details", "word"),
    [
        ("<li>22 Units in Stock</li>", "InStock"),
        ("<li>0 Units in Stock</li>", "OutOfStock"),
        ("<li>-3 Units in Stock</li>", "OutOfStock"),
        ("<p><b>0</b> in stock</p>", "OutOfStock"),
        ("<p>In stock: no</p>", "OutOfStock"),
        ("<p>In stock (22 available)</p>", "InStock"),
        ("<p>Availability: 939</p>", "InStock"),
        ("<div><label>Availability:</label><span>In stock</span></div>", "InStock"),
        ("<p>Available, delivery time: 1-3 days</p>", "InStock"),
        ("<p>Good news: this kettle is in stock and leaves us today.</p>", "InStock"),
        ("<p>We are sorry, but this kettle is currently out of stock.</p>", "OutOfStock"),
        ('<p class="stock in-stock">Til á lager</p>', "InStock"),
        ("<p>Tell me when it is back in stock</p>", None),
        ("<p>Our chat is unavailable</p>", None),
        ("<p>Pickup:</p><p>Not available</p>", None),
        ("<p>681 sold</p>", None),
    ],
)
def test_stock_is_read_from_counts_sentences_and_names(details, word):
    assert stated_stock(PRICE + details) == word


@pytest.mark.parametrize(
    ("details", "in_markup", "word"),
    [
        ("<p>Out of stock</p><button disabled>Add to cart</button>", "InStock", "OutOfStock"),
        ("<button disabled>Sold out</button>", "InStock", "OutOfStock"),
        ("<p>Out of stock</p><button>Add to cart</button>", "InStock", "InStock"),
        ("<p>In stock</p><p>Out of stock</p>", "InStock", "InStock"),
        ("<button disabled>Add to cart</button>", "InStock", "InStock"),
        ("<p>In stock</p><button>Add to cart</button>", "OutOfStock", "InStock"),
        ("<button>Add to cart</button>", "OutOfStock", "OutOfStock"),
    ],
)
def test_declared_stock_gives_way_when_words_and_button_agree(details, in_markup, word):
    head = declared({"price": 40, "availability": in_markup})
    assert told(f"<div><h1>Copper Kettle</h1>{PRICE}{details}</div>", head=head).availability == word


@pytest.mark.parametrize(
    ("value", "count", "expected"),
    [
        ("4/10", "2,3 mil", (2, 2300)),
        ("6 / 10", "1.2k", (3, 1200)),
        ("60%", "(2)", (3, 2)),
        ("4.5 out of 5", "1,234", (4.5, 1234)),
        ("4", "12 meningen", (4, 12)),
    ],
)
def test_a_declared_rating_may_state_its_scale_and_round_its_count(value, count, expected):
    found = product(PRICE, head=declared(aggregateRating={"ratingValue": value, "reviewCount": count}))
    assert (found.rating, found.review_count) == expected


@pytest.mark.parametrize(
    ("shown", "held", "expected"),
    [("12 reviews", 2, (3.5, 12)), ("12 ratings", 2, (5, 2)), ("12 reviews", 1, (5, 2))],
)
def test_markup_that_counts_only_its_own_reviews_gives_way(shown, held, expected):
    head = declared(aggregateRating={"ratingValue": 5, "reviewCount": 2}, review=[{"name": "Good"}] * held)
    found = product(f'<div id="rating_info">3.5 average, based on <a href="#r">{shown}</a></div>', head=head)
    assert (found.rating, found.review_count) == expected


def icons(lit):
    return '<i class="fa fa-star"></i>' * lit + '<i class="fa fa-star-o"></i>' * (5 - lit)


def review(stars):
    return (
        f'<li><div class="rating">{icons(stars)}</div><b>Ann</b><p>It was {stars} out of 5 for me.</p></li>'
    )


@pytest.mark.parametrize(
    ("details", "expected"),
    [
        (f'<div class="rating">{icons(4)}</div>', (4, None)),
        (f'<div class="rating">{icons(3)} <a href="#">23 reviews</a> / <a href="#">Write</a></div>', (3, 23)),
        (f'<span class="stars">{icons(4)}</span><span>(7)</span>', (4, 7)),
        ('<div class="rating-box"><div style="width:90%"></div></div><a href="#r">2 Review(s)</a>', (4.5, 2)),
        (f'<div class="rating">{icons(5)}<span>(0)</span></div>', (None, 0)),
        ('<span id="rating-30">Rate it</span>', (None, None)),
        ("<p>4.5 (415)</p>", (4.5, 415)),
        ('<div class="menu"><i class="rating" data-average-rating="4.33"></i>٣ reviews</div>', (4.33, 3)),
        ("<p>4.5 out of 5</p><p>1.2k ratings</p>", (4.5, 1200)),
        (f"<p>{'Boils fast. ' * 200}</p><p>Current Reviews: 23</p>", (None, 23)),
        (f'<div class="rating">{icons(5)}</div><p>0 reviews</p>', (None, 0)),
        (f'<div class="rating" aria-label="0 stars">{icons(5)}</div>', (None, None)),
        (f'<div id="rating">{icons(5)} <a href="#r">Be the first to review it</a></div>', (None, None)),
        (f"<ul>{review(1)}{review(2)}{review(3)}</ul>", (None, None)),
        (f'<div id="reviews"><h2>Reviews</h2><ul>{review(1)}</ul></div>', (None, None)),
        (f'<div class="review"><span class="stars">{icons(1)}</span>Leaks.</div>', (None, None)),
    ],
)
def test_the_rating_is_the_product_s_own(details, expected):
    found = product(PRICE + details)
    assert (found.rating, found.review_count) == expected


OWN = "Beaten by hand from one sheet, it boils two litres in about four minutes."
HELP = "Need help with your order? Contact our customer service on any working day."


@pytest.mark.parametrize(
    ("before", "after", "head", "description"),
    [
        (f'<div class="product-description">{OWN}</div>', "", "", OWN),
        ("", f"<p>{HELP}</p><p>{OWN}</p>", "", OWN),
        ("", f"<div>{OWN}<p>Options:</p></div>", "", OWN),
        ("", f'<p class="short-description">{OWN[:40]}</p><h2>Description</h2><div>{OWN}</div>', "", OWN),
        ("", f"<p>{HELP}</p>", "", None),
        ("", f'<div class="help-description">{OWN}</div>', "", None),
        ("", f'<div class="description">{HELP}</div>', "", None),
        ("", "", f'<meta name="description" content="{HELP}">', None),
    ],
)
def test_the_description_is_the_product_s_own_text(before, after, head, description):
    assert (
        told(f"<div>{before}<h1>Copper Kettle</h1>{PRICE}{after}</div>", head=head).description == description
    )


def crumb(position, name, url):
    return {"@type": "ListItem", "position": position, "item": {"@id": url, "name": name}}


CRUMBS = [crumb(3, "Kettles", "/k"), crumb(1, "Shop", "/"), crumb(2, "Kitchen / Dining", "/d")]
LINKS = '<a href="/">Shop</a> :: <a href="/d">Kitchen / Dining</a> :: <a href="/k">Kettles</a>'


@pytest.mark.parametrize(
    "trail",
    [
        jsonld({"@type": "BreadcrumbList", "itemListElement": [*CRUMBS, crumb(4, "CK", "/copper-kettle")]}),
        f'<div id="navBreadCrumb">You are here: {LINKS} :: Copper Kettle</div>',
        f'<nav aria-label="Breadcrumb">{LINKS}</nav>',
        '<ol class="breadcrumb"><li><a href="/"><i class="home"></i></a></li>'
        '<li><a href="/s?q=k">Search</a></li>'
        '<li><a href="/d">Kitchen / Dining</a><div><a href="/g">Garden</a></div></li><li>Kettles</li>'
        '<li><a href="/p?id=1">Copper Kettle</a></li><li><a href="/n">Tea Pot</a></li></ol>',
    ],
)
def test_the_categories_are_the_breadcrumb_without_its_ends(trail):
    assert told(f"{trail}<div><h1>Copper Kettle</h1>{PRICE}</div>").categories == [
        "Kitchen / Dining",
        "Kettles",
    ]


ROWS = "<tr><th>Volume:</th><td>2 l</td></tr><tr><th>Colours</th><td><a>Red</a>, <a>Gold</a></td></tr>"
SPECS = {"Volume": "2 l", "Colours": "Red, Gold"}
PROPERTIES = [{"name": "Volume", "value": 2, "unitText": "l"}, {"name": "Colours", "value": ["Red", "Gold"]}]


@pytest.mark.parametrize(
    ("details", "specs"),
    [
        (f"<table>{ROWS}</table>", SPECS),
        (f"<h2>Specifications</h2><table>{ROWS.replace('th>', 'td>')}</table>", SPECS),
        (
            '<dl class="data-sheet"><dt>Volume</dt><dd>2 l</dd>'
            "<dt>Colours</dt><dd>Red</dd><dd>Gold</dd></dl>",
            SPECS,
        ),
        ('<ul class="specs"><li><b>Volume:</b> 2 l</li><li>Colours: Red, Gold</li></ul>', SPECS),
        (declared(additionalProperty=PROPERTIES), SPECS),
        (f'<table class="size-guide">{ROWS}</table>', {}),
        ("<table><tr><th>5+</th><td>$38.00</td></tr><tr><th>9+</th><td>$36.00</td></tr></table>", {}),
    ],
)
def test_the_specs_are_the_specification_table(details, specs):
    assert product(PRICE + details).specs == specs


@pytest.mark.parametrize(
    ("said", "word"),
    [
        ("None in stock", "OutOfStock"),
        ("Ce produit n'est plus en stock", "OutOfStock"),
        ("Ej i lager", "OutOfStock"),
        ("Nu op voorraad", "InStock"),
        ("No need to wait, it is in stock", "InStock"),
    ],
)
def test_in_stock_is_read_with_its_negation(said, word):
    assert product(f"<p>$40.00</p><p>{said}</p>").availability == word


@pytest.mark.parametrize(
    ("button", "word"), [("", "OutOfStock"), ("<button>Add to cart</button>", "InStock")]
)
def test_a_restock_alert_means_out_of_stock_only_in_place_of_the_buy_button(button, word):
    body = f"<div><h1>Copper Kettle</h1><p>$40.00</p>{button}<button>Notify me when available</button></div>"
    assert extract(page(body), f"{SHOP}/copper-kettle", expect="product").product.availability == word


@pytest.mark.parametrize(
    ("details", "sku"),
    [
        ("<p>Product code - K-1040</p>", "K-1040"),
        ("<p>Style: K-1040</p>", "K-1040"),
        ("<p>Style: 1950s</p>", None),
        ("<p>Item: 12 cups</p>", None),
        ('<p class="product-sku">Varnumero K-1040</p>', "K-1040"),
        ('<p class="product-sku">EAN: 4006381333931</p>', None),
    ],
)
def test_a_vague_or_unknown_label_counts_before_what_is_plainly_a_code(details, sku):
    assert product(f"<p>$40.00</p>{details}").sku == sku


def test_a_breadcrumb_that_names_only_the_shop_gives_way_to_the_category_s_link():
    trail = '<p class="breadcrumb"><a href="/">Home</a> > <a href="/shop/">Shop</a> > Copper Kettle</p>'
    link = '<p class="product_meta"><b class="posted_in"><a href="/category/kettles/">Kettles</a></b></p>'
    assert product(f"{trail}<p>$40.00</p>").categories == []
    assert product(f"{trail}<p>$40.00</p>{link}").categories == ["Kettles"]


def test_a_hidden_answer_after_a_shown_label_is_not_the_stock():
    details = "<p>$40.00</p><p>Availability: <b hidden>Out of stock</b><b>In stock</b></p>"
    assert product(details).availability == "InStock"


def test_the_withdrawn_code_of_the_rouble_is_stored_as_the_present_one():
    head = declared({"@type": "Offer", "price": "900", "priceCurrency": "RUR"})
    assert product("<p>900 руб</p>", head=head).currency == "RUB"


def test_a_heading_that_links_to_the_home_page_by_its_whole_address_is_the_logo():
    body = f'<h1><a href="{SHOP}/">Fine Kitchen Shop</a></h1><h2>Copper Kettle</h2><p>$40.00</p>'
    head = '<meta property="og:title" content="Copper Kettle">'
    found = extract(
        page(body, head, title="Fine Kitchen Shop / Copper Kettle"), f"{SHOP}/7", expect="product"
    )
    assert found.product.name == "Copper Kettle"


def test_with_no_heading_the_name_is_the_line_that_opens_a_title_of_several_parts():
    html = page(
        "<p>铜水壶</p><p>本店售价：￥310</p><p class=price>￥310</p><p>促销价：￥248</p>",
        title="铜水壶_厨房_好店 - Made with Care",
    )
    found = extract(html, f"{SHOP}/goods?id=7", expect="product").product
    assert (found.name, found.price) == ("铜水壶", 248)


@pytest.mark.parametrize(("beside", "rating"), [("", None), ("<p>3 reviews</p>", 5)])
def test_five_plain_stars_are_a_rating_only_if_someone_gave_one(beside, rating):
    stars = '<div class="rating">' + '<i class="star"></i>' * 5 + "</div>"
    assert product(f"<p>$40.00</p>{stars}{beside}").rating == rating


def test_the_name_is_no_description():
    head = '<meta property="og:description" content="Copper Kettle">'
    assert product('<p class="price">$40.00</p>', head=head).description is None


def test_links_with_arrows_between_them_are_a_breadcrumb():
    trail = (
        '<div><a href="/">Top</a> » <a href="/c/kitchen">Kitchen</a> » <a href="/c/kettles">Kettles</a></div>'
    )
    body = f'{trail}<h1>Copper Kettle</h1><p class="price">$40.00</p><button>Add to cart</button>'
    assert extract(page(body), f"{SHOP}/copper-kettle").product.categories == ["Kitchen", "Kettles"]


def test_a_hidden_buy_button_does_not_outweigh_the_words():
    body = (
        '<h1>Copper Kettle</h1><p class="price">$40.00</p><p>Availability: <span>Out of stock</span></p>'
        '<button class="is-hidden">Add to cart</button>'
    )
    assert extract(page(body), f"{SHOP}/copper-kettle").product.availability == "OutOfStock"


def crumbs(*names):
    items = [{"@type": "ListItem", "position": place, "name": name} for place, name in enumerate(names)]
    return jsonld({"@type": "BreadcrumbList", "itemListElement": items})


@pytest.mark.parametrize("first", [("Home", "Ashby"), ("Home", "Brand", "Ashby")])
def test_a_trail_by_the_brand_gives_way_to_one_by_the_category(first):
    head = declared(brand="Ashby") + crumbs(*first) + crumbs("Home", "Kitchen")
    assert product("", head=head).categories == ["Kitchen"]


@pytest.mark.parametrize(("href", "brand"), [("/", None), ("/brands/ashby", "Ashby")])
def test_the_shop_s_logo_is_no_brand(href, brand):
    assert product(f'<a class="brand" href="{href}">Ashby</a><p class="price">$40.00</p>').brand == brand


def test_a_thumbnail_gives_the_picture_that_it_links_to():
    picture = '<a href="/kettle.jpg"><img src="/kettle-74x74.jpg" alt="Copper Kettle"></a>'
    assert product(f'{picture}<p class="price">$40.00</p>').images == [f"{SHOP}/kettle.jpg"]


def test_a_comment_in_the_markup_does_not_hide_the_stars():
    stars = '<i class="fa-star"></i>' * 3 + '<i class="fa-star-o"></i>' * 2
    widget = f'<div class="rating"><p>{stars}</p><!-- sharing buttons --></div>'
    assert product(f'<p class="price">$40.00</p>{widget}').rating == 3
