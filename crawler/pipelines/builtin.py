"""What happens to each record between its page and the commit."""

import asyncio
from abc import abstractmethod
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from hashlib import blake2b
from inspect import iscoroutinefunction
from typing import Any
from weakref import WeakKeyDictionary

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from crawler.dispatch.items import BatchPipeline
from crawler.errors import WrongUsage
from crawler.frontier.lease import CURRENT, Lease, current_lease
from crawler.frontier.per_crawler import Component
from crawler.frontier.verdicts import Fail, Postpone
from crawler.frontier.worker import Worker
from crawler.items import Comment, Product, Record, RulesUsed, WebPage
from crawler.pipelines.steps import Step, run_steps
from crawler.processes.pool import Pool
from crawler.store.reviews.repeats import SeenComments
from crawler.store.writer import stream

_TALLIES = {Product: "products", Comment: "comments", WebPage: "pages"}


class _Pipeline(Component):
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler


class _Steps(_Pipeline, BatchPipeline):
    """Quick steps take a page's records in one call. Slow ones take one each, to run side by side."""

    async def process_items(self, items: list[Any]) -> list[Any]:
        results = await self._run(items)
        rest = [self._run([item]) for item in items[len(results) :]]
        for later in await asyncio.gather(*rest, return_exceptions=True):
            results += [later] if isinstance(later, BaseException) else later
        return results

    @abstractmethod
    async def _run(self, items: list[Any]) -> list[Any]:
        """Calls `run_steps`."""


class PoolSteps(_Steps):
    """Runs CRAWLER_CPU_STEPS in the process pool."""

    def __init__(self, crawler: Crawler) -> None:
        self._steps = load_steps(crawler.settings, "CRAWLER_CPU_STEPS")
        if not self._steps:
            raise NotConfigured
        self._pool = Pool.of(crawler)

    async def _run(self, items: list[Any]) -> list[Any]:
        return await self._pool.run(run_steps, self._steps, items, in_a_child=True)


class ThreadSteps(_Steps):
    """Runs CRAWLER_BLOCKING_STEPS in threads."""

    def __init__(self, crawler: Crawler) -> None:
        self._steps = load_steps(crawler.settings, "CRAWLER_BLOCKING_STEPS")
        if not self._steps:
            raise NotConfigured
        self._threads = ThreadPoolExecutor(crawler.settings.getint("CRAWLER_STEP_THREADS"), "step")
        self._running: set[asyncio.Future[Any]] = set()
        Worker.of(crawler).on_abandon.append(self._abandon)

    async def _run(self, items: list[Any]) -> list[Any]:
        step = asyncio.get_running_loop().run_in_executor(self._threads, run_steps, self._steps, items)
        self._running.add(step)
        await asyncio.wait([step])
        self._running.discard(step)
        if step.cancelled():
            raise Postpone
        return step.result()

    def close_spider(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _abandon(self) -> None:
        for step in self._running:
            step.cancel()


class ToStore(_Pipeline):
    """Adds the record to its page's commit. It stands after users' pipelines, which may change or drop it."""

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Record):
            if (lease := CURRENT.get()) is None:
                raise DropItem("only a record that comes from a page can be stored")
            try:
                lease.add_record(stream.encode(item))
            except TypeError as error:
                raise Fail(f"a record holds a value that cannot be stored: {error}") from None
            if isinstance(item, Product) and (site := lease.options.get("site")):
                lease.add_record(
                    stream.encode(RulesUsed(url=item.url, digests=_rule_digests(site, item.url)))
                )
            kind: type = type(item)
            lease.count(_tally_of(kind))
        return item


class DropRepeats(_Pipeline):
    """Keeps out of `-o` what the database would merge: a review on two pages, a product at two URLs."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getdict("FEEDS"):
            raise NotConfigured
        self._products: set[int] = set()
        self._comments = SeenComments()
        self._pages: WeakKeyDictionary[Lease, list[Comment]] = WeakKeyDictionary()

    def process_item(self, item: Any) -> Any:
        if self._is_repeat(item):
            raise DropItem("already in the feed", log_level="DEBUG")
        return item

    def _is_repeat(self, item: Any) -> bool:
        if isinstance(item, Product):
            known = len(self._products)
            self._products.add(hash(ItemAdapter(item)["url"]))
            return len(self._products) == known
        if isinstance(item, Comment) and (lease := current_lease()):
            page = self._pages.setdefault(lease, [])
            page.append(item)
            # Its twin may be on this very page, and then they are two reviews.
            return self._comments.repeats([item])[0] and self._comments.repeats(page)[-1]
        return False


def _rule_digests(site: str, url: str) -> dict[str, str]:
    from crawler.extract import rules  # a worker with no rules file never loads the extractor

    return {
        name: blake2b(rule.expression.encode(errors="replace"), digest_size=6).hexdigest()
        for name, rule in rules.parse(site, url).product.items()
    }


@cache
def _tally_of(cls: type) -> str:
    return next(name for kind, name in _TALLIES.items() if issubclass(cls, kind))


def load_steps(settings: BaseSettings, setting: str) -> list[Step]:
    steps = []
    for name in settings.getlist(setting):
        try:
            steps.append(load_object(name))
        except (ImportError, NameError, TypeError, ValueError) as error:
            raise WrongUsage(f"{setting}: cannot load {name!r}: {error}") from None
        if not callable(steps[-1]) or iscoroutinefunction(steps[-1]):
            raise WrongUsage(f"{setting}: {name!r} is not a plain function")
    return steps
