"""A generated shop with known contents, for the demo, the tests and the benchmarks.

The shop itself is loaded on first use, since every command imports this package for its flags.
"""

from typing import TYPE_CHECKING

from crawler.demo.arguments import add_arguments, from_arguments
from crawler.demo.options import STYLES, Options

if TYPE_CHECKING:
    from crawler.demo.catalogue import Catalogue
    from crawler.demo.request_log import LoggedRequest
    from crawler.demo.shop import DemoShop
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from crawler.demo import shop

        return getattr(shop, name)


__all__ = ["STYLES", "Catalogue", "DemoShop", "LoggedRequest", "Options", "add_arguments", "from_arguments"]
