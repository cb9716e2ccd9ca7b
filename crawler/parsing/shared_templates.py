"""Carries what a child of the pool learns of a shop's templates to Redis, and from there to every child."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from importlib.resources.abc import Traversable

from scrapy.utils.datatypes import LocalCache

from crawler.frontier.redis.client import RedisFull
from crawler.frontier.worker import Worker
from crawler.parsing import tasks
from crawler.processes.pool import Pool
from crawler.urls import site_of

_REFRESH_SECONDS = 5
_SHOPS_IN_MEMORY = 10_000


@dataclass(slots=True)
class _Copy:
    lessons: int = 0
    due: float = 0


class SharedTemplates:
    def __init__(self, worker: Worker, pool: Pool) -> None:
        self._worker = worker
        self._pool = pool
        self._copies: LocalCache[str, _Copy] = LocalCache(_SHOPS_IN_MEMORY)

    async def exchange(self, url: str, news: Sequence[bytes] = ()) -> None:
        """With no news, it asks Redis only now and then."""
        shop = site_of(url)
        if (copy := self._copies.get(shop)) is None:
            copy = self._copies[shop] = _Copy()
        if not news and time.monotonic() < copy.due:
            return
        copy.due = time.monotonic() + _REFRESH_SECONDS
        with suppress(RedisFull):
            lessons = await self._worker.job.call(
                "templates", shop=shop, reader=_reader(), lessons=news, known=copy.lessons
            )
            if lessons:
                copy.lessons = len(lessons)
                self._pool.tell_all(shop, tasks.adopt, url, lessons)


@cache
def _reader() -> str:
    """Templates repeat the answers of the reader that taught them, so any change to it starts them afresh."""
    return _digest(files("crawler.extract")).hex()


def _digest(source: Traversable) -> bytes:
    if source.is_file():
        return source.read_bytes() if source.name.endswith((".py", ".toml")) else b""
    parts = (each for each in source.iterdir() if each.name != "__pycache__")
    return blake2b(b"".join(map(_digest, sorted(parts, key=lambda each: each.name))), digest_size=8).digest()
