"""What is particular to each shop platform. Adding a platform is adding a file with a subclass of `Platform`.

The general reader fills in what a platform lacks, and is all that other shops have.
"""

import pkgutil
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crawler.platforms.base import Platform


@cache
def all_platforms() -> dict[str, "Platform"]:
    """By name. They load the readers, which only a process that reads pages should pay for."""
    from crawler.platforms.base import Platform

    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return {platform.name: platform() for platform in Platform.__subclasses__()}
