"""Before a run ends, it asks for the page of each product that its searches had and now lack.

Results shift while they are read, so only a product's own page can say that it is gone. The writer
does this, since it alone reaches the database, and lua/drain.lua holds the run open for it. Once all
the answers are stored, it has the run's losses judged.
"""

from collections.abc import Sequence
from contextlib import suppress

from crawler.fetch.sessions.meta import START
from crawler.frontier import keys
from crawler.frontier.job import Job
from crawler.frontier.redis.client import RedisFull
from crawler.frontier.snapshot import Snapshot
from crawler.shops.totals import LOSS_IN_DOUBT
from crawler.store.backends.backend import portions
from crawler.store.products.jobs import COMPLETE
from crawler.store.runs.outcome import PRODUCT_FAILED, Outcome
from crawler.store.store import Store
from crawler.store.writer.process import StoreProcess

STAGE = "product"


class AbsenceCheck:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._idle: Snapshot | None = None  # when no more products were first seen to be on their way

    async def advance(self, store: StoreProcess) -> None:
        """Call again and again while the run is held."""
        now = await self._job.look()
        if not now.held_stage or now.seeding or now.counts("search").open or now.counts(STAGE).open:
            return
        if not self._idle or _progress(self._idle) != _progress(now):
            self._idle = now
        if now.backlog and now.stored_until < self._idle.now:
            return
        added = 0
        for urls in portions(await self._missing(store, now)):
            metas = await store.call(_with_their_starts, self._job.name, urls)
            added += await self._job.add_last_pages(now.run, STAGE, metas, last=False)
        if added:
            return
        failed = await self._failed(now.run)
        for shop, count in (await store.call(Store.settle_losses, self._job.name, now.run, failed)).items():
            with suppress(RedisFull):  # the run must be able to end, and its outcome is judged again then
                await self._job.redis.command(
                    "HSET", self._job.key(keys.TALLY, now.run), LOSS_IN_DOUBT + shop, count
                )
        await self._job.add_last_pages(now.run, STAGE, {}, last=True)

    async def _missing(self, store: StoreProcess, now: Snapshot) -> list[str]:
        """The products to ask for. None if the run was cut short or mostly failed, as all would be."""
        search, products = now.counts("search"), now.counts(STAGE)
        outcome = Outcome.parse(await self._job.ending_so_far(now.run))
        few_failed = outcome.verdict == PRODUCT_FAILED and products.failed < products.done
        if not (search.found or products.found) or not (
            outcome.verdict == COMPLETE or outcome.is_only_short or few_failed
        ):
            return []
        missing = await store.call(Store.mark_missing, self._job.name, now.run, outcome.searches)
        failed = await self._failed(now.run) if missing else set()
        return [url for url in missing if url not in failed]

    async def _failed(self, run: int) -> set[str]:
        return {page.url async for page in self._job.failed(run)}


def _with_their_starts(store: Store, job: str, urls: Sequence[str]) -> dict[str, dict[str, str]]:
    """For each URL, the start page whose cookies to send: the search that listed it, if that is known."""
    searches = {row["url"]: row["search_url"] or "" for row in store.rows("products", job, urls=urls)}
    # One with a hidden key is not the address that was crawled.
    return {url: {START: "" if "***" in searches.get(url, "***") else searches[url]} for url in urls}


def _progress(snapshot: Snapshot) -> tuple[int, int]:
    return snapshot.run, snapshot.counts(STAGE).found
