import asyncio
import dbm
import json
import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from scrapy import Spider
from scrapy.settings import Settings
from scrapy.utils.test import get_crawler

from crawler.fetch.cache import forget
from crawler.fetch.cache.disk import DiskBackend
from crawler.fetch.cache.entry import Entry
from crawler.fetch.cache.scrapy_storage import ScrapyStorage
from crawler.fetch.cache.shared import RedisBackend
from crawler.fetch.cache.storage import BatchedStorage
from tests.servers.redis_server import free_port
from tests.support.cli import Cli
from tests.support.contents import assert_stored_exactly
from tests.support.site import Reply, listing_page, product_page, redirect

DEFAULTS = {"HTTPCACHE_DIR": "cache", "HTTPCACHE_MAX_MB": 1024}


def fetch_times(cli):
    return {row["url"]: row["fetched_at"] for row in cli.rows("products")}


def test_a_second_run_on_a_warm_cache_sends_no_page_request_and_keeps_the_fetch_times(cli, shop):
    cli.crawl(shop.search_url)
    first, pages = fetch_times(cli), len(shop.page_requests)
    shop.clear_log()

    second = cli.crawl(shop.search_url, STORE_URL=cli.folder / "second.db")

    assert shop.page_requests == []
    assert f"cache: {pages} of {pages} answers" in second.stdout
    cli.environment["STORE_URL"] = str(cli.folder / "second.db")
    assert_stored_exactly(cli, shop)
    assert fetch_times(cli) == first


def test_a_stale_page_is_revalidated_by_its_etag_or_its_date(cli, open_site):
    date = "Mon, 01 Jun 2026 00:00:00 GMT"

    def page(name, given, asked_as, value):
        return lambda asked: (
            Reply("", 304)
            if asked.headers[asked_as] == value
            else Reply(product_page(name), headers={given: value})
        )

    pages = {
        "/p/1": page("Tagged", "ETag", "If-None-Match", '"v1"'),
        "/p/2": page("Dated", "Last-Modified", "If-Modified-Since", date),
        "/p/3": product_page("Neither"),
    }
    url = open_site(pages | {"/search": listing_page(*pages)}).url + "/search"
    cli.crawl(url)
    first = fetch_times(cli)

    second = cli.crawl(url, HTTPCACHE_EXPIRATION_SECS=0.001)

    assert "3 products" in second.stdout
    assert "2 more once the site had confirmed them" in second.stdout
    assert all(moment > first[product] for product, moment in fetch_times(cli).items())


def test_an_error_is_never_replayed(cli, shop):
    shop.fault(shop.product(1).url.removeprefix(shop.url) + "([?]|$)", 503)

    cli.crawl(shop.search_url)

    assert_stored_exactly(cli, shop)


@pytest.mark.parametrize("login", ["Authorization", "Cookie", "entry"])
def test_one_logins_page_never_reaches_another(cli, open_site, login):
    def personal(asked):
        return product_page("Alice" if "alice" in str(asked.headers) else "Bob")

    pages = {f"/p/{number}": personal for number in range(3)}
    doors = {f"/in?as={who}": redirect("/search", Set_Cookie=f"session={who}") for who in ("alice", "bob")}
    site = open_site(pages | doors | {"/search": listing_page(*pages)})

    for who in ("alice", "bob"):
        if login == "entry":
            cli.crawl(f"{site.url}/in?as={who}", REFERER_ENABLED=False)
        else:
            headers = json.dumps({login: f"session={who}"})
            cli.crawl(f"{site.url}/search", DEFAULT_REQUEST_HEADERS=headers, COOKIES_ENABLED=False)
        assert {row["name"].lower() for row in cli.rows("products")} == {who}


def test_a_shop_that_hands_out_new_cookies_on_every_page_is_still_cached(cli, open_site):
    def with_cookie(html):
        return lambda _: Reply(html, headers={"Set-Cookie": f"token={os.urandom(4).hex()}; Path=/"})

    pages = {f"/p/{number}": with_cookie(product_page(f"Kettle {number}")) for number in range(5)}
    site = open_site(pages | {"/search": with_cookie(listing_page(*pages))})

    for _ in range(2):
        cli.crawl(f"{site.url}/search")

    assert len(site.paths) == 6


def test_a_new_session_is_given_no_page_of_the_last_one(cli, open_site):
    currencies = iter(["EUR", "USD"])

    def search(_):
        return Reply(listing_page("/p/1", "/p/2", "/p/3"), headers={"Set-Cookie": f"in={next(currencies)}"})

    site = open_site({"/search": search, "*": lambda asked: product_page(asked.headers["Cookie"])})
    cli.crawl(f"{site.url}/search")
    settings = Settings(DEFAULTS | {"CRAWLER_DATA_DIR": str(cli.data)})
    assert asyncio.run(forget(settings, urls=[f"{site.url}/search"])) == 1  # as if it alone had expired

    cli.crawl(f"{site.url}/search")

    assert {row["name"] for row in cli.rows("products")} == {"in=USD"}
    assert asyncio.run(forget(settings, shop="another.test")) == 0
    assert asyncio.run(forget(settings, before=datetime(2020, 1, 1, tzinfo=UTC))) == 0
    assert asyncio.run(forget(settings, shop=site.url.removeprefix("http://"), dry_run=True)) == 4


