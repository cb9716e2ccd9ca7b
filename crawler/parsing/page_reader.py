"""Reads a response in the pool, and again through a browser if the page turns out to need one."""

import logging
from datetime import UTC, datetime

from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from crawler.extract.page import Search
from crawler.fetch.cache import fetched_at, is_offline, keep_out_of_cache
from crawler.fetch.rendering.middleware import render
from crawler.fetch.rendering.need import RenderNeeds
from crawler.fetch.rendering.rendered import NoBrowser, Rendered
from crawler.frontier.lease import Lease, page_lease
from crawler.frontier.verdicts import Fail, TryAgain
from crawler.frontier.worker import Worker
from crawler.parsing import entry_points
from crawler.parsing.reading import Body, Purpose, Reading
from crawler.processes.pool import Pool
from crawler.shops.facts import ShopFacts
from crawler.urls import site_of

logger = logging.getLogger(__name__)


class PageReader:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._crawler = crawler
        self._worker = Worker.of(crawler)
        self._pool = Pool.of(crawler)
        self._needs = RenderNeeds(self._worker)
        self._offline = is_offline(settings)
        self._facts = ShopFacts.of(crawler)
        self._uses_platforms = settings.getbool("CRAWLER_PLATFORMS")
        self._has_warned = False

    async def plainly(self, response: Response, purpose: Purpose) -> Reading:
        content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
        headers = response.headers.to_tuple_list() if purpose.catalogue else []
        body = Body(
            response.url, content_type, response.body, {name.lower(): value for name, value in headers}
        )
        return await self._pool.run(entry_points.read, body, purpose)

    def informed(self, response: Response, purpose: Purpose) -> Purpose:
        """The purpose, with the options of the page in hand and what the fleet knows of the shop."""
        options = page_lease().options
        return purpose._replace(
            site=options.get("site"),
            facts=self._facts.known(site_of(purpose.product_url or response.url)),
            fetched_at=_stamp(response),
            wants_reviews=purpose.wants_reviews and "only" not in options,
            wants_quotes=purpose.wants_quotes or options.get("only") == "prices",
            wants_catalogues=self._uses_platforms,
        )

    async def obstacle_in(self, response: Response) -> str | None:
        return (await self.plainly(response, Purpose("product"))).page.obstacle

    async def read(self, response: Response, purpose: Purpose) -> Reading:
        """Reads with what the fleet knows of the shop, and tells the fleet what the page adds to that."""
        shop, purpose = site_of(purpose.product_url or response.url), self.informed(response, purpose)
        reading = await self.plainly(response, purpose)
        while await self._facts.refutes(shop, reading.assumed):
            reading = await self.plainly(response, purpose._replace(facts=self._facts.known(shop)))
        purpose = purpose._replace(facts=self._facts.known(shop))
        reading = await self._rendered_if_needed(response, purpose, reading)
        if not reading.page.obstacle:
            self._facts.learn(shop, reading.settled)
            self._facts.depend_on(shop, reading.assumed, response)
        return reading

    async def _rendered_if_needed(self, response: Response, purpose: Purpose, plain: Reading) -> Reading:
        lease = page_lease()
        mode = lease.options.get("render", "auto")
        is_page = (
            isinstance(response, HtmlResponse)
            and purpose.source.startswith("html")
            and purpose.kind != "catalogue"
        )
        # A challenge is never rendered: running its script could be a way around it.
        if mode == "never" or not is_page or plain.page.obstacle:
            return plain
        if mode == "auto" and not await self._is_worth_rendering(plain, lease):
            await self._needs.note(lease, "plain")
            return plain
        try:
            rendered = await self._rendered(response, purpose)
        except (Fail, TryAgain) as error:
            return self._without_browser(plain, error, mode)
        return await self._better(plain, rendered, lease, mode)

    async def _is_worth_rendering(self, plain: Reading, lease: Lease) -> bool:
        if plain.page.needs_rendering or self._offline:  # which only asks the cache
            return True
        need = await self._needs.of(lease)
        return need == "needed" or (plain.may_hide_more and need != "useless")

    async def _rendered(self, response: Response, purpose: Purpose) -> Reading:
        answer = await render(
            self._crawler, response, lambda snapshot: self._pool.run(entry_points.look, snapshot, purpose)
        )
        rendered, purpose = Rendered.of(answer), purpose._replace(fetched_at=_stamp(answer))
        whole, *later = [
            await self._pool.run(entry_points.read, each, purpose) for each in rendered.snapshots
        ]
        for state in later:
            whole.take_in(state)
        if sent := rendered.submitted:
            whole.search = Search(sent.url, sent.body.decode("latin-1") if sent.method == "POST" else None)
        if whole.page.obstacle:
            keep_out_of_cache(answer)
        whole.page.needs_rendering = False
        whole.shortfall, whole.was_rendered, whole.drawn = (
            rendered.shortfall,
            True,
            rendered.snapshots[0].html,
        )
        return whole

    def _without_browser(self, plain: Reading, error: Fail | TryAgain, mode: str) -> Reading:
        """What was read plainly is kept. The page fails as well if it is known to hold more."""
        is_needed = mode == "always" or plain.page.needs_rendering
        if is_needed and isinstance(error, TryAgain) and (plain.is_empty or not page_lease().is_last_try):
            raise error
        if is_needed:
            plain.shortfall = str(error)
        elif isinstance(error, NoBrowser) and not self._has_warned:
            self._has_warned = True
            logger.warning("Some reviews or results may be missed: %s", error)
        return plain

    async def _better(self, plain: Reading, rendered: Reading, lease: Lease, mode: str) -> Reading:
        if rendered.page.obstacle:
            if plain.is_empty:
                return rendered
            return self._without_browser(plain, Fail(rendered.page.obstacle), mode)
        before, after = len(plain.found), len(rendered.found)
        if not self._offline:
            await self._needs.note(lease, "gained" if after > before else "no_gain")
        if after > before or not before or (after == before and mode == "always"):
            page = rendered.page
            page.product = page.product or plain.page.product
            return rendered
        plain.shortfall = rendered.shortfall
        return plain


def _stamp(response: Response) -> str:
    return datetime.fromtimestamp(fetched_at(response), UTC).isoformat(timespec="milliseconds")
