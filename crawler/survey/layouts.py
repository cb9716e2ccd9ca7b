"""Which layout a page is read with: the stored one, or else one learnt from a sample.

When a product's page does not fit it, a few pages are fetched anew. If they no longer fit either, the theme
has changed, and the layout is learnt again.
"""

import time
from dataclasses import dataclass, replace
from functools import partial

from cachetools import FIFOCache
from msgspec import Struct
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.extract.layout import SAMPLE_LISTINGS, SAMPLE_PRODUCTS, Layout
from crawler.fetch.cache import fetched_at
from crawler.fetch.messages import first_url
from crawler.fetch.sessions.starts import Starts
from crawler.frontier.lease import Lease
from crawler.frontier.per_crawler import PerCrawler
from crawler.items import ShopLayout, shop_of
from crawler.parsing import entry_points
from crawler.parsing.reading import Purpose, Reading
from crawler.processes.pool import Pool
from crawler.store.writer import stream
from crawler.store.writer.known import HandOver
from crawler.survey.sample import FEWEST_PRODUCTS, Sample
from crawler.survey.scout import Scout
from crawler.survey.trust import trusted

_SHOPS_IN_MEMORY = 10_000
_FEWEST_PAGES = 50  # under a lower max_pages, the sample would fetch pages that the crawl will not


class Survey(Struct, frozen=True):
    layout: bytes | None = None
    starts: tuple[str, ...] = ()  # that its sample is taken from
    words: str | None = None
    is_learnt: bool = False  # in this run
    cut_at: float | None = None  # when an outage ended its sample, which is taken again once the shop is back


@dataclass(slots=True)
class _Shop:
    surveys: list[Survey]  # one for each theme that this run has met, the latest last
    misfits: int = 0  # product pages that the latest did not fit
    is_stored: bool = False  # a page has told the store of the latest

    def store(self, lease: Lease, shop: str) -> None:
        """Each worker stores the layout, since the one that learnt it may have died before its commit."""
        if self.surveys[-1].is_learnt and not self.is_stored:
            # An empty one is stored too, so that an incremental run does not try to learn one every day.
            layout = self.surveys[-1].layout or Layout().dumps()
            lease.add_record(stream.encode(ShopLayout(shop=shop, layout=layout.decode())))
            lease.when_done(partial(setattr, self, "is_stored", True))


