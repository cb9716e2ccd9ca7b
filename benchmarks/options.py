"""The CPU of the job of `peers` with each option that touches every review, against the same with none."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.exactness import check
from benchmarks.figures import Figure, Plan
from benchmarks.peers import WORKLOAD
from benchmarks.sandbox import SCRAPY, Shop, sandbox

_OPTIONS = {
    "a pipeline": ("-s", 'ITEM_PIPELINES={"benchmarks.probes.LightPipeline": 300}'),
    "a step": ("-s", "CRAWLER_CPU_STEPS=benchmarks.probes.light_step"),
    "-o": ("-o", "records.jsonl"),
    "a debug log": ("-s", "LOG_LEVEL=DEBUG"),
}


def measure(plan: Plan) -> Iterator[Figure]:
    with sandbox() as box:
        shop = box.open_shop(replace(WORKLOAD, products=plan.scaled(WORKLOAD.products, 2)), log=False)
        plain = _cpu(shop)
        for name, words in _OPTIONS.items():
            yield Figure(f"CPU with {name}", _cpu(shop, *words) / plain, "×")


def _cpu(shop: Shop, *words: str) -> float:
    with sandbox() as box:
        usage = box.meter(*SCRAPY, "crawl", "shop", "-a", f"url={shop.search_url}", *words)
        check(box.database, shop)
    return usage.cpu
