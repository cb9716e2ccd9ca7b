"""A scout with a fixed number of requests to spend, which keeps each page that it has seen."""

from dataclasses import dataclass, field

from scrapy.http import Response

from crawler.extract.document import Document
from crawler.extract.rules.teaching.specimen import Specimen
from crawler.frontier.verdicts import Fail, TryAgain
from crawler.parsing.reading import Purpose, Reading
from crawler.survey.scout import Scout

MOST_REQUESTS = 40
_SPARE = 5  # for robots.txt, the start page, its redirects, and a search box or a login
# What must be left after a request of each kind, so that the later steps get their share.
_KEPT_BACK = {"start": 26, "category": 26, "listing": 24, "catalogue": 20, "product": 2}
_RENDERING = 4  # a page's scripts and data count for so many requests


@dataclass
class Notebook:
    left: int = MOST_REQUESTS - _SPARE
    kept_back: dict[str, int] = field(default_factory=_KEPT_BACK.copy)
    responses: dict[str, Response | None] = field(default_factory=dict)  # by the address that was asked for
    readings: dict[str, Reading] = field(default_factory=dict)  # the latest, by the address that answered
    rendered: dict[str, str] = field(default_factory=dict)  # the HTML of those that a browser drew
    problems: list[str] = field(default_factory=list)

    def spend(self, requests: int, kept_back: int = 0) -> bool:
        has_enough = self.left - requests >= kept_back
        self.left -= requests * has_enough
        return has_enough

    def specimen(self, url: str) -> Specimen:
        """Of a page that was read, by the address that was asked for."""
        response = self.responses[url]
        assert response
        html = self.rendered.get(response.url) or response.text
        return Specimen.of(Document(html, response.url), self.readings[response.url].page)


@dataclass(frozen=True, slots=True)
class ThriftyScout(Scout):
    """An answer from the cache counts too, so that a second look asks for the same pages as the first."""

    notebook: Notebook = field(default_factory=Notebook)

    async def fetch(self, url: str, purpose: Purpose) -> Response | None:
        responses = self.notebook.responses
        if not responses.get(url):
            responses[url] = await Scout.fetch(self, url, purpose)
        return responses[url]

    async def read(self, response: Response, purpose: Purpose) -> Reading | None:
        """Unlike a crawl's sample, it draws a page that shows nothing without a browser."""
        notebook, purpose = self.notebook, purpose._replace(wants_quotes=True)
        if response.url in notebook.rendered:
            return notebook.readings[response.url]
        reading = await Scout.read(self, response, purpose)
        if reading and purpose.kind != "catalogue":
            if self._needs_a_browser(reading) and notebook.spend(_RENDERING):
                reading = await self._rendered(response, purpose) or reading
            notebook.readings[response.url] = reading
        return reading

    def _needs_a_browser(self, reading: Reading) -> bool:
        mode, page = self.lease.options.get("render", "auto"), reading.page
        is_wanting = page.needs_rendering and (
            reading.is_empty or bool(page.product and not page.product.price)
        )
        return mode == "always" or (mode == "auto" and is_wanting)

    async def _rendered(self, response: Response, purpose: Purpose) -> Reading | None:
        try:
            reading = await self.reader.read(response, purpose._replace(wants_observation=False))
        except (Fail, TryAgain) as error:
            self.notebook.problems.append(str(error))
            return None
        if reading.was_rendered:
            self.notebook.rendered[response.url] = reading.drawn
        elif reading.shortfall:
            self.notebook.problems.append(reading.shortfall)
        return reading

    async def _download(self, url: str, purpose: Purpose, hops: list[str]) -> Response | None:
        if not self.notebook.spend(1, self.notebook.kept_back.get(purpose.kind, 0)):
            return None
        return await Scout._download(self, url, purpose, hops)
