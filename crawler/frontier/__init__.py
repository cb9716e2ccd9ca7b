"""A crash-safe request queue in Redis. It knows nothing about shops, so any Scrapy project can use it."""
