"""For working on rules and steps: pages are fetched once, and everything runs where a debugger can see it."""

LOG_LEVEL = "DEBUG"
HTTPCACHE_EXPIRATION_SECS = 0
CRAWLER_POOL_SIZE = 0
RETRY_TIMES = 0
