"""35 workers on one Redis finish one job exactly."""

import time
from collections import Counter
from collections.abc import Iterator

from benchmarks.exactness import check
from benchmarks.figures import Figure, Plan, note
from benchmarks.sandbox import PATIENCE, sandbox
from crawler.demo import Options
from tests.support.waiting import wait_for

# Few requests each, so that there is work for all and one machine can carry them.
_SETTINGS = {"CONCURRENT_REQUESTS": 2, "CONCURRENT_REQUESTS_PER_DOMAIN": 256, "CRAWLER_POOL_SIZE": 1}


def measure(plan: Plan) -> Iterator[Figure]:
    count = plan.scaled(35, 2)
    with sandbox() as box:
        box.start_redis()
        shop = box.open_shop(Options(products=plan.scaled(600), page_size=100, latency=0.5))
        workers = [
            box.cli.start("crawl", "shop", USER_AGENT=f"fleet-crawler (worker {number})", **_SETTINGS)
            for number in range(count)
        ]
        # They all start at once, which takes longer than `wait_to_say` allows one.
        wait_for(lambda: workers[-1].output or not workers[-1].is_running, "the workers to start", PATIENCE)
        for worker in workers:
            worker.wait_to_say("Waiting for job")
        note(f"  {count} workers are waiting")
        box.cli.run("seed", shop.search_url)
        began = time.monotonic()
        for worker in workers:
            worker.wait(timeout=PATIENCE)
        seconds = time.monotonic() - began
        records = check(box.database, shop)
        requests = shop.page_requests
    shares = Counter(request.headers["User-Agent"] for request in requests)
    yield Figure(f"Records stored exactly by {count} workers", records)
    yield Figure("Workers that fetched pages", len(shares), at_least=count)
    yield Figure("Fewest pages that one of them fetched", min(shares.values()))
    yield Figure("Most pages that one of them fetched", max(shares.values()))
    yield Figure("Pages fetched twice", len(requests) - len({request.path for request in requests}))
    yield Figure("From seeding to the last worker's exit", seconds, "s")
