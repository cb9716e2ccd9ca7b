"""One range of goods, sold by a shop on each platform. The lists have the shapes of the real ones."""

import json
import math
import re
from dataclasses import dataclass, field
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

from tests.support.site import Reply

_THINGS = ("Kettle", "Toaster", "Teapot", "Grinder", "Whisk", "Colander", "Ladle")
_MAKERS = (
    "Alder",
    "Birch",
    "Cedar",
    "Dunlin",
    "Egret",
    "Fulmar",
    "Garnet",
    "Heron",
    "Iris",
    "Juniper",
    "Kite",
)


@dataclass
class Variant:
    id: int
    size: str
    price: Decimal
    in_stock: bool = True
    was: Decimal | None = None

    @property
    def stock(self):
        return "InStock" if self.in_stock else "OutOfStock"


@dataclass
class Good:
    id: int
    variants: list[Variant]
    reviews: list[str] = field(default_factory=list)

    @property
    def name(self):
        return f"{_MAKERS[self.id % len(_MAKERS)]} {_THINGS[self.id % len(_THINGS)]} {self.id}"

    @property
    def slug(self):
        return self.name.lower().replace(" ", "-")

    @property
    def gtin(self):
        digits = f"400{self.id:09}"
        return digits + str(-sum(int(digit) * (1, 3)[place % 2] for place, digit in enumerate(digits)) % 10)

    @property
    def main(self):
        return min([each for each in self.variants if each.in_stock] or self.variants, key=lambda v: v.price)

    @property
    def has_sizes(self):
        return len(self.variants) > 1

    def sku(self, variant):
        return f"G{self.id}-{variant.size}" if self.has_sizes else f"G{self.id}"


def goods(count, *, sizes_every=10):
    """Some are reduced and some sold out. Of those with sizes, every other has its cheapest sold out."""
    made = []
    for number in range(1, count + 1):
        price = Decimal(1000 + number * 37 % 9000) / 100
        sizes = "SML" if sizes_every and number % sizes_every == 0 else "-"
        variants = [Variant(number * 10 + at, size, price + 5 * at) for at, size in enumerate(sizes)]
        variants[0].in_stock = number % (2 * sizes_every if len(sizes) > 1 else 7) != 0
        variants[0].was = price + 8 if number % 6 == 0 else None
        made.append(Good(number, variants, [f"Review {number}: it has served me well."] * (number % 3 == 0)))
    return made


