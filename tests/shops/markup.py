"""Pieces of shops' pages."""

import json

from tests.support.site import Reply, listing_page, product_page

CAPTCHA = "<html><title>One moment</title><body><h1>Are you a robot?</h1></body></html>"
BLOCK = "<html><title>Access denied</title><body><h1>Access denied</h1></body></html>"
LOGIN = (
    '<html><body><h1>Sign in</h1><form method="post"><input type="password" name="p"></form></body></html>'
)
MISSING = "<html><title>Oops</title><body><h1>Page not found</h1></body></html>"


def as_json(data, status=200):
    return Reply(json.dumps(data), status, {"Content-Type": "application/json"})


def authors(*numbers):
    return sorted(f"Reviewer {number}" for number in numbers)


def reviews(*numbers):
    return "".join(
        f'<div class="review"><span class="review-author">Reviewer {number}</span>'
        f'<time class="review-date">2025-01-{number % 28 + 1:02}</time>'
        '<span class="stars" aria-label="4 out of 5 stars"></span>'
        f'<p class="review-body">It has boiled water for {number} weeks now.</p></div>'
        for number in numbers
    )


def review_section(inside):
    return f'<section id="reviews"><h2>Customer reviews</h2>{inside}</section>'


def review_page(*numbers, next_url=None):
    pager = f'<a rel="next" href="{next_url}">Next</a>' if next_url else ""
    return f"<html><body>{review_section(reviews(*numbers) + pager)}</body></html>"


def linking_to_reviews(path):
    return product_page("Kettle", extra=review_section(f'<a href="{path}/reviews">See all reviews</a>'))


def declaring(count, extra):
    rating = f'"aggregateRating": {{"ratingValue": 4, "reviewCount": {count}}}, "offers"'
    return product_page("Kettle", extra=extra).replace('"offers"', rating)


def cards(*links):
    page = listing_page(*links)
    return page[page.index("<li") : page.index("</ul>")]


def any_product(asked):
    return product_page(f"Kettle {asked.path.rpartition('/')[2]}")


def shell(script):
    """`draw(html)` fills the page."""
    draw = "const draw = (html) => { document.getElementById('app').innerHTML = html; };"
    return f'<html><body><div id="app"></div><script>{draw}\n{script}</script></body></html>'


def drawn_product(name):
    """The script of a shell."""
    html = f'<h1>{name}</h1><p class="price">€12.50</p><p>SKU: K-100</p><button>Add to cart</button>'
    return f"draw(`<main>{html}</main>`);"
