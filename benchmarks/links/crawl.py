"""The links spider against a stock one, on the generated site."""

import resource
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import psutil

from tests.graph.generated_site import DemoWeb
from tests.servers.redis_server import RedisServer
from tests.support.cli import Cli

_PAGES = 5665


def measure(folder: Path) -> Iterator[str]:
    redis = RedisServer(folder / "redis").start()
    try:
        with DemoWeb(_PAGES) as site, closing(Cli(folder / "user")) as cli:
            del cli.environment["CRAWLER_POOL_SIZE"]
            given = {"url": f"{site.url}/", "REDIS_URL": redis.url}
            ours = _timed(cli, redis, "crawl", "links", **given)
            if {(link["source"], link["target"]) for link in cli.rows("links")} != site.edges():
                raise SystemExit("the stored links are not the site's")
            yield f"crawl: {_PAGES:,} pages and exactly their {len(site.edges()):,} links"
            yield f"  links spider  {ours[0]:6.1f} s, {ours[1]:6.1f} CPU s"

            site.requested.clear()
            cli.environment["SCRAPY_SETTINGS_MODULE"] = "scrapy.settings.default_settings"
            spider = str(Path(__file__).with_name("stock.py"))
            stock = _timed(cli, redis, "runspider", spider, "-o", "stock.jsonl", **given)
            if not set(site.requested) >= set(site.pages):
                raise SystemExit("the stock spider missed pages")
            yield f"  stock spider  {stock[0]:6.1f} s, {stock[1]:6.1f} CPU s"
            yield f"  ours is {stock[0] / ours[0]:.1f} times as fast; by CPU time, {stock[1] / ours[1]:.1f}"
    finally:
        redis.kill()


def _timed(cli: Cli, redis: RedisServer, *words: str, **given: str) -> tuple[float, float]:
    """Seconds from start to exit, and CPU seconds with the pool's and Redis's."""

    def cpu() -> float:
        ended = resource.getrusage(resource.RUSAGE_CHILDREN)
        return ended.ru_utime + ended.ru_stime + sum(psutil.Process(redis.process.pid).cpu_times()[:2])

    began, used = time.monotonic(), cpu()
    cli.start(*words, **given).wait(timeout=3600)
    return time.monotonic() - began, cpu() - used
