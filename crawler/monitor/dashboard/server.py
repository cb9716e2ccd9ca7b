"""The dashboard's routes, and its life from the first request to a signal."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files

from aiohttp import web
from scrapy.settings import BaseSettings

from crawler.errors import CannotRun, WrongUsage
from crawler.frontier.redis.client import RedisClient
from crawler.frontier.redis.server import Server
from crawler.monitor.dashboard.api import Api
from crawler.monitor.dashboard.crawl_api import CrawlApi
from crawler.monitor.dashboard.data_api import DataApi
from crawler.monitor.dashboard.database import Databases
from crawler.monitor.dashboard.guard import add_headers, guard, is_loopback
from crawler.monitor.dashboard.replies import one_line_errors
from crawler.monitor.dashboard.watcher import Watcher

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


@asynccontextmanager
async def serving(settings: BaseSettings, host: str, port: int) -> AsyncIterator[str]:
    """Yields the page's URL. It starts even if Redis is away, to say so."""
    token = str(settings["CRAWLER_DASHBOARD_TOKEN"] or "").strip() or None
    if not token and not is_loopback(host):
        raise WrongUsage(f"other machines could reach {host!r}, so set CRAWLER_DASHBOARD_TOKEN to a secret")
    if not 0 <= port <= 65535:
        raise WrongUsage(f"a port is a number from 0 to 65535, not {port}")
    server = Server(settings)
    watcher = Watcher(RedisClient(server, announce=False))
    app = web.Application(middlewares=[guard(token), one_line_errors])
    app.on_response_prepare.append(add_headers)
    databases = Databases(settings)
    app.add_routes([*Api(watcher, databases, settings).routes(), *DataApi(watcher, databases).routes()])
    app.add_routes(CrawlApi(watcher, databases, settings, host).routes())
    app.router.add_get(r"/{file:([a-z]+\.[a-z]+)?}", _static_file, name="page")
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await server.revive()
    await runner.setup()
    watching = asyncio.create_task(watcher.watch())
    try:
        yield await _listen(runner, host, port)
    finally:
        watching.cancel()
        await runner.cleanup()
        await watcher.redis.close()
        server.release()


async def _static_file(request: web.Request) -> web.Response:
    name = request.match_info["file"] or "index.html"
    file = files("crawler.monitor.dashboard") / "static" / name
    if not file.is_file():
        raise web.HTTPNotFound
    return web.Response(body=file.read_bytes(), content_type=_TYPES[name.partition(".")[2]], charset="utf-8")


async def _listen(runner: web.AppRunner, host: str, port: int) -> str:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise CannotRun(f"cannot listen on {host}:{port}: {cause}; try another --host or --port") from None
    return f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}/"
