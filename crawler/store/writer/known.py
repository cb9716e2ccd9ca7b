"""What the database held before a run. Workers open no connection, so the writer hands it over in Redis.

Every run gets the shops' layouts. An incremental run also gets what is stored of each product.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from hashlib import blake2b

import orjson
from scrapy.crawler import Crawler

from crawler.frontier import keys
from crawler.frontier.job import Job
from crawler.frontier.lease import current_lease
from crawler.frontier.per_crawler import PerCrawler
from crawler.frontier.worker import Worker
from crawler.store.runs.incremental import StoredCard, StoredReviews

logger = logging.getLogger(__name__)

# Fields of the hash that say that a part of it is whole.
_ALL_HERE = "all"
_ALL_LAYOUTS = "all layouts"
_PATIENCE_SECONDS = 60
_LOOK_SECONDS = 0.05


class Known:
    def __init__(self, job: Job, run: int) -> None:
        self._redis = job.redis
        self._key = job.key(keys.KNOWN, run)

    async def add_reviews(self, reviews: Mapping[str, StoredReviews]) -> None:
        await self._add({_field(url): orjson.dumps(tuple(its)) for url, its in reviews.items()})

    async def add_cards(self, cards: Mapping[str, StoredCard]) -> None:
        await self._add({digest: orjson.dumps(tuple(card)) for digest, card in cards.items()})

    async def add_layouts(self, layouts: Mapping[str, str]) -> None:
        await self._add({f"layout {shop}": layout.encode() for shop, layout in layouts.items()})

    async def seal_layouts(self) -> None:
        await self._add({_ALL_LAYOUTS: 1})

    async def has_layouts(self) -> bool:
        return bool(await self._redis.command("HEXISTS", self._key, _ALL_LAYOUTS))

    async def layout(self, shop: str) -> str | None:
        found = await self._redis.command("HGET", self._key, f"layout {shop}")
        return found.decode() if found else None

    async def seal(self) -> None:
        await self._add({_ALL_HERE: 1})

    async def is_sealed(self) -> bool:
        return bool(await self._redis.command("HEXISTS", self._key, _ALL_HERE))

    async def reviews(self, url: str) -> StoredReviews | None:
        found = await self._redis.command("HGET", self._key, _field(url))
        return StoredReviews(*orjson.loads(found)) if found else None

    async def cards(self, digests: Sequence[str]) -> dict[str, StoredCard]:
        """Those of the cards that are as they were when their products were last fetched."""
        found = await self._redis.command("HMGET", self._key, *digests) if digests else []
        cards = {
            key: StoredCard(*orjson.loads(card)) for key, card in zip(digests, found, strict=True) if card
        }
        # Only a product's page leads to its reviews.
        wants_reviews = not ((lease := current_lease()) and lease.options.get("only"))
        return {key: card for key, card in cards.items() if not (wants_reviews and card.lacks_reviews)}

    async def _add(self, fields: Mapping[str, int | bytes]) -> None:
        if fields:
            await self._redis.command("HSET", self._key, *(each for pair in fields.items() for each in pair))


class HandOver(PerCrawler):
    """A worker's end. It waits for the writer once in a run, and only if there is one to wait for."""

    def __init__(self, crawler: Crawler) -> None:
        self._worker = Worker.of(crawler)
        self._products_in = self._layouts_in = 0  # the run that it last waited in

    async def known(self, run: int) -> Known:
        """For an incremental run."""
        known = Known(self._worker.job, run)
        if self._products_in != run:
            has_come = await self._wait_until(known.is_sealed)
            if not (has_come or self._worker.stopping or self._products_in == run):
                logger.warning("Fetching everything until a writer says what is stored")
            self._products_in = run
        return known

    async def layout(self, run: int, shop: str) -> str | None:
        known = Known(self._worker.job, run)
        if self._layouts_in != run:
            await self._wait_until(known.has_layouts)
            self._layouts_in = run
        return await known.layout(shop)

    async def _wait_until(self, has_come: Callable[[], Awaitable[bool]]) -> bool:
        give_up_at = time.monotonic() + _PATIENCE_SECONDS
        while not await has_come():
            if self._worker.stopping or not self._is_writer_near() or time.monotonic() > give_up_at:
                return False
            await asyncio.sleep(_LOOK_SECONDS)
        return True

    def _is_writer_near(self) -> bool:
        snapshot = self._worker.snapshot
        is_up = snapshot.state == "running" and not snapshot.store_trouble
        return is_up and bool(snapshot.writer or self._worker.may_write())


def _field(url: str) -> str:
    return "#" + blake2b(url.encode(errors="replace"), digest_size=8).hexdigest()
