"""Answers every request of one tab: with the page that was fetched, from the network, or not at all."""

import asyncio
import json
import time
from contextlib import suppress
from contextvars import Context
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from playwright.async_api import Error, Route
from playwright.async_api import Request as Asked
from scrapy import Request
from scrapy.http import Response
from scrapy.utils.response import response_status_message
from w3lib.encoding import html_to_unicode

from crawler.fetch.rendering.network import Network
from crawler.frontier.endings import describe
from crawler.frontier.verdicts import Postpone, Skip

_ASSETS = ("script", "stylesheet")
_DATA = ("document", "xhr", "fetch")
_NOT_SENT = ("host", "content-length", "accept-encoding", "accept-language", "connection", "sec-ch-", ":")
_NOT_PASSED_ON = ("content-length", "content-encoding", "transfer-encoding", "link", "alt-svc")
_MOST_REQUESTS = 500  # between two steps
_FOREIGN_SECONDS = 10  # another site's data may be reviews, but is more often a tracker's


class Trouble(NamedTuple):
    reason: str
    is_own: bool  # the request was to the page's own site
    is_on_purpose: bool  # robots.txt or the address guard forbade it


class Relay:
    def __init__(self, network: Network, plain: Response) -> None:
        self.troubles: dict[str, Trouble] = {}  # by URL
        self.allowance = _MOST_REQUESTS
        self._network = network
        self._plain = plain
        self._site = "." + (urlsplit(plain.url).hostname or "").removeprefix("www.")
        self._next_document: Response | None = plain
        self._postponed: Postpone | None = None
        self._asked: set[int] = set()
        self._tasks: dict[asyncio.Task[None], float] = {}  # -> until when it is worth waiting for

    def take(self, route: Route) -> None:
        task = asyncio.create_task(self._answer(route), context=Context())
        self._tasks[task] = self._worth_waiting_until(route.request)
        task.add_done_callback(self._tasks.pop)

    def begin_step(self) -> None:
        self.allowance = _MOST_REQUESTS
        self._asked.clear()

    async def drain(self) -> bool:
        """Waits for the requests under way, and says whether there were any."""
        waited = False
        for task, until in list(self._tasks.items()):
            if (left := until - time.monotonic()) > 0:
                waited = True
                await asyncio.wait([task], timeout=min(left, 86_400))
        if self._postponed:
            raise self._postponed
        return waited

    def close(self) -> None:
        self.allowance = 0
        for task in self._tasks:
            task.cancel()

    def _worth_waiting_until(self, asked: Asked) -> float:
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

    def _is_wanted(self, asked: Asked) -> bool:
        if asked.resource_type not in _ASSETS + _DATA or not asked.url.startswith(("http://", "https://")):
            return False
        if asked.resource_type == "document" and asked.frame.parent_frame:
            return False
        self.allowance -= 1
        return self.allowance >= 0

    async def _response(self, asked: Asked) -> Response | None:
        if asked.resource_type == "document" and (ready := self._next_document):
            self._next_document = None
            return ready
        url, is_own, headers = asked.url, self._is_own(asked.url), await asked.all_headers()
        fetch = self._network.fetch_asset if asked.resource_type in _ASSETS else self._network.fetch
        try:
            response = await fetch(self._request(asked, headers))
        except Exception as error:
            if isinstance(error, Postpone) and (is_own or not self._network.worker.may_fetch):
                self._postponed = error
            self._note(asked, Trouble(describe(error) or "HTTP 429", is_own, isinstance(error, Skip)))
            return None
        self.troubles.pop(url, None)
        if response.status == 403 or response.status >= 500:
            self._note(asked, Trouble(f"HTTP {response_status_message(response.status)}", is_own, False))
        if asked.resource_type == "document" and "redirect_urls" in response.meta:
            # The browser would follow a real redirect by itself, and it has no network.
            self._next_document = response
            target = json.dumps(response.url).replace("<", r"\u003c")
            return Response(url, body=f"<script>location.replace({target})</script>".encode())
        return response

    def _note(self, asked: Asked, trouble: Trouble) -> None:
        if asked.resource_type != "stylesheet":
            self.troubles[asked.url] = trouble

    def _request(self, asked: Asked, headers: dict[str, str]) -> Request:
        sent: dict[str, Any] = {name: headers[name] for name in headers if not name.startswith(_NOT_SENT)}
        meta: dict[str, Any] = {}
        page = self._plain.request
        if page and page.meta.get("proxy") and not page.meta.get("_scheme_proxy"):  # not the environment's
            meta = {name: page.meta[name] for name in ("proxy", "_auth_proxy") if name in page.meta}
            sent["Proxy-Authorization"] = page.headers.get("Proxy-Authorization")
        return Request(asked.url, method=asked.method, headers=sent, body=asked.post_data_buffer, meta=meta)

    def _is_own(self, url: str) -> bool:
        return f".{urlsplit(url).hostname}".endswith(self._site)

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
