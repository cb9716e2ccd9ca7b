"""A circuit breaker for each host: an outage pauses the host for the whole fleet, and a block stops it.

A few failures in a row, or a page's last try, lead to a probe. If that fails too, the fault is the host's,
and the page goes back to the queue as it was. lua/health.lua keeps the result, and lua/pace.lua acts on it.
"""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Coroutine
from contextvars import Context
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urljoin
from weakref import WeakKeyDictionary

import orjson
from cachetools import FIFOCache
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.misc import load_object

from crawler.errors import CannotRun
from crawler.fetch.absences import Absences, Witness
from crawler.fetch.probes import Canary, Reply, is_from_a_cache, probe
from crawler.fetch.sessions.meta import START, side_meta
from crawler.frontier.endings import Ending, describe
from crawler.frontier.entries import host_of
from crawler.frontier.host_health import in_words
from crawler.frontier.lease import CURRENT, Lease, current_lease
from crawler.frontier.verdicts import Blocked, GivenUp, Postpone, Unavailable
from crawler.frontier.worker import Worker

_IN_A_ROW = 3  # failures or block pages that lead to a probe
# With no canary to confirm a block, or one that still answers: block pages, and bare 403s, that end a stage.
_BLOCK_PAGES, _BARE_403S = 8, 30
_CANARIES = 2  # they take turns, in case one breaks for good
_SHARE_SECONDS = 10  # between a worker's canaries for the fleet
_NETWORK_PROOF_SECONDS = 1  # for which any answer shows that our own network works
_HOSTS_IN_MEMORY = 5000


class Symptom(NamedTuple):
    cause: str
    answer: Reply | None = None  # None if there was none
    is_block: bool = False


@dataclass(slots=True)
class _Host:
    """What this worker has lately seen of a host."""

    canaries: deque[Canary] = field(default_factory=lambda: deque(maxlen=_CANARIES))
    shared_at: float | None = None
    witness: Witness = field(default_factory=Witness)
    failures: int = 0
    blocks: Counter[str] = field(default_factory=Counter)  # in a row, by stage
    blocked_stages: dict[str, str] = field(default_factory=dict)  # with the cause


