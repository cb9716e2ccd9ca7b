"""Steps and a pipeline as a user would write them."""

import os
import signal
import threading
import time
from pathlib import Path

from itemadapter import ItemAdapter
from scrapy.exceptions import DropItem

from crawler.items import Product


def note_process(record):
    record.extra["process"] = os.getpid()
    return record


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