def test_scrapys_policy_and_storage_are_honoured_and_a_damaged_entry_is_a_miss(cli, open_site):
    def tagged(asked):
        headers = {"Cache-Control": "no-cache", "ETag": '"v1"'}
        return (
            Reply("", 304) if asked.headers["If-None-Match"] else Reply(product_page("Tagged"), 200, headers)
        )

    def allowing(control, html):
        return Reply(html, headers={"Cache-Control": control})

    pages = {
        "/p/fresh": allowing("max-age=3600", product_page("Fresh")),
        "/p/damaged": allowing("max-age=3600", product_page("Damaged")),
        "/p/private": allowing("no-store", product_page("Private")),
        "/p/tagged": tagged,
    }
    site = open_site(pages | {"/search": allowing("max-age=3600", listing_page(*pages))})
    stock = {
        "HTTPCACHE_POLICY": "scrapy.extensions.httpcache.RFC2616Policy",
        "HTTPCACHE_STORAGE": "scrapy.extensions.httpcache.FilesystemCacheStorage",
    }
    cli.crawl(f"{site.url}/search", **stock)
    (damaged,) = [file for file in cli.data.rglob("response_body") if b"Damaged" in file.read_bytes()]
    damaged.write_bytes(damaged.read_bytes()[:150])
    site.requests.clear()

    second = cli.crawl(f"{site.url}/search", **stock)

    assert sorted(site.paths) == ["/p/damaged", "/p/private", "/p/tagged"]
    assert "1 more once the site had confirmed" in second.stdout


@pytest.mark.parametrize("kind", ["entry", "file", "dbm"])
def test_damage_to_the_cache_is_a_miss_and_mends_itself(kind, tmp_path):
    key, entry = "shop.test/0", Entry(1.0, "http://shop.test/", 200, {b"Etag": [b"1"]}, b"page" * 99, [])

    def opened():
        if kind != "dbm":
            return BatchedStorage(DiskBackend(tmp_path, 2**20))
        crawler = get_crawler(
            settings_dict={"HTTPCACHE_STORAGE": "scrapy.extensions.httpcache.DbmCacheStorage"}
        )
        crawler.spider = Spider.from_crawler(crawler, "shop")
        return ScrapyStorage(crawler, tmp_path)

    async def get_then_put():
        storage = opened()
        (found,) = await storage.get([key])
        await storage.close()
        storage = opened()
        storage.put(key, entry)
        await storage.close()
        return found

    assert [asyncio.run(get_then_put()) for _ in range(2)] == [None, entry]
    if kind == "entry":
        with closing(sqlite3.connect(tmp_path / "cache.db", isolation_level=None)) as cache:
            cache.execute("UPDATE entries SET packed = ?", [entry.pack()[:-9] + b"123456789"])
    elif kind == "file":
        (tmp_path / "cache.db").write_bytes(b"\xff" * 8192)
    else:
        with dbm.open(str(tmp_path / "shop.db"), "w") as file:
            file.update({name: b"?" for name in file.keys() if name.endswith(b"_data")})  # noqa: SIM118
    assert [asyncio.run(get_then_put()) for _ in range(2)] == [None, entry]


def test_machines_share_a_cache_in_redis_and_go_on_without_it(cli, shop, redis_server, tmp_path):
    cli.crawl(shop.search_url, HTTPCACHE_REDIS_URL=redis_server.url)
    shop.clear_log()

    with closing(Cli(tmp_path / "other")) as other:
        other.crawl(shop.search_url, HTTPCACHE_REDIS_URL=redis_server.url)
        assert shop.page_requests == []
        assert_stored_exactly(other, shop)

        crawl = other.crawl(shop.search_url, HTTPCACHE_REDIS_URL=f"redis://:hunter2@127.0.0.1:{free_port()}")
        assert "Going on without the cache" in crawl.stderr
        assert "hunter2" not in crawl.output


@pytest.mark.parametrize("kind", ["disk", "redis"])
def test_the_oldest_pages_make_way_at_the_size_cap(kind, tmp_path, redis_server):
    cap, size, keys = 2**20, 20_000, [f"{number:03}" for number in range(200)]

    async def fill():
        backend = (
            DiskBackend(tmp_path / "cache", cap) if kind == "disk" else RedisBackend(redis_server.url, cap)
        )
        for start in range(0, 200, 10):
            await backend.put({key: os.urandom(size) for key in keys[start : start + 10]})
        kept = await backend.get(keys)
        await backend.close()
        return [key for key, value in zip(keys, kept, strict=True) if value]

    kept = asyncio.run(fill())

    assert cap / 2 < len(kept) * size <= cap
    assert kept == keys[-len(kept) :]
