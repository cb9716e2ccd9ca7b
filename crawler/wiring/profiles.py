"""Lays the chosen profiles and the environment over the default settings, and checks the result."""

import os
import pkgutil
from importlib import import_module

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings

import settings_profiles
from crawler.errors import WrongUsage
from crawler.wiring.defaults import DEFAULTS
from settings_profiles import default

# Both are above the project's settings, and below a spider's and `-s`.
_PROFILE = SETTINGS_PRIORITIES["project"] + 1
_ENVIRONMENT = _PROFILE + 1
_PROJECT = DEFAULTS | vars(default)
_FROM_ENVIRONMENT = ("CRAWLER_", "HTTPCACHE_", "REDIS_URL", "STORE_URL")


def apply_profiles(settings: BaseSettings) -> None:
    for name, value in os.environ.items():
        if value and name.startswith(_FROM_ENVIRONMENT) and name in _PROJECT:
            settings.set(name, value, _ENVIRONMENT)
    known = sorted(module.name for module in pkgutil.iter_modules(settings_profiles.__path__))
    for name in filter(None, map(str.strip, settings.getlist("CRAWLER_PROFILE"))):
        if name not in known:
            raise WrongUsage(f"there is no profile {name!r}; choose from {', '.join(known)}")
        settings.setmodule(import_module(f"settings_profiles.{name}"), _PROFILE)
    for name, value in settings.items():
        if isinstance(value, str):
            _check(settings, str(name))


def _check(settings: BaseSettings, name: str) -> None:
    """A value from the command line or the environment is text, whatever the setting's type."""
    usual = _PROJECT.get(name, vars(default_settings).get(name))
    try:
        if isinstance(usual, bool):
            settings.getbool(name)
        elif isinstance(usual, int | float) and settings.getfloat(name) < 0 and "PRIORITY" not in name:
            raise ValueError
    except ValueError:
        kind = "True or False" if isinstance(usual, bool) else "a number, 0 or more"
        raise WrongUsage(f"{name} must be {kind}, not {settings[name]!r}") from None
