"""A job in Redis, as commands see it: its snapshot, its controls, and its failed and skipped pages."""

import asyncio
import re
from collections.abc import AsyncIterator, Container, Mapping, Sequence
from contextlib import suppress
from itertools import compress
from typing import Any, Literal, NamedTuple

import msgpack
import orjson
from scrapy import Request

from crawler.errors import CannotRun, WrongUsage
from crawler.frontier import entries, keys
from crawler.frontier.host_health import MOST_SHOWN
from crawler.frontier.redis.client import RedisClient
from crawler.frontier.snapshot import Snapshot

HIDDEN = "."  # a job whose name starts with it is not listed

_BATCH = 500
_REPORT_SECONDS = 60
_HOSTS_SAMPLED = 5


class SetAside(NamedTuple):
    """A page that failed or was skipped, or a record that the database refused."""

    stage: str
    url: str
    reason: str


def job_name(name: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,100}", name, re.ASCII):
        raise WrongUsage(
            f"a job's name is up to 100 letters, digits, dots, dashes and underscores, not {name!r}"
        )
    return name


async def job_names(redis: RedisClient) -> list[str]:
    names = (name.decode() for name in await redis.command("SMEMBERS", keys.JOBS))
    return sorted(name for name in names if not name.startswith(HIDDEN))


