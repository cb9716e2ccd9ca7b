"""The cache in a storage of Scrapy's kind, which HTTPCACHE_STORAGE names."""

import logging
from pathlib import Path
from zlib import crc32

import orjson
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.misc import load_object

from crawler.errors import CannotRun
from crawler.fetch.cache.entry import Entry

logger = logging.getLogger(__name__)

_FACTS = b"X-Crawler-Cache"  # a header for what an entry holds besides its response
_DELETED = 410  # the status of what stands in for a deleted entry, since these storages cannot delete


class ScrapyStorage:
    """It is shown a request made of the key alone, so it keeps sessions apart and sees no secret."""

    def __init__(self, crawler: Crawler, folder: Path) -> None:
        settings = crawler.settings.copy()
        settings.frozen = False
        # Old entries are still wanted, to revalidate them and to extract again.
        settings.setdict({"HTTPCACHE_DIR": str(folder), "HTTPCACHE_EXPIRATION_SECS": 0}, "cmdline")
        self._spider = crawler.spider
        self._has_warned = False
        try:
            self._storage = load_object(settings["HTTPCACHE_STORAGE"])(settings)
            self._storage.open_spider(self._spider)
        except Exception as error:
            raise CannotRun(f"cannot open HTTPCACHE_STORAGE: {error}") from None

    async def get(self, keys: list[str]) -> list[Entry | None]:
        return [self._get(key) for key in keys]

    def put(self, key: str, entry: Entry) -> None:
        facts = orjson.dumps(
            [crc32(entry.body), entry.fetched, entry.flags, entry.start, entry.session, entry.cookies]
        )
        headers = entry.headers | {_FACTS: [facts]}
        self._store(key, Response(entry.url, status=entry.status, headers=headers, body=entry.body))

    def delete(self, key: str) -> None:
        self._store(key, Response(_request(key).url, status=_DELETED))

    async def close(self) -> None:
        self._storage.close_spider(self._spider)

    def _get(self, key: str) -> Entry | None:
        try:
            response = self._storage.retrieve_response(self._spider, _request(key))
            if response is None or response.status == _DELETED:
                return None
            headers = dict(response.headers)
            checksum, fetched, *facts = orjson.loads(headers.pop(_FACTS)[0])
            if checksum != crc32(response.body):  # a kill may leave half a file
                return None
            return Entry(fetched, response.url, response.status, headers, response.body, *facts)
        except Exception:  # it is damaged, and each storage says so in its own way
            return None

    def _store(self, key: str, response: Response) -> None:
        try:
            self._storage.store_response(self._spider, _request(key), response)
        except Exception as error:
            if not self._has_warned:
                self._has_warned = True
                logger.warning("Going on without the cache while it is unavailable: %r", error)


def _request(key: str) -> Request:
    return Request(f"http://{key}")
