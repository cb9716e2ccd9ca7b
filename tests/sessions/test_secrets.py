"""Settings belong to a shop, and secrets stay with it."""

import json
import re
import stat

import pytest
from scrapy.settings import Settings

from crawler.data_folder import private_folder
from crawler.errors import WrongUsage
from crawler.shops.access.options import shop_options
from tests.sessions.shops import cookies_of
from tests.shops.markup import drawn_product, review_section, reviews, shell
from tests.support.site import Reply, listing_page, product_page, redirect

HEADERS = {
    "Cookie": "in=GBP",
    "Authorization": "Bearer t0ps3cret",
    "Signature": "sig1=:s1gn3d:",
    "X-Team": "a",
}


def told(site):
    return {name for asked in site.requests for name in HEADERS if name in asked.headers}


def test_secret_default_headers_go_to_one_shop_and_are_kept_for_a_retry(cli, open_site, chromium):
    other = open_site({"/app.js": Reply(drawn_product("Drawn")), "*": product_page("Moved")})
    pages = {
        "/p/moved": redirect(f"{other.url}/p/1"),
        "/p/drawn": shell("").replace("</body>", f'<script src="{other.url}/app.js"></script></body>'),
        "/p/broken": Reply("", 500),
    }
    shop = open_site(pages | {"/search?api_key=k3y-of-ours": listing_page(*pages)})

    cli.crawl(f"{shop.url}/search?api_key=k3y-of-ours", status=3, DEFAULT_REQUEST_HEADERS=json.dumps(HEADERS))
    shop.pages["/p/broken"] = product_page("Mended")
    cli.run("failed", "--retry")

    assert sorted(row["name"] for row in cli.rows("products")) == ["Drawn", "Mended"]
    assert all(asked.headers[name] == HEADERS[name] for asked in shop.requests for name in HEADERS)
    assert told(other) == {"X-Team"}
    assert "k3y-of-ours" not in "".join(str(asked.headers) for asked in other.requests)


def test_with_several_shops_the_user_is_told_how_to_name_one():
    settings = Settings({"DEFAULT_REQUEST_HEADERS": HEADERS})

    assert "headers" in shop_options({}, lambda: ["https://a.test/1", "https://www.a.test/2"], settings)
    with pytest.raises(WrongUsage, match=re.escape('[shop."a.test".headers] Cookie = { env')):
        shop_options({}, lambda: ["https://a.test/", "https://b.test/"], settings)


def test_a_bare_worker_gives_its_secret_to_a_runs_only_shop_and_to_none_of_several(fleet, open_site):
    one, two = (open_site({"*": product_page("Kettle")}) for _ in range(2))
    secret = {"DEFAULT_REQUEST_HEADERS": json.dumps(HEADERS), "COOKIES_ENABLED": False}
    fleet.run("seed", f"{one.url}/p/1", f"{two.url}/p/1", "--job", "two")
    fleet.run("seed", f"{one.url}/p/2", "--job", "one")

    assert "name its shop in a rules file" in fleet.run("crawl", "shop", job="two", status=2, **secret).cause
    assert one.requests + two.requests == []

    fleet.run("crawl", "shop", job="one", **secret)
    assert told(one) == set(HEADERS)


def test_a_login_and_a_key_in_the_start_url_are_sent_but_shown_and_stored_nowhere(cli, open_site):
    key = "?api_key=k3y-of-ours"
    pages = {f"/p/1{key}": product_page("Kettle"), f"/p/2{key}": Reply("", 500)}
    shop = open_site(pages | {f"/search{key}": listing_page(*pages)})

    crawl = cli.crawl(
        shop.url.replace("://", "://ann:pw%27d@") + f"/search{key}", status=3, LOG_LEVEL="DEBUG"
    )

    assert [path for path in shop.paths if key not in path] == []
    shown = [crawl, cli.run("status", "--json"), cli.run("failed")]
    assert "'HTTPAUTH_PASS': '***'" in crawl.stderr
    assert not re.search("k3y-of-ours|pw'd|pw%27d", "".join(command.output for command in shown))
    assert not [file for file in cli.data.glob("crawl.db*") if b"k3y-of-ours" in file.read_bytes()]
    (product,) = cli.rows("products")
    assert (product["url"], product["search_url"]) == (f"{shop.url}/p/1", f"{shop.url}/search?api_key=***")
    assert "its start URL had a login" in cli.run("failed", "--retry", status=3).stdout
    assert stat.S_IMODE(cli.data.stat().st_mode) == 0o700


