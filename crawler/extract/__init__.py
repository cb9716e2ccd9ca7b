"""HTML in, records out. Nothing in this package touches the network, Redis or Scrapy.

The readers are loaded on first use: they are slow to import, and most processes never read a page.
"""

from typing import TYPE_CHECKING

from crawler.extract.page import Page

if TYPE_CHECKING:
    from crawler.extract.document import Document
    from crawler.extract.whole_page import extract, read
    from crawler.extract.whole_shop import extract_shop
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from crawler.extract import whole_page, whole_shop

        return getattr(whole_shop if name == "extract_shop" else whole_page, name)


__all__ = ["Document", "Page", "extract", "extract_shop", "read"]
