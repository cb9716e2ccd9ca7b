"""Opens the start URL again for a session that the shop may have forgotten.

A shop may keep the currency that the start URL chose on its own side. After a long stop or a new login, its
pages would come in the default currency, with no sign of it.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.utils.response import response_status_message

from crawler.fetch.pace import CAN_POSTPONE
from crawler.fetch.sessions.jar import DORMANT, SharedJar
from crawler.fetch.sessions.jars import Jars, cookie_site
from crawler.fetch.sessions.meta import side_meta, start_of
from crawler.fetch.sessions.shared_call import SharedCall
from crawler.frontier.lease import current_lease
from crawler.frontier.verdicts import Skip, TryAgain


class Revisits:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._jars = Jars.of(crawler)
        self._calls: dict[SharedJar, SharedCall[None]] = {}

    async def before(self, request: Request, options: Mapping[str, str]) -> None:
        start = start_of(request) or options.get("entry")
        if not (start and current_lease()):  # the revisit itself has no lease
            return
        jar = await self._jars.current(request)
        if not jar.note(DORMANT) or cookie_site(start) != cookie_site(request.url):
            return
        if jar not in self._calls:
            meta = side_meta(request) | {"dont_obey_robotstxt": False, CAN_POSTPONE: True}
            self._calls[jar] = SharedCall(partial(self._revisit, jar, start, meta))
        await asyncio.shield(self._calls[jar].next())

    async def _revisit(self, jar: SharedJar, start: str, meta: dict[str, Any]) -> None:
        if not jar.note(DORMANT):
            return
        with suppress(Skip):
            response = await self._crawler.engine.download_async(Request(start, meta=meta))
            if response.status >= 500:
                status = response_status_message(response.status)
                raise TryAgain(f"the start URL, which renews the session, answers HTTP {status}")
        jar.set_note(DORMANT, "")
        await jar.save()
        self._calls.pop(jar, None)
