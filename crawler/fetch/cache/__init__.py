"""The HTTP cache: good answers only, compressed, capped in size, and kept apart by session."""

from crawler.fetch.cache.location import forget
from crawler.fetch.cache.middleware import (
    FROM_THIS_RUN,
    NOT_BEFORE,
    READ_ONLY,
    CacheMiddleware,
    fetched_at,
    is_offline,
)
from crawler.fetch.cache.pending import keep_in_cache, keep_out_of_cache

__all__ = [
    "FROM_THIS_RUN",
    "NOT_BEFORE",
    "READ_ONLY",
    "CacheMiddleware",
    "fetched_at",
    "forget",
    "is_offline",
    "keep_in_cache",
    "keep_out_of_cache",
]
