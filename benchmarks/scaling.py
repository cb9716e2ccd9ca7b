"""More workers on a shop whose latency is the limit. Each has the same work, so each fleet takes as long."""

import time
from collections.abc import Iterator

from benchmarks.exactness import check
from benchmarks.figures import Figure, Plan
from benchmarks.sandbox import sandbox
from crawler.demo import Options
from tests.support.cli import Command

# 8 pages a second for each worker. At twice that, eight workers fill two cores, and the shop is no limit.
_LATENCY = 1
_SETTINGS = {"CONCURRENT_REQUESTS": 8, "CONCURRENT_REQUESTS_PER_DOMAIN": 256, "CRAWLER_POOL_SIZE": 1}


def measure(plan: Plan) -> Iterator[Figure]:
    pages_each = plan.scaled(160)
    alone = _rate(1, pages_each)
    yield Figure("1 worker", alone, "pages a second")
    for workers in (2, 4, 8):
        rate = _rate(workers, pages_each * workers)
        yield Figure(f"{workers} workers", rate, "pages a second")
        yield Figure(f"{workers} workers, share of linear", 100 * rate / (alone * workers), "%", at_least=90)


def _rate(count: int, pages: int) -> float:
    """From the first page's request to the last page's answer."""
    with sandbox() as box:
        box.start_redis()
        shop = box.open_shop(Options(products=pages, reviews=(0, 0), latency=_LATENCY))
        workers = box.cli.start_workers(count, **_SETTINGS)
        _wait_for_pools(workers)
        box.cli.run("seed", "--file", box.list_products(shop), "--stage", "product")
        for worker in workers:
            worker.wait()
        check(box.database, shop)
        requests = shop.page_requests
    return pages / (max(request.finished for request in requests) - requests[0].arrived)


def _wait_for_pools(workers: list[Command]) -> None:
    """A worker says that it is waiting while its pool's child is still importing."""
    before = None
    while (
        used := [child.cpu_times() for worker in workers for child in worker.process.children()]
    ) != before:
        before = used
        time.sleep(0.3)