class AnyShop:
    """A shop on no platform that we know. Call it as a page of a `Site`."""

    head = ""
    category = "/c/kitchen"

    def __init__(self, stocked, *, page_size=10):
        self.goods, self.page_size = stocked, page_size
        self._by_path = {self.path(good): good for good in stocked}
        self.tax = 1  # that the list leaves out
        self.bend = lambda asked, reply: reply  # what becomes of the list's answers

    def __call__(self, asked):
        url = urlsplit(asked.path)
        query, self.origin = dict(parse_qsl(url.query)), f"http://{asked.headers['Host']}"
        if good := self._by_path.get(url.path):
            return self.product_page(good)
        if url.path in ("/", "/search", "/c/all", self.category):
            return self.listing(url.path, query)
        reply = self.answer(url.path, query)
        return self.bend(asked, reply) if reply else Reply("Not found", 404)

    def path(self, good):
        return f"/products/{good.slug}"

    def answer(self, path, query):
        return None

    def in_category(self):
        return [good for good in self.goods if good.id % 4]

    def listed(self, amount):
        return amount and round(amount / self.tax, 2)

    def page(self, heading, content, body=""):
        menu = f'<a href="{self.category}">Kitchen</a><a href="/c/all">Everything</a>'
        return (
            f'<html lang="en"><head><title>{heading}</title>{self.head}</head><body class="{body}">'
            f"<nav>{menu}</nav><main><h1>{heading}</h1>{content}</main></body></html>"
        )

    def listing(self, path, query, body=""):
        if path == "/":
            return self.page("Welcome", self.grid(self.goods[:8]), body)
        found = self.in_category() if path == self.category else self.goods
        found = [good for good in found if query.get("q", "") in good.slug]
        number, base = int(query.get("page", 1)), f"{path}?{'q=' + query['q'] + '&' if 'q' in query else ''}"
        shown = found[(number - 1) * self.page_size : number * self.page_size]
        onward = f'<a rel="next" href="{base}page={number + 1}">Next</a>' * (shown[-1:] != found[-1:])
        heading = {self.category: "Kitchen", "/search": "Search results"}.get(path, "Everything")
        return self.page(heading, f"<p>{len(found)} products</p>{self.grid(shown)}{onward}", body)

    def grid(self, shown):
        cards = "".join(
            f'<li class="product"><a href="{self.path(good)}"><img src="/{good.id}.png" alt="">'
            f'<h2>{good.name}</h2></a><p class="price">{"From " * good.has_sizes}{self.prices(good.main)}</p>'
            f"{'' if good.main.in_stock else '<p>Sold out</p>'}</li>"
            for good in shown
        )
        return f'<ul class="products">{cards}</ul>'

    def prices(self, variant):
        former = f"<del>€{variant.was:.2f}</del> " if variant.was else ""
        return f"{former}<span>€{variant.price:.2f}</span>"

    def product_page(self, good):
        offers = [
            {
                "sku": good.sku(each),
                "price": str(each.price),
                "priceCurrency": "EUR",
                "availability": each.stock,
            }
            for each in good.variants
        ]
        data = {"@type": "Product", "name": good.name, "gtin13": good.gtin, "offers": offers}
        reviews = "".join(
            f'<li class="review"><b class="author">Ann</b><p class="review-text">{text}</p></li>'
            for text in good.reviews
        )
        buy = "<button>Add to cart</button>" if good.main.in_stock else "<p>Sold out</p>"
        return self.page(
            good.name,
            f'<script type="application/ld+json">{json.dumps(data)}</script>'
            f'<p class="price">{self.prices(good.main)}</p>{buy}<ul class="reviews">{reviews}</ul>',
        )


