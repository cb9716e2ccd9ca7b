"""In the folder of another project that uses the add-on, commands on jobs use that project's Redis."""

import os
from contextlib import suppress
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings
from scrapy.spiderloader import SpiderLoader
from scrapy.utils.conf import get_config, init_env
from scrapy.utils.project import ENVVAR

from crawler.errors import CannotRun
from crawler.wiring.moving_over import default_redis
from crawler.wiring.unused_settings import class_path

OUR_SETTINGS = "crawler.settings"

_JOB_COMMANDS = ("status", "failed", "pause", "resume", "cancel", "dashboard", "logs", "autoscale")
_ADDON = "crawler.addon.Addon"
_BORROWED = ("REDIS_", "CRAWLER_DATA_DIR")


def borrow_settings(ours: BaseSettings, words: list[str], module: str | None) -> None:
    """`words` is the command line, and `module` the settings that the environment named, if any."""
    if next((word for word in words if not word.startswith("-")), None) not in _JOB_COMMANDS:
        return
    if (theirs := _settings_of_project(module)) is None:
        return
    spiders = _spider_classes(theirs)
    job = next(
        (word.removeprefix("--job=") for word in words if word.removeprefix("--job=") in spiders), None
    )
    chosen = [spiders[job]] if job else list(spiders.values())
    if len(chosen) == 1:
        chosen[0].update_settings(theirs)
    borrowed = {name: value for name, value in theirs.items() if str(name).startswith(_BORROWED) and value}
    # Above the environment, as in that project's crawls, and below `-s`.
    ours.setdict(borrowed | default_redis(theirs, chosen), SETTINGS_PRIORITIES["spider"])


def _settings_of_project(module: str | None) -> Settings | None:
    project = os.environ.get("SCRAPY_PROJECT", "default")
    module = module or get_config().get("settings", project, fallback=None)
    if not module or module == OUR_SETTINGS:
        return None
    init_env(project)  # puts the project's folder on the path
    os.environ[ENVVAR] = OUR_SETTINGS
    settings = Settings()
    try:
        settings.setmodule(module)
    except Exception as error:
        raise CannotRun(f"cannot read this project's settings, {module}: {error!r}") from None
    return settings if _ADDON in map(class_path, settings.getdict("ADDONS")) else None


def _spider_classes(settings: Settings) -> dict[str, Any]:
    """The project's spiders, or none if they cannot be imported. A job's status does not need them."""
    with suppress(Exception):
        loader = SpiderLoader(settings)
        return {name: loader.load(name) for name in loader.list()}
    return {}
