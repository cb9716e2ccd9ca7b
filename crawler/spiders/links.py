"""The link map's spider: every page that it reaches, with its status and its links.

A page's priority is minus its depth, so the crawl goes breadth first.
"""

from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from scrapy import Request
from scrapy.exceptions import StopDownload
from scrapy.http import Response
from twisted.python.failure import Failure

from crawler.extract.discovery import links
from crawler.fetch.cache import fetched_at
from crawler.fetch.messages import header
from crawler.fetch.pages_only import is_html, media_type
from crawler.frontier import entries
from crawler.frontier.endings import describe
from crawler.frontier.lease import page_lease
from crawler.frontier.verdicts import Fail, Skip
from crawler.items import REDIRECTS, Link, WebPage
from crawler.processes.pool import Pool
from crawler.seeds.link_scope import STAGE, Scope, queue_entry
from crawler.spiders.base import StageSpider
from crawler.urls import page_address, without_keys

DEFAULT_MAX_PAGES = 100_000
TOO_LARGE = "larger than DOWNLOAD_MAXSIZE"

_FEW_PAGES = 50


class LinksSpider(StageSpider):
    name = "links"
    stages = (STAGE,)
    custom_settings = {"METAREFRESH_ENABLED": False, "CONCURRENT_ITEMS": 1}
    pool_module = links.__name__
    middlewares = {"crawler.fetch.pages_only.PagesOnlyMiddleware": 890}  # before the cache

    async def on_response(self, response: Response, **context: Any) -> AsyncIterator[WebPage]:
        via = context.get("via", ())  # the chain of redirects that led here
        if "max_pages" not in self.worker.options:  # here, so that it holds however the run was seeded
            self.worker.options = await self.worker.job.configure({"max_pages": str(DEFAULT_MAX_PAGES)})
        page = _answered(response)
        if response.status in REDIRECTS:
            self._redirect(page, response, via)
        elif response.status < 300:
            page_lease().count("answered")
            if is_html(response.headers):
                await self._read(page, response)
        _drop_keys(page)
        self._note_bad_start(page)
        yield page

    def on_failure(self, failure: Failure) -> Iterator[WebPage]:
        """A dead host is a finding of this spider, not a failure of the crawl."""
        error = failure.value
        assert error
        if isinstance(error, Fail):
            raise error
        if isinstance(error, StopDownload) and error.response:
            page = _answered(error.response)
            page.skipped = TOO_LARGE
        else:
            page = _page(failure.request.url, datetime.now(UTC))  # type: ignore[attr-defined]
            if isinstance(error, Skip):
                page.skipped = describe(error)
            else:
                page.error = describe(error)
        _drop_keys(page)
        self._note_bad_start(page)
        yield page
        if page.skipped:
            raise Skip(page.skipped)

    async def _read(self, page: WebPage, response: Response) -> None:
        content_type = header(response, "Content-Type")
        outline = await Pool.of(self.crawler).run(links.read_links, response.body, content_type, page.url)
        page.title, page.skipped = outline.title, outline.refusal
        page.links = [Link(*link) for link in outline.links]
        if page.depth < float(page_lease().options.get("depth", "inf")):
            scope = Scope(page_lease().options, page.url)
            # Not as Requests: most are repeats, and Scrapy would take longer over them than over the page.
            self._offer(
                [queue_entry(link.target) for link in page.links if link.target in scope], page.depth + 1
            )

    def _redirect(self, page: WebPage, response: Response, via: Sequence[str]) -> None:
        """Its target is queued like a link's, at the same depth."""
        location = (response.headers.get("Location") or b"").decode(errors="replace")
        if not (location and (target := page_address(location, page.url))):
            page.error = None if location else "redirects to nowhere"
            return
        page.links = [Link(target)]
        chain = [*via, page.url]
        if len(chain) > self.settings.getint("REDIRECT_MAX_TIMES") or chain.count(target) > 1:
            page.error = "redirects without end"
        elif target in Scope(page_lease().options, page.url):
            # A site may set a cookie and send us back, so a page of this chain is asked for once more.
            fingerprint = "" if target in chain else queue_entry(target).fingerprint
            found = entries.from_request(Request(target, cb_kwargs={"via": chain}), STAGE, fingerprint)
            self._offer([found], page.depth)

    def _note_bad_start(self, page: WebPage) -> None:
        """So that a run which reads no page can say why. A long list of start pages has no single cause."""
        if page.depth or page_lease().found or self.worker.snapshot.counts(STAGE).found > _FEW_PAGES:
            return
        if page.error or (page.status or 0) >= 300:
            away = page.links and f"redirects to {page.links[0].target}; start there, or name it in `domains`"
            page_lease().count(f"start: {page.url}: {page.error or away or f'HTTP {page.status}'}")

    def _offer(self, pages: list[entries.QueueEntry], depth: int) -> None:
        """Under a depth limit, a shorter way to a page brings more pages within reach."""
        distance = depth if "depth" in page_lease().options else 0
        page_lease().enqueue(page._replace(priority=-depth, distance=distance) for page in pages)


def _drop_keys(page: WebPage) -> None:
    """Requests need a key that the start URL has, but the map must not give it away."""
    start = page_lease().options.get("entry", "")
    page.url = without_keys(page.url, start)
    links = [replace(link, target=without_keys(link.target, start)) for link in page.links]
    first_links = {link.target: link for link in reversed(links)}
    page.links = [link for link in links if first_links[link.target] is link]


def _page(url: str, moment: datetime) -> WebPage:
    stamp = moment.isoformat(timespec="milliseconds")
    return WebPage(url=page_address(url) or url, depth=-page_lease().priority, fetched_at=stamp)


def _answered(response: Response) -> WebPage:
    lease = page_lease()
    assert lease.request
    response.request = lease.request
    page = _page(response.url, datetime.fromtimestamp(fetched_at(response), UTC))
    page.status, page.content_type = response.status, media_type(response.headers)
    if "cached" not in response.flags and (seconds := response.meta.get("download_latency")) is not None:
        page.seconds = round(seconds, 4)
    return page
