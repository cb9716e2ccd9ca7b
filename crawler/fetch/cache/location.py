"""Where the settings put the cache, and removing entries from it."""

from collections.abc import Collection
from datetime import datetime

from scrapy.crawler import Crawler
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from crawler.data_folder import data_folder, private_subfolder
from crawler.errors import CannotRun
from crawler.fetch.cache.disk import DiskBackend
from crawler.fetch.cache.entry import Entry
from crawler.fetch.cache.scrapy_storage import ScrapyStorage
from crawler.fetch.cache.shared import RedisBackend
from crawler.fetch.cache.storage import Backend, BatchedStorage, CacheUnavailable
from crawler.urls import without_tracking

_BATCH = 200


def open_storage(crawler: Crawler) -> BatchedStorage | ScrapyStorage:
    settings = crawler.settings
    if (settings.getpriority("HTTPCACHE_STORAGE") or 0) > SETTINGS_PRIORITIES["default"]:
        return ScrapyStorage(crawler, private_subfolder(settings, settings["HTTPCACHE_DIR"]))
    return BatchedStorage(_backend(settings))


async def forget(
    settings: BaseSettings,
    *,
    shop: str | None = None,
    before: datetime | None = None,
    urls: Collection[str] | None = None,
    dry_run: bool = False,
) -> int:
    """Removes the entries that meet every condition given, and says how many.

    Those that can no longer be read go as well, since there is no telling whose they are. A storage that
    HTTPCACHE_STORAGE names is left alone: Scrapy's have no way to list or delete.
    """
    if not (settings["HTTPCACHE_REDIS_URL"] or (data_folder(settings) / settings["HTTPCACHE_DIR"]).exists()):
        return 0
    pages = None if urls is None else set(map(without_tracking, urls))

    def is_doomed(packed: bytes | None) -> bool:
        entry = Entry.unpack(packed or b"")
        if entry is None:
            return True
        is_old = before is None or entry.fetched < before.timestamp()
        return is_old and (pages is None or without_tracking(entry.url) in pages)

    backend, removed = _backend(settings), 0
    try:
        keys = [key for key in await backend.keys() if not shop or key.rpartition("/")[0] in (shop, "")]
        for start in range(0, len(keys), _BATCH):
            batch = keys[start : start + _BATCH]
            found = zip(batch, await backend.get(batch), strict=True)
            doomed = [key for key, packed in found if is_doomed(packed)]
            removed += len(doomed)
            if doomed and not dry_run:
                await backend.put(dict.fromkeys(doomed))
        await backend.close()
    except CacheUnavailable as error:
        raise CannotRun(f"cannot reach the cache: {error}") from None
    return removed


def _backend(settings: BaseSettings) -> Backend:
    max_bytes = int(settings.getfloat("HTTPCACHE_MAX_MB") * 2**20)
    if url := settings.get("HTTPCACHE_REDIS_URL"):
        return RedisBackend(url, max_bytes)
    return DiskBackend(private_subfolder(settings, settings["HTTPCACHE_DIR"]), max_bytes)
