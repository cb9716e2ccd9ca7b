"""Each test module names the folder of what its release left behind as LEFT."""

import fcntl
import json
import re
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
import redis

from crawler.store.backends.location import kind_of, sqlite_path
from tests.store.conftest import server, servers, url
from tests.store.samples import as_user

__all__ = ["server", "servers", "url"]

MILLISECONDS = re.compile(r"\b179\d{10}\b")  # since 1970, in the months when the jobs were saved


def as_if_just_stopped(job):
    """After a long stop a job's pages are read again, and under an earlier clock they are not yet due."""
    shift = int(time.time() * 1000) - max(map(int, MILLISECONDS.findall(job)))
    return MILLISECONDS.sub(lambda found: str(int(found[0]) + shift), job)


@pytest.fixture
def old(request, url):
    """The URL of the release's database."""
    left, kind = request.module.LEFT, kind_of(url)
    if kind == "mongodb":
        from bson import json_util

        for line in (left / "mongodb.jsonl").read_text("utf-8").splitlines():
            as_user(url, mongodb=json_util.loads(line))
    elif kind == "postgresql":
        as_user(url, sql=(left / "postgresql.sql").read_text("utf-8"))
    else:
        with closing(sqlite3.connect(sqlite_path(url))) as connection:
            connection.executescript((left / "sqlite.sql").read_text("utf-8"))
    return url


@pytest.fixture
def upgrader(request, old, fleet, redis_server):
    """A user who has the release's database, its unfinished job and its rules file."""
    left = request.module.LEFT
    fleet.environment["STORE_URL"] = old
    shutil.copy(left / "rules.toml", fleet.folder)
    with redis.Redis.from_url(redis_server.url) as client, (left / "job.jsonl").open() as job:
        fcntl.flock(job, fcntl.LOCK_EX)  # the job names its shops' ports, so parallel tests take turns
        for line in as_if_just_stopped(job.read()).splitlines():
            client.execute_command(*(word.encode("latin-1") for word in json.loads(line)))
        yield fleet
