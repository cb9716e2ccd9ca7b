"""A shop with no markup for machines, whose pages a test can bend one at a time."""

from urllib.parse import parse_qs, urlsplit

from tests.support.site import Reply

ACTIONS = (
    '<a href="/cart/add?id=1">Buy</a><a href="/?add-to-cart=1">Buy</a><a href="/wishlist/add/1">Wish</a>'
    '<a href="/index.php?action=buy_now&products_id=1">Buy</a><a href="/compare?add=1">Compare</a>'
    '<a href="/logout">Leave</a><a href="/?currency=GBP">Pounds</a><a href="/index.php?set_currency=2">$</a>'
)


def page(heading, content="", menu=(), lang="en"):
    links = "".join(f'<li><a href="{path}">{path.strip("/")}</a></li>' for path in menu)
    return (
        f'<html lang="{lang}"><head><title>{heading}</title></head><body><nav><ul>{links}</ul>{ACTIONS}</nav>'
        f"<main><h1>{heading}</h1>{content}</main></body></html>"
    )


def name_of(number):
    return f"{'Kettle' if number % 2 else 'Toaster'} {number}"


def path_of(number):
    return f"/p/{name_of(number).lower().replace(' ', '-')}"


def grid(numbers, link=path_of):
    cards = "".join(
        f'<li class="product"><a href="{link(number)}"><img src="/{number}.png" alt="">'
        f'<h2>{name_of(number)}</h2></a><span class="price">€{number}.99</span>'
        f'<a href="/cart/add?id={number}">Add to cart</a></li>'
        for number in numbers
    )
    return f'<ul class="products">{cards}</ul>'


def product(number, extra=""):
    buy = f'<p class="price">€{number}.99</p><button>Add to cart</button>'
    return page(name_of(number), buy + extra)


def any_product(asked):
    """For every path that ends in a product's name. Any other is not found."""
    *_, last = urlsplit(asked.path).path.partition(";")[0].removesuffix(".html").split("-")
    return product(int(last)) if last.isdigit() else Reply("Not found", 404)


def page_number(asked, parameter="page"):
    return int(parse_qs(urlsplit(asked.path).query).get(parameter, ["1"])[0])


def results(number, count, *, size=5, total=False, pager=True, link=path_of, base="/search?q=k"):
    """One page of a search for the products 1 to `count`."""
    shown = range((number - 1) * size + 1, min(number * size, count) + 1)
    declared = f"<p>{count} products</p>" if total else ""
    onward = f'<a rel="next" href="{base}&page={number + 1}">Next</a>'
    return page("Search results", declared + grid(shown, link) + onward * (pager and number * size < count))


def searching(answer):
    """The pages of a site whose search is answered by a function of the page's number."""
    return {"*": lambda asked: answer(page_number(asked)) if "/search" in asked.path else any_product(asked)}


def sitemap(*paths):
    urls = "".join(f"<url><loc>{path}</loc></url>" for path in paths)
    return Reply(f"<urlset>{urls}</urlset>", headers={"Content-Type": "application/xml"})


def numbers(share):
    """Of the products that a crawl stored."""
    return sorted(int(row["name"].split()[-1]) for row in share.rows("products"))
