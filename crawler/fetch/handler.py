"""Downloads through aiohttp, connecting only where the address guard allows."""

import socket
from contextlib import suppress
from typing import Any

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from scrapy import Request
from scrapy.core.downloader.handlers._aiohttp import AiohttpDownloadHandler, _ClientResponse
from scrapy.core.downloader.handlers._base_streaming import BaseStreamingDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, DownloadConnectionRefusedError
from scrapy.http import Response
from scrapy.utils._ssl import _make_ssl_context
from scrapy.utils.httpobj import urlparse_cached
from yarl import URL

from crawler.fetch.bodies import whole
from crawler.fetch.guard import AddressGuard

_CONNECT_SECONDS = 5
_LONGEST_HEADER = 65_536  # aiohttp's own 8 KB is less than many shops' Content-Security-Policy


class _Resolver(AbstractResolver):
    def __init__(self, guard: AddressGuard) -> None:
        self.proxies: set[str | None] = set()  # chosen by the user, so they may be private
        self._guard = guard

    async def resolve(self, host: str, port: int = 0, family: Any = socket.AF_INET) -> list[ResolveResult]:
        addresses = await (self._guard.resolve if host in self.proxies else self._guard.addresses)(host)
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for address in addresses
        ]

    async def close(self) -> None:
        """It holds nothing."""


class _Connector(aiohttp.TCPConnector):
    """A host that drops packets is given up on long before DOWNLOAD_TIMEOUT."""

    async def connect(self, req: Any, traces: Any, timeout: aiohttp.ClientTimeout) -> Any:  # noqa: ASYNC109
        try:
            return await super().connect(req, traces, aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS))
        except TimeoutError:
            raise DownloadConnectionRefusedError(f"no connection within {_CONNECT_SECONDS} s") from None


class _Request(aiohttp.ClientRequest):
    """Given an empty body, aiohttp would send a GET with Content-Length: 0, which some firewalls refuse."""

    def __init__(self, *args: Any, data: bytes | None = None, **kwargs: Any) -> None:
        super().__init__(*args, data=data or None, **kwargs)


class GuardedHandler(AiohttpDownloadHandler):
    lazy = True
    experimental = False

    def __init__(self, crawler: Crawler) -> None:
        # Past the parent, which builds a session with no way to give it a resolver.
        BaseStreamingDownloadHandler.__init__(self, crawler)
        self._guard = AddressGuard.of(crawler)
        self._largest = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._fails_on_data_loss = crawler.settings.getbool("DOWNLOAD_FAIL_ON_DATALOSS")
        self._resolver: Any = _Resolver(self._guard)
        self._ssl_context = _make_ssl_context(crawler.settings)
        self._session = aiohttp.ClientSession(
            connector=_Connector(
                local_addr=self._bind_address, limit=0, resolver=self._resolver, use_dns_cache=False
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            request_class=_Request,
            response_class=_ClientResponse,
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            max_line_size=_LONGEST_HEADER,
            max_field_size=_LONGEST_HEADER,
        )

    async def download_request(self, request: Request) -> Response:
        request.meta.pop("body_file", None)  # or an entry of the feed could name a file to overwrite
        # aiohttp does not ask its resolver about an address written out, nor about a host behind a proxy.
        hostname = URL(request.url).raw_host or urlparse_cached(request).hostname or ""
        if proxy := request.meta.get("proxy"):
            self._resolver.proxies.add(URL(proxy if "://" in proxy else f"//{proxy}").raw_host)
            with suppress(CannotResolveHostError):  # only the proxy may know the name
                await self._guard.addresses(hostname)
        else:
            await self._guard.addresses(hostname)
        response = await super().download_request(request)
        accepts_part = not request.meta.get("download_fail_on_dataloss", self._fails_on_data_loss)
        if accepts_part or "download_stopped" in response.flags:
            return response
        return whole(response, request.meta.get("download_maxsize") or self._largest)
