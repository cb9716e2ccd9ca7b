"""Answers every request of one tab: with the page that was fetched, from the network, or not at all."""

import asyncio
import json
import time
from contextlib import suppress
from contextvars import Context
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from playwright.async_api import Error, Route
from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy.http import Response
from scrapy.utils.response import response_status_message
from w3lib.encoding import html_to_unicode

from crawler.domains import registered_domain, same_shop
from crawler.fetch.rendering.network import Network
from crawler.fetch.rendering.snapshots import Submitted
from crawler.fetch.sessions.jars import cookie_site
from crawler.fetch.sessions.meta import (
    OPTIONS,
    PAGE_SESSION,
    SESSION,
    START,
    SessionChanged,
    options_of,
    start_of,
)
from crawler.frontier.endings import describe
from crawler.frontier.verdicts import Postpone, Skip

_ASSETS = ("script", "stylesheet")
_DATA = ("document", "xhr", "fetch")
_NOT_SENT = ("host", "content-length", "accept-encoding", "accept-language", "connection", "sec-ch-", ":")
_NOT_PASSED_ON = ("content-length", "content-encoding", "transfer-encoding", "link", "alt-svc")
# In place of a third party's. It is not refused, since some scripts draw nothing until theirs has loaded.
_EMPTY_STYLE_SHEET = {"Content-Type": "text/css", "Access-Control-Allow-Origin": "*"}
_MOST_REQUESTS = 500  # between two steps
_FOREIGN_SECONDS = 10  # another site's data may be reviews, but is more often a tracker's


class FailedRequest(NamedTuple):
    reason: str
    is_own: bool  # the request was to the page's own site
    is_forbidden: bool  # robots.txt or the address guard forbade it