class Health:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._worker = Worker.of(crawler)
        self._patience = crawler.settings.getfloat("CRAWLER_OUTAGE_TIMEOUT")
        self._network_errors = tuple(map(load_object, crawler.settings.getlist("RETRY_EXCEPTIONS")))
        self._opened = 0  # the run that `_hosts` is for; `failed --retry` opens it anew
        self._hosts: FIFOCache[str, _Host] = FIFOCache(_HOSTS_IN_MEMORY)
        self._answers: WeakKeyDictionary[Lease, Reply] = WeakKeyDictionary()
        self._absences = Absences(crawler)
        self._asked_at: WeakKeyDictionary[Lease, float] = WeakKeyDictionary()
        self._answered_at = 0.0
        self._diagnoses: dict[str, asyncio.Task[bool]] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self._worker.review_ending = self._review
        self._worker.on_leave.append(self._close)

    def is_being_probed(self, host: str) -> bool:
        return host in self._diagnoses

    def check_stage(self, request: Request) -> None:
        """Raises GivenUp if the host has blocked every recent page of this stage."""
        lease = current_lease()
        if lease and (cause := self._host(host_of(request)).blocked_stages.get(lease.stage)):
            raise GivenUp(cause)

    async def on_response(self, request: Request, response: Response) -> None:
        """Raises Postpone if the response is part of an outage."""
        answer, lease = Reply.of(response), current_lease()
        self._answered_at = time.monotonic()
        if lease and lease.request is request:
            self._answers[lease] = answer
            if not is_from_a_cache(response):  # which says nothing of the shop behind it
                self._asked_at[lease] = self._answered_at - request.meta.get("download_latency", 0)
        if answer.is_server_error and not await self._is_block_page(response):
            await self._on_failure(request, Symptom(str(answer), answer))

    async def on_exception(self, request: Request, error: Exception) -> None:
        """Raises Postpone if the error is part of an outage."""
        if isinstance(error, self._network_errors):
            await self._on_failure(request, Symptom(describe(error)))

    async def is_at_fault(self, request: Request, symptom: Symptom | None = None) -> bool:
        """Probes the request's host. With no symptom, it is down and its next probe is due."""
        host = host_of(request)
        if host not in self._diagnoses:
            self._diagnoses[host] = self._start(self._diagnose(host, symptom, side_meta(request)))
            self._diagnoses[host].add_done_callback(lambda _: self._diagnoses.pop(host))
        diagnosis = self._diagnoses[host]
        while not diagnosis.done():
            if lease := current_lease():
                lease.keep_alive()
            await asyncio.wait([diagnosis], timeout=1)
        return diagnosis.cancelled() or diagnosis.result()

    async def _is_block_page(self, response: Response) -> bool:
        """A CAPTCHA may come with a 503, and only the spider can tell."""
        block_in = getattr(self._crawler.spider, "block_in", None)
        return bool(response.status == 503 and block_in and current_lease() and await block_in(response))

    async def _on_failure(self, request: Request, symptom: Symptom) -> None:
        lease = current_lease()
        is_last_try = not lease or lease.request is not request or lease.is_last_try
        needs_probe = self._needs_probe(host_of(request), is_last_try=is_last_try)
        if needs_probe and await self.is_at_fault(request, symptom):
            raise Postpone

    def _needs_probe(self, host: str, *, is_last_try: bool) -> bool:
        seen = self._host(host)
        seen.failures += 1
        return is_last_try or seen.failures >= _IN_A_ROW or self.is_being_probed(host)

    def _review(self, ending: Ending) -> bool:
        """Learns from a page that the host answered. True if its ending must wait for a probe."""
        lease, request = ending.lease, ending.lease.request
        if not request or not (answer := self._answers.pop(lease, None)):
            return False
        host = host_of(request)
        if self._absences.is_claimed(ending, answer):
            self._start(self._end_if_well(ending, request, answer))
            return True
        if ending.outcome == "done" and answer.status == 200:
            self._note_good_page(lease, request, answer)
        elif isinstance(lease.error, Unavailable) and self._needs_probe(host, is_last_try=lease.is_last_try):
            self._start(self._end_after_probe(ending, request, Symptom(ending.reason, answer)))
            return True
        elif isinstance(lease.error, Blocked) or (ending.outcome == "failed" and answer.status in (403, 430)):
            self._note_block(lease, request, Symptom(ending.reason, answer, is_block=True))
        return False

    def _note_good_page(self, lease: Lease, request: Request, answer: Reply) -> None:
        host = host_of(request)
        seen = self._host(host)
        seen.failures = seen.blocks[lease.stage] = 0
        seen.witness.record(self._asked_at.pop(lease, 0), is_well=True)
        # Only a GET is safe to repeat.
        url = request.url if request.method == "GET" else urljoin(request.url, "/robots.txt")
        start = lease.inherited.get(START)
        canary = Canary(url, answer.size, lease.options.get("entry") if start == "" else start)
        seen.canaries.appendleft(canary)
        if seen.shared_at is None or time.monotonic() > seen.shared_at + _SHARE_SECONDS:
            seen.shared_at = time.monotonic()
            self._start(self._tell(host, canary=canary))

    def _note_block(self, lease: Lease, request: Request, symptom: Symptom) -> None:
        host = host_of(request)
        seen = self._host(host)
        seen.blocks[lease.stage] += 1
        blocks = seen.blocks[lease.stage]
        is_bare_403 = not isinstance(lease.error, Blocked) and symptom.answer and symptom.answer.status == 403
        if blocks >= (_BARE_403S if is_bare_403 else _BLOCK_PAGES):
            cause = seen.blocked_stages[lease.stage] = _block_cause(host, symptom)
            if not seen.canaries:
                self._start(self._stop_if_never_served(host, cause))
        elif blocks % _IN_A_ROW == 0:
            self._start(self._probe_for(lease, request, symptom))

    async def _stop_if_never_served(self, host: str, cause: str) -> None:
        if not (await self._tell(host)).get("canary"):
            await self._tell(host, stop=cause)

    async def _probe_for(self, lease: Lease, request: Request, symptom: Symptom) -> bool:
        CURRENT.set(lease)
        return await self.is_at_fault(request, symptom)

    async def _end_after_probe(self, ending: Ending, request: Request, symptom: Symptom) -> None:
        is_outage = await self._probe_for(ending.lease, request, symptom)
        self._worker.end(Ending(ending.lease, "again") if is_outage else ending)

    async def _end_if_well(self, ending: Ending, request: Request, answer: Reply) -> None:
        if answer.is_redirect:  # one that was not followed, so the page's host is the one that sent it
            request = request.replace(url=request.meta.get("redirect_urls", [request.url])[-1])
        seen = self._host(host_of(request))

        async def is_down() -> bool | None:
            has_canary = seen.canaries or (await self._tell(host_of(request))).get("canary")
            return await self.is_at_fault(request, Symptom(str(answer), answer)) if has_canary else None

        CURRENT.set(ending.lease)
        self._worker.end(await self._absences.checked(ending, request, answer, seen.witness, is_down))

    async def _diagnose(self, host: str, symptom: Symptom | None, meta: dict[str, Any]) -> bool:
        known = await self._tell(host)
        health, seen = known.get("health") or {}, self._host(host)
        if symptom and health:
            return True
        if not symptom:
            if health.get("state") != "down":
                return bool(health)
            symptom = Symptom(health["cause"], health.get("answer") and Reply(*health["answer"]))
        try:
            if seen.canaries or known.get("canary"):
                canary = seen.canaries[0] if seen.canaries else Canary(*known["canary"])
                seen.canaries.rotate()
                fault = await self._fault_of(canary, symptom, meta)
            else:
                fault = await self._fault_of_our_network(known.get("latest"), symptom, meta)
        except Postpone:
            return True
        seen.failures = 0
        await self._record(host, fault)
        return fault is not None

    async def _fault_of(self, canary: Canary, symptom: Symptom, meta: dict[str, Any]) -> Symptom | None:
        if symptom.answer and symptom.answer.is_redirect:
            meta = meta | {"dont_redirect": True}
        try:
            answer = await probe(self._crawler, canary, meta)
        except Postpone:
            raise
        except Exception as error:
            return Symptom(describe(error)) if isinstance(error, self._network_errors) else None
        self._answered_at = time.monotonic()
        if symptom.answer and canary.has_turned_into(symptom.answer, answer):
            return symptom
        return Symptom(str(answer), answer) if answer.is_server_error else None

    async def _fault_of_our_network(
        self, latest: list[Any] | None, symptom: Symptom, meta: dict[str, Any]
    ) -> Symptom | None:
        """A host that has never answered is waited for only if a host that has is now out of reach too."""
        if symptom.answer or not latest or time.monotonic() < self._answered_at + _NETWORK_PROOF_SECONDS:
            return None
        fault = await self._fault_of(Canary(*latest), symptom, meta)
        return Symptom("our own network seems to be down") if fault and not fault.answer else None

    async def _record(self, host: str, fault: Symptom | None) -> None:
        if not fault:
            await self._tell(host, up=True)
        elif fault.is_block:
            await self._tell(host, stop=_block_cause(host, fault))
        else:
            down = {
                "cause": fault.cause,
                "answer": fault.answer,
                "patience_ms": round(self._patience * 1000),
                "last_words": f"{host} did not answer for {in_words(self._patience)} ({fault.cause})",
            }
            await self._tell(host, down=down)

    async def _tell(self, host: str, **news: Any) -> dict[str, Any]:
        """Shares any news of the host with the fleet, and returns what the fleet knows of it."""
        try:
            reply = await self._worker.job.call("health", run=self._worker.snapshot.run, host=host, **news)
        except CannotRun as error:
            self._worker.error = error
            return {}
        return dict(orjson.loads(reply))

    def _host(self, host: str) -> _Host:
        if self._opened != self._worker.snapshot.opened:
            self._opened = self._worker.snapshot.opened
            self._hosts.clear()
        if host not in self._hosts:
            self._hosts[host] = _Host()
        return self._hosts[host]

    def _start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work, context=Context())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _close(self) -> None:
        for task in self._tasks:
            task.cancel()


def _block_cause(host: str, symptom: Symptom) -> str:
    return f"{host} blocks this crawler ({symptom.cause})"
