"""A shop whose products state their terms in a table, with the rows in another order on every page."""

import random
from decimal import Decimal

PAGE_SIZE = 25


def terms(number):
    """A product's price for trade customers, which the markup does not have, and its time of delivery."""
    return Decimal(f"{20 + number}.99"), f"{1 + number % 5} to {3 + number % 7} days"


def _euros(amount):
    return f"{amount:.2f} €".replace(".", ",")


def _product(number):
    price, delivery = terms(number)
    shown = _euros(price) if number % 4 else f"<del>{_euros(price + 9)}</del> <b>{_euros(price)}</b>"
    rows = [("Trade price", shown), ("Price", _euros(price + 5)), ("Delivery", delivery)]
    rows += [("Returns", f"{2 + number % 3} to 4 days"), ("Weight", f"{number} g")][: number % 3]
    random.Random(number).shuffle(rows)
    table = "".join(
        f'<tr><td class="x7k">{label}</td><td class="q2f">{value}</td></tr>' for label, value in rows
    )
    return f"""<html lang="en"><head><title>Kettle Mark {number}</title><script type="application/ld+json">
    {{"@type": "Product", "name": "Kettle Mark {number}",
      "offers": {{"price": "{price + 5}", "priceCurrency": "EUR"}}}}</script></head><body>
    <header><a href="/">Kettles</a><p>We deliver in 2 to 4 days</p></header><main>
    <h1>Kettle Mark {number}</h1><table>{table}</table><button>Add to cart</button></main></body></html>"""


def _listing(page, products):
    numbers = range((page - 1) * PAGE_SIZE + 1, min(page * PAGE_SIZE, products) + 1)
    cards = "".join(
        f'<li class="product"><a href="/p/{number}"><img src="/{number}.png" alt="">'
        f'<h2>Kettle Mark {number}</h2></a><span class="price">{_euros(terms(number)[0] + 5)}</span></li>'
        for number in numbers
    )
    pager = f'<a rel="next" href="/search?q=k&page={page + 1}">Next</a>' * (numbers[-1] < products)
    return f"""<html lang="en"><head><title>Search results</title></head><body><main><h1>Search results</h1>
    <p>{products} results</p><ul class="products">{cards}</ul>{pager}</main></body></html>"""


def pages(products):
    listings = {
        f"/search?q=k&page={n}": _listing(n, products) for n in range(1, -(-products // PAGE_SIZE) + 1)
    }
    first = _listing(1, products)
    return {"/": first, "/search?q=k": first, **listings} | {
        f"/p/{n}": _product(n) for n in range(1, products + 1)
    }
