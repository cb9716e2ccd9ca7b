"""Keeps apart the crawls that another project's spider makes with different arguments.

Arguments become a spider's attributes, which its callbacks read, so a page must be crawled by a process
that was started with the same ones. Only their names and a digest go to Redis, since one may be a password.
"""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from hashlib import blake2b
from os import PathLike
from typing import Any, Self

import orjson
from scrapy import Spider

from crawler.frontier import keys
from crawler.frontier.job import Job

_NONE = "none"
_ANY = "any"  # see lua/choose_job.lua


@dataclass(frozen=True, slots=True)
class SpiderArguments:
    spider: Spider
    given: Mapping[str, Any]

    @classmethod
    def of(cls, spider: Spider, positional: Sequence[Any], named: Mapping[str, Any]) -> Self:
        """Names with a leading underscore, such as scrapyd's `_job`, belong to the worker."""
        given = {str(place): value for place, value in enumerate(positional)} | dict(named)
        return cls(spider, {name: value for name, value in given.items() if not name.startswith("_")})

    async def choose_job(self, job: Job, worker: str, lease_ms: int) -> str:
        """The job's own name, unless a crawl with other arguments is unfinished under it."""
        digest = _digest(self.given)
        names = None if self.given else await job.redis.command("HGET", job.key(keys.JOB), "argument_names")
        chosen = await job.call(
            "choose_job",
            digest=digest,
            joins=self._digest_by_default(orjson.loads(names)) if names else digest,
            names=orjson.dumps(sorted(self.given)),
            is_bare=not self.given,
            worker=worker,
            lease_ms=lease_ms,
        )
        return str(chosen.decode())

    def _digest_by_default(self, names: list[str]) -> str:
        """A spider that was given nothing joins a crawl, unless it has other values of its own for it."""
        parameters = inspect.signature(type(self.spider).__init__).parameters
        defaults = {}
        for name in names:
            declared = parameters[name].default if name in parameters else None
            value = (
                getattr(self.spider, name, None) if declared in (None, inspect.Parameter.empty) else declared
            )
            if value and not callable(value):
                defaults[name] = value
        return _digest(defaults) if defaults else _ANY


def _digest(arguments: Mapping[str, Any]) -> str:
    if not arguments:
        return _NONE
    # The command line gives text, where a script or a default may give a number.
    texts = {
        name: str(value) if isinstance(value, int | float) else value for name, value in arguments.items()
    }
    packed = orjson.dumps(texts, default=_plain, option=orjson.OPT_SORT_KEYS | orjson.OPT_NON_STR_KEYS)
    return blake2b(packed, digest_size=5).hexdigest()


def _plain(value: object) -> object:
    """An object from a script, such as a connection, is another each time, so only its type counts."""
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    return str(value) if isinstance(value, PathLike | Decimal | bytes) else type(value).__name__
