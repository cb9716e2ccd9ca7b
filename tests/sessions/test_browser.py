"""Pages that need more of a browser than drawing themselves."""

import json
import sys

import pytest

from tests.sessions.shops import cookies_of
from tests.shops.markup import any_product, cards, shell
from tests.support.site import Reply, listing_page, product_page

WITHOUT_PLAYWRIGHT = """
import sys
sys.modules.update(playwright=None, scrapy_playwright=None)
from scrapy.cmdline import execute
execute(sys.argv[3:])
"""


def test_cookies_pass_between_the_browser_and_plain_pages_and_shadow_roots_are_read(cli, open_site, chromium):
    results = json.dumps(f"<h1>Search results</h1><ul class='products'>{cards('/p/1', '/p/2', '/p/3')}</ul>")
    script = f"""document.cookie = 'sees=' + document.cookie.replaceAll(/[=; ]+/g, '-') + '; path=/';
        document.getElementById('app').attachShadow({{mode: 'open'}}).innerHTML = {results};"""
    site = open_site(
        {
            "/search": Reply(shell(script), headers={"Set-Cookie": "in=EUR; Path=/"}),
            "*": lambda asked: product_page(f"Kettle {cookies_of(asked).get('sees')}"),
        }
    )
    (cli.folder / "rules.toml").write_text('shop."127.0.0.1".cookies = { session_token = "t0ps3cret" }')

    cli.crawl(f"{site.url}/search", site="rules.toml")

    assert [row["name"] for row in cli.rows("products")] == ["Kettle in-EUR"] * 3


def test_without_playwright_only_a_page_that_needs_it_fails_and_says_what_to_type(cli, open_site):
    site = open_site({"/p/1": product_page("Kettle"), "/p/2": shell("fetch('/data')")})
    (cli.folder / "urls.txt").write_text(f"{site.url}/p/1\n{site.url}/p/2")
    cli.prefix = [sys.executable, "-c", WITHOUT_PLAYWRIGHT]

    crawl = cli.run("crawl", "shop", urls="urls.txt", status=3)

    assert "Playwright is not installed: pip install '.[browser]'" in crawl.stdout
    assert [row["name"] for row in cli.rows("products")] == ["Kettle"]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("box.onkeydown = (e) => { if (e.keyCode == 13) location = '/find?q=' + box.value }", "/find?q=jug"),
        ("go.onclick = () => history.pushState(0, '', '/app?s=' + box.value)", "/app?s=jug"),
    ],
    ids=["enter", "button"],
)
def test_a_search_box_that_only_a_script_submits_is_typed_into(cli, open_site, chromium, script, expected):
    box = '<div><input id="box" name="search"><button id="go" type="button">Go</button></div>'
    pages = {"/": f"<html><body>{box}<script>{script}</script></body></html>", "*": any_product}
    results = listing_page("/p/1", "/p/2", "/p/3").replace("Search results", "Search results for jug")
    site = open_site(pages | {expected: results})

    cli.crawl(f"{site.url}/", query="jug")

    assert {row["search_url"] for row in cli.rows("products")} == {site.url + expected}
    assert site.paths.count(expected) == 1
