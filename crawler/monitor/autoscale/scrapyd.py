"""One scrapyd server, and the workers that autoscaling has started on it."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from aiohttp import ClientError, ClientSession, ClientTimeout
from yarl import URL

from crawler.errors import CannotRun, WrongUsage
from crawler.urls import without_secrets

_LIST_SECONDS = 10
_ACT_SECONDS = 90  # the first start of a project has scrapyd load it


@dataclass(frozen=True, slots=True)
class Order:
    """The kind of worker to start."""

    project: str
    spider: str
    job: str
    settings: Sequence[str]  # each NAME=VALUE

    @property
    def mark(self) -> str:
        """How these workers' ids in scrapyd start, so that a restarted autoscaler can recognise them."""
        return f"auto-{self.spider}-{self.job}"


def server_url(text: str) -> URL:
    try:
        url = URL(text if "://" in text else f"http://{text}")
        if url.scheme in ("http", "https") and url.host:
            return url.with_path(url.path.rstrip("/") + "/")
    except ValueError:
        pass
    shown = without_secrets(text if "://" in text else text.rpartition("@")[2])
    raise WrongUsage(f"{shown!r} is not a scrapyd's address such as http://host:6800")


class Scrapyd:
    def __init__(self, session: ClientSession, url: URL, order: Order) -> None:
        self.name = str(url.with_user(None))
        self.workers: list[str] = []  # the oldest first, and those that have not started yet last
        self._session, self._url, self._order = session, url, order
        self._leaving: set[str] = set()  # a second signal would end them uncleanly

    async def look(self) -> None:
        jobs = await self._ask("GET", "listjobs", _LIST_SECONDS, [])
        ids = [job["id"] for job in (*jobs["running"], *jobs["pending"])]
        self._leaving.intersection_update(ids)
        ours = (worker for worker in ids if worker.rpartition("-")[0] == self._order.mark)
        self.workers = [worker for worker in ours if worker not in self._leaving]

    async def start_one(self) -> None:
        order, worker = self._order, f"{self._order.mark}-{secrets.token_hex(6)}"
        fields = [("spider", order.spider), ("jobid", worker), ("job", order.job)]
        # It is for the autoscaler to say when a worker leaves.
        fields += [("setting", setting) for setting in (*order.settings, "CRAWLER_KEEP_WAITING=1")]
        await self._ask("POST", "schedule", _ACT_SECONDS, fields)
        self.workers.append(worker)

    async def stop_one(self) -> None:
        """Stops the newest worker, which gives back the pages that it holds."""
        await self._ask("POST", "cancel", _ACT_SECONDS, [("job", self.workers[-1])])
        self._leaving.add(self.workers.pop())

    async def _ask(self, method: str, verb: str, seconds: int, fields: list[tuple[str, str]]) -> Any:
        fields = [("project", self._order.project), *fields]
        try:
            async with self._session.request(
                method,
                self._url / f"{verb}.json",
                params=fields if method == "GET" else None,
                data=fields if method == "POST" else None,
                timeout=ClientTimeout(total=seconds),
                allow_redirects=False,
            ) as response:
                if response.status != 200:
                    raise self._fault(f"HTTP {response.status} {response.reason}")
                answer = await response.json(content_type=None)
            if answer["status"] != "ok":
                raise self._fault(str(answer["message"]).strip().rpartition("\n")[2])
        except TimeoutError:
            raise self._fault(f"no answer in {seconds} s") from None
        except ClientError as error:
            raise self._fault(without_secrets(str(error))) from None
        except (ValueError, KeyError, TypeError):
            raise self._fault("its answer is not scrapyd's") from None
        return answer

    def _fault(self, cause: str) -> CannotRun:
        return CannotRun(f"cannot use scrapyd at {self.name}: {cause}")
