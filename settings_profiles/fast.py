"""For sites that you own, and for benchmarks. robots.txt, the cache and crash safety stay on."""

DOWNLOAD_DELAY = 0
AUTOTHROTTLE_ENABLED = False
CONCURRENT_REQUESTS_PER_DOMAIN = 64
CONCURRENT_REQUESTS = 96  # more than one host may take, so that a slow one cannot hold up the rest
DOWNLOADER_STATS = False  # Scrapy's counts of bytes and statuses, which only its own log shows
