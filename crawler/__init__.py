"""fleet-crawler: from a shop's search URL to a database of its products and reviews."""

from typing import TYPE_CHECKING

from crawler.errors import CannotRun, Incomplete, WrongUsage

if TYPE_CHECKING:
    from crawler.api import crawl
else:

    def __getattr__(name: str) -> object:
        """Loads `crawl` on first use, since every child process and command imports this package."""
        if name != "crawl":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from crawler.api import crawl

        return crawl


__version__ = "0.1.0"
__all__ = ["CannotRun", "Incomplete", "WrongUsage", "crawl"]
