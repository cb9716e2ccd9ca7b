"""Each mistake gives one line of cause and its exit status, and no traceback."""

import socket
import sqlite3
import sys
from contextlib import closing
from math import inf

import pytest

from tests.servers.redis_server import free_port
from tests.support.site import Reply, listing_page


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("crawl shop -a url=shop.example/search", "'shop.example/search' is not a web address"),
        ("crawl shop -a url=file:///etc/passwd", "is not a web address"),
        ("crawl shop -a ulr=http://shop.example", "there is no argument 'ulr'; did you mean 'url'?"),
        ("crawl shop -a max_pages=many", "max_pages must be a whole number"),
        ("crawl shop -a urls=~$watch.xlsx", "there is no file ~$watch.xlsx"),
        ("crawl shop -a site=~rules.toml", "cannot read ~rules.toml"),
        ("crawl shops", "there is no spider 'shops'"),
        (
            "crawl shop -s CRAWLER_PROFILE=fats",
            "there is no profile 'fats'; choose from broad, cluster, default",
        ),
        ("crawl shop -s DOWNLOAD_DELAY=slow", "DOWNLOAD_DELAY must be a number"),
        ("crawl shop -s CRAWLER_CPU_STEPS=no.such_step", "CRAWLER_CPU_STEPS: cannot load 'no.such_step'"),
        ("crawl shop -s STORE_URL=mysql://db/shop", "STORE_URL must be"),
        ("status -s REDIS_URL=localhost:6379", "does not describe a Redis"),
        ("seed --stage reviews http://shop.example", "there is no stage 'reviews'"),
        ("status --verbose", "unknown argument '--verbose'"),
    ],
)
def test_wrong_usage(cli, words, cause):
    command = cli.run(*words.split(), status=2)

    assert cause in command.cause
    assert command.output == command.cause + "\n"


def test_an_unreachable_redis_is_named_without_its_password(cli, shop):
    url = f"redis://user:hunter2@127.0.0.1:{free_port()}"

    crawl = cli.crawl(shop.search_url, status=1, REDIS_URL=url)

    assert "cannot reach Redis at redis://user:***@127.0.0.1" in crawl.cause
    assert "hunter2" not in crawl.output
    assert shop.requests == []


def test_a_redis_that_never_answers_is_given_up_on(cli):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        status = cli.run("status", status=1, REDIS_URL=f"redis://127.0.0.1:{silent.getsockname()[1]}")

    assert "cannot reach Redis" in status.cause


def test_a_redis_that_evicts_keys_is_refused(cli, start_redis):
    server = start_redis("--maxmemory", "100mb", "--maxmemory-policy", "allkeys-lru")

    assert "noeviction" in cli.run("status", status=1, REDIS_URL=server.url).cause


def test_a_read_only_database_is_found_before_anything_is_fetched(cli, shop):
    path = cli.folder / "read-only.db"
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE notes (text)")
    # A write version that SQLite does not know makes a file read-only even for root.
    content = bytearray(path.read_bytes())
    content[18] = 3
    path.write_bytes(content)

    crawl = cli.crawl(shop.search_url, status=1, STORE_URL=path)

    assert str(path) in crawl.cause
    assert "read" in crawl.cause.removeprefix(f"error: {path}")
    assert shop.requests == []


def test_an_unreachable_shop(cli):
    port = free_port()

    assert f"cannot reach 127.0.0.1:{port}" in cli.crawl(f"http://127.0.0.1:{port}/search", status=3).cause


def test_a_shop_that_answers_403_to_everything(cli, shop):
    shop.fault("", 403, times=inf)

    assert "HTTP 403 Forbidden" in cli.crawl(shop.search_url, status=3).cause
    assert len(shop.page_requests) == 1


def test_a_search_that_robots_txt_forbids_with_every_other_way(cli, open_shop):
    shop = open_shop(robots="User-agent: *\nDisallow: /\n")

    crawl = cli.crawl(shop.search_url, status=3)

    assert f"robots.txt forbids {shop.search_url}; start from a category's URL" in crawl.cause
    assert shop.page_requests == []


def test_a_search_with_no_results(cli, open_site):
    site = open_site({"/search?q=x": Reply(listing_page())})

    assert "no products were found" in cli.crawl(f"{site.url}/search?q=x", status=3, render="never").cause


def test_a_shop_that_drops_packets_is_given_up_on_before_the_download_timeout(cli):
    with socket.create_server(("127.0.0.1", 0), backlog=0) as full:
        address = full.getsockname()
        with socket.create_connection(address):  # Linux now ignores further attempts
            crawl = cli.crawl(f"http://127.0.0.1:{address[1]}/search", status=3, RETRY_TIMES=0)

    assert "no connection within 5 s" in crawl.cause or sys.platform != "linux"
