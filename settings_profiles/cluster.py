"""For long-lived workers on many machines. Set REDIS_URL and STORE_URL as well."""

CRAWLER_KEEP_WAITING = True
CRAWLER_PROGRESS_SECONDS = 60.0
RETRY_TIMES = 6  # about two and a half minutes in all, to outlast a shop's restart
