"""The HTTP cache: good answers only, compressed, capped in size, and kept apart by login."""

from crawler.fetch.cache.middleware import CacheMiddleware, fetched_at
from crawler.fetch.cache.pending import keep_in_cache, keep_out_of_cache

__all__ = ["CacheMiddleware", "fetched_at", "keep_in_cache", "keep_out_of_cache"]
