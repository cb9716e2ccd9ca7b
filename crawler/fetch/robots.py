"""robots.txt as RFC 9309 has it: obeyed from the very first request, and fetched once for the fleet."""

import asyncio
import time
from contextvars import Context
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from cachetools import FIFOCache
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError, IgnoreRequest, NotConfigured
from scrapy.robotstxt import RobotParser
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import build_from_crawler, load_object

from crawler.fetch.cache import is_offline
from crawler.fetch.pace import CAN_POSTPONE, CRAWL_DELAY
from crawler.fetch.sessions.meta import side_meta
from crawler.frontier.endings import describe
from crawler.frontier.per_crawler import Component
from crawler.frontier.verdicts import Postpone, Skip, Verdict
from crawler.frontier.worker import Worker

FORBIDDEN = "forbidden by robots.txt"

_KEEP_SECONDS = 3600
_LONGEST_FILE = 512_000  # what the RFC asks a crawler to read at least
_LONGEST_CRAWL_DELAY = 3600
_SITES_IN_MEMORY = 5000


class RobotsUnavailable(DownloadFailedError):
    """The file could not be read, so nothing on its site may be fetched for now. The page is retried."""


class Robots(NamedTuple):
    parser: RobotParser
    run: int
    expires: float


class RobotsMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        if is_offline(settings) or not settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._crawler = crawler
        self._worker = Worker.of(crawler)
        self._agent = settings.get("ROBOTSTXT_USER_AGENT")
        self._default_agent = settings.get("USER_AGENT") or "*"
        self._parser_class = load_object(settings["ROBOTSTXT_PARSER"])
        self._known: FIFOCache[str, Robots] = FIFOCache(_SITES_IN_MEMORY)
        self._reading: dict[str, asyncio.Task[Robots]] = {}
        self._worker.on_leave.append(self._close)

    async def process_request(self, request: Request) -> None:
        url = urlparse_cached(request)
        if request.meta.get("dont_obey_robotstxt") or url.scheme not in ("http", "https"):
            return
        parser = (await self._robots(f"{url.scheme}://{url.netloc.rpartition('@')[2]}", request)).parser
        agent = self._agent or request.headers.get("User-Agent") or self._default_agent
        if not parser.allowed(request.url, agent):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            raise Skip(FORBIDDEN)
        request.meta[CRAWL_DELAY] = min(parser.crawl_delay(agent) or 0, _LONGEST_CRAWL_DELAY)

    async def _robots(self, origin: str, asker: Request) -> Robots:
        known = self._known.get(origin)
        if known and known.run == self._worker.snapshot.run and time.monotonic() < known.expires:
            return known
        if origin not in self._reading:
            reading = self._read(origin, side_meta(asker))
            task = self._reading[origin] = asyncio.create_task(reading, context=Context())
            task.add_done_callback(
                lambda _: (self._reading.pop(origin), task.cancelled() or task.exception())
            )
        return await asyncio.shield(self._reading[origin])

    async def _read(self, origin: str, meta: dict[str, Any]) -> Robots:
        await self._worker.joined.wait()
        text = await self._fleet_copy(origin, meta)
        parser = build_from_crawler(self._parser_class, self._crawler, text)
        self._known[origin] = Robots(parser, self._worker.snapshot.run, time.monotonic() + _KEEP_SECONDS)
        return self._known[origin]

    async def _fleet_copy(self, origin: str, meta: dict[str, Any]) -> bytes:
        job, names = self._worker.job, {"origin": origin, "worker": self._worker.id}
        while (reply := await job.call("robots", **names))[0] == b"wait":
            if not self._worker.may_fetch:
                raise Postpone
            await asyncio.sleep(0.05)
        if reply[0] == b"text":
            return bytes(reply[1])
        try:
            text = await self._download(origin, meta)
        except Exception:
            await job.call("robots", gave_up=True, **names)
            raise
        await job.call("robots", text=text, keep_ms=_KEEP_SECONDS * 1000, **names)
        return text

    async def _download(self, origin: str, meta: dict[str, Any]) -> bytes:
        meta = meta | {CAN_POSTPONE: True}
        try:
            response = await self._crawler.engine.download_async(Request(f"{origin}/robots.txt", meta=meta))
        except Verdict:
            raise
        except IgnoreRequest:  # endless redirects, which count as there being no file
            return b""
        except Exception as error:
            raise RobotsUnavailable(f"cannot reach {urlsplit(origin).netloc}: {describe(error)}") from None
        if response.status >= 500:
            raise RobotsUnavailable(f"robots.txt answers HTTP {response.status}, so nothing may be fetched")
        return response.body[:_LONGEST_FILE] if response.status < 300 else b""

    async def _close(self) -> None:
        for task in self._reading.values():
            task.cancel()
