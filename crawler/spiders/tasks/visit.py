"""One try at one page, and what every task needs for it: reading the page, and refusing an obstacle."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from crawler.extract.addresses.paths import LISTING_PATH, is_home
from crawler.extract.kinds.gist import Gist
from crawler.extract.page import Obstacle, UnexpectedAnswer
from crawler.fetch.cache import keep_in_cache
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

_LANGUAGE_PATH = re.compile(r"/[a-z]{2}(?:[-_][a-zA-Z]{2})?/?")


@dataclass(frozen=True, slots=True)
class Visit:
    crawler: Crawler
    reader: PageReader
    lease: Lease
    request: Request
    task: Task
    failure: Failure | None = None  # of the download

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
    def asked_url(self) -> str:
        """Before any redirect."""
        return str(self.request.meta.get("redirect_urls", [self.request.url])[0])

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

    async def read(self, response: Response, purpose: Purpose) -> Reading:
        """An answer of no use fails its page, at once or after its retries, so that users see it."""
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

    def queue(self, request: Request) -> None:
        """As yielding it, for code that is about to raise."""
        self.crawler.engine.crawl(request)

    def fall_back(self) -> bool:
        """Queues the task's fallback, and says whether it has one."""
        if request := self.task.fallback(self):
            self.queue(request)
        return request is not None

    def _note_if_changed(self, gist: Gist) -> None:
        if (before := self.request.meta.get(DOUBTED)) not in (None, gist.text, gist.wording):
            self.lease.note(passed_note(before), "yes", most=1)


def passed_note(digest: object) -> str:
    """The note that lets loose every page that showed what has proved to be a passing notice."""
    return f"passed {digest}"


def fail_if_incomplete(reading: Reading) -> None:
    """Call after yielding what a page gave, which is stored even if the page now fails."""
    if reading.shortfall:
        keep_in_cache()
        raise Fail(reading.shortfall)
