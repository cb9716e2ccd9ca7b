"""What a run has learnt about rendering for each site and stage. Workers share it through Redis."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from cachetools import FIFOCache

from crawler.frontier import keys
from crawler.frontier.lease import Lease
from crawler.frontier.redis.client import RedisFull
from crawler.frontier.worker import Worker

Outcome = Literal["plain", "gained", "no_gain"]  # not rendered; rendered and gave more; rendered for nothing

_ENOUGH_GAINS, _ENOUGH_WITH_NO_GAIN = 3, 10
_KEEP_SECONDS = 2
_SITES_IN_MEMORY = 10_000


@dataclass(slots=True)
class _Site:
    outcomes: Counter[str] = field(default_factory=Counter)  # of this worker's pages
    said: str = ""
    need: str = ""  # the fleet's
    expires: float = 0


def need_from(plain: int = 0, gained: int = 0, no_gain: int = 0) -> str:
    """`needed`, `useless`, `sometimes`, or nothing while the pages seen settle nothing."""
    if gained >= _ENOUGH_GAINS and gained > plain + no_gain:
        return "needed"
    if no_gain >= _ENOUGH_WITH_NO_GAIN:
        return "sometimes" if gained else "useless"
    return ""


class RenderNeeds:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._sites: FIFOCache[tuple[int, str], _Site] = FIFOCache(_SITES_IN_MEMORY)

    async def of(self, lease: Lease) -> str:
        site = self._site(lease)
        if time.monotonic() > site.expires:
            site.expires = time.monotonic() + _KEEP_SECONDS
            site.need = (await self._command("HGET", lease) or b"").decode()
        return site.need

    async def note(self, lease: Lease, outcome: Outcome) -> None:
        site = self._site(lease)
        site.outcomes[outcome] += 1
        if (need := need_from(**site.outcomes)) != site.said and not lease.ended:
            site.said = site.need = need
            with suppress(RedisFull):
                await self._command("HSET", lease, site.said)

    def _site(self, lease: Lease) -> _Site:
        name = (lease.run, _field(lease))
        if name not in self._sites:
            self._sites[name] = _Site()
        return self._sites[name]

    async def _command(self, verb: str, lease: Lease, *values: str) -> bytes | None:
        job = self._worker.job
        reply: bytes | None = await job.redis.command(
            verb, job.key(keys.RENDERING, lease.run), _field(lease), *values
        )
        return reply


def _field(lease: Lease) -> str:
    return f"{lease.host} {lease.stage}"
