"""A host that a run has paused for an outage, or has stopped asking. fetch/health.py decides that."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Final, Literal, Self

logger = logging.getLogger(__name__)

MOST_SHOWN: Final = 20  # a look at a job names no more hosts than this


@dataclass(frozen=True, slots=True, kw_only=True)
class HostHealth:
    host: str
    state: Literal["down", "stopped"]
    cause: str
    down_seconds: float = 0
    next_probe_seconds: float = 0
    give_up_seconds: float = 0  # from now

    @classmethod
    def parse(cls, host: str, stored: Mapping[str, Any], now: int) -> Self:
        """See lua/shared/health.lua."""
        if stored["state"] == "stopped":
            return cls(host=host, state="stopped", cause=stored["cause"])
        down_ms = stored["down_ms"] + min(now, stored["probe_at"]) - stored["probed_at"]
        return cls(
            host=host,
            state="down",
            cause=stored["cause"],
            down_seconds=down_ms / 1000,
            next_probe_seconds=max(0, stored["probe_at"] - now) / 1000,
            give_up_seconds=max(0, stored["patience_ms"] - down_ms) / 1000,
        )

    def __str__(self) -> str:
        if self.state == "stopped":
            return f"Stopped asking {self.host}: {self.cause}"
        return (
            f"Waiting: {self.host} is not answering ({self.cause});"
            f" it is paused, and probed for up to {in_words(self.give_up_seconds)} more"
        )


def in_words(seconds: float) -> str:
    return f"{seconds / 60:.0f} minutes" if seconds >= 120 else f"{seconds:.0f} s"


def log_changes(before: Mapping[str, HostHealth], after: Mapping[str, HostHealth]) -> None:
    if max(len(before), len(after)) >= MOST_SHOWN:  # each look then names other hosts
        return
    for host, health in after.items():
        if host not in before or before[host].state != health.state:
            logger.warning("%s", health)
    for host in before.keys() - after.keys():
        if before[host].state == "down":
            logger.warning("%s answers again; going on", host)
