"""For an incremental run: what is stored of each product, from the writer to the workers."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b

import orjson

from crawler.frontier import keys
from crawler.frontier.job import Job
from crawler.store.incremental import StoredCard, StoredReviews

_ALL_HERE = "all"  # the hash's last field


class Known:
    def __init__(self, job: Job, run: int) -> None:
        self._redis = job.redis
        self._key = job.key(keys.KNOWN, run)

    async def add_reviews(self, reviews: Mapping[str, StoredReviews]) -> None:
        await self._add({_field(url): orjson.dumps(tuple(its)) for url, its in reviews.items()})

    async def add_cards(self, cards: Mapping[str, StoredCard]) -> None:
        await self._add({digest: orjson.dumps(tuple(card)) for digest, card in cards.items()})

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
        return {
            digest: StoredCard(*orjson.loads(card))
            for digest, card in zip(digests, found, strict=True)
            if card
        }

    async def _add(self, fields: Mapping[str, int | bytes]) -> None:
        if fields:
            await self._redis.command("HSET", self._key, *(each for pair in fields.items() for each in pair))


def _field(url: str) -> str:
    return "#" + blake2b(url.encode(errors="replace"), digest_size=8).hexdigest()
