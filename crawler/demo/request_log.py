"""A record of what the shop was asked, in memory or in a file of JSON lines."""

from collections.abc import Mapping
from dataclasses import dataclass
from time import time
from typing import BinaryIO

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler


@dataclass(slots=True, kw_only=True)
class LoggedRequest:
    arrived: float  # time.time(), so that it compares with other processes' clocks and with HTTP dates
    finished: float | None = None  # None while the request is being held
    path: str  # with its query
    status: int | None = None  # stays None if the connection ended without an answer
    headers: Mapping[str, str]  # in any case


class RequestLog:
    def __init__(self, *, keep: bool) -> None:
        self.entries: list[LoggedRequest] = []
        self._keep = keep
        self.file: BinaryIO | None = None

    @web.middleware
    async def record(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        entry = LoggedRequest(arrived=time(), path=request.rel_url.raw_path_qs, headers=request.headers)
        if self._keep:
            self.entries.append(entry)
        try:
            response = await handler(request)
            if request.transport and not request.transport.is_closing():
                entry.status = response.status
            return response
        except web.HTTPException as refusal:
            entry.status = refusal.status
            raise
        finally:
            # Before the answer is sent, so that a client that has it finds the entry complete.
            entry.finished = time()
            if self.file:
                self.file.write(orjson.dumps(entry, default=_plain, option=orjson.OPT_APPEND_NEWLINE))


def _plain(headers: Mapping[str, str]) -> dict[str, str]:
    # aiohttp keeps bytes that are not UTF-8 as surrogates, which JSON cannot hold.
    return {str(name): value.encode(errors="replace").decode() for name, value in headers.items()}
