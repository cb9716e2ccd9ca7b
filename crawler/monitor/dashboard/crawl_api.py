"""The page's "New crawl": a preview, corrections by example, and the crawl itself.

A request holds only an address and values. Rules are written by `teach` alone and stay on the server, where
the page names them by a random id, so it can name neither a file nor an environment variable.
"""

import asyncio
import secrets
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import orjson
from aiohttp import web
from cachetools import LRUCache
from scrapy.settings import BaseSettings

from crawler.errors import WrongUsage
from crawler.fields import PRODUCT_FIELDS
from crawler.frontier.job import Job, job_names
from crawler.frontier.snapshot import Snapshot
from crawler.monitor.dashboard.children import LOOK_SECONDS, Children, failure
from crawler.monitor.dashboard.database import Databases
from crawler.monitor.dashboard.guard import is_from_this_machine, is_loopback
from crawler.monitor.dashboard.plans import Plan, Plans, argument_words
from crawler.monitor.dashboard.replies import as_json
from crawler.monitor.dashboard.watcher import Watcher
from crawler.urls import start_url

_KEPT_DRAFTS = 200
_MOST_CRAWLS = 8
_LONGEST_TEXT = 4000
_START_SECONDS = 60

Body = Mapping[str, Any]


class CrawlApi:
    def __init__(self, watcher: Watcher, databases: Databases, settings: BaseSettings, host: str) -> None:
        """`host` is where the server listens."""
        self._watcher = watcher
        self._databases = databases
        self._is_on_loopback = is_loopback(host)
        self._children = Children(settings)
        self._plans = Plans(settings)
        self._drafts: LRUCache[str, bytes] = LRUCache(_KEPT_DRAFTS)  # rules, by id
        self._crawls: dict[subprocess.Popen[bytes], str] = {}  # each with its job
        self._starting = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/api/preview", self._preview),
            web.post("/api/teach", self._teach),
            web.post("/api/crawl", self._crawl),
            web.post("/api/run-again", self._run_again),
        ]

    async def _preview(self, request: web.Request) -> web.Response:
        """With no `rules`, a search that has been crawled before keeps its corrections."""
        body = await _body(request)
        plan = _plan(body)
        rules = self._rules(body) if "rules" in body else self._plans.rules_of(await self._job_for(plan))
        with _as_file(rules) as file:
            arguments = argument_words({"site": rules and file, "query": plan.query})
            preview = await self._result(request, plan, ["preview", plan.url, *arguments])
        return as_json({"preview": preview, "rules": self._draft(rules)})

    async def _teach(self, request: web.Request) -> web.Response:
        body = await _body(request)
        plan, examples = _plan(body), _example_words(body)
        with _as_file(self._rules(body)) as file:
            taught = await self._result(
                request, plan, ["teach", *examples, "--from", plan.url, "-o", str(file)]
            )
            rules = file.read_bytes() if file.exists() else b""
        return as_json({"lesson": taught["fields"][0], "rules": self._draft(rules)})

    async def _crawl(self, request: web.Request) -> web.Response:
        body = await _body(request)
        plan, rules = _plan(body), self._rules(body)
        return await self._start(request, await self._job_for(plan), plan, rules)

    async def _run_again(self, request: web.Request) -> web.Response:
        name = request.query.get("job", "")
        if not (plan := self._plans.of(name)):
            raise web.HTTPNotFound(text=f"job {name!r} was not started from the dashboard")
        return await self._start(request, name, plan, self._plans.rules_of(name))

    async def _start(self, request: web.Request, name: str, plan: Plan, rules: bytes) -> web.Response:
        """Starts the crawl. Answers once its run has begun, or with the reason why it has not."""
        job = Job(self._watcher.redis, name)
        async with self._starting:
            before = await self._look(job)
            self._crawls = {child: its for child, its in self._crawls.items() if child.poll() is None}
            is_open = before.state in ("running", "paused")
            is_changed = (plan, rules) != (self._plans.of(name), self._plans.rules_of(name))
            if is_open and (is_changed or name in self._crawls.values()):
                raise web.HTTPConflict(text=f"job {name!r} is not done; let it finish, or cancel it first")
            if len(self._crawls) >= _MOST_CRAWLS:
                raise web.HTTPConflict(text=f"{_MOST_CRAWLS} crawls are under way; let one finish first")
            self._plans.save(name, plan, rules)
            with self._plans.file(name, "log").open("wb") as log:
                words, allowed = self._plans.words(name, plan), self._private_hosts(request, plan)
                child = self._children.start(words, allowed, log, log)
            self._crawls[child] = name
            if not is_open:
                await self._until_begun(job, before.run, child)
        return as_json({"job": name, "message": f"{'Going on with' if is_open else 'Started'} job {name}"})

    async def _until_begun(self, job: Job, earlier_run: int, child: subprocess.Popen[bytes]) -> None:
        for _ in range(round(_START_SECONDS / LOOK_SECONDS)):
            has_ended = child.poll() is not None
            if (await self._look(job)).run != earlier_run:
                return
            if has_ended:
                with self._plans.file(job.name, "log").open("rb") as log:
                    raise failure(child, log)
            await asyncio.sleep(LOOK_SECONDS)

    async def _look(self, job: Job) -> Snapshot:
        async with self._watcher.promptly():
            return await job.look()

    async def _result(self, request: web.Request, plan: Plan, words: list[str]) -> Any:
        allowed = self._private_hosts(request, plan)
        return await self._children.result(words, allowed, is_wanted=lambda: request.transport is not None)

    def _private_hosts(self, request: web.Request, plan: Plan) -> list[str]:
        """Allows a shop on loopback to a user on this machine, who can reach it anyway."""
        host = urlsplit(plan.url).hostname or ""
        return [host] if is_loopback(host) and self._is_on_loopback and is_from_this_machine(request) else []

    async def _job_for(self, plan: Plan) -> str:
        async with self._watcher.promptly():
            in_redis = await job_names(self._watcher.redis)
        return self._plans.job_for(plan, {*in_redis, *await self._databases.stored_jobs(patient=True)})

    def _draft(self, rules: bytes) -> str:
        draft = secrets.token_hex(16) if rules else ""
        self._drafts[draft] = rules
        return draft

    def _rules(self, body: Body) -> bytes:
        if (draft := _text(body, "rules")) and draft not in self._drafts:
            raise WrongUsage("the dashboard no longer has these corrections; preview the shop again")
        return self._drafts[draft] if draft else b""


