import tomllib

from tests.support.contents import assert_stored_exactly


def test_the_printed_rules_crawl_the_shop_exactly(cli, open_shop, tmp_path):
    shop = open_shop(style="plain", products=8, page_size=6, reviews=(3, 14))
    text = cli.run("rules", shop.search_url).stdout
    (learnt,) = tomllib.loads(text)["shop"].values()
    assert learnt["listing"].keys() == {"products", "next"}
    assert {"name", "price"} <= learnt["product"].keys()
    assert "block" in learnt["reviews"]
    (tmp_path / "learnt.toml").write_text(text)
    cli.crawl(shop.search_url, site=tmp_path / "learnt.toml")
    assert_stored_exactly(cli, shop)
    assert {row["sources"]["name"] for row in cli.rows("products")} == {"rules"}


def test_rules_wants_a_url(cli):
    assert "give the URL" in cli.run("rules", "page.html", status=2).cause
