"""For the link map: hands redirects to the spider, and hangs up on a body that is not HTML."""

from typing import Final

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response

from crawler.fetch.cache.middleware import NOT_BEFORE
from crawler.fetch.cache.policy import has_chosen_lifetime
from crawler.frontier.lease import current_lease
from crawler.frontier.per_crawler import Component

_ROOM: Final = "crawler_room"  # meta key: how many more bytes the body may have
_HTML = ("text/html", "application/xhtml+xml", None)


def media_type(headers: Headers) -> str | None:
    return (headers.get("Content-Type") or b"").decode("latin-1").partition(";")[0].strip().lower() or None


def is_html(headers: Headers) -> bool:
    return media_type(headers) in _HTML


class PagesOnlyMiddleware(Component):
    """Scrapy refuses a large file before it shows the headers, so the size limit is kept here instead."""

    def __init__(self, crawler: Crawler) -> None:
        self._largest = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        # Whoever mends a link and crawls again expects to see it mended, unless they set the cache's age.
        self._asks_afresh = not has_chosen_lifetime(crawler.settings)
        crawler.signals.connect(self._look_at_headers, signals.headers_received)
        crawler.signals.connect(self._count_bytes, signals.bytes_received)

    def process_request(self, request: Request) -> None:
        if (lease := current_lease()) and lease.request is request:  # not robots.txt
            room = self._largest or float("inf")
            request.meta.update({"handle_httpstatus_all": True, "download_maxsize": 0, _ROOM: room})
            if self._asks_afresh:
                request.meta[NOT_BEFORE] = lease.run / 1000

    def process_response(self, request: Request, response: Response) -> Response:
        if _ROOM in request.meta:
            request.meta["download_maxsize"] = self._largest  # still bounds decompression
        return response

    def _look_at_headers(self, request: Request, headers: Headers) -> None:
        if _ROOM in request.meta and not is_html(headers):
            headers.pop("Content-Encoding", None)
            raise StopDownload(fail=False)

    def _count_bytes(self, request: Request, data: bytes) -> None:
        if _ROOM in request.meta:
            request.meta[_ROOM] -= len(data)
            if request.meta[_ROOM] < 0:
                raise StopDownload(fail=True)