def test_an_older_data_folder_is_closed_to_others_but_a_folder_of_the_users_is_left_alone(tmp_path):
    for name, file in (("january", "crawl.db-wal"), ("documents", "letter.txt")):
        (tmp_path / name).mkdir()
        (tmp_path / name).chmod(0o755)
        (tmp_path / name / file).touch()

    folders = [
        private_folder(Settings({"CRAWLER_DATA_DIR": str(each)})) for each in sorted(tmp_path.iterdir())
    ]

    assert [stat.S_IMODE(folder.stat().st_mode) for folder in folders] == [0o755, 0o700]


def test_each_shop_gets_its_own_rules_cookies_and_headers(cli, open_site):
    def product(asked):
        fee = "<p class='now'>€4.95</p>" if cookies_of(asked).get("in") == "GBP" else "<i class='fee'>€3</i>"
        return Reply(product_page("Kettle", extra=fee), headers={"Set-Cookie": "in=USD; Path=/"})

    pages = {"/search": Reply(listing_page("/p/1", "/p/2", "/p/3"), headers={"Set-Cookie": "in=USD"})}
    ruled, plain = (open_site(pages | {"*": product}) for _ in range(2))
    (cli.folder / "urls.txt").write_text(f"{ruled.url}/search\n{plain.url}/search")
    rules = cli.folder / "rules.toml"
    access = f"""[shop."{ruled.url}"]
        cookies = {{ in = "GBP" }}
        headers = {{ Signature = {{ env = "SIGNATURE" }} }}
        """
    cli.environment["SIGNATURE"] = "s1gn3d-by-us"

    def prices_by_shop():
        return {(row["shop"], f"{row['price']:.2f}") for row in cli.rows("products")}

    rules.write_text(access + 'product.price = ".now, .fee"')
    cli.run("crawl", "shop", urls="urls.txt", site=rules)

    expected = {(ruled.url[7:], "4.95"), (plain.url[7:], "10.00")}
    assert prices_by_shop() == expected
    assert {(asked.headers["Cookie"], asked.headers["Signature"]) for asked in ruled.requests} == {
        ("in=GBP", "s1gn3d-by-us")
    }
    assert told(plain) == {"Cookie"}

    # A rule that names no shop, as in the first version of the file, on a rerun of both from the cache.
    rules.write_text('product.price = ".now"\n' + access)
    cli.run("crawl", "shop", urls="urls.txt", site=rules, HTTPCACHE_IGNORE_MISSING=1)
    assert prices_by_shop() == expected


@pytest.mark.parametrize("fails", [False, True], ids=["whole", "with a failed page"])
def test_a_runs_secrets_leave_the_disk_when_it_ends_and_its_reviewers_at_forget(cli, open_site, fails):
    page = Reply(
        product_page("Kettle", extra=review_section(reviews(1, 2))), headers={"Set-Cookie": "s=c00k1e"}
    )
    site = open_site({"/search": listing_page("/p/1", "/p/2"), "/p/1": page})
    site.pages["/p/2"] = Reply("", 500) if fails else product_page("Toaster")

    def on_disk():
        files = [file for file in (cli.data / "redis").rglob("*") if file.is_file()]
        kept = b"".join(file.read_bytes() for file in files)
        return {word for word in (b"t0ps3cret", b"c00k1e", b"Reviewer") if word in kept}

    cli.crawl(f"{site.url}/search", status=3 * fails, DEFAULT_REQUEST_HEADERS=json.dumps(HEADERS))
    assert (b"t0ps3cret" in on_disk()) is fails  # for `failed --retry`

    cli.run("forget", "--job", "default", "--yes")
    assert not on_disk()
