"""`crawler X` is `scrapy X` with this project's settings, from any folder."""

import os
import sys

from scrapy.cmdline import execute
from scrapy.utils.project import ENVVAR, get_project_settings

from crawler.cli.other_project import OUR_SETTINGS, borrow_settings
from crawler.errors import CannotRun
from crawler.wiring.components import exit_with


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
        from crawler.cli.overview import overview

        print(*overview(), sep="\n")
        return
    if sys.argv[1:] == ["--version"]:
        sys.argv[1] = "version"
    theirs = os.environ.get(ENVVAR)
    os.environ[ENVVAR] = OUR_SETTINGS
    # Last, so that users' own steps and pipelines are found here without shadowing anything.
    sys.path.append(os.curdir)
    settings = get_project_settings()
    try:
        borrow_settings(settings, sys.argv[1:], theirs)
    except CannotRun as error:
        exit_with(error)
    execute(settings=settings)
