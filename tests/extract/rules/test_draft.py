import tomllib

from crawler.extract import Document, read
from crawler.extract.finish import finish_all
from crawler.extract.rules import parse
from crawler.extract.rules.teaching.draft import draft
from crawler.extract.rules.teaching.specimen import Specimen
from tests.extract.markup import SHOP, card, declared, grid, page


def rules_file(documents):
    return draft([Specimen.of(each) for each in documents])


def tables(text):
    return tomllib.loads(text)["shop"]["shop.example"]


def review(number):
    return (
        f'<li class="review"><b class="author">Ann {"KLMN"[number % 4]}.</b><time>2024-03-0{number}</time>'
        f'<span class="stars">{number} out of 5</span><p class="text">Used it {number} times a day.</p></li>'
    )


def kettle(number, *, on_sale=False):
    was = f'<del><span class="amount">${number}5.00</span></del> ' if on_sale else ""
    body = (
        f'<div class="buy-box"><h1>Kettle Mark {number}</h1><ul><li>Model: K-{number}</li></ul>'
        f'<p>{was}<b class="now"><span class="amount">${number}0.00</span></b></p>'
        "<button>Add to cart</button></div>"
        f'<ol id="reviews">{review(number)}{review(number + 1)}</ol>'
    )
    return Document(page(body, title=f"Kettle Mark {number}"), f"{SHOP}/thing-{number}", expect="product")


def results(number):
    onward = f'<a class="onward" href="/search?q=k&page={number + 1}">Next</a>'
    return Document(page(f"<h1>Results</h1>{grid(range(1, 9))}{onward}"), f"{SHOP}/search?q=k&page={number}")


def test_the_rule_for_products_takes_the_link_that_has_the_name():
    cards = (card(n, f'<a class="count" href="/thing-{n}#reviews">(3)</a>') for n in range(1, 9))
    listing = Document(page(f"<h1>Results</h1><div>{''.join(cards)}</div>"), f"{SHOP}/search?q=k")

    assert tables(rules_file([listing]))["listing"] == {"products": "div.tile a"}


def test_the_rules_give_the_reader_s_own_answers_on_other_pages():
    text = rules_file([results(1), kettle(1), kettle(2, on_sale=True), kettle(3)])
    learnt = tables(text)
    assert learnt["listing"] == {"products": "div.tile a", "next": "a.onward"}
    assert learnt["product"]["name"] == "div.buy-box h1"  # a bare h1 is on the listing too
    assert learnt["product"]["price"] == "b.now"  # span.amount is also the former price
    assert {"block", "author", "rating", "body", "published"} == learnt["reviews"].keys()
    ruled, own = parse(text, SHOP).read(kettle(4, on_sale=True)), read(kettle(4, on_sale=True))
    assert (ruled.product.price, ruled.product.sku, ruled.product.sources["sku"]) == (40, "K-4", "rules")
    ruled.product.sources = own.product.sources
    assert (ruled.product, finish_all(ruled.comments)) == (own.product, finish_all(own.comments))
    assert parse(text, SHOP).read(results(2)).next_url == f"{SHOP}/search?q=k&page=3"


def test_a_value_from_markup_is_selected_there():
    html = page("<h1>Copper Kettle</h1>", declared(**{"it's": {"sku": "x"}}, sku="CK-1"))
    learnt = tables(rules_file([Document(html, SHOP)]))["product"]
    assert (learnt["sku"], learnt["price"]) == ({"jmespath": "sku"}, {"jmespath": "offers.price"})


def test_a_page_with_nothing_on_it_gives_no_rules():
    assert rules_file([Document(page("<h1>About us</h1>"), SHOP)]) is None


def test_a_card_is_selected_by_its_name_and_not_by_its_stars():
    card = (
        '<li><a class="votes" href="/p/{0}">(7)</a><a class="name" href="/p/{0}">Kettle {0}</a> $2{0}.00</li>'
    )
    html = page(f"<h1>Results</h1><ul>{''.join(map(card.format, range(8)))}</ul>")
    learnt = tables(rules_file([Document(html, f"{SHOP}/search?q=k")]))
    assert learnt["listing"] == {"products": "a.name"}


def test_a_draft_is_for_its_own_shop_and_leaves_other_layouts_to_the_guess():
    text = rules_file([kettle(1), kettle(2), kettle(3)])
    other_layout = Document(page("<h1>Copper Kettle</h1>", declared()), f"{SHOP}/copper")

    assert not parse(text, "https://other.example/").product
    assert parse(text, SHOP).read(other_layout).product.price == 40
