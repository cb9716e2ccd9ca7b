"""Whether a shop's pages show that the visitor is logged in.

Some never do. Where they do, one that lacks the sign is a logged-out copy, such as a CDN serves, even though
the session is alive. What is known of this is kept as notes in the session's cookie jar.
"""

import re
import time

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from crawler.digests import digest_of
from crawler.fetch.ahead import AHEAD
from crawler.fetch.cache.middleware import INCOMPLETE
from crawler.fetch.sessions.jar import SharedJar
from crawler.fetch.sessions.jars import Jars
from crawler.fetch.sessions.starts import is_start_page
from crawler.frontier.lease import current_lease
from crawler.frontier.verdicts import Postpone, TryAgain
from crawler.frontier.worker import Worker

_ENOUGH_PAGES = 20  # without the sign, and none with it, to conclude that this kind of page never has it
_LONGEST_WAIT, _LOOK_SECONDS = 60, 1
_WHOLE_PAGE = re.compile(rb"<(?:html|body)\b", re.IGNORECASE)


class Signs:
    def __init__(self, crawler: Crawler) -> None:
        self._jars = Jars.of(crawler)
        self._worker = Worker.of(crawler)

    async def before(self, request: Request) -> None:
        """A page that came without the sign is not fetched again until the other pages have been seen."""
        if AHEAD not in request.meta and (stage := _stage_of(request)):
            jar = await self._jars.current(request)
            since = jar.note(_lacks(stage, request))
            if since and time.time() < float(since) + _LONGEST_WAIT and self._is_undecided(jar, stage):
                raise Postpone(seconds=_LOOK_SECONDS)

    async def check(self, request: Request, response: Response, *, has_sign: bool) -> None:
        stage = _stage_of(request)
        is_page = isinstance(response, HtmlResponse) and _WHOLE_PAGE.search(response.body)
        if not (stage and is_page and response.status == 200):
            return
        jar = self._jars.for_request(request)
        if has_sign:
            jar.set_note_if_absent(_shows(stage), "1")
        elif jar.note(_shows(stage)):
            raise TryAgain("the page came logged out: login.logged_in matches others of its kind, but not it")
        elif not jar.note(_lacks(stage, request)) and len(jar.notes(_lacks(stage))) < _ENOUGH_PAGES:
            jar.set_note(_lacks(stage, request), str(time.time()))
            await jar.save()
            if AHEAD in request.meta:
                response.flags.append(INCOMPLETE)  # so the page is fetched again in its own turn
            elif self._worker.snapshot.counts(stage).found > 1:
                raise Postpone(seconds=_LOOK_SECONDS)

    def _is_undecided(self, jar: SharedJar, stage: str) -> bool:
        enough = min(_ENOUGH_PAGES, self._worker.snapshot.counts(stage).open)
        return not jar.note(_shows(stage)) and len(jar.notes(_lacks(stage))) < enough


def _stage_of(request: Request) -> str | None:
    """For a product's page, or a start page, which may be one. None for any other."""
    lease = current_lease()
    if lease and lease.request is request:
        return lease.stage if lease.stage == "product" or is_start_page(lease) else None
    return {"product": "product", "start": "search"}.get(request.meta.get(AHEAD, ""))


def _shows(stage: str) -> str:
    return f"shows login {stage}"


def _lacks(stage: str, request: Request | None = None) -> str:
    return f"lacks login {stage} {digest_of(request.url) if request else ''}"
