"""The shops that the job of format 2 was crawling. Its queue names their ports, so those are fixed."""

import json
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

from crawler.demo import DemoShop, Options
from tests.support.site import Reply, Site, product_page

XML, JSON = {"Content-Type": "application/xml"}, {"Content-Type": "application/json"}
SHOPIFY_HOME = """<html lang="en"><head><title>Tea things</title>
<script>Shopify.shop = "tea.myshopify.com";</script></head><body><h1>Tea things</h1></body></html>"""


def _shopify_list(asked):
    if not asked.path.startswith("/products.json"):
        return Reply("Not found", 404)
    pot = {
        "id": 1,
        "handle": "pot",
        "title": "Pot",
        "variants": [{"id": 2, "price": "10.00", "available": True}],
    }
    is_first = "page=" not in asked.path or asked.path.endswith("page=1")
    return Reply(json.dumps({"products": [pot] * is_first}), headers=JSON)


@contextmanager
def open_shops():
    mapped = "http://127.0.0.1:28464"
    sitemaps = {
        "/index.xml": Reply(
            f"<sitemapindex><sitemap><loc>{mapped}/products.xml</loc></sitemap></sitemapindex>", 200, XML
        ),
        "/products.xml": Reply(f"<urlset><url><loc>{mapped}/p/cup</loc></url></urlset>", 200, XML),
        "/p/cup": product_page("Cup"),
        "/p/tray": product_page("Tray"),
    }
    shopify = {"/": SHOPIFY_HOME, "/products/pot": product_page("Pot"), "*": _shopify_list}
    with ExitStack() as stack:
        yield SimpleNamespace(
            searched=stack.enter_context(
                DemoShop(Options(products=6, page_size=4, reviews=(6, 8)), port=28462)
            ),
            whole=stack.enter_context(DemoShop(Options(products=2, reviews=(0, 0)), port=28463)),
            mapped=stack.enter_context(closing(Site(sitemaps, port=28464))),
            shopify=stack.enter_context(closing(Site(shopify, port=28465))),
        )
