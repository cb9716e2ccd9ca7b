"""Keeps the whole fleet as polite as one client. It stands after the cache, so that hits are free."""

import asyncio
import time
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any, Final
from zlib import crc32

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.utils.httpobj import urlparse_cached

from crawler.fetch.health import Health
from crawler.fetch.messages import header
from crawler.fetch.probes import PROBE, Reply
from crawler.fetch.turns import ProbeDue, Turns
from crawler.frontier.endings import REFUSALS
from crawler.frontier.entries import host_of
from crawler.frontier.lease import current_lease
from crawler.frontier.per_crawler import Component
from crawler.frontier.verdicts import WAY_IN, Refused
from crawler.frontier.worker import Worker

# Meta keys.
CRAWL_DELAY: Final = "crawler_crawl_delay"  # seconds, from robots.txt
CAN_POSTPONE: Final = "crawler_can_postpone"  # not a leased page, but its sender copes with Postpone
HAS_OTHER_WAY: Final = "crawler_has_other_way"  # after a few 429s it fails, and another way is taken

_LONGEST_RETRY_AFTER = 86_400
_PUBLISHED_DELAYS = {"display.powerreviews.com": 0.2}  # seconds; it allows 1,800 calls in five minutes
_REFUSALS_THAT_COUNT = 2  # 429s for one page that slow the host's pace; more are that page's own


class PaceMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        self._worker = Worker.of(crawler)
        self._crawler = crawler
        self._health = Health(crawler)
        self._limits = _limits(crawler.settings)
        self._slots = crawler.settings.getdict("DOWNLOAD_SLOTS")
        self._hosts: dict[str, Turns] = {}
        self._sent: dict[Request, tuple[Turns, int]] = {}
        self._worker.on_leave.append(self._close)

    async def process_request(self, request: Request) -> None:
        if not host_of(request):
            return
        await self._worker.joined.wait()
        self._health.check_stage(request)
        self._sent[request] = await self._take_turn(request)
        # A cancelled download reaches neither of the other two methods.
        task = asyncio.current_task()
        assert task
        task.add_done_callback(lambda _: self._give_back_turn(request))

    async def process_response(self, request: Request, response: Response) -> Response:
        if request not in self._sent:
            return response
        turns, epoch = self._sent.pop(request)
        pause = retry_after(response) if response.status in (429, 503) else None
        if pause:
            turns.paused_until = max(turns.paused_until, time.monotonic() + pause)
        if response.status == 429:
            adjust = request.meta.get(REFUSALS, 0) < _REFUSALS_THAT_COUNT
        else:
            adjust = not request.meta.get("autothrottle_dont_adjust_delay")
        has_other_way = HAS_OTHER_WAY in request.meta
        turns.report(
            {
                "status": response.status,
                "latency": request.meta.get("download_latency", 0) * 1000,
                "retry_after": round(pause * 1000) if pause else None,
                "epoch": epoch,
                "has_other_way": has_other_way,
                "page": crc32(request.url.encode()) if response.status == 429 else None,
                "adjust": adjust,
            }
        )
        if response.status == 429 and has_other_way and not (adjust and _can_postpone(request)):
            request.meta["dont_retry"] = True
        elif response.status == 429 and _can_postpone(request) and not self._spider_wants_429(request):
            raise Refused(f"HTTP 429 for this address, again and again: {WAY_IN}")
        if PROBE in request.meta:
            request.meta[PROBE].append(Reply.of(response))
        elif _can_postpone(request):
            await self._health.on_response(request, response)
        return response

    async def process_exception(self, request: Request, exception: Exception) -> None:
        if self._give_back_turn(request) and _can_postpone(request):
            await self._health.on_exception(request, exception)

    async def _take_turn(self, request: Request) -> tuple[Turns, int]:
        crawl_delay = request.meta.pop(CRAWL_DELAY, None)
        while True:
            turns = self._turns(request)
            turns.crawl_delay = turns.crawl_delay if crawl_delay is None else crawl_delay
            try:
                turn = await turns.take(
                    current_lease(), can_postpone=_can_postpone(request), is_probe=PROBE in request.meta
                )
            except ProbeDue:
                await self._health.is_at_fault(request)
            else:
                return turns, turn.epoch

    def _give_back_turn(self, request: Request) -> bool:
        """For a request that got no answer. Says whether it had been sent."""
        if sent := self._sent.pop(request, None):
            sent[0].report({"status": 0})
        return bool(sent)

    def _turns(self, request: Request) -> Turns:
        host = host_of(request)
        if host not in self._hosts:
            own = self._slots.get(urlparse_cached(request).hostname, {})
            limits = self._limits | {name: own[name] for name in ("concurrency", "jitter") if name in own}
            limits["delay"] = max(limits["delay"], _PUBLISHED_DELAYS.get(host, 0) * 1000)
            if "delay" in own:
                limits["delay"] = own["delay"] * 1000
            self._hosts[host] = Turns(
                self._worker,
                host,
                limits,
                when_idle=lambda: self._hosts.pop(host),
                is_being_probed=self._health.is_being_probed,
            )
        return self._hosts[host]

    def _spider_wants_429(self, request: Request) -> bool:
        spiders = getattr(self._crawler.spider, "handle_httpstatus_list", ())
        return 429 in request.meta.get("handle_httpstatus_list", spiders)

    async def _close(self) -> None:
        """The last answers are still reported, since one may hold a Retry-After."""
        if tasks := [turns.task for turns in self._hosts.values()]:
            await asyncio.wait(tasks, timeout=0.5)
        for task in tasks:
            task.cancel()


def retry_after(response: Response) -> float | None:
    """Seconds to stay away. A date is counted from the server's own clock, which may differ from ours."""
    value = header(response, "Retry-After").strip()
    seconds = None
    with suppress(ValueError):
        if value.replace(".", "", 1).isdigit():
            seconds = float(value)
        else:
            date = header(response, "Date")
            seconds = _timestamp(value) - (_timestamp(date) if date else time.time())
    return min(seconds, _LONGEST_RETRY_AFTER) if seconds and seconds > 0 else None


def _timestamp(http_date: str) -> float:
    moment = parsedate_to_datetime(http_date)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _can_postpone(request: Request) -> bool:
    lease = current_lease()
    return (lease is not None and lease.request is request) or CAN_POSTPONE in request.meta


def _limits(settings: BaseSettings) -> dict[str, Any]:
    jitter = settings.getfloat("DOWNLOAD_DELAY_JITTER")
    if (settings.getpriority("RANDOMIZE_DOWNLOAD_DELAY") or 0) > SETTINGS_PRIORITIES["default"]:
        jitter = 0.5 * settings.getbool("RANDOMIZE_DOWNLOAD_DELAY")
    limits = {
        "concurrency": settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
        "delay": settings.getfloat("DOWNLOAD_DELAY") * 1000,
        "jitter": min(jitter, 1),
        "max_delay": settings.getfloat("AUTOTHROTTLE_MAX_DELAY") * 1000,
    }
    if settings.getbool("AUTOTHROTTLE_ENABLED"):
        limits["start_delay"] = settings.getfloat("AUTOTHROTTLE_START_DELAY") * 1000
        limits["target"] = settings.getfloat("AUTOTHROTTLE_TARGET_CONCURRENCY")
    return limits
