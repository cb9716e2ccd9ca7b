"""Runs an aiohttp application on a thread of its own."""

import asyncio
import os
import socket
from threading import Thread

import uvloop
from aiohttp import web

from crawler.errors import CannotRun, WrongUsage

_BACKLOG = 4096  # a whole fleet may connect at once


class BackgroundServer:
    """Listens from the moment it is made until `close`."""

    def __init__(self, app: web.Application, host: str, port: int) -> None:
        listener = _listen(host, port)
        self.port: int = listener.getsockname()[1]
        self._loop = uvloop.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = Thread(target=self._run, args=(app, listener), name="demo-shop", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def _run(self, app: web.Application, listener: socket.socket) -> None:
        with listener, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(app, listener))

    async def _serve(self, app: web.Application, listener: socket.socket) -> None:
        # aiohttp reads a timeout of 0 as "wait for ever", and a hanging request must not delay closing.
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
        await runner.setup()
        await web.SockSite(runner, listener, backlog=_BACKLOG).start()
        await self._closing.wait()
        await runner.cleanup()


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise WrongUsage(f"the demo shop's port must be from 0 to 65535, not {port}")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise CannotRun(f"the demo shop cannot listen on {host} port {port}: {cause}") from error
