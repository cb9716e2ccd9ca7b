"""What a browser made of a page."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Self

import msgpack
from scrapy.http import Response

from crawler.fetch.cache.middleware import INCOMPLETE
from crawler.fetch.rendering.snapshots import Progress, Snapshot
from crawler.frontier.verdicts import Fail

Look = Callable[[Snapshot], Awaitable[Progress]]


@dataclass(slots=True)
class Rendered:
    snapshots: list[Snapshot]  # several if the page replaced what it showed, as a scripted pager does
    shortfall: str | None = None  # why the page may hold more than these

    @classmethod
    def of(cls, response: Response) -> Self:
        snapshots, shortfall = msgpack.unpackb(response.body, unicode_errors="replace")
        return cls([Snapshot(*snapshot) for snapshot in snapshots], shortfall)

    def response(self, url: str) -> Response:
        """In the shape that the cache keeps."""
        body = msgpack.packb([self.snapshots, self.shortfall], unicode_errors="replace")
        return Response(url, body=body, flags=[INCOMPLETE] if self.shortfall else [])


class NoBrowser(Fail):
    """Chromium is missing, or does not start."""
