"""The cache in a Redis of its own, shared by the fleet."""

from typing import Any

import msgpack
from redis.exceptions import RedisError

from crawler.fetch.cache.storage import CacheUnavailable
from crawler.frontier import keys
from crawler.frontier.redis.scripts import script
from crawler.frontier.redis.server import client_for
from crawler.urls import without_secrets


class RedisBackend:
    def __init__(self, url: str, max_bytes: int) -> None:
        self._name = without_secrets(url)
        self._client = client_for(url, socket_timeout=2, socket_connect_timeout=2)
        self._max_bytes = max_bytes

    async def get(self, digests: list[str]) -> list[bytes | None]:
        return list(await self._run("MGET", *(keys.CACHE_ENTRY.format(digest=digest) for digest in digests)))

    async def put(self, entries: dict[str, bytes | None]) -> None:
        pairs = [(digest, packed or b"") for digest, packed in entries.items()]
        packed = msgpack.packb({"entries": pairs, "max_bytes": self._max_bytes}, use_bin_type=False)
        await self._run("EVAL", script("cache_put").source, 0, packed)

    async def keys(self) -> list[str]:
        return [digest.decode() for digest in await self._run("ZRANGE", keys.CACHE_AGES, 0, -1)]

    async def close(self) -> None:
        await self._client.aclose()

    async def _run(self, *command: Any) -> Any:
        try:
            return await self._client.execute_command(*command)
        except (RedisError, OSError) as error:
            raise CacheUnavailable(f"{self._name}: {error}") from None
