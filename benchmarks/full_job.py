"""338 search pages, 33,800 products and nine million reviews: exact, in flat memory, at a steady rate."""

import re
import time
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import psutil

from benchmarks.exactness import check
from benchmarks.figures import Figure, Plan, note
from benchmarks.peers import WORKLOAD
from benchmarks.sandbox import Sandbox, sandbox
from tests.support.cli import Command
from tests.support.waiting import wait_for

_SAMPLE_SECONDS, _NOTE_SECONDS, _STUCK_SECONDS = 0.5, 30, 300
_ROLES = {
    "crawler.processes.pool_child": "pool child",
    "crawler.frontier.redis.keeper": "Redis's keeper",
    "scrapy": "worker",
}

Sample = tuple[float, int]  # seconds since the start, and reviews stored by then


def measure(plan: Plan) -> Iterator[Figure]:
    with sandbox() as box:
        shop = box.open_shop(replace(WORKLOAD, products=plan.scaled(33_800)), log=False)
        reviews = shop.catalogue.comment_count
        note(f"  {shop.catalogue.product_count:,} products and {reviews:,} reviews, in {box.folder}")
        crawl = box.cli.start("crawl", "shop", url=shop.search_url)
        samples, peaks = _watch(box, crawl, reviews)
        yield Figure("Wall time", samples[-1][0], "s")
        for role, peak in peaks.items():
            yield Figure(f"Peak memory: {role}", peak, "MB", at_most=300)
        rates = _rates_by_tenth(samples)
        for number, rate in enumerate(rates, 1):
            yield Figure(f"Tenth {number}", rate, "reviews a second")
        yield Figure("Last tenth's rate against the first's", 100 * rates[-1] / rates[0], "%", at_least=80)
        crawl.wait()
        yield Figure("Pages", box.cli.status()["done"])
        yield Figure("Database", box.database.stat().st_size / 2**20, "MB")
        note("  comparing every record with the shop")
        yield Figure("Records stored exactly, every field compared", check(box.database, shop))


def _watch(box: Sandbox, crawl: Command, reviews: int) -> tuple[list[Sample], dict[str, float]]:
    began = noted = time.monotonic()
    samples: list[Sample] = [(0, 0)]
    peaks: dict[str, float] = {}
    crawl.wait_to_say("Started run")
    wait_for(box.database.exists, "the database")
    while True:
        is_last = not crawl.is_running
        now, stored = time.monotonic(), box.stored("comments")
        samples.append((now - began, stored))
        if is_last:
            return samples, peaks
        assert samples[-1][0] - _reached(samples, stored) < _STUCK_SECONDS, f"stuck at {stored:,} reviews"
        for role, peak in _peaks(crawl.process):
            peaks[role] = max(peak, peaks.get(role, 0))
        if now - noted >= _NOTE_SECONDS:
            noted = now
            then, before = samples[max(0, len(samples) - 1 - int(_NOTE_SECONDS / _SAMPLE_SECONDS))]
            memory = ", ".join(f"{role} {peak:.0f}" for role, peak in peaks.items())
            note(
                f"  [{now - began:4.0f} s] {stored:,} reviews ({stored / reviews:.1%}),"
                f" {(stored - before) / (now - began - then):,.0f} a second; peak MB: {memory}"
            )
        time.sleep(_SAMPLE_SECONDS)


def _peaks(worker: psutil.Process) -> Iterator[tuple[str, float]]:
    """The kernel's high-water marks, so that no peak falls between two samples."""
    with suppress(psutil.NoSuchProcess):
        for process in (worker, *worker.children(recursive=True)):
            words = process.cmdline()
            role = next((role for module, role in _ROLES.items() if module in words), process.name())
            with suppress(OSError):
                if mark := re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                    yield role, int(mark[1]) / 1024


def _rates_by_tenth(samples: list[Sample]) -> list[float]:
    """The first tenth begins with the first review, so that starting up does not flatter the last."""
    total = samples[-1][1]
    times = [_reached(samples, max(1, total * tenth / 10)) for tenth in range(11)]
    return [total / 10 / (end - start) for start, end in pairwise(times)]


def _reached(samples: list[Sample], reviews: float) -> float:
    """When so many were stored, by a straight line between two samples."""
    after = bisect_left(samples, reviews, key=lambda sample: sample[1])
    if after == 0:
        return samples[0][0]
    (start, low), (end, high) = samples[after - 1 : after + 1]
    return start + (end - start) * (reviews - low) / (high - low)
