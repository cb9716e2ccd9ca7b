"""Steps and a pipeline as a user would write them."""

import asyncio
import os
import signal
import threading
import time
from pathlib import Path
from weakref import WeakSet

from itemadapter import ItemAdapter
from pydispatch import dispatcher
from scrapy import Request, signals
from scrapy.exceptions import DropItem

from crawler.items import Product


def note_process(record):
    record.extra["process"] = os.getpid()
    return record


def slow_process_id():
    time.sleep(0.2)
    return os.getpid()


def work(cpu_seconds):
    end = time.process_time() + cpu_seconds
    while time.process_time() < end:
        pass
    return os.nice(0)


def note_thread(record):
    record.extra["thread"] = threading.current_thread().name


def drop_unwanted(record):
    if getattr(record, "name", None) == "Unwanted":
        raise DropItem("unwanted")


def misbehave(record):
    if record.name == "Hangs":
        Path("hanging").write_text(str(os.getpid()))
        sum(range(10**15))  # in C, where no Python thread or signal handler gets a turn
    if record.name == "Crashes":
        os.kill(os.getpid(), signal.SIGSEGV)


def block(record):
    Path("blocking").touch()
    time.sleep(1000)


class Shout:
    def process_item(self, item):
        if isinstance(item, Product):
            adapter = ItemAdapter(item)
            adapter["name"] = adapter["name"].upper()
        return item


class KillWorker:
    def process_item(self, item):
        if item.name == "Poison":
            os.kill(os.getpid(), signal.SIGKILL)
        return item


class Wait:
    """Later reviews come out of it sooner."""

    async def process_item(self, item):
        await asyncio.sleep(0.05 / (1 + len(getattr(item, "author", ""))))
        return item


class Pick:
    def process_item(self, item, spider):  # as pipelines were written for older versions of Scrapy
        if getattr(item, "author", "").endswith("xx"):
            raise DropItem("unwanted") if item.author == "Adaxx" else ValueError("broken")
        return item


class Listen:
    """Writes down what a spider middleware and the signals are given."""

    @classmethod
    def from_crawler(cls, crawler):
        self = cls()
        crawler.signals.connect(self.scraped, signals.item_scraped)
        crawler.signals.connect(self.dropped, signals.item_dropped)
        crawler.signals.connect(self.failed, signals.item_error)
        dispatcher.connect(self.reached, signals.request_reached_downloader)
        return self

    async def process_spider_output(self, response, result):
        async for output in result:
            self.write("depth" if isinstance(output, Request) else "output", output)
            yield output

    async def scraped(self, item, response, **others):
        self.write("scraped", item)

    def dropped(self, item, exception):
        self.write(f"dropped {exception}", item)

    def failed(self, item, failure):
        self.write(f"failed {failure.value}", item)

    def reached(self, request):
        self.write("reached", request)

    def write(self, event, what):
        detail = what.meta.get("depth") if isinstance(what, Request) else getattr(what, "author", "product")
        with Path("heard").open("a") as file:
            print(event, detail, file=file)


class _Cycle:
    alive = WeakSet()


def leave_a_cycle():
    """Says how many of the earlier ones are still in memory."""
    earlier, cycle = len(_Cycle.alive), _Cycle()
    cycle.itself = cycle
    _Cycle.alive.add(cycle)
    return earlier
