"""What the page asks about a job's products, changes and rivals. The database alone is enough to answer."""

import asyncio
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar, cast

from aiohttp import web

from crawler.errors import CannotRun, WrongUsage
from crawler.frontier.job import Job
from crawler.frontier.snapshot import Snapshot
from crawler.monitor.dashboard import comparison_table, parameters, tables
from crawler.monitor.dashboard.cache import Cache
from crawler.monitor.dashboard.database import Databases, Source
from crawler.monitor.dashboard.replies import as_json
from crawler.monitor.dashboard.watcher import Watcher
from crawler.store import Store
from crawler.store.changes import Changes
from crawler.store.changes.text import CHANGES
from crawler.store.export import export
from crawler.store.queries import browse
from crawler.store.runs.outcome import Outcome, waiting_outcomes
from crawler.watch.comparison import Comparison, compare
from crawler.watch.comparison_files import write_comparison

T = TypeVar("T")

_FIRST_ROWS, _FIRST_REVIEWS = 50, 20
_KEPT_ANSWERS = 6  # each may hold all of a job's products


class DataApi:
    def __init__(self, watcher: Watcher, databases: Databases) -> None:
        self._watcher = watcher
        self._databases = databases
        self._cache = Cache(_KEPT_ANSWERS)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/products", self._products),
            web.get("/api/product", self._product),
            web.get("/api/changes", self._changes),
            web.get("/api/new-reviews", self._new_reviews),
            web.get("/api/comparison", self._comparison),
            web.get("/api/download/products", self._download_products),
            web.get("/api/download/changes", self._download_changes),
            web.get("/api/download/comparison", self._download_comparison),
        ]

    async def _products(self, request: web.Request) -> web.Response:
        query, most = parameters.product_query(request.query), _rows(request)
        products = await self._from_changes(request, tables.ProductList)
        catalogue = products.catalogue
        found = await asyncio.to_thread(catalogue.search, query)
        return as_json(
            {
                "products": found[:most],
                "matching": len(found),
                "total": len(catalogue),
                "shops": catalogue.shops,
                "period": products.period,
            }
        )

    async def _product(self, request: web.Request) -> web.Response:
        url, most = request.query.get("url", ""), parameters.count(request.query, "reviews", _FIRST_REVIEWS)
        source = await self._source(request)
        details = await asyncio.to_thread(
            source.read, lambda store: browse.details(store, source.job, url, most_reviews=most)
        )
        if not details:
            raise web.HTTPNotFound(text="there is no such product in this job's database")
        return as_json(details)

    async def _changes(self, request: web.Request) -> web.Response:
        found, most = await self._from_changes(request, tables.change_sections), _rows(request)
        sections = [section | {"changes": section["changes"][:most]} for section in found["sections"]]
        return as_json(found | {"sections": sections})

    async def _new_reviews(self, request: web.Request) -> web.Response:
        found = await self._from_changes(request, tables.new_reviews)
        return as_json({"products": found[: _rows(request)], "count": len(found)})

    async def _comparison(self, request: web.Request) -> web.Response:
        cut = partial(comparison_table.as_json, await self._compared(request), request.query, _rows(request))
        return as_json(await asyncio.to_thread(cut))

    async def _download_products(self, request: web.Request) -> web.Response:
        query = parameters.product_query(request.query)
        catalogue = (await self._from_changes(request, tables.ProductList)).catalogue
        return await _file(request, lambda path: export(*catalogue.as_table(query), path))

    async def _download_changes(self, request: web.Request) -> web.Response:
        rows = await self._from_changes(request, tables.change_file_rows)
        return await _file(request, partial(export, CHANGES, rows))

    async def _download_comparison(self, request: web.Request) -> web.Response:
        found = await asyncio.to_thread(
            comparison_table.as_asked, await self._compared(request), request.query
        )
        return await _file(request, partial(write_comparison, found))

    async def _compared(self, request: web.Request) -> Comparison:
        job = _job(request) if request.query.get("scope") == "job" else None
        ours = request.query.get("ours") or None
        return await self._read(request, (compare, job, ours), lambda store: compare(store, job, ours))

    async def _from_changes(self, request: web.Request, make: Callable[[Changes], T]) -> T:
        job, period = _job(request), parameters.Period.of(request.query)
        outcomes = await self._waiting_outcomes(request)
        key = (make, period, len(outcomes))
        return await self._read(request, key, lambda store: make(period.changes(store, job, outcomes)))

    async def _waiting_outcomes(self, request: web.Request) -> list[Outcome]:
        """How runs ended that no writer has stored since, such as a cancelled one."""
        if self._snapshot(request).store_id:
            with suppress(CannotRun):
                async with self._watcher.promptly():
                    return await waiting_outcomes(Job(self._watcher.redis, _job(request)))
        return []

    async def _read(self, request: web.Request, what: Hashable, query: Callable[[Store], T]) -> T:
        """A cached query. The key has the run's state, so the answer is renewed when that changes."""
        source, snapshot = await self._source(request), self._snapshot(request)
        key = (what, source, snapshot.run, snapshot.ended)
        return cast(T, await self._cache.get(key, partial(source.read, query)))

    async def _source(self, request: web.Request) -> Source:
        if not (source := await self._databases.source(_job(request), self._snapshot(request))):
            raise web.HTTPNotFound(text="this job has stored no product yet")
        return source

    def _snapshot(self, request: web.Request) -> Snapshot:
        """The watcher's latest look at the job, which it keeps while Redis is away."""
        trend = self._watcher.trends.get(_job(request))
        return trend.latest if trend else Snapshot()


def _job(request: web.Request) -> str:
    return request.query.get("job", "default")


def _rows(request: web.Request) -> int:
    return parameters.count(request.query, "rows", _FIRST_ROWS)


async def _file(request: web.Request, write: Callable[[Path], object]) -> web.Response:
    """A download. It uses the commands' own writers, so no crawled text becomes a formula."""
    if (kind := request.query.get("format", "csv")) not in ("csv", "xlsx"):
        raise WrongUsage(f"format is csv or xlsx, not {kind!r}")
    name = f"{request.path.rpartition('/')[2]}.{kind}"

    def written() -> bytes:
        with TemporaryDirectory() as folder:
            write(Path(folder, name))
            return Path(folder, name).read_bytes()

    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return web.Response(body=await asyncio.to_thread(written), headers=headers)
