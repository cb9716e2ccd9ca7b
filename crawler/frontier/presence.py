"""The registry of workers, kept by their heartbeats, and the eviction of those that died on this machine."""

import asyncio
import os
import secrets
import socket
import sys
import uuid
from functools import cache
from pathlib import Path
from typing import Any

import orjson
import psutil

from crawler.frontier import keys
from crawler.frontier.redis.client import RedisClient


def new_worker_id() -> str:
    return f"{socket.gethostname()[:24]}-{os.getpid()}-{secrets.token_hex(3)}"


def about(**facts: Any) -> bytes:
    return orjson.dumps({"machine": _machine(), "pid": os.getpid(), **facts})


async def workers(redis: RedisClient) -> dict[str, dict[str, Any]]:
    """What each living worker last said of itself."""
    said, (seconds, _) = await asyncio.gather(redis.command("HGETALL", keys.WORKERS), redis.command("TIME"))
    alive = await redis.command("ZRANGEBYSCORE", keys.PRESENCE, int(seconds) * 1000, "+inf")
    return {worker.decode(): orjson.loads(said[worker]) for worker in alive if worker in said}


async def evict_dead_local_workers(redis: RedisClient) -> None:
    """Frees at once what killed processes of this machine held, so that a restart need not wait for it."""
    for worker, facts in (await workers(redis)).items():
        if facts["machine"] == _machine() and not _is_alive(facts["pid"]):
            await redis.call("evict", job=facts["job"], worker=worker)


def _is_alive(pid: int) -> bool:
    try:
        return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return True


@cache
def _machine() -> str:
    """Equal for two processes only if they mean the same by a process id."""
    if sys.platform == "linux":
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{boot} {Path('/proc/self/ns/pid').readlink()} {os.getuid()}"
    return f"{socket.gethostname()} {uuid.getnode()}"
