"""A shop's sitemaps, which add the products that its menu does not lead to."""

from typing import Any, Literal, NoReturn

from scrapy import Request
from scrapy.http import Response, XmlResponse

from crawler.domains import may_hold_sitemap, same_shop
from crawler.extract.addresses.url_parts import without_variant
from crawler.extract.page import Obstacle
from crawler.extract.sitemaps import (
    MAX_BYTES,
    ROOTS,
    NotASitemap,
    Sitemap,
    UnreadableSitemap,
    read_sitemap,
)
from crawler.fetch.robots_parser import sitemaps_in
from crawler.frontier.entries import LAST
from crawler.frontier.verdicts import Absent, Blocked, Fail, Skip, Unavailable
from crawler.parsing.reading import Entry
from crawler.processes.pool import Pool
from crawler.shops.skips import NothingThere
from crawler.shops.totals import CUT_OFF, SITEMAP_READ
from crawler.spiders.tasks.digests import lastmod_state
from crawler.spiders.tasks.notices import ask_twice
from crawler.spiders.tasks.page_limit import emit_in_turns
from crawler.spiders.tasks.product import unranked_request
from crawler.spiders.tasks.selection import Selection, SelectionTask
from crawler.spiders.tasks.task import is_absent
from crawler.spiders.tasks.visit import BLOCKS, Visit
from crawler.urls import origin_of, site_of

# Under max_pages, a sitemap offers more than fit, since the run may know some of them already.
_ADDRESSES_PER_PAGE = 4


class RobotsTask(SelectionTask, frozen=True, tag="robots"):
    """robots.txt as a page, for the sitemaps that it names."""

    async def run(self, visit: Visit, response: Response) -> None:
        if response.body.lstrip().startswith(b"<"):
            await ask_twice(visit, "a web page came in the place of robots.txt")
        task = SitemapTask(self.selection, shop=origin_of(visit.asked_url))
        if urls := sitemaps_in(response, visit.asked_url):
            emit_in_turns(visit, [(url, task) for url in urls])
        else:
            visit.fall_back()

    def fallback(self, visit: Visit) -> Request:
        shop = origin_of(visit.asked_url)
        return SitemapTask(self.selection, "guessed", shop).request(f"{shop}/sitemap.xml")


class SitemapTask(SelectionTask, frozen=True, tag="sitemap"):
    # A named one must be there. An "other" one is named too, but as a sitemap of articles or the like.
    standing: Literal["named", "other", "guessed"] = "named"
    shop: str = ""  # where the shop is, after any redirect of its start page

    def request(self, url: str, meta: dict[str, Any] | None = None, **fields: Any) -> Request:
        return super().request(url, {"download_maxsize": MAX_BYTES, **(meta or {})}, **fields)

    def key(self, url: str) -> str:
        return f"{self.standing} {super().key(url)}"

    def may_redirect(self, asked: str, target: str) -> bool:
        return same_shop(asked, target) or may_hold_sitemap(target, asked)

    async def run(self, visit: Visit, response: Response) -> None:
        selection = self.selection
        try:
            sitemap = await Pool.of(visit.crawler).run(
                read_sitemap,
                response.body,
                response.url,
                words=selection.words,
                is_other=self.standing == "other",
                shop=self.shop or selection.start,
            )
        except NotASitemap as error:
            await self._refuse(visit, response, str(error))
        except UnreadableSitemap as error:
            raise Fail(str(error)) from None
        visit.lease.count(SITEMAP_READ + site_of(selection.start or response.url))
        named, other = (SitemapTask(selection, standing, self.shop) for standing in ("named", "other"))
        links = [(url, named) for url in sitemap.sitemaps] + [(url, other) for url in sitemap.other_sitemaps]
        emit_in_turns(visit, links)
        self._emit_products(visit, sitemap)
        # With no card and no words in its address, only a product's own page can say whether it matches.
        if sitemap.wordless and await visit.noted(CUT_OFF, [site_of(selection.start)]):
            for url in filter(selection.is_within_reach, sitemap.wordless):
                visit.emit(unranked_request(Entry(url), selection, on_condition=True, is_from_a_sitemap=True))

    def _emit_products(self, visit: Visit, sitemap: Sitemap) -> None:
        selection = self.selection
        listed: dict[str, str] = {}  # each product's address, and its first entry
        for url in filter(selection.is_within_reach, sitemap.product_urls):
            listed.setdefault(without_variant(url), url)
        for place, (url, as_listed) in enumerate(listed.items()):
            state = None if selection.is_category else lastmod_state(sitemap.modified.get(as_listed))
            request = unranked_request(
                Entry(url, state=state),
                selection,
                on_condition=selection.is_category,
                is_mapped=sitemap.is_of_products,
                is_from_a_sitemap=True,
            )
            if visit.max_pages and place >= visit.max_pages * _ADDRESSES_PER_PAGE:
                visit.lease.cut_short(request, len(listed) - place)
                return
            visit.emit(request)

    async def failed(self, visit: Visit, error: BaseException) -> None:
        if self.standing != "named" and is_absent(error):
            raise Skip(NothingThere.NO_SITEMAP)
        await super().failed(visit, error)

    async def _refuse(self, visit: Visit, response: Response, reason: str) -> NoReturn:
        """For a web page in a sitemap's place. It may mean "not found", but may also be a passing notice."""
        obstacle = await visit.reader.obstacle_in(response)
        if obstacle in BLOCKS:
            raise Blocked(obstacle)
        if self.standing == "named" or obstacle == Obstacle.ERROR:
            raise Unavailable(reason)
        if obstacle != Obstacle.SOFT_404:
            await ask_twice(visit, reason)
        raise Absent(NothingThere.NO_SITEMAP)


def sitemaps_request(url: str, selection: Selection) -> Request:
    """It waits until the menu has been followed to its end."""
    return RobotsTask(selection).request(f"{origin_of(url)}/robots.txt", {LAST: True})


def note_cut_off(visit: Visit) -> None:
    """For a listing whose later pages cannot be had, so that only a sitemap can give its products."""
    shop = site_of(visit.request.url)
    visit.lease.count(CUT_OFF + shop)
    visit.note(CUT_OFF, shop)


def is_sitemap(response: Response) -> bool:
    opening = response.body[:1000]
    return isinstance(response, XmlResponse) and any(f"<{root}".encode() in opening for root in ROOTS)
