import json
from decimal import Decimal

import pytest

from crawler.extract.document import Document
from crawler.extract.finish import finish
from crawler.extract.page import Route
from crawler.extract.rules import parse
from tests.extract.reviews.reading import URL, block, fields, jsonld, page

PRODUCT = jsonld(
    {"@type": "Product", "name": "Blue Kettle", "sku": "K1", "offers": {"price": "9", "priceCurrency": "EUR"}}
)
ROWS = "".join(
    f"<tr class=r id=review-{number}><td>{name}</td><td data-n={stars}>25.03.2024</td><td>"
    "<p>Hm.</p><p>Well.</p></td></tr>"
    for number, name, stars in [(71, "Ada", 4), (93, "Bo", 2)]
)
ROW_RULES = """[reviews]
block = "table > tbody > tr.r"
author = "td:first-child"
rating = "td::attr(data-n)"
body = "./td[3]"
"""


def read(rules, body, url=URL, **options):
    return parse(rules).read(Document(page(body), url), **options)


@pytest.mark.parametrize(
    ("field", "rule", "body", "expected"),
    [
        ("price", '"#x"', "<b id=x>1.299,50 €</b>", Decimal("1299.50")),
        ("price", '"#x"', "<b id=x>€12<sup>99</sup></b>", Decimal("12.99")),
        ("price", '"#x::attr(data-p)"', "<b id=x data-p=1.299></b>", Decimal("1.299")),
        (
            "price",
            '{ jmespath = "item.cost" }',
            '<script type="application/json">{"item": {"cost": 7.5}}</script>',
            Decimal("7.5"),
        ),
        ("sku", """'//th[.="Code"]/../td'""", "<table><tr><th>Code<td> A-7 </table>", "A-7"),
        ("sku", """{ xpath = 'substring-after(//b, "No. ")' }""", "<b>No. 42</b>", "42"),
        ("currency", '"#x"', "<b id=x>12 zł</b>", "PLN"),
        ("availability", '"#x"', "<b id=x>Sold out</b>", "OutOfStock"),
        (
            "availability",
            '{ jmespath = "ok" }',
            '<script>window.__STATE__ = {"ok": false, "price": 1}</script>',
            "OutOfStock",
        ),
        ("description", '"#x p"', "<div id=x><p>A &lt; <b>B</b></p><p>C</p></div>", "A < B\nC"),
        (
            "images",
            '"#x img"',
            "<p id=x><img src=/a.jpg><img data-src=/b.jpg></p>",
            ["https://shop.example/a.jpg", "https://shop.example/b.jpg"],
        ),
        ("rating", '"#x"', "<b id=x>9 out of 10</b>", 4.5),
        ("review_count", '"#x"', "<b id=x>(1,204 reviews)</b>", 1204),
    ],
)
def test_a_rule_overrides_its_field_and_the_rest_stays_automatic(field, rule, body, expected):
    product = finish(read(f"[product]\n{field} = {rule}", PRODUCT + body).product)
    assert (getattr(product, field), product.sources[field]) == (expected, "rules")
    assert (product.name, product.sources["name"]) == ("Blue Kettle", "json-ld")


def test_a_rule_that_matches_nothing_gives_nothing_rather_than_the_guess():
    product = read('[product]\nprice = ".absent"', PRODUCT).product
    assert (product.price, "price" in product.sources) == (None, False)


def test_rules_make_a_product_of_a_page_that_was_not_seen_as_one():
    found = read('[product]\nname = "h1"\nprice = "i"', "<i>12</i>", "https://shop.example/x")
    assert (found.kind, found.product.name, found.product.price) == ("product", "Blue Kettle", 12)