async def _body(request: web.Request) -> Body:
    try:
        return _object(orjson.loads(await request.read()))
    except orjson.JSONDecodeError:
        raise WrongUsage("the request's body is not JSON") from None


def _object(value: object) -> Body:
    if not isinstance(value, dict):
        raise WrongUsage("a request, and each example in it, is a JSON object")
    return value


def _text(body: Body, name: str) -> str:
    text = body.get(name) or ""
    if not isinstance(text, str) or len(text) > _LONGEST_TEXT or "\0" in text:
        raise WrongUsage(f"{name} must be a text of up to {_LONGEST_TEXT:,} characters")
    return text.strip()


def _plan(body: Body) -> Plan:
    if (only := _text(body, "only")) not in ("", "prices", "products"):
        raise WrongUsage(f"only is prices or products, not {only!r}")
    return Plan(start_url(_text(body, "url")), _text(body, "query"), only)


def _example_words(body: Body) -> list[str]:
    """The arguments for `teach`. Each starts with http or a table's name, so none reads as an option."""
    field, examples = _text(body, "field"), body.get("examples")
    if not field or "=" in field:
        raise WrongUsage("a column needs a name, with no = in it")
    if not (examples and isinstance(examples, list)) or len(examples) > 10:
        raise WrongUsage("examples is a list of 1 to 10 objects, each with a url and a value")
    table = "product" if field.lower() in PRODUCT_FIELDS else "extra"
    return [
        word
        for each in map(_object, examples)
        for word in (start_url(_text(each, "url")), f"{table}.{field}={_text(each, 'value')}")
    ]


@contextmanager
def _as_file(rules: bytes) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        file = Path(folder, "rules.toml")
        if rules:
            file.write_bytes(rules)
        yield file
