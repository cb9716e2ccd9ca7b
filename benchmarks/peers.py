"""Our `fast` profile beside three crawlers written for this one shop, and a page's cost in Redis."""

import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from redis import Redis

from benchmarks.exactness import check
from benchmarks.figures import Figure, Plan, note
from benchmarks.metered import Usage
from benchmarks.sandbox import SCRAPY, Shop, sandbox
from crawler.demo import Options

# 4,601 pages of 30 to 50 KB, with 83,096 reviews.
WORKLOAD = Options(
    seed=22, products=300, page_size=100, reviews=(30, 500), reviews_per_page=20, padding=25_000
)
CONTESTANTS = {
    "ours": "fleet-crawler",
    "scrapy": "stock Scrapy with scrapy-redis",
    "crawlee": "Crawlee",
    "aiohttp": "bare aiohttp",
}
# 2,000 product pages of about 250 KB, in the theme of benchmarks/themed_shop.py.
PRODUCT_PAGES = Options(seed=22, products=2000, page_size=48, reviews=(0, 0))
PARTS = (*CONTESTANTS, "round-trips", "product-pages")


def measure(plan: Plan) -> Iterator[Figure]:
    with sandbox() as box:
        shop = box.open_shop(_scaled(WORKLOAD, plan), log=False)
        names = [name for name in CONTESTANTS if name in plan.only]
        yield from _race(
            names, shop, plan, speed_targets={"scrapy": 5, "crawlee": 2}, cpu_targets={"scrapy": 0.35}
        )
        if "round-trips" in plan.only:
            yield from _redis_cost(shop)
    if "product-pages" in plan.only:
        with sandbox() as box:
            shop = box.open_shop(_scaled(PRODUCT_PAGES, plan), log=False, module="benchmarks.themed_shop")
            level = {"scrapy": 1.0}
            for figure in _race(["ours", "scrapy"], shop, plan, speed_targets=level, cpu_targets=level):
                yield replace(figure, measure=f"Product pages of 250 KB. {figure.measure}")


def _scaled(options: Options, plan: Plan) -> Options:
    return replace(options, products=plan.scaled(options.products, 2))


def _race(
    names: list[str],
    shop: Shop,
    plan: Plan,
    *,
    speed_targets: dict[str, float],
    cpu_targets: dict[str, float],
) -> Iterator[Figure]:
    ours = None
    for name in names:
        if name == "crawlee" and not _has_crawlee(plan.crawlee_python):
            note("  Crawlee is not installed, so it is left out; see benchmarks/requirements.txt")
            continue
        usage, records = _crawl(name, shop, plan)
        title = CONTESTANTS[name]
        yield Figure(f"{title}: wall time for {records:,} records", usage.wall, "s")
        yield Figure(f"{title}: CPU of all processes", usage.cpu, "s")
        yield Figure(f"{title}: CPU for each record", usage.cpu / records * 1e6, "µs")
        if name == "ours":
            ours = usage
        elif ours:
            speed, cpu = usage.wall / ours.wall, ours.cpu / usage.cpu
            yield Figure(f"Our speed against {title}", speed, "×", at_least=speed_targets.get(name))
            yield Figure(f"Our CPU against {title}", cpu, "×", at_most=cpu_targets.get(name))


def _crawl(name: str, shop: Shop, plan: Plan) -> tuple[Usage, int]:
    with sandbox() as box:
        if name == "ours":
            usage = box.meter(*SCRAPY, "crawl", "shop", "-a", f"url={shop.search_url}")
            return usage, check(box.database, shop)
        redis = box.start_redis("--appendonly", "no") if name == "scrapy" else None  # Redis's default
        python = Path(plan.crawlee_python if name == "crawlee" else sys.executable).absolute()
        database = box.folder / "peer.db"
        usage = box.meter(python, "-m", f"benchmarks.contestants.with_{name}", shop.search_url, database)
        if redis:
            usage = usage._replace(cpu=usage.cpu + _cpu(redis.client))
        return usage, check(database, shop)


def _redis_cost(shop: Shop) -> Iterator[Figure]:
    """A crawl of its own, since the private Redis ends with its crawl and takes its counts along."""
    with sandbox() as box:
        client = box.start_redis().client
        before = client.info()["total_writes_processed"]
        box.meter(*SCRAPY, "crawl", "shop", "-a", f"url={shop.search_url}")
        # Each round trip ends in a write by the server. A long one may take several, so this errs high.
        trips, cpu = client.info()["total_writes_processed"] - before, _cpu(client)
        pages = box.cli.status()["done"]
        check(box.database, shop)
    yield Figure(f"Redis round trips for each of {pages:,} pages", trips / pages, at_most=0.5)
    yield Figure("Redis CPU for each page", cpu / pages * 1e6, "µs")


def _cpu(client: Redis) -> float:
    used = client.info("cpu")
    return sum(used[f"used_cpu_{mode}{whose}"] for mode in ("sys", "user") for whose in ("", "_children"))


def _has_crawlee(python: str) -> bool:
    probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('crawlee'))"
    return Path(python).exists() and subprocess.call([python, "-c", probe]) == 0
