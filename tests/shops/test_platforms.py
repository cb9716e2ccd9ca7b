"""A platform's list is used where a sample of pages agrees with it, and the pages are used where not."""

import json
from contextlib import ExitStack, closing
from decimal import Decimal

import pytest

from tests.shops.outing import Outing
from tests.shops.platforms import AnyShop, Magento, Shopify, WooCommerce, goods, stored_terms, true_terms
from tests.support.site import Reply

PLATFORMS = {"shopify": Shopify, "woocommerce": WooCommerce, "magento": Magento}
FEW, MANY = 24, 260  # products; the second fills more than a page of every list
VAT = Decimal("1.2")


class Trip:
    """One crawl of several shops."""

    def __init__(self, outing):
        self.outing, self.shops = outing, {}

    def open(self, name, shop, *starts, robots="", **changes):
        vars(shop).update(changes)
        self.shops[name] = shop
        return self.outing.site(name, {"*": shop, "/robots.txt": robots}, *starts)

    def assert_exact(self, name, stocked=None):
        assert stored_terms(self.rows(name)) == true_terms(stocked or self.shops[name].goods)
        assert not self.outing.of(name).failed

    def rows(self, name):
        return self.outing.of(name).rows("products")

    def pages(self, name):
        """The products' pages that were asked for."""
        paths = set(map(self.shops[name].path, self.shops[name].goods))
        return [path for path in self.outing[name].paths if path in paths]

    def said(self, name):
        host = self.outing[name].url.removeprefix("http://")
        return [line for line in self.outing.command.stdout.splitlines() if f"catalogue: {host}" in line]


@pytest.fixture(scope="module")
def new_trip(tmp_path_factory):
    with ExitStack() as stack:
        yield lambda: Trip(stack.enter_context(closing(Outing(tmp_path_factory.mktemp("user"), stack))))


def on_later_pages(change):
    return lambda asked, reply: reply if "&page=1" in asked.path else change(reply)


def repeating():
    first = {}
    return lambda asked, reply: first.setdefault("variation" in asked.path, reply)


def misleading(asked, reply):
    return Reply(reply.body.replace("/product/", "/headless/"), headers=reply.headers)


def one_before_tax(asked, reply):
    """It is not one that the sample takes."""
    return Reply(reply.body.replace('"1185"', '"988"'), headers=reply.headers)


def narrowed(asked, reply):
    """As a merchant's own "all" may be."""
    return Reply(json.dumps({"products": json.loads(reply.body)["products"][:20]}), headers=reply.headers)


class WithTeasers(AnyShop):
    """After the first page, its cards are of another template, which never says "Sold out"."""

    def listing(self, path, query, body=""):
        page = super().listing(path, query, body)
        teasers = page.replace("<p>Sold out</p>", "").replace('li class="product"', 'li class="teaser"')
        return teasers if "page" in query else page


TROUBLES = {
    "forbidden": ({"robots": "User-agent: *\nDisallow: /wp-json"}, "forbidden by robots.txt"),
    "switched off": ({"bend": lambda *_: Reply('{"code": "rest_disabled"}', 403)}, "HTTP 403"),
    "no list": ({"bend": lambda *_: Reply('{"products": "none"}')}, "unexpected answer"),
    "broken later": ({"bend": on_later_pages(lambda reply: Reply("", 400))}, "HTTP 400"),
    "other addresses": ({"bend": misleading}, "show no product"),
    "repeats": ({"bend": repeating()}, "repeats itself"),
    "short": (
        {"bend": on_later_pages(lambda reply: Reply("[]", headers=reply.headers))},
        "ends after 100 of 110",
    ),
}


