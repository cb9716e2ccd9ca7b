"""Small shops for the tests of the layout. A test gives only the part of the theme that it is about."""

from decimal import Decimal

from crawler.extract import Document, extract_shop
from crawler.extract.layout import learn, observe
from tests.extract.markup import SHOP, jsonld, page

NAMES = ["Alder", "Birch", "Cedar", "Elm", "Garnet", "Heron", "Iris", "Larch", "Maple", "Rowan"]
NUMBERS = range(len(NAMES))
BUY = '<form class="cart"><button class="buy">Add to cart</button></form>'


def name(number):
    return f"{NAMES[number]} Kettle"


def price(number):
    return Decimal("21.90") + 7 * number


def url(number):
    return f"{SHOP}/products/{NAMES[number].lower()}-kettle"


def printed(number):
    return f'<p class="price">${price(number)}</p>'


def markup(number, **offer):
    offer = {"@type": "Offer", "price": str(price(number)), "priceCurrency": "USD"} | offer
    return {"@type": "Product", "name": name(number), "offers": offer}


def product_page(number, details=None, *, data=None, buy=BUY, title=None, after=""):
    """`(html, url, expect)`, with the price in a plain place unless `details` is given."""
    body = (
        f'<div class="product"><div class="gallery"><img class="photo" src="/{number}.jpg"></div>'
        f'<div class="summary"><h1 class="product-title">{name(number)}</h1>'
        f"{printed(number) if details is None else details}{buy}"
        f'<ul class="facts"><li class="weight">{600 + number} g</li></ul></div></div>{after}'
    )
    html = page(body, jsonld(data) if data else "", title=title or f"{name(number)} | Shop")
    return html, url(number), "product"


def listing(amount=price):
    cards = "".join(
        f'<div class="tile"><a href="{url(n)}"><img src="/{n}.jpg"></a>'
        f'<h3><a href="{url(n)}">{name(n)}</a></h3><span>${amount(n)}</span></div>'
        for n in NUMBERS
    )
    return page(f"<h1>Kettles</h1><div>{cards}</div>", title="Kettles"), f"{SHOP}/category/kettles", None


def products(make, *others):
    """The products of a shop whose pages `make` gives by their number."""
    return [each.product for each in extract_shop([*map(make, NUMBERS), *others])[: len(NUMBERS)]]


def layout_of(make=product_page):
    pages = [*map(make, NUMBERS), listing()]
    return learn(observe(Document(html, address, expect=expect)) for html, address, expect in pages)
