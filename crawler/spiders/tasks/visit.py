"""One try at one page, and what every task needs for it: reading the page, and refusing an obstacle."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse
from scrapy.spidermiddlewares.httperror import HttpError

from crawler.extract.addresses.paths import LISTING_PATH, is_home
from crawler.extract.kinds.gist import Gist
from crawler.extract.page import Obstacle, UnexpectedAnswer
from crawler.fetch.cache import keep_in_cache
from crawler.fetch.messages import first_url
from crawler.frontier.endings import describe
from crawler.frontier.job import Job
from crawler.frontier.lease import Lease
from crawler.frontier.verdicts import Absent, Blocked, Fail, Skip, Unavailable
from crawler.frontier.worker import Worker
from crawler.parsing.page_reader import PageReader
from crawler.parsing.reading import Purpose, Reading
from crawler.shops.skips import NothingThere
from crawler.spiders.tasks.task import Task
from crawler.survey.layouts import Layouts
from crawler.survey.scout import Scout
from crawler.urls import without_tracking

BLOCKS = (Obstacle.CAPTCHA, Obstacle.BLOCK)
DOUBTED = "crawler_doubted"  # meta key: the digest of what the page showed before; see notices.py

_MOST_NOTED = 100_000_000
_LANGUAGE_PATH = re.compile(r"/[a-z]{2}(?:[-_][a-zA-Z]{2})?/?")


@dataclass(frozen=True, slots=True)
class Visit:
    crawler: Crawler
    reader: PageReader
    lease: Lease
    request: Request
    task: Task
    outputs: list[object] = field(default_factory=list)  # the records and requests so far

    @property
    def worker(self) -> Worker:
        return Worker.of(self.crawler)

    @property
    def job(self) -> Job:
        return self.worker.job

    @property
    def scout(self) -> Scout:
        return Scout(self.crawler, self.reader, self.lease)

    @property
    def options(self) -> Mapping[str, str]:
        return self.lease.options

    @property
    def max_pages(self) -> int | None:
        return int(self.options["max_pages"]) if "max_pages" in self.options else None

    @property
    def asked_url(self) -> str:
        """Before any redirect."""
        return first_url(self.request)

    @property
    def was_redirected(self) -> bool:
        return "redirect_urls" in self.request.meta

    @property
    def is_start_page(self) -> bool:
        return not self.request.cb_kwargs

    @property
    def leads_home(self) -> bool:
        """Whether the shop answered with its home page, as many do for what they no longer have."""
        if not self.was_redirected:
            return False
        asked, landed = (urlsplit(without_tracking(url)) for url in (self.asked_url, self.request.url))
        if is_home(asked.geturl()) or (asked.path.rstrip("/") == landed.path.rstrip("/") and not asked.query):
            return False
        return is_home(self.request.url) or (bool(_LANGUAGE_PATH.fullmatch(landed.path)) and not landed.query)

    def emit(self, *outputs: object) -> None:
        """Hands over records and requests. They are kept if the page then fails or is skipped."""
        self.outputs.extend(outputs)

    def note(self, name: str, member: str, *, even_if_retried: bool = False) -> None:
        """Adds to one of the run's named sets, at the page's commit."""
        self.lease.note(name, member, most=_MOST_NOTED, even_if_retried=even_if_retried)

    async def noted(self, name: str, members: Sequence[str]) -> set[str]:
        """Those that are in the named set."""
        return await self.job.noted(self.lease.run, name, members)

    async def note_count(self, name: str) -> int:
        return await self.job.note_count(self.lease.run, name)

    async def read(self, response: Response, purpose: Purpose) -> Reading:
        """Raises a verdict if the answer is not a page of the shop, such as a CAPTCHA or a blank."""
        if purpose.kind != "route" and not isinstance(response, TextResponse):
            raise Skip(NothingThere.NOT_A_PAGE) if response.body else Unavailable(Obstacle.BLANK)
        try:
            reading = await Layouts.of(self.crawler).read(self.scout, response, purpose)
        except UnexpectedAnswer as error:
            raise Unavailable(str(error)) from None
        except Fail:
            self.fall_back()
            raise
        match obstacle := reading.page.obstacle:
            case None:
                self._note_if_changed(reading.gist)
                return reading
            case Obstacle.BLANK | Obstacle.ERROR:
                raise Unavailable(obstacle)
            case Obstacle.SOFT_404 if purpose.kind == "route":
                raise Unavailable(obstacle)
            case Obstacle.SOFT_404 if purpose.kind == "category":
                raise Absent(NothingThere.NO_CATEGORY)
            case Obstacle.LOGIN if purpose.kind == "category" and not LISTING_PATH.search(self.asked_url):
                raise Skip(NothingThere.NO_CATEGORY)
        has_fallback = self.fall_back()
        raise Blocked(obstacle) if obstacle in BLOCKS and not has_fallback else Fail(obstacle)

    async def read_unless_sent_home(self, response: Response, purpose: Purpose) -> Reading | None:
        """None for a redirect to the home page, unless that is where the shop shows an error or a block."""
        if not self.leads_home:
            return await self.read(response, purpose)
        obstacle = await self.reader.obstacle_in(response)
        if obstacle in (Obstacle.ERROR, *BLOCKS):
            raise (Blocked if obstacle in BLOCKS else Unavailable)(obstacle)
        return None

    async def name_obstacle(self, error: HttpError, *, is_made_up_for: bool) -> None:
        """Fails a page that was refused, with what the refusal shows, such as a CAPTCHA."""
        obstacle = await self.reader.obstacle_in(error.response)
        # An API that is switched off says "Forbidden" too, and then the fallback makes up for it.
        is_bare = len(error.response.body) < 20 or error.response.body.lstrip().startswith(b"{")
        if obstacle and obstacle not in (Obstacle.BLANK, Obstacle.ERROR) and not is_bare:
            is_block = obstacle in BLOCKS and not is_made_up_for
            raise (Blocked if is_block else Fail)(f"{describe(error)} ({obstacle})")
        if not is_made_up_for:
            raise Fail(describe(error))

    def fall_back(self) -> bool:
        """Emits the task's fallback, and says whether it has one."""
        if request := self.task.fallback(self):
            self.emit(request)
        return request is not None

    def _note_if_changed(self, gist: Gist) -> None:
        if (before := self.request.meta.get(DOUBTED)) not in (None, gist.text, gist.wording):
            self.lease.note(passed_note(before), "yes", most=1)


def passed_note(digest: object) -> str:
    """The note that queues again every page which showed this, once it has proved to be a notice."""
    return f"passed {digest}"


def fail_if_incomplete(reading: Reading) -> None:
    """Call after emitting what a page gave, which is stored even if the page now fails."""
    if reading.shortfall:
        keep_in_cache()
        raise Fail(reading.shortfall)