class Layouts(PerCrawler):
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._is_on = crawler.settings.getbool("CRAWLER_TEMPLATES")
        self._shops: FIFOCache[tuple[int, int, str], _Shop] = FIFOCache(_SHOPS_IN_MEMORY)

    async def latest(self, scout: Scout, url: str) -> bytes | None:
        """The layout that an earlier page of the shop has fixed, if any. It takes no sample."""
        lease, shop = scout.lease, shop_of(url)
        if known := self._shops.get((lease.run, lease.group, shop)):
            return known.surveys[-1].layout
        survey = await scout.once.get(lease, f"layout {shop}", Survey) if self._is_on else None
        return survey.layout if survey else None

    async def read(self, scout: Scout, response: Response, purpose: Purpose) -> Reading:
        """Reads the page in hand with its shop's layout."""
        if not self._is_on or purpose.query or purpose.kind in ("catalogue", "route"):
            return await scout.reader.read(response, purpose)
        known = await self._known(scout, response, purpose)
        surveys = list(known.surveys)
        reading = await scout.reader.read(response, purpose._replace(layout=surveys[-1].layout))
        cut_at = surveys[0].cut_at if len(surveys) == 1 else None
        if cut_at and reading.page.product and fetched_at(response) > cut_at:
            await self._add_survey(replace(scout, not_before=cut_at), response, known, surveys)
            return await scout.reader.read(response, purpose._replace(layout=known.surveys[-1].layout))
        if reading.page.fits_layout is not False or purpose.kind == "listing":
            return reading
        alone = reading if reading.page.product else await scout.read(response, purpose)  # with no layout
        if not (alone and alone.page.product):
            return reading
        await self._check_theme(scout, response, known, surveys)
        for other in reversed(known.surveys):
            if other is not surveys[-1]:
                again = await scout.reader.read(response, purpose._replace(layout=other.layout))
                if again.page.fits_layout is not False:
                    return again
        return reading

    async def _known(self, scout: Scout, response: Response, purpose: Purpose) -> _Shop:
        lease, shop = scout.lease, shop_of(response.url)
        key = lease.run, lease.group, shop
        if key not in self._shops:
            first = partial(self._first_survey, scout, response, purpose.words)
            survey = await scout.once.find_out(lease, f"layout {shop}", Survey, first)
            self._shops.setdefault(key, _Shop([survey]))
        self._shops[key].store(lease, shop)
        return self._shops[key]

    async def _first_survey(self, scout: Scout, response: Response, words: str | None) -> Survey:
        lease, shop = scout.lease, shop_of(response.url)
        asked = first_url(response)
        starts = (await Starts.of(scout.once, lease, asked)).first
        if len(starts) < 2 or lease.options.get("query") or words:
            starts = [asked]
        text = await HandOver.of(self._crawler).layout(lease.run, shop)
        stored = (Layout.loads(text.encode()) if text else None) or Layout()
        survey = Survey(stored.dumps() if stored != Layout() else None, tuple(starts), words)
        is_sparing = lease.options.get("incremental") == "cards" and text is not None
        if (stored.products and stored.listings) or is_sparing or not _may_sample(scout):
            return survey
        sample = Sample(scout, {asked: response}, words)
        most_products = 1 if stored.products else SAMPLE_PRODUCTS
        await sample.walk(starts, most_listings=SAMPLE_LISTINGS, most_products=most_products)
        if await _needs_no_pages(scout, sample, survey.layout):
            return survey
        if not stored.products:
            await sample.observe_products()
        survey = await self._learnt(sample, survey, kept=survey.layout)
        if scout.wants_only_prices:  # the more pages vouch for the cards, the better
            await trusted(scout, sample.chosen(), survey.layout, None if stored.products else SAMPLE_PRODUCTS)
            await trusted(scout, sample.entries, survey.layout)
        # A shop's search may lie on another host than its products.
        await scout.once.put(lease, {f"layout {shop_of(entry.url)}": survey for entry in sample.entries})
        return survey

    async def _check_theme(
        self, scout: Scout, response: Response, known: _Shop, surveys: list[Survey]
    ) -> None:
        """Adds a survey if the theme has changed since the last of `surveys`."""
        if len(known.surveys) > len(surveys):
            return
        # Some shops have odd pages all the time, so the checks come at the 1st, 4th, 16th misfit and so on.
        known.misfits += 1
        shop, latest = shop_of(response.url), surveys[-1]
        fresh = replace(scout, not_before=fetched_at(response))
        check = f"theme {shop} {len(surveys)} {(known.misfits.bit_length() + 1) // 2}"
        if not await scout.once.find_out(scout.lease, check, bool, partial(_still_fits, fresh, latest)):
            await self._add_survey(fresh, response, known, surveys)

    async def _add_survey(
        self, scout: Scout, response: Response, known: _Shop, surveys: list[Survey]
    ) -> None:
        """Learns the layout that comes after `surveys`, unless another page has done so."""
        shop, again = shop_of(response.url), partial(self._survey_again, scout, surveys[-1])
        survey = await scout.once.find_out(scout.lease, f"layout {shop} {len(surveys)}", Survey, again)
        if len(known.surveys) == len(surveys):
            known.surveys.append(survey)
            known.misfits, known.is_stored = 0, False
            known.store(scout.lease, shop)

    async def _survey_again(self, scout: Scout, survey: Survey) -> Survey:
        sample = Sample(scout, {}, survey.words)
        await sample.walk(survey.starts, most_listings=SAMPLE_LISTINGS, most_products=SAMPLE_PRODUCTS)
        await sample.observe_products()
        return await self._learnt(sample, survey, kept=None)

    async def _learnt(self, sample: Sample, survey: Survey, kept: bytes | None) -> Survey:
        layout = await Pool.of(self._crawler).run(entry_points.learn, sample.observations, kept)
        is_learnt = not sample.is_cut_short and (layout != kept or bool(sample.entries))
        cut_at = time.time() if sample.is_cut_short else None
        return Survey(layout, survey.starts, survey.words, is_learnt, cut_at)


def _may_sample(scout: Scout) -> bool:
    options = scout.lease.options
    return options.get("render") != "always" and float(options.get("max_pages", "inf")) >= _FEWEST_PAGES


async def _needs_no_pages(scout: Scout, sample: Sample, layout: bytes | None) -> bool:
    """Whether the platform's list has all that the run asks for."""
    if not (scout.wants_only_prices and sample.is_from_a_list):
        return False
    entries, _ = await trusted(scout, sample.entries, layout)
    return sum(bool(entry.quote) for entry in entries) > len(entries) / 2


async def _still_fits(scout: Scout, survey: Survey) -> bool:
    sample = Sample(scout, {}, survey.words)
    await sample.walk(survey.starts, most_listings=1, most_products=FEWEST_PRODUCTS)
    readings = await sample.read_products(sample.chosen(FEWEST_PRODUCTS), survey.layout)
    fits = [reading.page.fits_layout is not False for reading in readings.values()]
    return sum(fits) >= len(fits) / 2
