"""The crawl never goes on logged out."""

import pytest

from tests.sessions.shops import PASSWORD, RETAIL, TRADE, RawSite, TradeShop, prices
from tests.shops.markup import shell
from tests.support.site import Reply, product_page
from tests.support.waiting import wait_for


@pytest.fixture
def buyer(fleet):
    fleet.environment["SHOP_PASSWORD"] = PASSWORD
    return fleet


def save_rules(cli, *texts):
    (cli.folder / "rules.toml").write_text("".join(texts))


def test_a_lapsed_login_is_renewed_once_for_the_fleet_and_its_password_is_kept_nowhere(
    buyer, serve, redis_server
):
    shop = serve(TradeShop(products=40, lapses_at=(10, 35)))
    save_rules(buyer, shop.rules())
    url, slowly = f"{shop.url}/search", {"CONCURRENT_REQUESTS": 3}
    (worker,) = buyer.start_workers(1, **slowly)

    crawl = buyer.crawl(url, site="rules.toml", LOG_LEVEL="DEBUG", **slowly)

    worker.wait()
    assert (len(buyer.rows("products")), prices(buyer), shop.logins) == (40, [TRADE], 3)
    files = [*redis_server.folder.rglob("*"), *buyer.data.rglob("*")]
    kept = b"".join(file.read_bytes() for file in files if file.is_file()).decode("latin-1")
    assert "horse" not in kept + crawl.output + worker.output

    shop.requests.clear()
    buyer.environment["STORE_URL"] = str(buyer.folder / "again.db")
    buyer.crawl(url, site="rules.toml")
    assert (prices(buyer), shop.asked_for("/p/")) == ([TRADE], [])

    shop.requests.clear()
    buyer.environment["STORE_URL"] = str(buyer.folder / "offline.db")
    buyer.crawl(url, site="rules.toml", HTTPCACHE_IGNORE_MISSING=1)
    assert (len(buyer.rows("products")), prices(buyer), shop.requests) == (40, [TRADE], [])


def test_a_login_that_cannot_be_renewed_ends_the_crawl_with_that_cause(buyer, serve):
    shop = serve(TradeShop(lapses_at=(8,)))
    shop.product_page = lambda *args, page=shop.product_page: setattr(shop, "password", "new") or page(*args)
    save_rules(buyer, shop.rules())

    crawl = buyer.crawl(f"{shop.url}/search", site="rules.toml", status=3, CRAWLER_TEMPLATES=False)

    assert f"the login to {shop.host} failed: after sending the form" in crawl.stdout + crawl.cause
    assert (len(buyer.rows("products")), prices(buyer), shop.logins) == (7, [TRADE], 2)

    buyer.environment["SHOP_PASSWORD"] = "new"
    buyer.run("failed", "--retry")
    assert (len(buyer.rows("products")), prices(buyer)) == (20, [TRADE])


@pytest.mark.parametrize("outage", [Reply("Bad gateway", 502), Reply(" ")], ids=["errors", "blank"])
def test_a_login_outlasts_an_outage_in_which_the_shop_loses_its_sessions(buyer, serve, outage):
    def go_down_at_the_fifth(*args):
        if not went_down and len(shop.asked_for("/p/")) >= 5:
            shop.live.clear()
            shop.outage = outage
            went_down.append(len(shop.requests))
        return product_page(*args)

    shop, went_down = serve(TradeShop()), []
    shop.product_page = go_down_at_the_fifth
    save_rules(buyer, shop.rules())

    crawl = buyer.start("crawl", "shop", url=f"{shop.url}/search", site="rules.toml", CONCURRENT_REQUESTS=2)
    wait_for(lambda: went_down and len(shop.requests) > went_down[0] + 5, "requests during the outage")
    shop.outage = None

    crawl.wait()
    assert (len(buyer.rows("products")), prices(buyer), shop.logins) == (20, [TRADE], 2)


def test_each_mistake_in_a_login_is_named_and_no_page_is_read(buyer, serve):
    shops = misnamed, blind, leaky, copied = [serve(TradeShop()) for _ in range(4)]
    elsewhere = serve(RawSite(lambda _: "Thank you"))
    leaky.form_action = f"{elsewhere.url}/collect"
    rules = misnamed.rules().replace("email", "user"), blind.rules().replace("a[href='/logout']", "body")
    save_rules(
        buyer,
        *rules,
        leaky.rules(),
        f"""[shop."{copied.host}"]
        cookies.session = "expired"
        login = {{ logged_in = "a[href='/logout']", check = "/account" }}""",
    )
    (buyer.folder / "urls.txt").write_text("\n".join(f"{shop.url}/search" for shop in shops))

    crawl = buyer.run("crawl", "shop", urls="urls.txt", site="rules.toml", status=3)

    assert "has the fields user, password" in crawl.output
    assert "login.logged_in also matches on the login page" in crawl.output
    assert f"the form would send the password to {elsewhere.url}" in crawl.output
    assert "the cookie or header may have expired" in crawl.output
    assert not (elsewhere.requests or any(shop.asked_for("/search") for shop in shops))

    del buyer.environment["SHOP_PASSWORD"]
    missing = buyer.run("crawl", "shop", urls="urls.txt", site="rules.toml", status=2)
    assert "the environment variable SHOP_PASSWORD, which is not set" in missing.cause


def test_a_browser_is_logged_in_too_even_when_the_login_lapses_under_it(buyer, serve, chromium):
    def drawn(name, _):
        if len(shop.asked_for("/p/")) == 1:
            shop.live.clear()  # after this page was made, and before its script asks for the price
        html = f'<main><h1>{name}</h1><p class="price">€${{price}}</p><button>Add to cart</button></main>'
        return shell(f"fetch('/price').then((answer) => answer.text()).then((price) => draw(`{html}`))")

    shop = serve(TradeShop())
    shop.product_page = drawn
    save_rules(buyer, shop.rules())

    buyer.crawl(f"{shop.url}/p/1", site="rules.toml", render="always")

    assert (prices(buyer), shop.logins) == ([TRADE], 2)


@pytest.mark.parametrize("templates", [True, False], ids=["sampled", "unsampled"])
def test_logged_out_copies_from_a_cdn_fail_where_other_pages_show_the_login(buyer, serve, templates):
    class BehindACdn(TradeShop):
        def _answer(self, asked):
            is_cached = asked.path in [f"/p/{number}" for number in range(5)]
            return product_page(f"Kettle {asked.path}", RETAIL) if is_cached else super()._answer(asked)

    class NeverShowsIt(TradeShop):
        def _answer(self, asked):
            reply = super()._answer(asked)
            if asked.path != "/account":
                reply.body = reply.body.replace("/logout", "/account")
            return reply

    cdn, silent = serve(BehindACdn(products=12)), serve(NeverShowsIt(products=3))
    save_rules(buyer, cdn.rules('check = "/account"\n'), silent.rules('check = "/account"'))
    (buyer.folder / "urls.txt").write_text(f"{cdn.url}/search\n{silent.url}/search")
    settings = {"CONCURRENT_REQUESTS": 1, "RETRY_TIMES": 1, "CRAWLER_TEMPLATES": templates}

    crawl = buyer.run("crawl", "shop", urls="urls.txt", site="rules.toml", status=3, **settings)

    assert "5 pages failed: the page came logged out" in crawl.cause
    assert (len(buyer.rows("products")), prices(buyer)) == (10, [TRADE])
