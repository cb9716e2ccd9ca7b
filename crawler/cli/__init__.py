"""`crawler X` is `scrapy X` with this project's settings, from any folder.

Imports are most of a short command's time, so they are made late, with the garbage collector paused.
"""

import os
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from crawler.errors import CannotRun
from crawler.processes.collector import lasting_objects

if TYPE_CHECKING:
    from scrapy.settings import Settings


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
        with lasting_objects():
            from crawler.cli.overview import overview

            print(*overview(), sep="\n")
        return
    if sys.argv[1:] == ["--version"]:
        sys.argv[1] = "version"
    with lasting_objects():
        from scrapy.cmdline import execute

        settings = _settings()
        # Scrapy imports every module under COMMANDS_MODULE, so it is shown only the chosen command.
        if sys.argv[1].isidentifier() and find_spec(module := f"crawler.commands.{sys.argv[1]}"):
            settings["COMMANDS_MODULE"] = import_module(module).__name__
    execute(settings=settings)


def _settings() -> "Settings":
    from scrapy.utils.project import ENVVAR, get_project_settings

    from crawler.cli.other_project import OUR_SETTINGS, borrow_settings
    from crawler.wiring.components import exit_with

    theirs = os.environ.get(ENVVAR)
    os.environ[ENVVAR] = OUR_SETTINGS
    # Last, so that users' own steps and pipelines are found here without shadowing anything.
    sys.path.append(os.curdir)
    settings = get_project_settings()
    try:
        borrow_settings(settings, sys.argv[1:], theirs)
    except CannotRun as error:
        exit_with(error)
    return settings
