import json
import shutil
from decimal import Decimal
from math import inf

from crawler.store import open_store
from tests.store.samples import product
from tests.support.contents import assert_stored_exactly
from tests.support.site import product_page
from tests.support.waiting import wait_for


def test_an_incremental_run_fetches_only_changed_reviews_and_changes_lists_the_news(cli, open_shop):
    shop = open_shop(products=4, reviews=(31, 34))
    shop.set_availability(3, "OutOfStock")
    cli.crawl(shop.search_url, HTTPCACHE_ENABLED=False)
    assert_stored_exactly(cli, shop)
    cut, reviewed, back, gone = shop.products()
    shop.set_price(1, "57.95")
    authors = [f"Reviewer {number}" for number in range(6)]  # more than the product's page shows
    for author in authors:
        shop.add_review(2, author=author, rating=2, title=None, body="\x1b[2J It broke.")
    shop.set_availability(3, "InStock")
    shop.remove(4)
    shop.clear_log()

    second = cli.crawl(shop.search_url, incremental=1, HTTPCACHE_ENABLED=False)

    asked = [shop.url + asked.path for asked in shop.requests if "/reviews" in asked.path]
    assert set(asked) == {f"{reviewed.url}/reviews"}  # perhaps twice, as the probe that a 404 needs
    assert "skipped the review pages of 2 products" in second.stdout
    declared = sum(each.review_count for each in shop.products())
    assert f"reviews: {declared} of {declared} declared\n" in second.stdout
    assert [row["url"] for row in cli.rows("products") if row["gone_at"]] == [gone.url]
    assert [run["outcome"] for run in cli.rows("runs")] == ["complete", "complete"]

    changes = json.loads(cli.run("changes", "--json").stdout)
    urls = {
        kind: [row["url"] for row in changes[kind]] for kind in ("new", "repriced", "restocked", "vanished")
    }
    assert urls == {"new": [], "repriced": [cut.url], "restocked": [back.url], "vanished": [gone.url]}
    assert sorted(review["author"] for review in changes["new_reviews"]) == authors

    no_redis = f"unix://{cli.folder}/absent.sock"
    text = cli.run("changes", REDIS_URL=no_redis).stdout
    assert f"Repriced: 1\n  {cut.name}  {cut.price} EUR -> 57.95 EUR (-87.3%)  {cut.url}\n" in text
    assert "\x1b" not in text


def test_the_demo_is_exported_whether_or_not_redis_remembers_it(cli):
    cli.run("demo", "--products", "2")
    assert "Wrote 2 rows" in cli.run("export", "products", "-o", "products.xlsx", "--job", "demo").stdout
    moved = shutil.copytree(cli.data, cli.folder / "moved", ignore=shutil.ignore_patterns("redis", "cache"))
    cli.run("export", "-o", "prices.csv", "price_history", CRAWLER_DATA_DIR=moved)
    assert len((cli.folder / "prices.csv").read_text().splitlines()) == 3
    mistyped = cli.run(
        "export", "products", "-o", "a.csv", "--job", "dem", STORE_URL=moved / "demo.db", status=3
    )
    assert "--job can be demo" in mistyped.cause


def test_a_data_folder_that_was_renamed_gives_its_own_data_and_a_deleted_database_ends_the_crawl(
    cli, open_shop
):
    shop = open_shop(products=2, reviews=(0, 0))
    cli.crawl(shop.search_url, HTTPCACHE_ENABLED=False)
    january = shutil.copytree(cli.data, cli.folder / "january", ignore=shutil.ignore_patterns("*.sock"))
    shutil.rmtree(cli.data)
    price = shop.product(1).price
    shop.set_price(1, "5.50")
    shop.fault("-2$", delay=inf)

    crawl = cli.start("crawl", "shop", url=shop.search_url, DOWNLOAD_TIMEOUT=60)
    wait_for(
        lambda: any(asked.finished is None for asked in shop.requests) and cli.rows("products"), "a product"
    )
    cli.run("export", "products", "-o", "january.csv", CRAWLER_DATA_DIR=january)
    assert f",{price}," in (cli.folder / "january.csv").read_text()

    for file in cli.data.glob("crawl.db*"):
        file.unlink()
    with shop.away():  # which ends the page that hangs
        pass
    assert "crawl.db was deleted or replaced" in crawl.wait(1).cause


def test_json_escapes_what_could_steer_a_terminal(cli):
    name = "Kettle \x9b2J \u202eeulb"
    with open_store(str(cli.folder / "~shop.db")) as store:
        for run, price in ((1, "9.00"), (2, "8.00")):
            store.write("default", run, [[product(minute=run, name=name, price=Decimal(price))]])
    (cli.folder / "page.html").write_text(product_page(name))

    changes = cli.run("changes", "--json", STORE_URL="~shop.db").stdout
    page = cli.run("extract", "page.html", "--json").stdout

    assert not {"\x9b", "\u202e"} & set(changes + page)
    assert "\\u009b2J \\u202eeulb" in changes
    assert json.loads(page)["product"]["name"].endswith("eulb")


def test_a_file_whose_name_starts_with_a_tilde_is_a_file_like_any_other(cli):
    with open_store(str(cli.folder / "~shop.db")) as store:
        store.write("default", 1, [[product()]])
    cli.run("export", "products", "-o", "~draft.csv", STORE_URL="~shop.db")
    assert (cli.folder / "~draft.csv").exists()
    assert "~$list.xlsx" in cli.run("match", "~$list.xlsx", STORE_URL="~shop.db", status=2).cause
