"""What all of this project's spiders share: arguments, start pages, the feed, and their place in a job."""

import re
from collections.abc import AsyncIterator, Iterable
from functools import cached_property
from typing import Any, ClassVar, Self
from urllib.parse import unquote

import orjson
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy_redis import defaults
from scrapy_redis.spiders import RedisSpider
from twisted.python.failure import Failure

from crawler.dispatch import Dispatch
from crawler.errors import CannotRun
from crawler.frontier.entries import STAGE
from crawler.frontier.role import Role
from crawler.frontier.seeding import run_entered
from crawler.frontier.worker import Worker
from crawler.processes.pool import Pool
from crawler.seeds.arguments import Arguments
from crawler.seeds.start_pages import add_start_pages
from crawler.spiders import feed_meta
from crawler.urls import start_url
from crawler.wiring.components import add_component


class StageSpider(RedisSpider):  # type: ignore[misc]
    """A spider that serves some stages of a job. With no start pages, it is a worker."""

    stages: ClassVar[tuple[str, ...]]  # the most urgent first
    start_stage: ClassVar[str | None] = None  # where start pages go, if not to the last of them
    upstream: ClassVar[tuple[str, ...]] = ()
    middlewares: ClassVar[dict[str, int]]  # for the downloader, besides the project's
    pool_module: ClassVar[str]  # that the pool imports while the first pages are fetched

    def __init__(self, **given: Any) -> None:
        self.arguments = Arguments.parse(given)
        super().__init__(redis_key=given.get("redis_key"), _job=given.get("_job"))
        self.role = Role(
            job=self.arguments.job,
            stages=self.stages,
            start_stage=self.start_stage or self.stages[-1],
            upstream=self.upstream,
            options={} if self.arguments.has_start_pages else self.arguments.options,
            errback=self.on_failure,
            joins=True,
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler, **given: Any) -> Self:
        for middleware, order in cls.middlewares.items():
            add_component(crawler.settings, "DOWNLOADER_MIDDLEWARES", middleware, order)
        if "url" in given:
            given["url"] = _move_login_to_settings(str(given["url"]), crawler.settings)
        spider: Self = super().from_crawler(crawler, **given)
        return spider

    @property
    def worker(self) -> Worker:
        return Worker.of(self.crawler)

    @cached_property
    def _dispatch(self) -> Dispatch | None:
        dispatch: Dispatch | None = self.crawler.get_extension(Dispatch)
        return dispatch

    def setup_redis(self, crawler: Crawler) -> None:
        """Only names the feed. The frontier has the connection, and decides when the spider is idle."""
        key: str = self.redis_key or crawler.settings.get("REDIS_START_URLS_KEY", defaults.START_URLS_KEY)
        self.redis_key: str = key % {"name": self.name}

    async def start(self) -> AsyncIterator[Any]:
        """Yields nothing: start pages go straight to Redis, whichever worker then gets them."""
        Pool.of(self.crawler).warm_up(self.pool_module)
        await self.worker.joined.wait()
        try:
            await self._enter_run()
        except CannotRun as error:
            self.worker.error = error
        self.worker.wake()
        nothing: Iterable[Request] = ()
        for request in nothing:  # Scrapy wants a generator
            yield request

    def make_request_from_data(self, data: bytes) -> Request:
        """A feed entry is a URL, or JSON with a `url` and perhaps a `meta`."""
        text = data.decode(self.settings.get("REDIS_ENCODING") or "utf-8").strip()
        entry: dict[str, Any] = orjson.loads(text) if text.startswith("{") else {"url": text}
        meta = {**feed_meta.start_meta(entry.get("meta") or {}), STAGE: self.role.start_stage}
        return Request(start_url(str(entry.get("url"))), meta=meta)

    def parse(self, response: Response, **context: Any) -> Any:
        output = self.on_response(response, **context)
        return self._dispatch.with_bundles(output) if self._dispatch else output

    def on_response(self, response: Response, **context: Any) -> AsyncIterator[Any]:
        raise NotImplementedError

    def on_failure(self, failure: Failure) -> Any:
        """Yielding anything makes up for the failure."""
        raise NotImplementedError

    async def _enter_run(self) -> None:
        job, seeding = self.worker.job, None
        if self.arguments.has_start_pages:
            fingerprinter = self.crawler.request_fingerprinter
            seeding = await add_start_pages(
                job, self.arguments, self.role.start_stage, fingerprinter, self.settings
            )
        self.crawler.signals.send_catch_log(run_entered, seeding=seeding, snapshot=await job.look())


def _move_login_to_settings(url: str, settings: BaseSettings) -> str:
    login = re.fullmatch(r"\s*(https?://)([^/?#:]*):?([^/?#]*)@(([^/?#@]+).*)", url)
    if not login:
        return url
    scheme, user, password, rest, host = login.groups()
    values = {"HTTPAUTH_USER": unquote(user), "HTTPAUTH_PASS": unquote(password), "HTTPAUTH_DOMAIN": host}
    settings.setdict(values, "cmdline")
    return scheme + rest
