"""One or two words for how a job is doing, which never read as healthy when it is not."""

from typing import Any, NamedTuple

from crawler.frontier import keys, presence
from crawler.frontier.job import Job
from crawler.frontier.redis.client import RedisClient
from crawler.frontier.role import Role
from crawler.frontier.snapshot import Snapshot
from crawler.monitor import summary
from crawler.monitor.hosts import hosts_of
from crawler.monitor.progress import expected_total
from crawler.monitor.status import Status, state_of
from crawler.shops.skips import CUT_SHORT
from crawler.urls import without_secrets
from crawler.wording import STAGE_ORDER, counted


class Condition(NamedTuple):
    name: str
    cause: str | None = None  # why a finished run is not complete
    share: float | None = None  # of a running job's pages that have ended, if their total is known


class Conditions:
    def __init__(self, redis: RedisClient) -> None:
        self._redis = redis
        self._of_ended_runs: dict[tuple[str, int], Condition] = {}

    async def of(self, jobs: dict[str, Snapshot]) -> dict[str, Condition]:
        everyone = await presence.workers(self._redis)
        known, ended, conditions = self._of_ended_runs, {}, {}
        for name, snapshot in jobs.items():
            job = Job(self._redis, name)
            if snapshot.state == "finished":  # judging one takes its list of failures, so it is done once
                key = (name, snapshot.ended)
                conditions[name] = ended[key] = known.get(key) or _finished(await Status.read(job, snapshot))
            else:
                conditions[name] = await _unfinished(job, snapshot, everyone)
        self._of_ended_runs = ended
        return conditions


async def _unfinished(job: Job, snapshot: Snapshot, everyone: dict[str, dict[str, Any]]) -> Condition:
    workers = [facts for facts in everyone.values() if facts["job"] == job.name]
    if (state := state_of(snapshot, workers)) != "running":
        return Condition(state)
    hosts = set(hosts_of(workers))
    if (snapshot.store_trouble and snapshot.backlog) or (snapshot.hosts and hosts <= snapshot.hosts.keys()):
        return Condition("held up")
    total = expected_total(snapshot, await job.totals(keys.TALLY, snapshot.run))
    ended = sum(counts.ended for counts in snapshot.stages.values())
    return Condition(state, share=ended / total if total else None)


def _finished(status: Status) -> Condition:
    """The condition of a finished run, with the same cause as the crawl's own summary gives."""
    stages, failed = tuple(status.snapshot.stages), status.total("failed")
    if set(stages) <= set(STAGE_ORDER):
        cause = summary.finished(status, Role(job=status.job, stages=stages), status.seconds).cause
        has_results = any(map(status.tally.get, ("products", "comments", "answered")))
    else:  # another project's spider, whose items we do not see
        cause = f"{counted(failed, 'page')} failed" if failed else None
        has_results = bool(status.total("done"))
    if not cause and (unread := status.skip_counts.get(CUT_SHORT)):
        return Condition("cut short", f"the limit max_pages left at least {counted(unread, 'page')} unread")
    if not cause:
        return Condition("finished")
    cause = without_secrets(cause)
    if has_results:
        return Condition("incomplete", cause)
    return Condition("failed" if failed or "links" in stages else "found nothing", cause)
