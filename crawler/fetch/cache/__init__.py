"""The HTTP cache: good answers only, compressed, capped in size, and kept apart by login."""

from crawler.fetch.cache.middleware import CacheMiddleware, fetched_at

__all__ = ["CacheMiddleware", "fetched_at"]
