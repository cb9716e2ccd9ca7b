"""Finds a job's records for a command that only reads them. Redis helps, but is not needed."""

import re
from argparse import ArgumentParser
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from scrapy.settings import BaseSettings

from crawler.cli.command import Command, stop_at_once_on_signal
from crawler.data_folder import data_folder
from crawler.errors import CannotRun, Incomplete, WrongUsage
from crawler.frontier.job import Job, job_name
from crawler.frontier.snapshot import Snapshot
from crawler.items import Type
from crawler.store import Store, open_store
from crawler.store.backends.backend import Fields
from crawler.store.export import check_target
from crawler.store.runs.outcome import Outcome, waiting_outcomes
from crawler.store.tables import Table
from crawler.store.writer.loop import store_url, store_url_of
from crawler.watch.lists import with_list_cells


@dataclass(frozen=True)
class StoredJob:
    url: str  # of its database
    outcomes: list[Outcome] = field(default_factory=list)  # of runs whose end is still only in Redis

    def open(self, output: Path | None = None) -> Store:
        """Opens the database for reading, after checking that a table can be written to `output`."""
        if output:
            check_target(output, self.url)
        stop_at_once_on_signal()
        return open_store(self.url, create=False)


async def find_job(command: Command, name: str | None) -> StoredJob:
    """Finds the job's database. With no name, it is the default job's, or else the demo's."""
    settings, snapshot, outcomes = command.settings, Snapshot(), []
    asked = job_name(name or "default")
    if settings.get("REDIS_URL") or data_folder(settings).exists():  # or a private Redis would make it
        with suppress(CannotRun):
            async with command.redis() as redis:
                job = Job(redis, asked)
                snapshot, outcomes = await job.look(), await waiting_outcomes(job)
                if snapshot.state == "running":
                    outcomes.append(
                        replace(Outcome.parse(await job.ending_so_far(snapshot.run)), verdict=None)
                    )
    if settings.get("STORE_URL"):
        return StoredJob(store_url(settings), outcomes)
    if snapshot.store_place and not snapshot.store_machine:
        raise CannotRun(f"job {asked!r} is stored in {snapshot.store_place}; set STORE_URL to reach it")
    return StoredJob(_file_of(name, snapshot, settings), outcomes)


def chosen_job(store: Store, name: str | None, *, also: Iterable[str] = ()) -> str:
    """The named job. With no name, it is the only job in the database, or else the default one."""
    jobs = sorted({*store.jobs(), *also})
    name = name or (jobs[0] if len(jobs) == 1 else "default")
    if name not in jobs:
        others = f"; --job can be {', '.join(jobs[:10])}" if jobs else ""
        raise Incomplete(f"job {name!r} has stored nothing in {store.place}{others}")
    return name


def add_our_price(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--our-price",
        metavar="COLUMN",
        help="the watch list's column with your own price, or your own shop (default: told by its heading)",
    )


def with_own_columns(
    store: Store, table: Table, rows: Iterable[Fields], job: str | None
) -> tuple[Table, Iterable[Fields]]:
    """Adds the user's columns: the cells of each product's watch list row, and its `extra` fields."""
    added, rows = with_list_cells(store, table.name, table.public, rows, job)
    listed = table.widened(dict.fromkeys(added, Type.TEXT))
    return store.extra_columns(table.name, job).added_to(listed, rows)


def point_in_time(text: str, option: str) -> datetime:
    """A date, a date and time, or so many days ago. With no zone it is UTC, as all printed times are."""
    try:
        if days := re.fullmatch(r"([0-9]+)d", text.strip()):
            return datetime.now(UTC) - timedelta(days=int(days[1]))
        time = datetime.fromisoformat(text.strip().removesuffix("UTC").strip())
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise WrongUsage(f"{option} takes 2026-03-01, 2026-03-01T08:00 or 7d, not {text!r}") from None


def _file_of(name: str | None, snapshot: Snapshot, settings: BaseSettings) -> str:
    remembered, usual = Path(store_url_of(snapshot, settings)), Path(store_url(settings))
    demo = data_folder(settings) / "demo.db"
    if remembered != usual and (remembered.exists() or remembered.name not in (usual.name, demo.name)):
        return str(remembered)
    is_demo = name == "demo" and snapshot.store_place != str(usual)
    return str(demo if demo.exists() and (is_demo or not (name or usual.exists())) else usual)
