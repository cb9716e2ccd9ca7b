"""A generated shop with known contents, for the demo, the tests and the benchmarks."""

from crawler.demo.arguments import add_arguments, from_arguments
from crawler.demo.catalogue import Catalogue
from crawler.demo.options import STYLES, Options
from crawler.demo.request_log import LoggedRequest
from crawler.demo.shop import DemoShop

__all__ = ["STYLES", "Catalogue", "DemoShop", "LoggedRequest", "Options", "add_arguments", "from_arguments"]