class Interceptor:
    def __init__(self, network: Network, plain: Response, page: Request) -> None:
        """`page` is the request for the rendered page, once the middlewares have given it its session."""
        self.navigation: Submitted | None = None  # the one that was held back
        self.failures: dict[str, FailedRequest] = {}  # by URL
        self.requests_left = _MOST_REQUESTS
        self._network = network
        self._plain = plain
        self._meta = {OPTIONS: options_of(page), "cookiejar": page.meta.get("cookiejar")}
        self._meta[START] = start_of(page)
        self._session = page.meta.get(SESSION)
        self._holds_navigation = False
        self._site = registered_domain(urlsplit(plain.url).hostname or "")
        self._next_document: Response | None = plain
        self._verdict: Exception | None = None  # on the whole page
        self._asked: set[int] = set()
        self._tasks: dict[asyncio.Task[None], float] = {}  # -> until when it is worth waiting for

    def take(self, route: Route) -> None:
        task = asyncio.create_task(self._answer(route), context=Context())
        self._tasks[task] = self._worth_waiting_until(route.request)
        task.add_done_callback(self._tasks.pop)

    def hold_navigation(self) -> None:
        """From now on, where the page would go is noted and not fetched."""
        self._holds_navigation = True

    def begin_step(self) -> None:
        self.requests_left = _MOST_REQUESTS
        self._asked.clear()

    async def drain(self) -> bool:
        """Waits for the requests under way, and says whether there were any."""
        waited = False
        for task, until in list(self._tasks.items()):
            if (left := until - time.monotonic()) > 0:
                waited = True
                await asyncio.wait([task], timeout=min(left, 86_400))
        if self._verdict:
            raise self._verdict
        return waited

    def close(self) -> None:
        self.requests_left = 0
        for task in self._tasks:
            task.cancel()

    def _worth_waiting_until(self, asked: BrowserRequest) -> float:
        key = hash((asked.url, asked.post_data_buffer))
        if key in self._asked and asked.resource_type != "document":  # it is polling
            return 0
        self._asked.add(key)
        is_needed = self._is_own(asked.url) or asked.resource_type in _ASSETS
        return float("inf") if is_needed else time.monotonic() + _FOREIGN_SECONDS

    async def _answer(self, route: Route) -> None:
        with suppress(Error):  # the tab has closed, or has moved on
            asked = route.request
            response = await self._response(asked) if self._is_wanted(asked) else None
            if response is None:
                await route.abort("aborted")
            elif asked.resource_type == "document":
                await route.fulfill(**self._as_document(response))
            else:
                await route.fulfill(status=response.status, headers=_headers(response), body=response.body)

    def _is_wanted(self, asked: BrowserRequest) -> bool:
        if asked.resource_type not in _ASSETS + _DATA or not asked.url.startswith(("http://", "https://")):
            return False
        if asked.resource_type == "document" and asked.frame.parent_frame:
            return False
        if asked.resource_type == "document" and self._holds_navigation:
            self.navigation = Submitted(asked.method, asked.url, asked.post_data_buffer or b"")
            return False
        self.requests_left -= 1
        return self.requests_left >= 0

    async def _response(self, asked: BrowserRequest) -> Response | None:
        if asked.resource_type == "document" and (ready := self._next_document):
            self._next_document = None
            return ready
        if asked.resource_type == "stylesheet" and not same_shop(asked.url, self._plain.url):
            return Response(asked.url, headers=_EMPTY_STYLE_SHEET)
        url, is_own, headers = asked.url, self._is_own(asked.url), await asked.all_headers()
        fetch = self._network.fetch_asset if asked.resource_type in _ASSETS else self._network.fetch
        try:
            response = await fetch(self._request(asked, headers))
        except Exception as error:
            must_wait = isinstance(error, Postpone) and (is_own or not self._network.worker.may_fetch)
            if must_wait or isinstance(error, SessionChanged):
                self._verdict = error
            self._note(asked, FailedRequest(describe(error) or "HTTP 429", is_own, isinstance(error, Skip)))
            return None
        self.failures.pop(url, None)
        if response.status == 403 or response.status >= 500:
            self._note(
                asked, FailedRequest(f"HTTP {response_status_message(response.status)}", is_own, False)
            )
        if asked.resource_type == "document" and "redirect_urls" in response.meta:
            # The browser would follow a real redirect by itself, and it has no network.
            self._next_document = response
            target = json.dumps(response.url).replace("<", r"\u003c")
            return Response(url, body=f"<script>location.replace({target})</script>".encode())
        return response

    def _note(self, asked: BrowserRequest, failure: FailedRequest) -> None:
        if asked.resource_type != "stylesheet":
            self.failures[asked.url] = failure

    def _request(self, asked: BrowserRequest, headers: dict[str, str]) -> Request:
        sent: dict[str, Any] = {name: headers[name] for name in headers if not name.startswith(_NOT_SENT)}
        meta: dict[str, Any] = dict(self._meta)
        if cookie_site(asked.url) != cookie_site(self._plain.url):
            sent.pop("cookie", None)  # that site has a jar of its own, and a browser tells no ports apart
        elif self._session:
            meta[PAGE_SESSION] = self._session
        page = self._plain.request
        if page and page.meta.get("proxy") and not page.meta.get("_scheme_proxy"):  # not the environment's
            meta |= {name: page.meta[name] for name in ("proxy", "_auth_proxy") if name in page.meta}
            sent["Proxy-Authorization"] = page.headers.get("Proxy-Authorization")
        return Request(asked.url, method=asked.method, headers=sent, body=asked.post_data_buffer, meta=meta)

    def _is_own(self, url: str) -> bool:
        return registered_domain(urlsplit(url).hostname or "") == self._site

    @staticmethod
    def _as_document(response: Response) -> dict[str, Any]:
        """Always as a page to show, in the encoding that plain reading takes it to have."""
        headers = _headers(response)
        encoding, _ = html_to_unicode(headers.get("content-type"), response.body, url=response.url)
        headers["content-type"] = f"text/html; charset={encoding.replace('_', '-')}"
        headers.pop("content-disposition", None)
        return {"headers": headers, "body": response.body}


def _headers(response: Response) -> dict[str, str]:
    # Where this one is missing, Playwright would let any site's script read the answer.
    headers = {"access-control-allow-origin": "none"}
    for key, values in response.headers.items():
        if (name := key.decode("latin-1").lower()) not in _NOT_PASSED_ON:
            headers[name] = (b"\n" if name == "set-cookie" else b", ").join(values).decode("latin-1")
    return headers
