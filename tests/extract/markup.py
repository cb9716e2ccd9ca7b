"""Small pages for the extraction tests."""

import json

from crawler.extract import extract

SHOP = "https://shop.example"
MENU = "".join(f'<a href="/{name}">{name.title()}</a>' for name in ("kitchen", "garden", "tools", "sale"))


def page(body, head="", lang="en", title="Copper Kettle | Shop"):
    return (
        f'<!doctype html><html lang="{lang}"><head><title>{title}</title>{head}</head><body>'
        f"<header><nav>{MENU}</nav><p>Free delivery over $50</p></header><main>{body}</main>"
        '<footer><a href="/terms">Terms</a></footer></body></html>'
    )


def jsonld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def product(details, url=f"{SHOP}/copper-kettle", **options):
    """The product on a page that has no structured data, unless `head` brings some."""
    body = f"<div><h1>Copper Kettle</h1>{details}<button>Add to cart</button></div>"
    return extract(page(body, **options), url).product


def stated_stock(details):
    """The availability by the page's words alone, which the buy button's does not hide."""
    found = extract(page(f"<div><h1>Copper Kettle</h1>{details}<button>Add to cart</button></div>"), SHOP)
    return None if "only the buy button" in str(found.reasons) else found.product.availability


def card(number, extra=""):
    return (
        f'<div class="tile"><a href="/thing-{number}"><img src="/{number}.jpg"></a>'
        f'<h3><a href="/thing-{number}">Thing {number}</a></h3><span>${number}.50</span>{extra}</div>'
    )


def grid(numbers):
    return f"<div>{''.join(map(card, numbers))}</div>"


def things(numbers):
    return [f"{SHOP}/thing-{number}" for number in numbers]


def declared(offers=None, **properties):
    """JSON-LD for the product of `product`."""
    offers = {"@type": "Offer", "price": "40.00", "priceCurrency": "USD"} if offers is None else offers
    return jsonld({"@type": "Product", "name": "Copper Kettle", "offers": offers, **properties})
