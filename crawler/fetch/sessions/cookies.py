"""Scrapy's cookies middleware, on the jars that the fleet shares."""

from typing import Final, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import cookies as stock
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawler.domains import suffix_list
from crawler.fetch.sessions.jar import SharedJar
from crawler.fetch.sessions.jars import Jars
from crawler.fetch.sessions.rfc6265 import StrictCookieJar

_SUPPLIED: Final = "crawler_supplied_cookies"  # meta key, while the Cookie header also holds the jar's


def parse_cookies(header: bytes | str | None) -> dict[str, str]:
    text = header.decode(errors="replace") if isinstance(header, bytes) else header or ""
    pairs = (pair.partition("=") for pair in text.split(";") if "=" in pair)
    return {name.strip(): value.strip() for name, _, value in pairs}


def cookie_header(cookies: dict[str, str]) -> str:
    return "; ".join(f"{name}={value}" for name, value in cookies.items())


def supplied_cookies(request: Request) -> dict[str, str]:
    """Those that the request came with, and that are not from its jar."""
    return parse_cookies(request.meta.get(_SUPPLIED, request.headers.get("Cookie")))


def uses_jar(request: Request) -> bool:
    """Whether a request has been given its jar's cookies, in this project's own spiders."""
    return _SUPPLIED in request.meta


class LocalCookiesMiddleware(stock.CookiesMiddleware):
    """Scrapy's own, with our jar, and without its download of the public suffix list."""

    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        stock._split_domain = suffix_list()
        self.jars.default_factory = StrictCookieJar


class CookiesMiddleware(LocalCookiesMiddleware):
    """Runs Scrapy's own code on the shared jar of each request.

    A response goes on only once Redis has its cookies, and a request only once the worker has read the jar
    since claiming its page. So a page always has the cookies of the page on which it was found.
    """

    _shared: Jars

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = super().from_crawler(crawler)
        middleware._shared = Jars.of(crawler)
        return middleware

    async def process_request(self, request: Request) -> None:  # type: ignore[override]
        if not _has_cookies(request):
            return
        supplied = request.headers.get("Cookie") or b""
        jar = await self._shared.current(request)
        self._lend(jar, request)
        super().process_request(request)
        if self._shared.is_for_shops:
            request.meta[_SUPPLIED] = supplied
            if supplied:  # which Scrapy would drop
                merged = parse_cookies(request.headers.get("Cookie")) | parse_cookies(supplied)
                request.headers["Cookie"] = cookie_header(merged)
        if request.cookies:
            jar.take_changes()

    async def process_response(self, request: Request, response: Response) -> Response:  # type: ignore[override]
        if not _has_cookies(request):
            return response
        self.process_exception(request, None)
        jar = self._shared.for_request(request)
        sets_cookies = "Set-Cookie" in response.headers
        if sets_cookies:
            self._lend(jar, request)
            super().process_response(request, response)
            jar.take_changes()
        if sets_cookies or jar.has_unsent:
            await jar.save()
        return response

    def process_exception(self, request: Request, exception: Exception | None) -> None:
        """Leaves no cookie for a redirect to take as supplied, or for a copy to carry into the queue."""
        if request.meta.pop(_SUPPLIED, None) is not None:
            request.headers.pop("Cookie", None)

    def _lend(self, jar: SharedJar, request: Request) -> None:
        self.jars.clear()
        self.jars[request.meta.get("cookiejar")] = jar.cookies


def _has_cookies(request: Request) -> bool:
    return bool(urlparse_cached(request).hostname) and not request.meta.get("dont_merge_cookies")
