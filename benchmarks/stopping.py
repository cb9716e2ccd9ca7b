"""How soon a crawl stops when told to, and how soon a dead worker is relieved, under default settings.

These shops serve from a thread of this process, since only there can one page be made to hang.
"""

import signal
import time
from collections.abc import Iterator
from math import inf

from benchmarks.exactness import check
from benchmarks.figures import Figure, Plan
from benchmarks.sandbox import PATIENCE, sandbox
from crawler.demo import DemoShop, Options
from crawler.demo.request_log import LoggedRequest
from tests.support.cli import Command
from tests.support.waiting import wait_for

_SMALL_SHOP = Options(products=1, reviews=(8, 8))
_HANGING = "/reviews"
_QUIET_SECONDS = 3  # with no request for so long, the crawl has stopped


def measure(plan: Plan) -> Iterator[Figure]:
    yield _ctrl_c()
    yield from _pause_and_cancel()
    yield _takeover()


def _ctrl_c() -> Figure:
    with sandbox("default") as box, DemoShop(_SMALL_SHOP) as shop:
        shop.fault(_HANGING, delay=inf)
        crawl = box.cli.start("crawl", "shop", url=shop.search_url)
        _wait_for_the_hang(crawl, shop)
        began = time.monotonic()
        crawl.signal(signal.SIGINT)
        crawl.wait(130)
        seconds = time.monotonic() - began
        box.cli.crawl(shop.search_url)
        check(box.database, shop)
    return Figure("From Ctrl-C to exit, with a hanging page", seconds, "s", at_most=5)


def _pause_and_cancel() -> Iterator[Figure]:
    with sandbox("default") as box, DemoShop(Options(products=2000, latency=0.05)) as shop:
        crawl = box.cli.start("crawl", "shop", url=shop.search_url)
        for verb in ("pause", "cancel"):
            shop.clear_log()
            wait_for(lambda: len(shop.requests) > 20, "the crawl to be under way")
            began = time.time()
            box.cli.run(verb)
            took = time.time() - began
            wait_for(lambda: time.time() - shop.requests[-1].arrived > _QUIET_SECONDS, "requests to stop")
            seconds = max(0, shop.requests[-1].arrived - began)
            yield Figure(f"From typing `{verb}` to the last request", seconds, "s", at_most=2)
            yield Figure(f"From typing `{verb}` to that command's exit", took, "s")
            if verb == "pause":
                box.cli.run("resume")
        crawl.wait(3)
        check(box.database, shop, complete=False)


def _takeover() -> Figure:
    """A neighbour's death is noticed at once. A frozen worker is silent, as a dead one far away would be."""
    with sandbox("default") as box, DemoShop(_SMALL_SHOP) as shop:
        box.start_redis()
        shop.fault(_HANGING, delay=inf)
        victim = box.cli.start("crawl", "shop", url=shop.search_url, DOWNLOAD_TIMEOUT=PATIENCE)
        _wait_for_the_hang(victim, shop)
        heir = box.cli.start("crawl", "shop").wait_to_say("Joined")
        began = time.time()
        victim.signal(signal.SIGSTOP)
        wait_for(lambda: len(_tries(shop)) > 1, "the page to be taken over")
        victim.kill()
        heir.wait()
        check(box.database, shop)
        seconds = _tries(shop)[1].arrived - began
    return Figure("From a distant worker's death to its page being fetched again", seconds, "s", at_most=30)


def _wait_for_the_hang(crawl: Command, shop: DemoShop) -> None:
    wait_for(lambda: _tries(shop) or not crawl.is_running, "a page to hang")
    assert crawl.is_running, crawl.output


def _tries(shop: DemoShop) -> list[LoggedRequest]:
    return [request for request in shop.requests if _HANGING in request.path]
