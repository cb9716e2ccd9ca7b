"""Fetches for a browser through Scrapy, and so with robots.txt, the pace, the guard and every limit."""

import asyncio
from contextvars import Context

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.fetch.cache import READ_ONLY
from crawler.fetch.pace import CAN_POSTPONE
from crawler.fetch.sessions.meta import PAGE_SESSION
from crawler.frontier.verdicts import Refused
from crawler.frontier.worker import Worker

_TRIES = 3
_PASSING = frozenset({500, 502, 503, 504})
_MOST_ASSET_BYTES = 64 * 2**20
# Scripts POST their queries, which must not look like a login to the cache.
_META = dict.fromkeys(("dont_cache", "dont_retry", "allow_offsite", READ_ONLY, CAN_POSTPONE), True)

_Asset = tuple[str, str | None]  # its URL, and the session that it was fetched in


class Network:
    def __init__(self, crawler: Crawler) -> None:
        self.worker = Worker.of(crawler)
        self._engine = crawler.engine
        self._assets: dict[_Asset, asyncio.Task[Response]] = {}
        self._asset_bytes = 0

    async def fetch(self, request: Request) -> Response:
        """Tries again here, since starting a long scroll afresh would cost the site more."""
        for _ in range(_TRIES - 1):
            try:
                response = await self._download(request)
            except Refused:
                continue
            if response.status not in _PASSING or request.method != "GET":
                return response
        return await self._download(request)

    async def fetch_asset(self, request: Request) -> Response:
        """A script or a style sheet, which all of this browser's pages share."""
        asset = (request.url, request.meta.get(PAGE_SESSION))
        if asset not in self._assets:
            task = self._assets[asset] = asyncio.create_task(self.fetch(request), context=Context())
            task.add_done_callback(lambda _: self._keep_if_good(asset))
        return await asyncio.shield(self._assets[asset])

    def close(self) -> None:
        for task in self._assets.values():
            task.cancel()

    async def _download(self, request: Request) -> Response:
        return await self._engine.download_async(request.replace(meta=request.meta | _META))

    def _keep_if_good(self, asset: _Asset) -> None:
        task = self._assets[asset]
        response = None if task.cancelled() or task.exception() else task.result()
        if response and response.status in (200, 404) and self._asset_bytes < _MOST_ASSET_BYTES:
            self._asset_bytes += len(response.body)
        else:
            del self._assets[asset]
