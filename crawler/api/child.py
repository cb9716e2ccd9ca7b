"""The process in which a call of `crawler.crawl` runs. Its one argument is a socket to the caller."""

import json
import os
import signal
import sys
from threading import Thread
from typing import IO

from scrapy.cmdline import execute

from crawler.api.settings import SETTINGS_MODULE, project_settings
from crawler.monitor.reporter import OWN_OUTCOME


def main() -> None:
    # Arguments may hold a login, which every user of the machine could read on a command line.
    caller = os.fdopen(int(sys.argv[1]), "rb", buffering=0)
    request = json.loads(caller.readline())
    Thread(target=_stop_when_closed, args=(caller,), daemon=True).start()
    os.environ["SCRAPY_SETTINGS_MODULE"] = SETTINGS_MODULE
    os.environ.setdefault("CRAWLER_COMMAND", "crawler")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", line_buffering=True)  # type: ignore[union-attr]
    words = [word for name, value in request["arguments"].items() for word in ("-a", f"{name}={value}")]
    execute(["crawler", "crawl", "shop", *words], project_settings(request["settings"] | {OWN_OUTCOME: True}))


def _stop_when_closed(caller: IO[bytes]) -> None:
    """The caller closes its end when it is interrupted, and the kernel does when it dies."""
    caller.read()
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main()