@pytest.fixture(scope="module")
def prices(new_trip):
    trip = new_trip()
    for name, platform in PLATFORMS.items():
        trip.open(name, platform(goods(MANY)), "/")
        trip.open(f"{name} category", platform(goods(MANY)), platform.category)
        trip.open(f"{name} search", platform(goods(MANY)), "/search?q=kettle")
        trip.open(f"{name} before tax", platform(goods(FEW)), "/", tax=VAT)
    for name, (changes, _) in TROUBLES.items():
        trip.open(name, WooCommerce(goods(110), page_size=40), "/", **changes)
    trip.open("narrowed", Shopify(goods(FEW)), "/", bend=narrowed)
    trip.open("short category", Shopify(goods(40)), Shopify.category, bend=narrowed)

    trip.open("cards", AnyShop(goods(MANY), page_size=50), "/search?q=")
    trip.open("cards from home", AnyShop(goods(MANY, sizes_every=0), page_size=50), "/")
    trip.open("teasers", WithTeasers(goods(FEW, sizes_every=0)), WithTeasers.category)
    stale = AnyShop(goods(FEW))
    trip.open(
        "stale cards", stale, "/search?q=", grid=lambda shown: AnyShop.grid(stale, shown).replace("€", "€1")
    )
    watched = Shopify(goods(MANY))
    trip.open("watch list", watched, *map(watched.path, watched.goods[:200]), "/products/gone")
    at_the_root = Magento(goods(MANY))
    trip.open("watch list with no folder", at_the_root, *map(at_the_root.path, at_the_root.goods[:200]))
    trip.outing.crawl(status=0, only="prices", render="never", CONCURRENT_REQUESTS_PER_DOMAIN=4)
    return trip


@pytest.mark.parametrize("name", PLATFORMS)
def test_a_price_check_of_a_whole_shop_reads_only_a_sample_of_its_pages(prices, name):
    prices.assert_exact(name)
    assert len(prices.pages(name)) == 3
    assert not prices.said(name)
    assert not prices.outing.of(name).rows("comments")


