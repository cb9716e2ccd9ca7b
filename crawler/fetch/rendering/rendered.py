"""What a browser made of a page."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Self

import msgpack
from scrapy.http import Response

from crawler.fetch.cache.middleware import INCOMPLETE
from crawler.fetch.rendering.snapshots import Progress, Snapshot, Submitted
from crawler.frontier.verdicts import Fail

ReadSnapshot = Callable[[Snapshot], Awaitable[Progress]]


@dataclass(slots=True)
class Rendered:
    snapshots: list[Snapshot]  # several if the page replaced what it showed, as a scripted pager does
    shortfall: str | None = None  # why the page may hold more than these
    submitted: Submitted | None = None
    cookies: list[str] = field(default_factory=list)  # Set-Cookie headers for what the page changed

    @classmethod
    def of(cls, response: Response) -> Self:
        snapshots, shortfall, submitted = msgpack.unpackb(response.body, unicode_errors="replace")
        return cls(
            [Snapshot(*snapshot) for snapshot in snapshots], shortfall, submitted and Submitted(*submitted)
        )

    def response(self, url: str) -> Response:
        """In the shape that the cache keeps."""
        body = msgpack.packb([self.snapshots, self.shortfall, self.submitted], unicode_errors="replace")
        headers = {"Set-Cookie": self.cookies} if self.cookies else None
        return Response(url, headers=headers, body=body, flags=[INCOMPLETE] if self.shortfall else [])


class NoBrowser(Fail):
    """Playwright or Chromium is missing, or does not start."""
