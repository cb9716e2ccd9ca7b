"""The requests that `only=prices` takes for a whole shop, on two platforms and on none."""

from collections.abc import Iterator
from contextlib import closing

from benchmarks.figures import Figure, Plan
from benchmarks.sandbox import sandbox
from tests.shops.platforms import AnyShop, Shopify, WooCommerce, goods, stored_terms, true_terms
from tests.support.site import Site


def measure(plan: Plan) -> Iterator[Figure]:
    listed, carded = plan.scaled(5000, 100), plan.scaled(1000, 100)
    # On a platform, one product in ten has three variants.
    yield from _check("Shopify", Shopify(goods(listed)), "/", at_most=50)
    yield from _check("WooCommerce", WooCommerce(goods(listed)), "/", at_most=80)
    yield from _check("Shopify, as a watch list", Shopify(goods(listed)), None, at_most=50)
    other = AnyShop(goods(carded, sizes_every=0), page_size=50)
    yield from _check("Any other shop, 50 cards to a page", other, "/search?q=", at_most=70)


def _check(name: str, shop: AnyShop, start: str | None, *, at_most: int) -> Iterator[Figure]:
    """With no start page, each product's address is one."""
    with sandbox() as box, closing(Site({"*": shop})) as site:
        paths = [start] if start else map(shop.path, shop.goods)
        (box.folder / "urls.txt").write_text("".join(f"{site.url}{path}\n" for path in paths))
        # The default, since it bounds how many of a watch list's pages are under way before the list is read.
        box.cli.run("crawl", "shop", urls="urls.txt", only="prices", CONCURRENT_REQUESTS_PER_DOMAIN=6)
        true, stored = true_terms(shop.goods), stored_terms(box.cli.rows("products"))
    yield Figure(f"{name}: requests for {len(true):,} products", len(site.requests), at_most=at_most)
    wrong = sum(true.get(each) != stored.get(each) for each in true.keys() | stored.keys())
    yield Figure(f"{name}: products missed or wrong", wrong, at_most=0)
