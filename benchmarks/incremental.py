"""The requests of a second run with `incremental=cards`, after one price in a hundred has changed."""

import json
from collections.abc import Iterator

from benchmarks.figures import Figure, Plan
from benchmarks.sandbox import sandbox
from crawler.demo import DemoShop, Options

_PRODUCTS = 3000
_ONE_IN = 100


def measure(plan: Plan) -> Iterator[Figure]:
    products = plan.scaled(_PRODUCTS, _ONE_IN)
    with sandbox() as box, DemoShop(Options(products=products, page_size=100, reviews=(0, 5))) as shop:
        box.cli.crawl(shop.search_url, HTTPCACHE_ENABLED=False)
        in_full = sum("/reviews" not in request.path for request in shop.page_requests)
        changed = range(_ONE_IN, products + 1, _ONE_IN)
        for number in changed:
            shop.set_price(number, shop.product(number).price - 1)
        shop.clear_log()
        box.cli.crawl(shop.search_url, incremental="cards", HTTPCACHE_ENABLED=False)
        found = {row["url"] for row in json.loads(box.cli.run("changes", "--json").stdout)["repriced"]}
        expected = {shop.product(number).url for number in changed}
        share = len(shop.page_requests) / in_full
    yield Figure(
        "Requests, as a share of the first run's result and product pages", 100 * share, "%", at_most=10
    )
    yield Figure("Changes missed or made up", len(found ^ expected), at_most=0)
