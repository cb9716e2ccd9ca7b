"""How fast the fleet may ask a host, and why no faster."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from crawler.frontier import keys
from crawler.frontier.host_health import HostHealth
from crawler.frontier.redis.client import RedisClient

_READ, _SHOWN = 500, 50


@dataclass(slots=True)
class HostPace:
    host: str
    seconds_between: float
    paused_for: float
    why: str
    response_seconds: float | None  # a moving average; None until the host has answered
    at_once: int | None  # requests that the fleet may have in flight; None until it has asked
    health: HostHealth | None = None  # None while it is well

    def with_health(self, health: HostHealth | None) -> Self:
        if health is None:
            return self
        if health.state == "stopped":
            return replace(self, health=health, why=f"no longer asked: {health.cause}")
        why = f"it is not answering ({health.cause}), and is being probed"
        return replace(
            self, health=health, why=why, paused_for=max(self.paused_for, health.next_probe_seconds, 1)
        )

    @classmethod
    async def read(cls, redis: RedisClient, host: str, now: int) -> Self:
        stored = await redis.command("HGETALL", keys.PACE.format(host=host))
        pace = {name.decode(): float(value) for name, value in stored.items()}
        paused_for = max(0, pace.get("paused_until", 0) - now) / 1000
        return cls(
            host,
            pace.get("gap", 0) / 1000,
            paused_for,
            "it answered 429 or sent Retry-After" if paused_for else _why(pace),
            pace.get("latency", 0) / 1000 or None,
            int(pace.get("concurrency", 0)) or None,
        )


def hosts_of(workers: Iterable[Mapping[str, Any]]) -> list[str]:
    """The hosts that these workers are asking."""
    return sorted({host for facts in workers for host in facts.get("hosts", ()) if host})


async def slowest(
    redis: RedisClient, hosts: Sequence[str], now: int, unwell: Mapping[str, HostHealth] | None = None
) -> list[HostPace]:
    """The hosts that hold a job up the most. The `unwell` ones come first, even if not in `hosts`."""
    unwell = unwell or {}
    read = await asyncio.gather(*(HostPace.read(redis, host, now) for host in {*unwell, *hosts[:_READ]}))
    paces = sorted((pace.with_health(unwell.get(pace.host)) for pace in read), key=lambda pace: pace.host)
    return sorted(paces, key=lambda pace: (not pace.health, -pace.paused_for, -pace.seconds_between))[:_SHOWN]


def _why(pace: dict[str, float]) -> str:
    gap = pace.get("gap", 0)
    if not gap:
        return "no delay"
    if pace.get("crawl_delay") == gap:
        return f"its robots.txt has Crawl-delay: {gap / 1000:g}"
    if pace.get("brake") == gap:
        return "slowed down after HTTP 429"
    return "DOWNLOAD_DELAY" if pace.get("floor") == gap else "AutoThrottle follows its response time"
