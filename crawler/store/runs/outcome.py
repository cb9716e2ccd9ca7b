"""How a run ended: whether it saw all that its start pages lead to, and if not, why."""

from collections import Counter
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, Self

import orjson

from crawler.frontier import keys
from crawler.frontier.job import Job
from crawler.shops.skips import CUT_SHORT, NothingThere
from crawler.shops.totals import why_short
from crawler.store.backends.backend import Fields
from crawler.store.products.jobs import COMPLETE
from crawler.store.values import text
from crawler.urls import without_secrets
from crawler.wording import counted

PRODUCT_FAILED = "a product page failed"

_HOSTS_NAMED = 3
_NOTHING_THERE = frozenset(NothingThere)


@dataclass(frozen=True, slots=True)
class Outcome:
    run: int
    store_id: str
    verdict: str | None  # COMPLETE, or why not; None for a run that has not ended
    scope: str  # the same for runs with the same start pages and query
    entry: bytes  # as it lies in Redis
    searches: tuple[str, ...] = ()  # the scope of each command that seeded it
    start_url: str | None = None
    failure: str | None = None  # whose pages failed, and why the first did
    seeks_products: bool = True  # or else it only maps links
    is_only_short: bool = False  # of what the shop declares, with nothing failed

    @classmethod
    def parse(cls, entry: bytes) -> Self:
        """See lua/shared/ending.lua."""
        facts = orjson.loads(entry)
        return cls(
            facts["run"],
            facts["store_id"],
            _verdict(facts),
            _scope(facts),
            entry,
            searches=tuple(sorted({_scope(group) for group in facts.get("groups") or [facts]})),
            start_url=text(without_secrets(facts.get("entry") or "")) or None,
            failure=text(_failure(facts)),
            is_only_short=_verdict(facts) == why_short(facts.get("tally") or {}),
            seeks_products=set(facts["scope"]) != {"links"},
        )

    @property
    def details(self) -> Fields:
        return {"searches": " ".join(self.searches), "start_url": self.start_url, "failure": self.failure}


async def waiting_outcomes(job: Job) -> list[Outcome]:
    """The ends of runs that are in Redis and not yet in the database, the oldest first."""
    return [Outcome.parse(entry) for entry in await job.redis.command("LRANGE", job.key(keys.ENDINGS), 0, -1)]


def _failure(facts: dict[str, Any]) -> str | None:
    """Such as "9 pages of shop.example failed (HTTP 503)"."""
    if not (reason := facts.get("failure")):
        return None
    failed = sum(pages for name, pages in facts["counts"].items() if name.endswith(":failed"))
    hosts = [host for host, _ in Counter(facts.get("failed_hosts") or {}).most_common()]
    named = ", ".join(hosts[:_HOSTS_NAMED]) + " and others" * (len(hosts) > _HOSTS_NAMED)
    return f"{counted(failed, 'page')}{named and f' of {named}'} failed ({without_secrets(reason)})"


def _scope(facts: dict[str, Any]) -> str:
    asked = orjson.dumps([facts["query"], facts["scope"]], option=orjson.OPT_SORT_KEYS)
    return blake2b(asked, digest_size=8).hexdigest()


def _verdict(facts: dict[str, Any]) -> str:
    if facts["state"] == "cancelled":
        return "it was cancelled"
    if facts["dead_seeders"]:
        return "its seeding was interrupted"
    if facts["rejected"]:
        return "the database refused some of its records"
    # A failed page of reviews hides no product, unless the run started from such pages.
    stages = {"search", "product", *facts["scope"]}
    for stage in sorted(stages - {"product"}):
        if facts["counts"].get(f"{stage}:failed"):
            return f"a {stage} page failed"
    for skip in sorted(facts["skips"]):
        stage, _, reason = skip.partition(":")
        if reason == CUT_SHORT or (stage in stages and reason not in _NOTHING_THERE):
            return f"a {stage} page was skipped ({reason})"
    if facts["counts"].get("product:failed"):
        return PRODUCT_FAILED
    return why_short(facts.get("tally") or {}) or COMPLETE
