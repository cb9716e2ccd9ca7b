"""The settings of a call, which the caller and its child process must read alike."""

from collections.abc import Mapping
from typing import Any

from scrapy.settings import Settings

SETTINGS_MODULE = "crawler.settings"


def project_settings(given: Mapping[str, Any]) -> Settings:
    settings = Settings()
    settings.setmodule(SETTINGS_MODULE, "project")
    settings.setdict(dict(given), "cmdline")
    return settings
