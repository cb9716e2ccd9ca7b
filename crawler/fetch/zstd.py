"""Zstandard from the standard library or, before Python 3.14, its backport, which Scrapy needs too."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["zstd"]
