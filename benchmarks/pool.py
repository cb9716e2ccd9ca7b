"""A heavy step for each record: what the process pool gains, and whether the event loop stays free."""

import json
from collections.abc import Iterator

from benchmarks import probes
from benchmarks.figures import Figure, Plan
from benchmarks.latency import time_slow_pages
from benchmarks.sandbox import PATIENCE, sandbox

_SETTINGS = {
    "CRAWLER_CPU_STEPS": f"{probes.__name__}.heavy_step",
    "EXTENSIONS": json.dumps({f"{probes.__name__}.StallWatch": 0}),
    # With no pool the loop stalls past both defaults, and pages done twice would flatter the pool.
    "CRAWLER_LEASE_SECONDS": PATIENCE,
    "DOWNLOAD_TIMEOUT": PATIENCE,
}


def measure(plan: Plan) -> Iterator[Figure]:
    pages = plan.scaled(100, 2)
    work = f"{pages} pages of 1 s with a {probes.STEP_SECONDS} s CPU step"
    with_pool, stall = _crawl(pages)
    yield Figure(f"{work}, with the pool", with_pool, "s")
    yield Figure("Longest stall of the event loop, with the pool", stall, "ms", at_most=100)
    without, stall = _crawl(pages, CRAWLER_POOL_SIZE=0)
    yield Figure(f"{work}, with no pool", without, "s")
    yield Figure("Longest stall of the event loop, with no pool", stall, "ms")
    yield Figure("Speed with the pool against without", without / with_pool, "×", at_least=1.8)


def _crawl(pages: int, **settings: object) -> tuple[float, float]:
    with sandbox() as box:
        seconds = time_slow_pages(box, pages, **_SETTINGS, **settings)
        return seconds, float((box.folder / probes.STALL_FILE).read_text()) * 1000
