"""Keeps the responses that a sample fetched, so that the crawl need not fetch those pages again.

It goes through Redis, since any worker may get that page and the cache may be off.
"""

import asyncio
import time
from typing import Final

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.digests import digest_of
from crawler.fetch.cache import NOT_BEFORE
from crawler.fetch.cache.entry import Entry
from crawler.fetch.cache.middleware import FETCHED, INCOMPLETE
from crawler.fetch.messages import first_url
from crawler.fetch.sessions.meta import jar_name
from crawler.fetch.sessions.starts import Starts
from crawler.frontier import keys
from crawler.frontier.lease import Lease, current_lease, page_lease
from crawler.frontier.once import Once
from crawler.frontier.per_crawler import Component
from crawler.frontier.worker import Worker

AHEAD: Final = "crawler_ahead"  # meta key: the request is for a sample, of this kind of page

_KEEP_SECONDS = 300
_STAGES = ("search", "product")
# The crawl must get these from the host itself, since they may slow, pause or stop it.
_NOT_HANDED_OVER = (401, 403, 404, 410, 429, 430)


class AheadMiddleware(Component):
    """It stands between the cookies and the cache."""

    def __init__(self, crawler: Crawler) -> None:
        self._worker = Worker.of(crawler)
        self._once = Once.of(crawler)
        self._in_flight: dict[str, asyncio.Event] = {}
        self._to_keep: dict[Request, str] = {}

    async def process_request(self, request: Request) -> Response | None:
        lease = current_lease()
        if not (lease and lease.stage in _STAGES and (lease.request is request or AHEAD in request.meta)):
            return None
        if request.method != "GET" or request.meta.get("retry_times"):
            return None
        key = self._key(lease, request)
        is_shared = AHEAD in request.meta or await self._is_sampled_start(lease, request)
        while key in self._in_flight:
            await self._in_flight[key].wait()
        if is_shared:
            self._begin_fetch(request, key)
        job = self._worker.job
        packed = await job.redis.command("GET", job.key(keys.AHEAD, lease.run, digest=key))
        entry = Entry.unpack(packed) if packed else None
        if not entry or entry.fetched <= request.meta.get(NOT_BEFORE, 0):
            return None
        self._end_fetch(request)
        request.meta[FETCHED] = entry.fetched
        return entry.response(request)

    async def process_response(self, request: Request, response: Response) -> Response:
        is_usable = response.status not in _NOT_HANDED_OVER and INCOMPLETE not in response.flags
        if (key := self._to_keep.get(request)) and is_usable:
            # Its cookies have gone to the jar, and would be out of date by the page's own turn.
            headers = {
                name: values for name, values in response.headers.items() if name.title() != b"Set-Cookie"
            }
            fetched = request.meta.get(FETCHED) or time.time()
            entry = Entry(fetched, "", response.status, headers, response.body, list(response.flags))
            kept = {"digest": key, "response": entry.pack(), "keep_ms": _KEEP_SECONDS * 1000}
            await self._worker.job.call("ahead", run=page_lease().run, **kept)
        self._end_fetch(request)
        return response

    async def _is_sampled_start(self, lease: Lease, request: Request) -> bool:
        """The sample may want a start page that is already on its way."""
        if request.cb_kwargs:
            return False
        asked = first_url(request)
        starts = await Starts.of(self._once, lease, asked)
        return starts.count > 1 and asked in starts.first

    def _key(self, lease: Lease, request: Request) -> str:
        """A redirect that sets a cookie may lead back to the same address, so each hop has its own."""
        hops = len(request.meta.get("redirect_urls", ()))
        opened = self._worker.snapshot.opened  # so that `failed --retry` is not handed the same failure
        return digest_of(lease.group, opened, jar_name(request), hops, request.url, size=16)

    def _begin_fetch(self, request: Request, key: str) -> None:
        self._in_flight[key], self._to_keep[request] = asyncio.Event(), key
        # A download that fails or is cancelled does not reach process_response.
        task = asyncio.current_task()
        assert task
        task.add_done_callback(lambda _: self._end_fetch(request))

    def _end_fetch(self, request: Request) -> None:
        if key := self._to_keep.pop(request, None):
            self._in_flight.pop(key).set()
