"""A worker's cache of each group's options. See lua/shared/groups.lua."""

import asyncio
import logging
from collections.abc import Mapping, Sequence

import orjson
from cachetools import FIFOCache

from crawler.frontier.job import Job
from crawler.frontier.lease import Lease

logger = logging.getLogger(__name__)

_GROUPS_REMEMBERED = 500


class GroupOptions:
    def __init__(self, worker_id: str, workers_own: Mapping[str, str]) -> None:
        self._worker_id = worker_id
        self._workers_own = workers_own
        self._known: FIFOCache[tuple[int, int], dict[str, str]] = FIFOCache(_GROUPS_REMEMBERED)

    async def give_to(self, leases: Sequence[Lease], job: Job) -> None:
        """Only a group that is new to this worker costs a round trip."""
        groups = {(lease.run, lease.group) for lease in leases}
        options = {group: self._known[group] for group in groups if group in self._known}
        if new := list(groups - options.keys()):
            options.update(
                zip(new, await asyncio.gather(*(self._read(job, *group) for group in new)), strict=True)
            )
        for lease in leases:
            lease.options = options[lease.run, lease.group]

    async def _read(self, job: Job, run: int, group: int) -> dict[str, str]:
        reply = await job.call("group_options", run=run, group=group, worker=self._worker_id)
        options = self._known[run, group] = dict(orjson.loads(reply))
        if ignored := [name for name, value in self._workers_own.items() if options.get(name) != value]:
            logger.warning(
                "This worker's %s does not apply to start pages that came with another command",
                " and ".join(ignored),
            )
        return options
