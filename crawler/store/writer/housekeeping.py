"""What the writer does besides storing records, because it alone reaches the database."""

import asyncio
import logging

from crawler.frontier import keys
from crawler.frontier.job import Job
from crawler.frontier.redis.client import RedisFull
from crawler.store.runs.absences import AbsenceCheck
from crawler.store.runs.outcome import waiting_outcomes
from crawler.store.store import Store
from crawler.store.writer.known import Known
from crawler.store.writer.process import StoreProcess

logger = logging.getLogger(__name__)


class Housekeeping:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._absences = AbsenceCheck(job)
        self._handed_over = self._layouts_handed_over = 0  # the run

    async def run(self, store: StoreProcess, *, caught_up: bool) -> None:
        """Call before each batch, so that what is handed over is from before the run."""
        job = self._job
        (state, run, incremental, held), outcomes = await asyncio.gather(
            job.redis.command("HMGET", job.key(keys.JOB), "state", "run", "option:incremental", "held_stage"),
            waiting_outcomes(job),
        )
        if state == b"running" and int(run) != self._layouts_handed_over:
            await self._hand_over_layouts(store, Known(job, int(run)))
            self._layouts_handed_over = int(run)
        if state == b"running" and incremental and int(run) != self._handed_over:
            await self._hand_over(store, Known(job, int(run)), with_cards=incremental == b"cards")
            self._handed_over = int(run)
        if state == b"running" and held:
            await self._absences.advance(store)
        # A cancelled run ends ahead of its records.
        for outcome in outcomes if caught_up else ():
            if outcome.store_id == store.id:
                if outcome.verdict and outcome.seeks_products:
                    await store.call(
                        Store.end_run, job.name, outcome.run, outcome.verdict, outcome.scope, outcome.details
                    )
                await job.redis.command("LREM", job.key(keys.ENDINGS), 1, outcome.entry)

    async def _hand_over_layouts(self, store: StoreProcess, known: Known) -> None:
        if await known.has_layouts():
            return
        try:
            async for layouts in store.portions(Store.stored_layouts):
                await known.add_layouts(layouts)
            await known.seal_layouts()
        except RedisFull as error:
            logger.warning("Some shops' layouts will be learnt again: %s", error)

    async def _hand_over(self, store: StoreProcess, known: Known, *, with_cards: bool) -> None:
        if await known.is_sealed():
            return
        try:
            async for reviews in store.portions(Store.stored_reviews, self._job.name):
                await known.add_reviews(reviews)
            if with_cards:
                async for cards in store.portions(Store.stored_cards, self._job.name):
                    await known.add_cards(cards)
            await known.seal()
        except RedisFull as error:
            logger.warning("Some unchanged pages will be fetched again: %s", error)
