"""How a run ended: whether it saw all that its start pages lead to, and if not, why."""

from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Final, Self

import orjson

from crawler.frontier import keys
from crawler.frontier.job import Job
from crawler.shops.skips import NothingThere

COMPLETE: Final = "complete"

_CUT_SHORT = "cut short by max_pages"
_NOTHING_THERE = frozenset(NothingThere)


@dataclass(frozen=True, slots=True)
class Outcome:
    run: int
    store_id: str
    verdict: str  # COMPLETE, or why not
    scope: str  # the same for runs with the same start pages and query
    entry: bytes  # as it lies in Redis

    @classmethod
    def parse(cls, entry: bytes) -> Self:
        """See lua/shared/ending.lua."""
        facts = orjson.loads(entry)
        asked = orjson.dumps([facts["query"], facts["scope"]], option=orjson.OPT_SORT_KEYS)
        scope = blake2b(asked, digest_size=8).hexdigest()
        return cls(facts["run"], facts["store_id"], _verdict(facts), scope, entry)


async def waiting_outcomes(job: Job) -> list[Outcome]:
    """Those that no writer has stored yet, the oldest first."""
    return [Outcome.parse(entry) for entry in await job.redis.command("LRANGE", job.key(keys.ENDINGS), 0, -1)]


def _verdict(facts: dict[str, Any]) -> str:
    if facts["state"] == "cancelled":
        return "it was cancelled"
    if facts["dead_seeders"]:
        return "its seeding was interrupted"
    if facts["rejected"]:
        return "the database refused some of its records"
    # A review page stands between the run and a product only as a start page.
    stages = {"search", "product", *facts["scope"]}
    for stage in sorted(stages):
        if facts["counts"].get(f"{stage}:failed"):
            return f"a {stage} page failed"
    for skip in sorted(facts["skips"]):
        stage, _, reason = skip.partition(":")
        if reason == _CUT_SHORT or (stage in stages and reason not in _NOTHING_THERE):
            return f"a {stage} page was skipped ({reason})"
    return COMPLETE
