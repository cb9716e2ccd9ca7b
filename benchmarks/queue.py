"""What a queued page costs Redis, in memory and in time, as the queue grows to ten million."""

import asyncio
import random
from collections.abc import Iterator
from contextlib import ExitStack
from string import ascii_lowercase

from scrapy import Request, Spider

from benchmarks.figures import Figure, Plan
from benchmarks.filled_queue import FilledQueue, claim, job_at
from benchmarks.sandbox import sandbox
from crawler.demo import Options
from crawler.frontier import entries
from crawler.frontier.entries import QueueEntry

_START, _FOUND = "start page", "page found by a search"
_URL_LENGTH, _SAMPLES = 70, 200


def measure(plan: Plan) -> Iterator[Figure]:
    small, medium, large = (plan.scaled(size, 100) for size in (10_000, 100_000, 10_000_000))
    hosts = plan.scaled(100_000, 2)
    with asyncio.Runner() as runner, ExitStack() as stack:
        run = runner.run
        samples = run(_samples())

        def open_queue(kind: str, host_count: int) -> FilledQueue:
            queue = FilledQueue(stack.enter_context(sandbox()), samples[kind], host_count)
            stack.callback(lambda: run(queue.close()))
            return queue

        def queued(kind: str, where: str, size: int, queue: FilledQueue) -> Figure:
            measured = f"Each queued {kind}, {size:,} {where}"
            return Figure(
                measured, run(queue.bytes_per_page()), "bytes", at_most=160 if kind == _FOUND else 120
            )

        for kind in samples:
            queue = open_queue(kind, 1)
            run(queue.fill(medium))
            yield queued(kind, "on one host", medium, queue)
        run(queue.drain())
        yield Figure(f"Each page once done, of {medium:,}", run(queue.bytes_per_page()), "bytes", at_most=12)

        # Two large fills, side by side, serve both kinds of page and both spreads of hosts.
        cases = [(_FOUND, "on one host", 1), (_START, f"over {hosts:,} hosts", hosts)]
        queues = [open_queue(kind, host_count) for kind, _, host_count in cases]
        run(_fill(queues, large))
        for (kind, where, host_count), queue in zip(cases, queues, strict=True):
            yield queued(kind, where, large, queue)
            # Measured back to back, so that the machine's mood is the same for both.
            short = open_queue(kind, host_count)
            run(short.fill(small))
            low, high = run(short.cost_per_page()), run(queue.cost_per_page())
            yield Figure(f"Claim and commit of a page {where}, {small:,} queued", low, "µs")
            yield Figure(f"Claim and commit of a page {where}, {large:,} queued", high, "µs")
            yield Figure(f"Claim and commit {where}, large queue against small", high / low, "×", at_most=1.5)
        queues[0].drop_waiting_pages()
        done = run(queues[0].bytes_per_page())
        yield Figure(f"Each page once done, of {large:,} (its lane deleted)", done, "bytes", at_most=12)


async def _fill(queues: list[FilledQueue], size: int) -> None:
    await asyncio.gather(*(queue.fill(size) for queue in queues))


async def _samples() -> dict[str, list[QueueEntry]]:
    """Entries with long URLs: bare, and with all that a product page carries when a real crawl queues it."""
    with sandbox() as box:
        job = job_at(box.start_redis().url)
        shop = box.open_shop(Options(products=20, page_size=10))
        box.cli.run("crawl", "search", url=shop.search_url)
        lease = (await claim(job, "product", 20))[-1]
        await job.redis.close()
    found = entries.to_request(lease.body, lease.priority, Spider("sample"))
    # Random letters, since entries are compressed and a pattern would flatter them.
    chance, start = random.Random(1), f"{shop.url}/products/"
    slugs = (chance.choices(ascii_lowercase + "----", k=_URL_LENGTH - len(start)) for _ in range(_SAMPLES))
    urls = [start + "".join(slug) for slug in slugs]
    return {
        _START: [entries.from_request(Request(url), lease.stage, "") for url in urls],
        _FOUND: [entries.from_request(found.replace(url=url), lease.stage, "") for url in urls],
    }
