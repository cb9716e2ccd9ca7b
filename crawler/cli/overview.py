"""The list of commands, with those first that a new user needs."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules

from crawler import __version__
from crawler.monitor.lines import typed

_MAIN = ("preview", "crawl", "teach", "export", "changes", "dashboard")


def overview() -> Iterator[str]:
    ours, scrapys = _commands("crawler.commands"), _commands("scrapy.commands")
    yield f"fleet-crawler {__version__}: from a shop's URL to a database of its products and reviews"
    yield f"\nUsage: {typed('COMMAND [options]')}"
    for heading, names in (("Main commands", _MAIN), ("More", sorted(ours.keys() - _MAIN))):
        yield f"\n{heading}:"
        yield from (f"  {name:<11} {ours[name]}" for name in names)
    yield f"\nScrapy's own: {', '.join(sorted(scrapys.keys() - ours))}"
    yield f"\n`{typed('COMMAND -h')}` explains a command."


def _commands(package: str) -> dict[str, str]:
    names = (module.name for module in iter_modules(import_module(package).__path__))
    return {name: import_module(f"{package}.{name}").Command().short_desc() for name in names}
