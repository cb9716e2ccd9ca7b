"""A start URL that makes a choice does not make it for the others."""

import secrets
from urllib.parse import urlsplit

import pytest

from crawler.fetch.sessions.starts import choice_in, scope_of
from tests.sessions.shops import PASSWORD, RawSite, TradeShop, cookies_of
from tests.support.site import Reply, listing_page, product_page, redirect

EUR, GBP = "10.00", "8.00"


def prices_by_name(cli):
    return {row["name"]: f"{row['price']:.2f}" for row in cli.rows("products")}


def crawl_list(cli, urls, **named):
    (cli.folder / "urls.txt").write_text("\n".join(urls))
    return cli.run("crawl", "shop", urls="urls.txt", **named)


@pytest.fixture
def remembering(serve):
    """It keeps each visitor's currency on its own side."""
    in_pounds = set()

    def answer(asked):
        session = cookies_of(asked).get("session") or secrets.token_hex(4)
        cookie = f"session={session}; Path=/"
        path = urlsplit(asked.path).path
        if "currency=GBP" in asked.path or path == "/uk":
            in_pounds.add(session)
        if path == "/uk":
            return redirect("/sale", Set_Cookie=cookie)
        if path == "/sale":
            return listing_page(*(f"/p/sale{number}" for number in range(6)))
        page = product_page(f"Kettle {path[3:]}", GBP if session in in_pounds else EUR)
        return Reply(page, headers={"Set-Cookie": cookie})

    return serve(RawSite(answer))


@pytest.mark.parametrize("place", [0, 5])
def test_only_the_rows_that_chose_pounds_and_their_pages_are_in_pounds(cli, remembering, place):
    paths = [f"/p/{number}" for number in range(30)]
    paths[place:place] = ["/p/own?currency=GBP", "/uk"]
    expected = {f"Kettle {number}": EUR for number in range(30)}
    expected |= {f"Kettle sale{number}": GBP for number in range(6)} | {"Kettle own": GBP}

    crawl_list(cli, [remembering.url + path for path in paths])

    assert prices_by_name(cli) == expected
    assert len(remembering.asked_for("/p/")) == len(expected)

    cli.environment["STORE_URL"] = str(cli.folder / "from-the-cache.db")
    crawl_list(cli, [remembering.url + path for path in paths], HTTPCACHE_IGNORE_MISSING=1)
    assert prices_by_name(cli) == expected


def test_a_start_url_whose_last_name_makes_a_choice_makes_it_for_no_other(cli, serve):
    def answer(asked):
        if asked.path.startswith("/store/"):
            town = asked.path.rpartition("/")[2]
            links = listing_page(*(f"/p/{town}{number}" for number in range(3)))
            return Reply(links, headers={"Set-Cookie": f"town={town}; Path=/"})
        return product_page(f"Kettle {asked.path[3:]}", GBP if cookies_of(asked)["town"] == "leeds" else EUR)

    shop = serve(RawSite(answer))

    crawl_list(cli, [f"{shop.url}/store/leeds", f"{shop.url}/store/dublin"])

    towns = {"leeds": GBP, "dublin": EUR}
    assert prices_by_name(cli) == {f"Kettle {town}{n}": towns[town] for town in towns for n in range(3)}


@pytest.mark.parametrize("start", ["/p/0?", "/search?q=k&"])
def test_a_product_that_is_listed_in_two_currencies_has_a_row_for_each(cli, serve, start):
    def answer(asked):
        path, _, query = asked.path.partition("?")
        currency = query.partition("currency=")[2] or cookies_of(asked).get("in")
        page = product_page(f"Kettle {path[3:]}", GBP if currency == "GBP" else EUR)
        page = page.replace("</head>", f'<link rel="canonical" href="{path}"></head>')
        if currency == "GBP":
            page = page.replace("EUR", "GBP").replace("€", "£")
        if path == "/search":
            page = listing_page("/p/0", "/p/1", "/p/2")
        return Reply(page, headers={"Set-Cookie": f"in={currency}; Path=/"})

    shop = serve(RawSite(answer))
    prices = {"GBP": GBP, "EUR": EUR}

    for _ in range(2):
        crawl_list(cli, [f"{shop.url}{start}currency={each}" for each in prices], HTTPCACHE_ENABLED=False)

    assert {row["url"]: (row["currency"], f"{row['price']:.2f}") for row in cli.rows("products")} == {
        f"{shop.url}/p/{number}?currency={currency}": (currency, price)
        for number in range(3 if "search" in start else 1)
        for currency, price in prices.items()
    }
    assert cli.changes() == {}


def test_a_product_that_left_the_results_is_asked_for_in_its_searchs_currency(cli, serve):
    listed = [f"/p/{number}" for number in range(3)]

    def answer(asked):
        if asked.path == "/search?q=k&currency=GBP":
            return Reply(listing_page(*listed), headers={"Set-Cookie": "in=GBP; Path=/"})
        return product_page(f"Kettle {asked.path[3:]}", GBP if cookies_of(asked).get("in") else EUR)

    shop = serve(RawSite(answer))
    urls = [f"{shop.url}/p/own", f"{shop.url}/search?q=k&currency=GBP"]
    crawl_list(cli, urls, HTTPCACHE_ENABLED=False)
    listed.pop()

    crawl_list(cli, urls, HTTPCACHE_ENABLED=False)

    assert len(shop.asked_for("/p/2")) == 2
    assert prices_by_name(cli) == {"Kettle own": EUR} | {f"Kettle {number}": GBP for number in range(3)}


def test_a_row_that_chooses_a_currency_has_a_login_of_its_own(cli, serve):
    class TwoCurrencies(TradeShop):
        in_pounds = set()

        def _answer(self, asked):
            session = cookies_of(asked).get("session")
            if "currency=GBP" in asked.path:
                self.in_pounds.add(session)
            reply = super()._answer(asked)
            reply.body = reply.body.replace("7.00", GBP if session in self.in_pounds else EUR)
            return reply

    shop = serve(TwoCurrencies())
    (cli.folder / "rules.toml").write_text(shop.rules())
    cli.environment["SHOP_PASSWORD"] = PASSWORD
    urls = [f"{shop.url}/p/own?currency=GBP", *(f"{shop.url}/p/{number}" for number in range(8))]

    crawl_list(cli, urls, site="rules.toml")

    assert prices_by_name(cli) == {"Kettle own": GBP} | {f"Kettle {number}": EUR for number in range(8)}
    assert shop.logins == 2


@pytest.mark.parametrize(
    ("one", "other", "are_shared"),
    [
        ("/p/kettle", "/p/toaster?utm_source=mail", True),
        ("/product/kettle/", "/product/toaster/", True),
        ("/p/kettle", "/p/toaster?c=2", False),
        ("/p/kettle", "/en-gb/p/toaster", False),
        ("/germany", "/france", False),
        ("/currency/GBP", "/currency/EUR", False),
        ("/store/leeds", "/store/dublin", False),
    ],
)
def test_which_start_urls_share_cookies(one, other, are_shared):
    assert (scope_of(f"https://shop.test{one}") == scope_of(f"https://shop.test{other}")) is are_shared


def test_an_id_or_a_search_is_no_reason_for_another_login():
    assert choice_in("https://shop.test/index.php?id=7&q=kettle") == ""
    assert choice_in("https://shop.test/de/p/kettle?currency=CHF") == "de currency=CHF"
