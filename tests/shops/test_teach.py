import json
import tomllib

import pytest

from tests.shops import moving_rows
from tests.shops.moving_rows import terms

OTHERS = '# Our rivals\nversion = 2\n\n[shop."other.example".product]\nprice = ".now"  # since May\n'


def test_one_example_corrects_a_price_and_adds_a_field_on_every_product(cli, open_site):
    site = open_site(moving_rows.pages(200))
    rules = cli.folder / "shops.toml"
    rules.write_text(OTHERS)

    said = cli.run("teach", f"{site.url}/p/1", "price=21,99", "delivery=2 to 4 days", "-o", rules).stdout
    asked = len(site.requests)
    cli.crawl(f"{site.url}/search?q=k", site=rules)

    stored = {row["url"]: (row["price"], row["extra"]["delivery"]) for row in cli.rows("products")}
    assert stored == {f"{site.url}/p/{number}": terms(number) for number in range(1, 201)}
    assert asked <= 40
    assert "Trade price" in said and "18 of 18 other pages" in said
    assert rules.read_text().startswith(OTHERS.replace("version = 2", "version = 3"))


def test_a_price_check_follows_a_rule_that_corrects_only_one_product(cli, open_site):
    site = open_site(moving_rows.pages(60))
    site.pages["/p/59"] += '<b class="club">7,00 €</b>'
    (cli.folder / "shops.toml").write_text('[product]\nprice = [".club", { jmespath = "offers.price" }]')

    cli.crawl(f"{site.url}/search?q=k", site="shops.toml", only="prices")

    prices = {row["url"]: row["price"] for row in cli.rows("products")}
    assert (len(prices), prices[f"{site.url}/p/59"]) == (60, 7)


def test_a_value_in_two_places_needs_a_second_example(cli, open_site):
    site = open_site(moving_rows.pages(30))
    first = (f"{site.url}/p/1", "lead time=2 to 4 days")
    site.pages["/p/1"] = site.pages["/p/1"].replace("3 to 4 days", "2 to 4 days")

    unclear = cli.run("teach", *first, "colour=red", "currency=eur", "--json", "-o", "shops.toml", status=3)
    lead_time, colour, currency = json.loads(unclear.stdout)["fields"]
    asked = len(site.paths)
    second = lead_time["second_example"]
    typed = f"lead time={terms(int(second.rpartition('/')[2]))[1]}"
    taught = json.loads(cli.run("teach", *first, second, typed, "--json", "-o", "shops.toml").stdout)

    assert "“Delivery”" in lead_time["problem"] and "“Returns”" in lead_time["problem"]
    assert (lead_time["rule"], colour["rule"], currency["rule"]) == (None, None, '{ value = "EUR" }')
    assert "nothing reads as “red”" in colour["problem"]
    pages = taught["fields"][0]["pages"]
    assert len(pages) > 15
    assert all(page["value"] == terms(int(page["url"].rpartition("/")[2]))[1] for page in pages)
    (tables,) = tomllib.loads((cli.folder / "shops.toml").read_text())["shop"].values()
    assert {name: list(table) for name, table in tables.items()} == {
        "product": ["currency"],
        "extra": ["lead time"],
    }
    assert len(site.paths) - asked <= 20 and len(set(site.paths)) == len(site.paths), "from the cache"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["price=3"], "give a page's URL"),
        (["URL"], "must be followed by a value"),
        (["URL", "delivery=2", "days"], "'days' is not FIELD=VALUE"),
        (["URL", "review.autor=Ann"], "did you mean reviews.author?"),
        (["URL", "currency=$"], "a code such as EUR"),
        (["URL", "price=3", "-o", "broken.toml"], "broken.toml: the rules file is not valid TOML"),
    ],
)
def test_a_mistake_is_named_before_any_request(cli, open_site, words, cause):
    site = open_site({})
    (cli.folder / "broken.toml").write_text("[shop")

    assert cause in cli.run("teach", *(each.replace("URL", site.url) for each in words), status=2).cause
    assert not site.requests


def test_an_example_s_page_is_the_one_that_was_named_or_none(cli, open_site):
    pages = moving_rows.pages(8)
    site = open_site(pages | {"/k%C3%B6": pages["/p/1"], "/robots.txt": "User-agent: *\nDisallow: /search"})

    assert "Trade price" in cli.run("teach", f"{site.url}/kö#top", "price=21,99").stdout
    assert "robots.txt" in cli.run("teach", f"{site.url}/search?q=k", "next=Next", status=3).cause
    assert "robots.txt" in cli.run("extract", f"{site.url}/search?q=k", status=3).cause
    assert "404" in cli.run("extract", f"{site.url}/p/99", status=3).cause