def test_the_same_rules_tell_a_listing_from_a_product_with_related_cards():
    rules = '[product]\nprice = "i"\nsku = "u"\n[listing]\nproducts = ".c"\nnext = "#n"'
    cards = (
        '<p class=c><a href="/a#x">A</a><i>1</i></p><a href=/b><b class=c>B</b></a><i>2</i>'
        '<a id=n href="?from=b">?</a>'
    )
    listing = read(rules, cards, "https://shop.example/s")
    assert (listing.kind, listing.next_url) == ("listing", "https://shop.example/s?from=b")
    assert listing.product_urls == ["https://shop.example/a", "https://shop.example/b"]
    assert read(rules, f"{PRODUCT}<u>K</u>{cards}").kind == "product"
    assert read(rules, cards, expected="product").kind == "product"


def test_rules_do_not_make_a_product_of_a_captcha():
    document = Document("<title>Just a moment...</title><h1>Wait</h1>", URL)
    assert parse('[product]\nname = "h1"').read(document, "product").obstacle == "CAPTCHA"


def test_one_field_of_the_reviews_can_be_overridden():
    found = read('[reviews]\ntitle = "u"', PRODUCT + block(more="<u>Mine</u>") + block("Bo"))
    assert fields(found.comments, "author", "title") == [("Ada K.", "Mine"), ("Bo", None)]


def test_the_fields_of_a_block_that_have_no_rule_are_read_automatically():
    comments = [finish(each) for each in read(ROW_RULES, f"{PRODUCT}<table>{ROWS}</table>").comments]
    assert fields(comments, "review_id", "author", "rating", "body", "published") == [
        ("71", "Ada", 4, "Hm.\nWell.", "2024-03-25"),
        ("93", "Bo", 2, "Hm.\nWell.", "2024-03-25"),
    ]


def test_a_link_rule_replaces_the_routes_that_were_guessed():
    links = '<a href="/p/blue-kettle/reviews">All reviews</a><a id=x href="/voices/7">?</a>'
    assert read('[reviews]\nlink = "#x"', PRODUCT + links).review_routes == [
        Route("html", "https://shop.example/voices/7")
    ]


@pytest.mark.parametrize(("rule", "expected"), [("", "?page=2"), ('next = "#n"', "?from=93")])
def test_a_ruled_page_of_reviews_leads_on_by_its_rule_or_its_pager(rule, expected):
    text = page(f'<table>{ROWS}</table><a rel=next href="?page=2">Next</a><a id=n href="?from=93">?</a>')
    answer = parse(ROW_RULES + rule).read_route(Route("html", f"{URL}/r"), text, URL)
    assert (len(answer.comments), answer.routes) == (2, [Route("html", f"{URL}/r{expected}")])


def test_reviews_in_json_are_read_by_jmespath():
    rules = parse("""[reviews]
        block = { jmespath = "d.rows" }
        body = { jmespath = "t" }
        rating = { jmespath = "s.n" }
        next = { jmespath = "d.onward" }""")
    text = json.dumps({"d": {"rows": [{"author": "Ada", "t": "Fine.", "s": {"n": 3}}], "onward": "/r?c=2"}})
    answer = rules.read_route(Route("html", URL), text, URL)
    assert fields(answer.comments, "author", "rating", "body") == [("Ada", 3, "Fine.")]
    assert answer.routes == [Route("html", "https://shop.example/r?c=2")]


@pytest.mark.parametrize(
    "rule",
    ['"*"', '"//comment() | //@*"', '{ xpath = "1 div 0" }', '{ jmespath = "*" }', '{ jmespath = "abs(@)" }'],
)
def test_a_rule_may_select_anything_at_all(rule):
    keys = {
        "product": "name sku price currency availability description images rating review_count",
        "listing": "products next",
        "reviews": "link next block",
    }
    rules = parse(
        "".join(f"{table}.{key} = {rule}\n" for table, names in keys.items() for key in names.split())
    )
    assert rules.read(Document(page(f"{PRODUCT}<!-- c -->{block()}"), URL), "product").kind == "product"
    assert rules.read_route(Route("html", URL), "", URL).comments == []