def _json(data, **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply(json.dumps(data), headers={"Content-Type": "application/json", **named})


def _page_of(rows, number, size):
    return rows[(int(number) - 1) * int(size) : int(number) * int(size)]


class Shopify(AnyShop):
    head = """<script>Shopify.shop = "k.myshopify.com"; Shopify.currency = {"active":"EUR"};</script>"""
    category = "/collections/kitchen"

    def __call__(self, asked):
        if asked.path != "/sitemap.xml":
            return super().__call__(asked)
        listed = "".join(f"<url><loc>{self.path(good)}</loc></url>" for good in self.goods)
        return Reply(f"<urlset>{listed}</urlset>", headers={"Content-Type": "text/xml"})

    def answer(self, path, query):
        if path not in ("/products.json", "/collections/all/products.json", f"{self.category}/products.json"):
            return None
        found = self.in_category() if path.startswith(self.category) else self.goods
        return _json({"products": list(map(self.row, _page_of(found, query["page"], query["limit"])))})

    def row(self, good):
        variants = [
            {
                "id": each.id,
                "title": each.size if good.has_sizes else "Default Title",
                "sku": good.sku(each),
                "price": f"{self.listed(each.price):.2f}",
                "compare_at_price": f"{self.listed(each.was) or 0:.2f}",
                "available": each.in_stock,
            }
            for each in good.variants
        ]
        return {"id": good.id, "title": good.name, "handle": good.slug, "variants": variants}


class WooCommerce(AnyShop):
    head = '<link rel="https://api.w.org/" href="/wp-json/"><meta name="generator" content="WooCommerce 10">'
    category = "/product-category/kitchen/"

    def path(self, good):
        return f"/product/{good.slug}/"

    def listing(self, path, query):
        return super().listing(path, query, "tax-product_cat term-kitchen term-16" * (path == self.category))

    def answer(self, path, query):
        if path != "/wp-json/wc/store/v1/products":
            return None
        if query.get("type") == "variation":
            parents = query["parent"].split(",") if "parent" in query else None
            sized = [
                good for good in self.goods if good.has_sizes and (not parents or str(good.id) in parents)
            ]
            found = [(good, each) for good in sized for each in good.variants]
        else:
            found = [(good, None) for good in (self.in_category() if "category" in query else self.goods)]
        rows = [self.row(*each) for each in _page_of(found, query["page"], query["per_page"])]
        return _json(
            rows, X_WP_Total=len(found), X_WP_TotalPages=math.ceil(len(found) / int(query["per_page"]))
        )

    def row(self, good, variant):
        is_parent, terms = good.has_sizes and not variant, variant or good.variants[0]
        cents = [str(int(self.listed(each) * 100)) for each in (terms.price, terms.was or terms.price)]
        prices = {
            "price": cents[0],
            "regular_price": cents[1],
            "currency_code": "EUR",
            "currency_minor_unit": 2,
        }
        sizes = [
            {"id": each.id, "attributes": [{"name": "Size", "value": each.size}]} for each in good.variants
        ]
        return {
            "id": variant.id if variant else good.id,
            "name": good.name,
            "type": "variation" if variant else "variable" if is_parent else "simple",
            "permalink": self.origin
            + self.path(good)
            + (f"?attribute_size={variant.size}" if variant else ""),
            "sku": f"G{good.id}" if is_parent else good.sku(terms),
            "prices": prices,
            "is_in_stock": (variant or good.main).in_stock,
            "review_count": len(good.reviews),
            "variations": sizes if is_parent else [],
        }


class Magento(AnyShop):
    head = """<script type="text/x-magento-init">{"body": {"pageCache": {"handles": ["default"]}}}</script>"""
    category = "/kitchen.html"

    def path(self, good):
        return f"/{good.slug}.html"

    def listing(self, path, query):
        handles = '"default", "catalog_category_view_id_15"' if path == self.category else '"default"'
        return super().listing(path, query).replace('"default"', handles)

    def answer(self, path, query):
        if path != "/graphql" or query["query"].count("{") != query["query"].count("}"):
            return None
        found = self.in_category() if 'category_uid:{eq:"MTU="}' in query["query"] else self.goods
        number, size = (
            json.loads(query["variables"])["page"],
            int(re.search(r"pageSize:(\d+)", query["query"])[1]),
        )
        pages = {"current_page": number, "total_pages": math.ceil(len(found) / size)}
        items = list(map(self.row, _page_of(found, number, size)))
        return _json({"data": {"products": {"total_count": len(found), "page_info": pages, "items": items}}})

    def row(self, good):
        named = {"name": good.name, "url_key": good.slug, "url_suffix": ".html"}
        if not good.has_sizes:
            return {"__typename": "SimpleProduct", **named, **self.terms(good, good.main, 1)}
        # In a real shop, only these were listed before tax.
        variants = [
            {"attributes": [{"label": each.size}], "product": self.terms(good, each, self.tax)}
            for each in good.variants
        ]
        own = self.terms(good, good.variants[0], self.tax) | {"sku": f"G{good.id}"}
        return {"__typename": "ConfigurableProduct", **named, **own, "variants": variants}

    def terms(self, good, variant, tax):
        final, regular = (
            float(round(each / tax, 2)) for each in (variant.price, variant.was or variant.price)
        )
        prices = {"regular_price": {"value": regular}, "final_price": {"value": final, "currency": "EUR"}}
        stock = "IN_STOCK" if variant.in_stock else "OUT_OF_STOCK"
        return {"sku": good.sku(variant), "stock_status": stock, "price_range": {"minimum_price": prices}}


def true_terms(stocked):
    """What a price check must store, by name."""
    return {
        good.name: (
            *(good.main.price, good.main.was, "EUR", good.main.stock),
            sorted((good.sku(each), each.price, each.stock) for each in good.variants if good.has_sizes),
        )
        for good in stocked
    }


def stored_terms(rows):
    def amount(value):
        return value and Decimal(str(value))

    return {
        row["name"]: (
            *(amount(row["price"]), amount(row["list_price"]), row["currency"], row["availability"]),
            sorted(
                (each["sku"], amount(each["price"]), each["availability"]) for each in row["offers"] or ()
            ),
        )
        for row in rows
    }
