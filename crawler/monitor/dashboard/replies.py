"""How the server answers."""

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler

from crawler.errors import CannotRun, WrongUsage


@web.middleware
async def one_line_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except CannotRun as error:
        return web.Response(text=str(error), status=400 if isinstance(error, WrongUsage) else 503)


def as_json(value: object) -> web.Response:
    """A price becomes text, to stay exact."""
    return web.Response(body=orjson.dumps(value, default=str), content_type="application/json")
