"""`crawler X` is `scrapy X` with this project's settings, from any folder."""

import os
import sys

from scrapy.cmdline import execute


def main() -> None:
    os.environ["SCRAPY_SETTINGS_MODULE"] = "crawler.settings"
    # Last, so that users' own steps and pipelines are found here without shadowing anything.
    sys.path.append(os.curdir)
    execute()
