"""Scrapy's entry point to this project. The values that users tune are in settings_profiles/."""

from crawler.wiring.defaults import DEFAULTS as _FRONTIER_DEFAULTS
from settings_profiles.default import *  # noqa: F403

globals().update({name: value for name, value in _FRONTIER_DEFAULTS.items() if name not in globals()})

BOT_NAME = "fleet-crawler"
SPIDER_MODULES = ["crawler.spiders"]
COMMANDS_MODULE = "crawler.commands"
ADDONS = {"crawler.addon.Addon": 100, "crawler.wiring.project.Project": 200}
