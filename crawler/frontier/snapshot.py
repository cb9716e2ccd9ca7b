"""A job's state and counts, read in one atomic step."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal, Self

import orjson

from crawler.frontier.host_health import HostHealth


@dataclass(slots=True)
class StageCounts:
    """Pages of one stage. found = done + failed + skipped + open."""

    found: int = 0
    done: int = 0
    failed: int = 0
    skipped: int = 0
    leased: int = 0
    delayed: int = 0
    parked: int = 0

    @property
    def ended(self) -> int:
        return self.done + self.failed + self.skipped

    @property
    def open(self) -> int:
        """Ready, delayed, parked or leased."""
        return self.found - self.ended

    @property
    def ready(self) -> int:
        return self.open - self.leased - self.delayed - self.parked


@dataclass(slots=True)
class Snapshot:
    """Times are Redis's own, in milliseconds."""

    state: Literal["new", "running", "finished", "cancelled"] = "new"
    format: int = 0
    run: int = 0  # the run's id, which is also when it started
    number: int = 0  # 1 for the job's first run
    opened: int = 0  # when it started or was last reopened
    ended: int = 0
    now: int = 0
    paused: int = 0
    seeding: int = 0
    dead_seeders: int = 0  # who stopped before adding all their start pages
    backlog: int = 0  # pages whose records are not stored yet
    stored_until: int = 0  # the records of every page committed up to this time are stored
    rejected: int = 0  # records that the database refused
    writer: str | None = None
    store_id: str | None = None
    store_place: str | None = None
    store_machine: str | None = None  # for a file; empty for a server
    store_trouble: str | None = None
    held_stage: str | None = None  # the writer may yet add pages to it
    hosts: dict[str, HostHealth] = field(default_factory=dict)  # some of those that are not well
    stages: dict[str, StageCounts] = field(default_factory=dict)

    @classmethod
    def parse(cls, reply: bytes) -> Self:
        fields = orjson.loads(reply)
        counts = fields.pop("counts") or {}
        hosts = sorted(fields.pop("hosts").items())
        snapshot = cls(**fields)
        snapshot.hosts = {host: HostHealth.parse(host, stored, snapshot.now) for host, stored in hosts}
        for name, pages in counts.items():
            stage, _, outcome = name.rpartition(":")
            setattr(snapshot.stages.setdefault(stage, StageCounts()), outcome, pages)
        return snapshot

    def counts(self, stage: str) -> StageCounts:
        return self.stages.get(stage) or StageCounts()

    def is_done(self, stages: Collection[str] | None = None) -> bool:
        """Whether seeding has ended and these stages, by default all, have nothing open."""
        if self.seeding or (self.held_stage and (not stages or self.held_stage in stages)):
            return False
        return not any(self.counts(stage).open for stage in stages or self.stages)
