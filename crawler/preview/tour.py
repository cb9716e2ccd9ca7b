"""Takes the sample that a crawl would take, learns the shop's layout, and reads the sample with it."""

from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress

from scrapy.http import Response, TextResponse

from crawler.extract.layout import SAMPLE_LISTINGS, SAMPLE_PRODUCTS
from crawler.extract.page import Obstacle
from crawler.extract.sitemaps import UnreadableSitemap, read_sitemap
from crawler.fetch.robots_parser import sitemaps_in
from crawler.frontier.verdicts import Fail, Unavailable
from crawler.items import Product, shop_of
from crawler.parsing import entry_points
from crawler.parsing.reading import Entry, Purpose, Reading
from crawler.preview.scout import ThriftyScout
from crawler.spiders.tasks.home import HomeTask
from crawler.spiders.tasks.visit import Visit
from crawler.survey.sample import Sample, spread
from crawler.urls import origin_of

_MOST_SITEMAPS = 3
_REVIEW_PAGES = 2


class Tour:
    def __init__(self, visit: Visit, response: Response, layouts: Mapping[str, bytes]) -> None:
        """`response` is the start page's, and `layouts` are the stored ones, by shop."""
        self.scout = ThriftyScout(visit.crawler, visit.reader, visit.lease)
        self.notebook = self.scout.notebook
        self.url = visit.asked_url
        # Where robots.txt forbids a search, its words are matched in the catalogue.
        self.words = visit.task.selection.words if isinstance(visit.task, HomeTask) else None
        self.sample = Sample(self.scout, {}, self.words)
        self.layout = layouts.get(shop_of(response.url))
        self.products: dict[str, Reading] = {}  # by the address that was asked for
        self.review_pages: list[Reading] = []
        self.response = self.notebook.responses[self.url] = response
        self._learns = visit.crawler.settings.getbool("CRAWLER_TEMPLATES")

    async def read_start(self, purpose: Purpose) -> Reading:
        """Raises unless it is a page of the shop."""
        if not isinstance(self.response, TextResponse):
            raise Fail("it is not a web page")
        if reading := await self.scout.read(self.response, purpose._replace(words=self.words)):
            return reading
        obstacle = await self.scout.reader.obstacle_in(self.response) or Obstacle.BLANK
        raise (Unavailable if obstacle in (Obstacle.BLANK, Obstacle.ERROR) else Fail)(obstacle)

    async def walk(self, url: str, most_listings: int = SAMPLE_LISTINGS) -> None:
        await self.sample.walk([url], most_listings=most_listings, most_products=SAMPLE_PRODUCTS)

    def add_products(self, urls: Iterable[str]) -> None:
        known = {entry.url for entry in self.sample.entries}
        self.sample.entries += spread([Entry(url) for url in urls if url not in known], SAMPLE_PRODUCTS)

    async def sitemap_products(self, sitemap: str | None = None) -> tuple[list[str], float]:
        """The addresses that may be products', and the share of the sitemaps that was read for them."""
        waiting = deque([sitemap] if sitemap else await self._named_sitemaps())
        urls: dict[str, None] = {}
        read = 0  # that are no index
        for _ in range(_MOST_SITEMAPS):
            if not (waiting and (response := await self._file(waiting.popleft()))):
                break
            with suppress(UnreadableSitemap):
                found = read_sitemap(response.body, response.url, words=self.words, shop=self.response.url)
                waiting += found.sitemaps
                urls |= dict.fromkeys(found.product_urls)
                read += not found.sitemaps
        return list(urls), read / (read + len(waiting)) if read else 1

    async def read_products(self, listed: Mapping[str, Product] | None = None) -> None:
        readings = await self.sample.read_products(self.sample.chosen(), self.layout, listed)
        self.products = {url: each for url, each in readings.items() if each.page.product}

    async def learn_layout(self) -> None:
        await self.sample.observe_products()
        self.layout = entry_points.learn(self.sample.observations, self.layout) if self._learns else None

    async def read_reviews(self) -> None:
        """The first page of more reviews, for a few of the products that have one."""
        pages = (each.page for each in self.products.values())
        wanted = [
            (page.review_routes[0], page.product.url)
            for page in pages
            if page.product
            and page.review_routes
            and (page.product.review_count or not page.review_routes[0].is_guess)
        ]
        for route, product_url in wanted[:_REVIEW_PAGES]:
            purpose = Purpose("route", source=route.source, product_url=product_url)
            if (reading := await self.scout.visit(route.url, purpose)) and reading.page.comments:
                self.review_pages.append(reading)

    async def _named_sitemaps(self) -> list[str]:
        origin = origin_of(self.response.url)
        robots = await self._file(f"{origin}/robots.txt")
        return (robots and sitemaps_in(robots, origin)) or [f"{origin}/sitemap.xml"]

    async def _file(self, url: str) -> Response | None:
        response = await self.scout.fetch(url, Purpose("catalogue"))
        return response if response and response.status == 200 else None
