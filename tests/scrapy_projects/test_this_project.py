"""This project's own spiders, used the ways that Scrapy's users are used to."""

import json
import sys

from tests.support.cli import Command
from tests.support.contents import assert_stored_exactly
from tests.support.site import redirect


def test_our_spiders_take_the_feed_in_one_run_and_a_bad_entry_costs_only_itself(fleet, shop, redis_server):
    urls = [product.url for product in shop.products()]
    entries = [*urls, "not a url", '{"url": ', *(json.dumps({"url": url}) for url in urls)]
    redis_server.client.rpush("shop:start_urls", *entries)

    crawl = fleet.run("crawl", "shop", status=3, CONCURRENT_REQUESTS=1, HTTPCACHE_ENABLED=False)

    assert_stored_exactly(fleet, shop)
    assert crawl.stderr.count("Failed: ") == 2
    paths = [request.path for request in shop.page_requests]
    assert len(paths) == len(set(paths))


def test_a_script_runs_a_spider(cli, shop, tmp_path):
    script = f"""
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.utils.project import get_project_settings

process = AsyncCrawlerProcess(get_project_settings())
process.crawl("shop", url={shop.search_url!r})
process.start()
print("after the crawl")
"""
    (cli.folder / "script.py").write_text(script)

    run = Command([sys.executable, "script.py"], cli.folder, cli.environment, tmp_path / "script").wait()

    assert_stored_exactly(cli, shop)
    assert run.stdout.count("after the crawl") == 1


def test_stock_commands_work_or_say_why_not(cli, open_site):
    site = open_site({"/": redirect("/page"), "/page": "<h1>Kettle</h1>"})
    (cli.folder / "own.py").write_text(
        "import scrapy\n"
        "class Own(scrapy.Spider):\n"
        f"    name, start_urls = 'own', [{site.url!r}]\n"
        "    def parse(self, response):\n"
        "        yield {'title': response.css('h1::text').get()}\n"
    )

    assert cli.run("fetch", site.url).stdout == "<h1>Kettle</h1>\n"
    assert cli.run("shell", site.url, "-c", "response.css('h1::text').get()").stdout == "Kettle\n"
    assert "`extract URL`" in cli.run("parse", "--spider", "shop", site.url, status=2).cause
    assert not cli.data.exists()
    assert not (cli.folder / ".scrapy").exists()
    assert json.loads(cli.run("runspider", "own.py", "-o", "-:jsonl").stdout) == {"title": "Kettle"}


def test_a_feed_entrys_meta_is_in_the_extra_of_each_product_that_it_leads_to(fleet, open_shop, redis_server):
    searched, listed = open_shop(products=5, page_size=2), open_shop(products=1)
    entries = [
        {"url": searched.search_url, "meta": {"rival": ["a"]}},
        {"url": listed.product(1).url, "meta": {"our_sku": "K-1", "download_timeout": 50}},
    ]
    redis_server.client.rpush("shop:start_urls", *map(json.dumps, entries))
    fleet.run("crawl", "shop")
    extras = {row["url"]: row["extra"] for row in fleet.rows("products")}
    assert extras.pop(listed.product(1).url) == {"our_sku": "K-1"}
    assert list(extras.values()) == [{"rival": ["a"]}] * 5
