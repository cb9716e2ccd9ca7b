"""Slow pages are fetched side by side, and their records are stored without delay."""

import time
from collections.abc import Iterator

from benchmarks.exactness import check
from benchmarks.figures import Figure, Plan
from benchmarks.sandbox import PATIENCE, Sandbox, sandbox
from crawler.demo import Options
from tests.support.waiting import wait_for


def measure(plan: Plan) -> Iterator[Figure]:
    pages = plan.scaled(50)
    with sandbox() as box:
        seconds = time_slow_pages(box, pages)
    yield Figure(f"{pages} pages of 1 s each, first request to last record stored", seconds, "s", at_most=1.5)


def time_slow_pages(box: Sandbox, pages: int, **settings: object) -> float:
    """From the first request, which is for robots.txt, until another connection can read every record."""
    shop = box.open_shop(Options(products=pages, reviews=(0, 0), latency=1))
    crawl = box.cli.start("crawl", "product", urls=box.list_products(shop), **settings)
    wait_for(lambda: not crawl.is_running or shop.page_requests, "the first page", PATIENCE)
    wait_for(lambda: not crawl.is_running or box.stored("products") == pages, "every record", PATIENCE)
    seconds = time.time() - shop.requests[0].arrived
    crawl.wait()
    check(box.database, shop)
    return seconds