@pytest.mark.parametrize("name", PLATFORMS)
def test_a_category_is_enumerated_by_its_list_and_keeps_its_ranks(prices, name):
    name = f"{name} category"
    stocked = prices.shops[name].in_category()
    prices.assert_exact(name, stocked)
    ranks = {row["name"]: (row["search_page"], row["search_rank"]) for row in prices.rows(name)}
    assert ranks == {good.name: (place // 10 + 1, place + 1) for place, good in enumerate(stocked)}
    assert not any("?page=" in path for path in prices.outing[name].paths)


@pytest.mark.parametrize("name", PLATFORMS)
def test_a_search_keeps_its_own_results_and_takes_their_values_from_the_list(prices, name):
    name = f"{name} search"
    found = [good for good in prices.shops[name].goods if "kettle" in good.slug]
    prices.assert_exact(name, found)
    assert [row["name"] for row in sorted(prices.rows(name), key=lambda row: row["search_rank"])] == [
        good.name for good in found
    ]
    assert len(prices.pages(name)) == 3


@pytest.mark.parametrize("name", PLATFORMS)
def test_a_list_that_leaves_out_the_tax_gives_way_to_the_pages(prices, name):
    prices.assert_exact(f"{name} before tax")
    (line,) = prices.said(f"{name} before tax")
    assert "and a page shows" in line


def test_a_kind_that_agrees_is_trusted_although_another_does_not(prices):
    assert len(prices.pages("magento before tax")) == 4


@pytest.mark.parametrize("name", TROUBLES)
def test_a_list_that_fails_gives_way_to_the_pages_and_one_line_says_why(prices, name):
    prices.assert_exact(name)
    (line,) = prices.said(name)
    assert TROUBLES[name][1] in line


def test_the_sitemap_makes_up_for_a_list_that_the_merchant_has_narrowed(prices):
    prices.assert_exact("narrowed")


def test_a_list_with_no_total_is_held_to_that_of_its_category(prices):
    prices.assert_exact("short category", prices.shops["short category"].in_category())
    assert "ends after 20 of 30" in prices.said("short category")[0]


def test_cards_give_the_prices_of_any_other_shop_and_pages_the_variants(prices):
    prices.assert_exact("cards")
    pages = prices.pages("cards")
    assert len(pages) == len(set(pages)) < MANY // 10 + 35


def test_a_product_in_two_categories_is_quoted_and_not_fetched(prices):
    prices.assert_exact("cards from home")
    assert len(prices.pages("cards from home")) < 40


def test_a_card_is_in_stock_by_its_silence_only_if_others_of_its_template_say_sold_out(prices):
    truth = {good.name: good.main.stock for good in prices.shops["teasers"].goods}
    pairs = {(truth[row["name"]], row["availability"]) for row in prices.rows("teasers")}
    assert pairs >= {("InStock", "InStock"), ("OutOfStock", None)}
    assert ("OutOfStock", "InStock") not in pairs


def test_cards_that_disagree_with_their_pages_are_not_used(prices):
    prices.assert_exact("stale cards")
    assert "show other prices" in prices.said("stale cards")[0]


@pytest.mark.parametrize("name", ["watch list", "watch list with no folder"])
def test_a_long_watch_list_is_answered_from_the_list(prices, name):
    prices.assert_exact(name, prices.shops[name].goods[:200])
    assert len(prices.pages(name)) < 20
    assert len(prices.outing[name].paths) < 40


@pytest.fixture(scope="module")
def plain(new_trip):
    trip = new_trip()
    for name, platform in PLATFORMS.items():
        trip.open(name, platform(goods(FEW)), "/")
    trip.open("before tax", WooCommerce(goods(FEW)), "/", tax=VAT)
    backwards = lambda _, reply: Reply(json.dumps(json.loads(reply.body)[::-1]), headers=reply.headers)  # noqa: E731
    trip.open("other order", WooCommerce(goods(FEW)), WooCommerce.category, bend=backwards)
    trip.open("one taxed", WooCommerce(goods(FEW)), "/", bend=one_before_tax)
    trip.outing.crawl(status=0, render="never", HTTPCACHE_ENABLED=False)
    return trip


@pytest.mark.parametrize("name", [*PLATFORMS, "before tax", "one taxed"])
def test_a_plain_crawl_still_reads_each_page_once_for_what_the_list_lacks(plain, name):
    stocked = plain.shops[name].goods
    plain.assert_exact(name)
    assert sorted(row["gtin"] for row in plain.rows(name)) == [good.gtin for good in stocked]
    assert len(plain.outing.of(name).rows("comments")) == FEW // 3
    assert len(set(plain.pages(name))) == FEW
    assert len(plain.pages(name)) <= FEW + 1  # a missing sitemap needs a probe
    assert "/c/all" not in plain.outing[name].paths


def test_a_category_in_another_order_than_its_list_gets_its_ranks_from_its_pages(plain):
    ranked = sorted(plain.rows("other order"), key=lambda row: row["search_rank"])
    assert [row["name"] for row in ranked] == [good.name for good in plain.shops["other order"].in_category()]


def test_with_platforms_off_no_list_is_asked_for(cli, open_site):
    site = open_site({"*": (shop := WooCommerce(goods(FEW)))})

    cli.crawl(site.url, only="products", CRAWLER_PLATFORMS=False)

    assert stored_terms(cli.rows("products")) == true_terms(shop.goods)
    assert not any("wp-json" in path for path in site.paths)
    assert not cli.rows("comments")


def test_later_runs_see_one_variants_change_and_erase_nothing(cli, open_site):
    site = open_site({"*": (shop := WooCommerce(goods(60)))})
    cli.crawl(site.url, HTTPCACHE_ENABLED=False)
    full = {row["url"]: (row["gtin"], row["offers"] and len(row["offers"])) for row in cli.rows("products")}

    for number, options in ((10, {"incremental": "cards"}), (30, {"only": "prices"})):
        good = shop.goods[number - 1]
        good.variants[2].price -= 1
        site.requests.clear()
        cli.crawl(site.url, HTTPCACHE_ENABLED=False, **options)

        changes = cli.changes()
        assert [row["url"] for row in changes.pop("repriced")] == [site.url + shop.path(good)]
        assert not changes
        assert len(site.paths) < 15
        assert {
            row["url"]: (row["gtin"], row["offers"] and len(row["offers"])) for row in cli.rows("products")
        } == full
        assert len(cli.rows("comments")) == 20


def test_only_is_refused_where_it_has_no_meaning(cli):
    assert "prices, products" in cli.crawl("http://127.0.0.1:9/", only="price", status=2).cause
    assert (
        "only is for" in cli.run("crawl", "links", url="http://127.0.0.1:9/", only="prices", status=2).cause
    )
