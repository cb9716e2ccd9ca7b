"""Drains a job's stream of records into its database. A lock in Redis elects one process to do so."""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings

from crawler.data_folder import data_folder
from crawler.errors import CannotRun
from crawler.frontier.job import Job
from crawler.frontier.snapshot import Snapshot
from crawler.store import Report, Store, StoreUnavailable, describe, open_store
from crawler.store.backends.location import kind_of
from crawler.store.runs import absences
from crawler.store.writer import child
from crawler.store.writer.housekeeping import Housekeeping
from crawler.store.writer.process import StoreProcess

logger = logging.getLogger(__name__)

_PAGES_PER_BATCH = 250
_IDLE_SECONDS = 0.1
_GATHERING_SECONDS = 0.4  # a larger batch costs less for each record
_ELECTION_SECONDS = 0.3
_RETRY_SECONDS = 1


def store_url(settings: BaseSettings) -> str:
    return str(settings.get("STORE_URL") or data_folder(settings) / "crawl.db")


def machine_of(url: str) -> str:
    """A file is one machine's; a server is nobody's."""
    return socket.gethostname() if kind_of(url) == "sqlite" else ""


def store_url_of(snapshot: Snapshot, settings: BaseSettings) -> str:
    """Where to read a job's records: in the file that it remembers, if that is on this machine."""
    if (
        not settings.get("STORE_URL")
        and snapshot.store_place
        and snapshot.store_machine == socket.gethostname()
    ):
        # The data folder may have been moved since, and another made in its old place.
        moved = str(data_folder(settings) / Path(snapshot.store_place).name)
        return (
            moved
            if moved != snapshot.store_place and _id_of(moved) == snapshot.store_id
            else snapshot.store_place
        )
    return store_url(settings)


def _id_of(url: str) -> str | None:
    with suppress(StoreUnavailable), open_store(url, create=False) as store:
        return store.id
    return None


class Writer:
    def __init__(self, job: Job, url: str, worker: str, lock_ms: int) -> None:
        self.place = describe(url)
        self.elsewhere: str | None = None  # the job's database, if that is not this one
        self.expects_more: Callable[[], bool] = lambda: False  # whether many pages are under way
        self._job = job
        self._url = url
        self._worker = worker
        self._lock_ms = lock_ms
        self._machine = machine_of(url)
        self._store: StoreProcess | None = None
        self._identity: dict[str, str] | None = None
        self._stored: dict[str, Any] = {}  # what Redis is yet to be told
        self._housekeeping = Housekeeping(job)
        self._stopping = asyncio.Event()

    async def start(self) -> None:
        """Raises CannotRun if it is elected and cannot write."""
        if await self._ask(most=0) is not None:
            try:
                await self._open()
            except CannotRun:
                await self._ask(most=0, lock_ms=1)
                raise
            await self._ask(most=0, trouble="")

    async def run(self) -> None:
        """Until `stop`, and then until it has caught up."""
        while not self._stopping.is_set():
            pause = await self._step()
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._stopping.wait()
        while await self._step() == 0 or self._stored:
            pass

    @property
    def is_elected(self) -> bool:
        return self._store is not None

    def stop(self) -> None:
        self._stopping.set()

    async def report(self, run: int) -> Report | None:
        """Only the writer has a connection to ask through."""
        if store := self._store:
            with suppress(StoreUnavailable):
                return await store.call(Store.report, self._job.name, run)
        return None

    async def disconnect(self) -> None:
        if store := self._store:
            self._store = None
            await store.close()

    async def _step(self) -> float:
        """Returns how long to rest."""
        pages = await self._ask(
            most=_PAGES_PER_BATCH if self._store else 0, trouble="" if self._store else None
        )
        if pages is None:
            await self.disconnect()
            return _ELECTION_SECONDS
        try:
            if not self._store:
                await self._holding_lock(self._open())
                return 0
            await self._holding_lock(self._write(self._store, pages))
        except StoreUnavailable as error:
            await self.disconnect()
            # The lock lapses meanwhile, in case another worker can reach the database.
            await self._ask(most=0, trouble=str(error), lock_ms=_RETRY_SECONDS * 500)
            return _RETRY_SECONDS
        if len(pages) == _PAGES_PER_BATCH:
            return 0
        return _GATHERING_SECONDS if pages and self.expects_more() else _IDLE_SECONDS

    async def _ask(self, *, most: int, trouble: str | None = None, lock_ms: int = 0) -> list[Any] | None:
        """The next pages, or None if this is not the writer."""
        stored, self._stored = self._stored, {}
        verdict, *rest = await self._job.call(
            "drain",
            worker=self._worker,
            lock_ms=lock_ms or self._lock_ms,
            most=most,
            trouble=trouble,
            store=self._identity,
            hold=absences.STAGE,
            **stored,
        )
        if verdict != b"taken":
            self.elsewhere = rest[0].decode() if verdict == b"elsewhere" else None
        if self.elsewhere == self.place + (self._machine and f" on {self._machine}"):
            raise CannotRun(
                f"the database {self.place} was deleted or replaced while job {self._job.name!r} was running;"
                " put it back, or `cancel` the job and start again"
            )
        return rest if verdict == b"yours" else None

    async def _holding_lock(self, work: Awaitable[None]) -> None:
        task = asyncio.ensure_future(work)
        try:
            while not (await asyncio.wait([task], timeout=self._lock_ms / 4000))[0]:
                await self._ask(most=0)
        finally:
            task.cancel()
        task.result()

    async def _open(self) -> None:
        self._store = await StoreProcess.open(self._url)
        self._identity = {"id": self._store.id, "place": self.place, "machine": self._machine}

    async def _write(self, store: StoreProcess, pages: list[Any]) -> None:
        await self._housekeeping.run(store, caught_up=not pages)
        if pages:
            self._stored = await store.call(child.write_entries, self._job.name, pages)
            for record in self._stored["rejected"]:
                logger.warning("Set aside a record of %s: %s", record["url"], record["reason"])