class Job:
    def __init__(self, redis: RedisClient, name: str) -> None:
        self.redis = redis
        self.name = name

    def call(self, verb: str, /, **arguments: Any) -> Any:
        return self.redis.call(verb, job=self.name, **arguments)

    def key(self, template: str, run: int = 0, **parts: object) -> str:
        return template.format(job=self.name, run=run, **parts)

    async def look(self) -> Snapshot:
        return Snapshot.parse(await self.call("look", most_hosts=MOST_SHOWN))

    async def configure(self, options: Mapping[str, str]) -> dict[str, str]:
        """Sets these run-wide options, and returns all of them. A page's own are `Lease.options`."""
        return dict(orjson.loads(await self.call("configure", options=dict(options))) or {})

    async def control(self, action: Literal["pause", "resume", "cancel", "flush"]) -> bool:
        """Says whether there was a run to act on."""
        run = await self.call("control", action=action)
        if run and action in ("cancel", "flush"):
            await self._free_work(run)
        return bool(run)

    async def finish(self, run: int, *, keep_seen: bool = False) -> None:
        """Ends the run if it is done. Its seen-set stays while it has failed pages that could be retried."""
        finished, failed = await self.call("finish", run=run)
        if finished and not failed and not keep_seen:
            await self._free_work(run)

    async def add_last_pages(
        self, run: int, stage: str, metas: Mapping[str, dict[str, str]], *, last: bool
    ) -> int:
        """For the writer, which holds the run open until `last`. They pass the run's seen-set.

        `metas` has each page's URL, with its request's meta.
        """
        pages = [
            entries.from_request(
                Request(url, meta=meta), stage, entries.short_fingerprint(url.encode(), f"last {stage}")
            )
            for url, meta in metas.items()
        ]
        return int(await self.call("add_last_pages", run=run, pages=pages, last=last))

    async def ending_so_far(self, run: int) -> bytes:
        """The JSON that the run would leave in keys.ENDINGS if it ended now."""
        return bytes(await self.call("ending_so_far", run=run))

    async def delete(self) -> None:
        await self.redis.command("UNLINK", self.key(keys.JOB))
        await self.free(keys.JOB + ":", 0)
        await self.redis.command("SREM", keys.JOBS, self.name)

    async def retire(self, run: int) -> None:
        """Frees a run that another has replaced. Its report lingers for workers that are still leaving."""
        await self.free(keys.WORK, run)
        async for found in self._keys(keys.RUN, run):
            await asyncio.gather(*(self.redis.command("EXPIRE", key, _REPORT_SECONDS) for key in found))

    async def free(self, prefix: str, run: int) -> None:
        async for found in self._keys(prefix, run):
            await self.redis.command("UNLINK", *found)

    async def retry_failed(self, run: int) -> tuple[int, int]:
        """Queues the pages that have failed so far and the rejected records, and says how many of each."""
        pages = await self.redis.command("LLEN", self.key(keys.FAILED, run))
        records = await self.redis.command("LLEN", self.key(keys.REJECTED, run))
        moved = [0, 0]
        for done in range(0, max(pages, records), _BATCH):
            most = [max(0, min(_BATCH, total - done)) for total in (pages, records)]
            more = await self.call("retry", run=run, pages=most[0], records=most[1])
            moved = [moved[0] + more[0], moved[1] + more[1]]
        return moved[0], moved[1]

    async def rejected(self, run: int) -> AsyncIterator[SetAside]:
        async for record in self._list(self.key(keys.REJECTED, run)):
            yield SetAside("store", record[b"url"].decode(), record[b"reason"].decode())

    def failed(self, run: int) -> AsyncIterator[SetAside]:
        return self._set_aside(self.key(keys.FAILED, run))

    def skipped(self, run: int) -> AsyncIterator[SetAside]:
        """The first few pages for each reason."""
        return self._set_aside(self.key(keys.SKIPPED, run))

    async def has_failures(self, run: int, group: int, hosts: Container[str]) -> bool:
        """Whether a page has failed that is of this group, or on one of these hosts."""
        async for page in self._list(self.key(keys.FAILED, run)):
            if page.get(b"group", 0) == group or page[b"host"].decode() in hosts:
                return True
        return False

    async def totals(self, template: str, run: int, **parts: object) -> dict[str, int]:
        """One of the run's hashes of counts: keys.TALLY, keys.GROUP_TALLY or keys.SKIP_COUNTS."""
        counts = await self.redis.command("HGETALL", self.key(template, run, **parts))
        return {name.decode(): int(count) for name, count in counts.items()}

    async def notes(self, run: int, name: str) -> set[str]:
        """What committed pages gave to `Lease.note` under this name."""
        members = await self.redis.command("SMEMBERS", self.key(keys.NOTES, run, name=name))
        return {member.decode() for member in members}

    async def note_count(self, run: int, name: str) -> int:
        return int(await self.redis.command("SCARD", self.key(keys.NOTES, run, name=name)))

    async def noted(self, run: int, name: str, members: Sequence[str]) -> set[str]:
        """Those of the members that are in the named set."""
        if not members:
            return set()
        present = await self.redis.command("SMISMEMBER", self.key(keys.NOTES, run, name=name), *members)
        return set(compress(members, present))

    async def all_notes(self, run: int, prefix: str = "") -> dict[str, set[str]]:
        """The kept sets whose names start with `prefix`, by their whole names."""
        every = await self.redis.command("SMEMBERS", self.key(keys.KEPT_NOTES, run))
        names = sorted(name for name in map(bytes.decode, every) if name.startswith(prefix))
        return dict(zip(names, await asyncio.gather(*(self.notes(run, name) for name in names)), strict=True))

    async def names_host(self, run: int, hostname: str) -> bool:
        return bool(await self.redis.command("SISMEMBER", self.key(keys.NAMED_HOSTS, run), hostname))

    async def start_hosts(self, run: int) -> set[str]:
        """A few of the start pages' hosts, as `entries.host_of` spells them."""
        hosts = await self.redis.command("HRANDFIELD", self.key(keys.START_HOSTS, run), _HOSTS_SAMPLED)
        return {host.decode() for host in hosts}

    async def _free_work(self, run: int) -> None:
        work, notes = self.key(keys.WORK, run).encode(), self.key(keys.NOTES, run, name="").encode()
        kept = {notes + name for name in await self.redis.command("SMEMBERS", self.key(keys.KEPT_NOTES, run))}
        groups = int(await self.redis.command("HGET", self.key(keys.JOB), "groups") or 0)
        if groups > 1:  # each command may yet ask how its own part went
            kept |= {self.key(keys.GROUP_TALLY, run, id=group).encode() for group in range(groups)}
        async for found in self._keys(keys.RUN, run):
            if spent := [key for key in found if key.startswith((work, notes)) and key not in kept]:
                await self.redis.command("UNLINK", *spent)
        if self.redis.server.is_private:  # the run's headers and cookies are to go from the disk too
            with suppress(CannotRun):
                await self.redis.rewrite_log()

    async def _keys(self, prefix: str, run: int) -> AsyncIterator[list[bytes]]:
        """Those under a run's prefix, a few at a time."""
        cursor, pattern = 0, self.key(prefix, run) + "*"
        while True:
            cursor, found = await self.redis.command("SCAN", cursor, "MATCH", pattern, "COUNT", 2000)
            if found:
                yield found
            if not int(cursor):
                return

    async def _set_aside(self, key: str) -> AsyncIterator[SetAside]:
        async for page in self._list(key):
            yield SetAside(page[b"stage"].decode(), entries.url_of(page[b"body"]), page[b"reason"].decode())

    async def _list(self, key: str) -> AsyncIterator[dict[bytes, Any]]:
        start = 0
        while batch := await self.redis.command("LRANGE", key, start, start + _BATCH - 1):
            start += len(batch)
            for packed in batch:
                yield msgpack.unpackb(packed, raw=True)
