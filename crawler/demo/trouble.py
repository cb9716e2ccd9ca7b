"""What stands between a request and its page: faults, the rate limit and latency."""

import asyncio
import re
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from time import monotonic

from aiohttp import web
from aiohttp.typedefs import Handler

from crawler.demo.generate import dice
from crawler.demo.options import Options

# As if a CDN served them: only a fault that a test asks for touches these.
_UNTROUBLED = ("/robots.txt", "/static/", "/images/")
_SERVER_ERRORS = (500, 502, 503, 504)


@dataclass(slots=True, kw_only=True)
class Fault:
    pattern: re.Pattern[str]
    times: float  # how many more requests it will meet
    delay: float
    drop: bool
    status: int | None  # None lets the real page through, after the delay
    headers: Mapping[str, str]
    body: str | bytes | None


class RateLimit:
    """Admits `rate` requests in any one second. Refused requests do not count."""

    def __init__(self, rate: float) -> None:
        burst = max(1, int(rate))
        self._window = burst / rate
        self._admitted: deque[float] = deque(maxlen=burst)

    def admits(self, now: float) -> bool:
        if len(self._admitted) == self._admitted.maxlen and now - self._admitted[0] < self._window:
            return False
        self._admitted.append(now)
        return True


class Trouble:
    def __init__(self, options: Options) -> None:
        self.faults: list[Fault] = []
        self._options = options
        self._limit = RateLimit(options.rate_limit) if options.rate_limit else None
        self._owed_a_pass: set[str] = set()

    @web.middleware
    async def interfere(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        options, path = self._options, request.rel_url.raw_path_qs
        if fault := self._take_fault(path):
            return await _suffer(fault, request, handler)
        if path.startswith(_UNTROUBLED):
            return await handler(request)
        if self._limit and not self._limit.admits(monotonic()):
            wait = {} if options.retry_after is None else {"Retry-After": str(options.retry_after)}
            raise web.HTTPTooManyRequests(headers=wait)
        if options.latency:
            await asyncio.sleep(options.latency)
        if options.fault_rate and (status := self._random_error(path)):
            return web.Response(status=status, text="Please try again.")
        return await handler(request)

    def _take_fault(self, path: str) -> Fault | None:
        for fault in self.faults:
            if fault.times > 0 and fault.pattern.search(path):
                fault.times -= 1
                return fault
        return None

    def _random_error(self, path: str) -> int | None:
        """The seed picks the unlucky paths, whatever the order of requests. They fail every other time."""
        if path in self._owed_a_pass:
            self._owed_a_pass.remove(path)
            return None
        roll = dice(self._options.seed, ascii(path))
        if int.from_bytes(roll[:4]) / 2**32 >= self._options.fault_rate:
            return None
        self._owed_a_pass.add(path)
        return _SERVER_ERRORS[roll[4] % len(_SERVER_ERRORS)]


async def _suffer(fault: Fault, request: web.Request, handler: Handler) -> web.StreamResponse:
    await asyncio.sleep(fault.delay)
    if fault.drop and request.transport:
        request.transport.abort()
    if fault.status is None:
        return await handler(request)
    body = f"<h1>Error {fault.status}</h1>" if fault.body is None else fault.body
    response = web.Response(status=fault.status, body=body, content_type="text/html", charset="utf-8")
    response.headers.update(fault.headers)
    return response
