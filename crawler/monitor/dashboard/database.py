"""Finds the database of a job, with Redis's help or without, and reads it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from scrapy.settings import BaseSettings

from crawler.data_folder import data_folder
from crawler.errors import CannotRun
from crawler.frontier.snapshot import Snapshot
from crawler.monitor.dashboard.cache import Cache
from crawler.monitor.lines import store_place
from crawler.store import Report, Store, open_store
from crawler.store.writer.loop import store_url, store_url_of

T = TypeVar("T")

_KEPT_REPORTS = 100


class Source(NamedTuple):
    """Where a job's records are."""

    job: str
    url: str
    store_id: str | None = None  # that Redis remembers
    place: str = ""  # in words

    def read(self, query: Callable[[Store], T]) -> T:
        """It blocks, so call it in a thread."""
        with open_store(self.url, create=False) as store:
            if self.store_id not in (None, store.id):
                raise CannotRun(f"this job is stored in {self.place}; set STORE_URL to that")
            return query(store)


class Databases:
    def __init__(self, settings: BaseSettings) -> None:
        self._settings = settings
        self._cache = Cache(_KEPT_REPORTS)
        demo = [] if settings["STORE_URL"] else [str(data_folder(settings) / "demo.db")]
        self._urls = dict.fromkeys([store_url(settings), *demo])

    def note(self, snapshot: Snapshot) -> None:
        """Remembers a job's own file, in case Redis forgets it."""
        self._urls.setdefault(store_url_of(snapshot, self._settings))

    async def stored_jobs(self, *, patient: bool = False) -> dict[str, str]:
        """Each job that has stored products, with its database's URL."""
        urls = tuple(self._urls)
        found = await asyncio.gather(
            *(self._cache.get(url, partial(_jobs_in, url), patient=patient) for url in urls)
        )
        return {job: url for url, jobs in reversed(list(zip(urls, found, strict=True))) for job in jobs or ()}

    async def source(self, job: str, snapshot: Snapshot) -> Source | None:
        if snapshot.store_id:
            return Source(
                job, store_url_of(snapshot, self._settings), snapshot.store_id, store_place(snapshot)
            )
        url = (await self.stored_jobs(patient=True)).get(job)
        return Source(job, url) if url else None

    async def report(self, job: str, snapshot: Snapshot) -> Report | None:
        """The run's totals, or None while they are being read, which takes seconds for a large job."""
        if not (snapshot.store_id and (source := await self.source(job, snapshot))):
            return None
        return await self._cache.get(
            (source, snapshot.run, snapshot.ended),
            lambda: source.read(lambda store: store.report(job, snapshot.run)),
            patient=False,
        )


def _jobs_in(url: str) -> list[str]:
    with suppress(CannotRun), open_store(url, create=False) as store:
        return store.jobs()
    return []
