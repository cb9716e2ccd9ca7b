"""The capped stream in Redis: adding to it, and searching it."""

import logging
from dataclasses import dataclass, fields, replace

import orjson

from crawler.frontier import keys
from crawler.frontier.redis.client import RedisClient
from crawler.monitor.logs.line import Line

LINES_KEPT = 10_000
_LONGEST_TEXT = 1000  # characters of a message, a URL or a traceback
_BATCH = 500


@dataclass(frozen=True, slots=True)
class Filter:
    job: str | None = None
    worker: str = ""  # how its id starts, such as its machine's name
    level: int = logging.WARNING
    text: str = ""  # words that must all occur, in any case

    def matches(self, line: Line) -> bool:
        if self.job not in (None, line.job) or not (line.worker or "").startswith(self.worker):
            return False
        if logging.getLevelNamesMapping().get(line.level, logging.WARNING) < self.level:
            return False
        said = " ".join(filter(None, (line.message, line.url, line.worker, line.traceback))).casefold()
        return all(word in said for word in self.text.casefold().split())


def shortened(line: Line) -> Line:
    """The line, cut to size. A traceback keeps its end, which says the most."""
    return replace(
        line,
        message=line.message[:_LONGEST_TEXT],
        url=line.url and line.url[:_LONGEST_TEXT],
        traceback=line.traceback and line.traceback[-_LONGEST_TEXT:],
    )


async def append(redis: RedisClient, line: Line) -> None:
    await redis.command("XADD", keys.LOGS, "MAXLEN", LINES_KEPT, "*", "line", line.as_json())


async def latest(redis: RedisClient, wanted: Filter, most: int) -> tuple[list[Line], bytes]:
    """The last lines that match, oldest first, and the place to follow the stream from."""
    found: list[Line] = []
    batch = await redis.command("XREVRANGE", keys.LOGS, "+", "-", "COUNT", _BATCH)
    place = batch[0][0] if batch else b"0-0"
    while batch:
        found += _matching(batch, wanted)
        if len(found) >= most:
            break
        batch = await redis.command("XREVRANGE", keys.LOGS, b"(" + batch[-1][0], "-", "COUNT", _BATCH)
    return found[:most][::-1], place


async def since(redis: RedisClient, wanted: Filter, place: bytes) -> tuple[list[Line], bytes]:
    batch = await redis.command("XRANGE", keys.LOGS, b"(" + place, "+", "COUNT", _BATCH)
    return _matching(batch, wanted), batch[-1][0] if batch else place


def _matching(batch: list[tuple[bytes, dict[bytes, bytes]]], wanted: Filter) -> list[Line]:
    names = [field.name for field in fields(Line)]  # a newer worker may write more
    lines = (Line(*map(orjson.loads(entry[b"line"]).get, names)) for _, entry in batch)
    return [line for line in lines if wanted.matches(line)]
